/* The part of each frame that --region and --scale choose. */
#pragma once

#include "app/cli/convert.h"
#include "codec/zoom/magnifier.h"

G_BEGIN_DECLS

typedef struct
{
  FscRect region; /* empty for the whole frame, until it is fitted */
  double scale;
  FscView view;
} FscFraming;

gboolean fsc_framing_parse (FscFraming *framing, const char *region, const char *scale,
                            GError **error);

/* Sets the region and the view, and turns `shape` from the input's into the output's. */
gboolean fsc_framing_fit (FscFraming *framing, FscShape *shape, GError **error);

/* `frame` of the conversion's input, drawn through a magnifier. */
FscImage *fsc_framing_draw (const FscFraming *framing, const FscConversion *conversion, int frame,
                            FscZoomMethod method, GError **error);

/* `meta` with the spacing and position of the output. `how` says what else happened to the pixels,
 * or is NULL. */
FscMeta *fsc_framing_derive_meta (const FscFraming *framing, const FscMeta *meta, const char *how);

G_END_DECLS
