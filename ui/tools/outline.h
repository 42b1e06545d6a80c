/* A measurement as it appears in a pane: how it is drawn, and where it can be picked up. */
#pragma once

#include "ui/study/measurement.h"
#include "ui/viewport/pane.h"

G_BEGIN_DECLS

/* The part that the pointer holds: one of these, or the index of a point. */
#define FSC_GRIP_NONE (-2)
#define FSC_GRIP_WHOLE (-1)

/* `label` may be NULL; it keeps off `taken`, and is added to that. A selected measurement shows its
 * points. */
void fsc_outline_draw (cairo_t *cr, const FscPane *pane, const FscMeasurement *measurement,
                       const char *label, cairo_region_t *taken, gboolean selected);

int fsc_outline_find_grip (const FscPane *pane, const FscMeasurement *measurement, FscSpot pointer);

/* Whether two points of the frame are too close on the screen for a hand to mean the gap. */
gboolean fsc_outline_is_near (const FscPane *pane, FscSpot a, FscSpot b);

G_END_DECLS
