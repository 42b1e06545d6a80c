/* What the viewport itself draws over the image: the names of what it shows, the divider, the
 * frames of the loupe and the overview, the legend, and the warning of synthesised detail. */
#pragma once

#include "ui/model/playback.h"
#include "ui/render/layout.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

typedef struct
{
  GtkWidget *widget; /* gives the font */
  const FscLayout *layout;
  const FscSlice *slice;
  const FscViewChoices *choices;
  FscPlayback *playback;
  gboolean synthesised;
} FscCaptions;

void fsc_captions_draw (const FscCaptions *captions, cairo_t *cr);

/* Clips to a pane, less the loupe and the overview, which have transforms of their own. */
void fsc_captions_clip_to_image (cairo_t *cr, const FscLayout *layout, const FscPane *pane);

const char *fsc_magnification_get_title (FscMagnification magnification);

G_END_DECLS
