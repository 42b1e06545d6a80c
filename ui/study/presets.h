/* The windows on offer for an image, and the user's own as the settings keep them: "a(sdd)", a
 * name, a centre and a width each. */
#pragma once

#include "codec/image/display.h"

G_BEGIN_DECLS

#define FSC_PRESETS_KEY "window-presets"

typedef struct
{
  char *name;
  FscDisplay display; /* not inverted */
  int digit;          /* the key that chooses it, or -1 */
  gboolean is_own;
} FscWindowPreset;

/* An array that owns its FscWindowPreset: the automatic window, which is digit 0; the file's
 * windows and VOI LUTs; for CT the usual five; and the user's own, the first four of which are 6
 * to 9. Digits 1 to 5 go to the CT presets or, without those, to the file's. */
GArray *fsc_presets_list (const FscImage *image, GVariant *own);

/* `own` with `window` under `name`, or without that name for NULL. The result is floating. */
GVariant *fsc_presets_set_own (GVariant *own, const char *name, const FscVoi *window);

/* Whether both have the same window or VOI LUT, inverted or not. */
gboolean fsc_display_is_same (const FscDisplay *a, const FscDisplay *b);

G_END_DECLS
