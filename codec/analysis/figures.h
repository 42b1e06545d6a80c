/* The figures of the literature, over all pixels and in the original's stored values. Those that a
 * reader can judge by are in codec/analysis/fidelity.h. */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/analysis/ssim.h"
#include "codec/analysis/texture.h"

G_BEGIN_DECLS

/* Sums, so that frames add up to a series. All zero is the empty sum. */
typedef struct
{
  FscDifference stored;
  FscDifference windowed; /* of the 8-bit levels on the screen */
  FscSsim ssim;
  FscTexture original_texture, other_texture;
} FscFigures;

/* Adds the figures of `region` (NULL: the whole frame) to `figures`. `levels` is the window: the
 * level on the screen of each value that the original may hold, from its lowest. Refuses images
 * that are no pair, and a region that is empty or not inside them. */
gboolean fsc_figures_add_pair (FscFigures *figures, const FscImage *original, const FscImage *other,
                               const FscRect *region, const guint8 *levels, FscContext *context,
                               GError **error);

double fsc_figures_get_texture_distance (const FscFigures *figures);

G_END_DECLS
