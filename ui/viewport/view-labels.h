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

/* Clips to a pane, less the loupe and the overview, which have transforms of their own. */
void fsc_view_labels_clip_to_image (cairo_t *cr, const FscPaneLayout *layout, const FscPane *pane);

/* Clips to what can be seen of the layout's loupe or overview. */
void fsc_view_labels_clip_to_inset (cairo_t *cr, const FscPaneLayout *layout,
                                    const FscPaneRegion *inset);

const char *fsc_magnification_get_title (FscMagnification magnification);

G_END_DECLS
