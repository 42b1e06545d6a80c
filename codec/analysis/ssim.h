/* Structural similarity as scikit-image computes it by default: every 7x7 window that lies inside
 * the region, equal weights, sample covariances, and the peak of the original as the range. In a
 * region of under 7 pixels the window shrinks to fit. */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

/* Sums over the windows of all channels. All zero is the empty sum. */
typedef struct
{
  double sum;
  guint64 windows;
} FscSsim;

/* Adds the windows of `region` (NULL: the whole frame) of a pair that passes fsc_pair_check ().
 * `mask`, unless NULL, has a byte for each pixel: only windows whose centre is set count. */
void fsc_ssim_add_pair (FscSsim *ssim, const FscImage *original, const FscImage *other,
                        const FscRect *region, const guint8 *mask, FscContext *context);

/* At most 1, which equal images and the empty sum give. */
double fsc_ssim_get_mean (const FscSsim *ssim);

G_END_DECLS
