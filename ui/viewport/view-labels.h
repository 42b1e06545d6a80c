/* What the viewport itself draws over the image: the names of what it shows, the divider, the
 * frames of the loupe and the overview, the legend, and the warning of synthesised detail. */
#pragma once

#include "ui/viewport/pane-layout.h"
#include "ui/viewport/playback.h"

G_BEGIN_DECLS

typedef struct
{
  const FscPaneLayout *layout;
  const char *const *names; /* of the original and the reconstruction */
  const FscSlice *slice;
  const FscViewChoices *choices;
  FscPlayback *playback;
  gboolean synthesised;
} FscViewLabels;

void fsc_view_labels_draw (const FscViewLabels *labels, cairo_t *cr);

/* What is drawn between these two leaves the loupe clear. */
void fsc_view_labels_begin_outside_loupe (cairo_t *cr, const FscPaneLayout *layout);
void fsc_view_labels_end_outside_loupe (cairo_t *cr, const FscPaneLayout *layout);

/* Clips to a pane, less the overview, which has a transform of its own. */
void fsc_view_labels_clip_to_image (cairo_t *cr, const FscPaneLayout *layout, const FscPane *pane);

/* Clips to the layout's loupe or overview. */
void fsc_view_labels_clip_to_inset (cairo_t *cr, const FscPaneLayout *layout,
                                    const FscPaneRegion *inset);

/* Where the names of the images stand. */
cairo_rectangle_int_t fsc_view_labels_get_name_row (const FscPaneLayout *layout);

const char *fsc_magnification_get_title (FscMagnification magnification);

G_END_DECLS
