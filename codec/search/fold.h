/* Eight isometries for the price of two.
 *
 * A quad is the four pixels that the two mirrors of a block exchange. Folding it gives four parts,
 * even or odd along each axis, and doubles the block's length. A mirror only changes the sign of
 * the parts that are odd along it. So the four partial products of two folded blocks, one for each
 * part, give their product under four isometries, and the transposed range gives the other four. */
#pragma once

#include "codec/search/fit.h"
#include "codec/search/lattice.h"

enum
{
  FSC_EVEN,
  FSC_ODD_X,
  FSC_ODD_Y,
  FSC_ODD_XY,
  FSC_PARTS,
};

/* Folds the quad of the pixel at (x, y), in the block's first quarter, into `parts`. Their type may
 * be any number or vector; `PIXEL (x, y)` reads one. */
#define FSC_FOLD(parts, PIXEL, size, x, y)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    __typeof__ ((parts)[0] + 0) near_ = PIXEL (x, y), across_ = PIXEL ((size)-1 - (x), y),         \
                                below_ = PIXEL (x, (size)-1 - (y)),                                \
                                far_ = PIXEL ((size)-1 - (x), (size)-1 - (y));                     \
                                                                                                   \
    (parts)[FSC_EVEN] = (near_ + across_) + (below_ + far_);                                       \
    (parts)[FSC_ODD_X] = (near_ - across_) + (below_ - far_);                                      \
    (parts)[FSC_ODD_Y] = (near_ + across_) - (below_ + far_);                                      \
    (parts)[FSC_ODD_XY] = (near_ - across_) - (below_ - far_);                                     \
  }                                                                                                \
  G_STMT_END

/* Quad (x, y) of a range less its mean, or of the transposed range. */
FSC_INLINE void
fsc_range_fold (const gint32 *range, int stride, int size, double mean, gboolean transposed, int x,
                int y, double parts[FSC_PARTS])
{
  int x_stride = transposed ? stride : 1, y_stride = transposed ? 1 : stride;
  gint32 whole[FSC_PARTS];

#define FSC_RANGE_PIXEL(i, j) range[(i)*x_stride + (j)*y_stride]
  FSC_FOLD (whole, FSC_RANGE_PIXEL, size, x, y);
#undef FSC_RANGE_PIXEL
  for (int part = 0; part < FSC_PARTS; part++)
    parts[part] = whole[part];
  parts[FSC_EVEN] -= FSC_PARTS * mean;
}

/* Quad (x, y) of a shrunk domain less its first pixel, which keeps faint texture on a bright
 * ground from drowning in rounding. */
FSC_INLINE void
fsc_domain_fold (const FscLattice *lattice, const float *domain, int size, int x, int y,
                 float parts[FSC_PARTS])
{
#define FSC_DOMAIN_PIXEL(i, j) (domain[fsc_lattice_get_offset (lattice, i, j)] - domain[0])
  FSC_FOLD (parts, FSC_DOMAIN_PIXEL, size, x, y);
#undef FSC_DOMAIN_PIXEL
}

/* What the exact fit of one range to one domain adds up. Sums of different quads may be added. */
typedef struct
{
  double partials[2][FSC_PARTS]; /* of the range, and of the transposed range */
  double sum, squares;           /* of the folded domain: its even parts, and all */
} FscFit;

FSC_INLINE void
fsc_fit_add_quad (FscFit *fit, const gint32 *range, int stride, double mean,
                  const FscLattice *lattice, const float *domain, int size, int x, int y)
{
  float parts[FSC_PARTS];
  double turned[FSC_PARTS];

  fsc_domain_fold (lattice, domain, size, x, y, parts);
  fit->sum += parts[FSC_EVEN];
  for (int part = 0; part < FSC_PARTS; part++)
    fit->squares += (double)parts[part] * parts[part];
  for (int transposed = 0; transposed < 2; transposed++)
    {
      fsc_range_fold (range, stride, size, mean, transposed, x, y, turned);
      for (int part = 0; part < FSC_PARTS; part++)
        fit->partials[transposed][part] += turned[part] * parts[part];
    }
}

/* r . d under one isometry. */
FSC_INLINE double
fsc_fit_get_product (const FscFit *fit, int isometry)
{
  const double *partials = fit->partials[isometry >> 2];
  double x_sign = isometry & 1 ? -1 : 1, y_sign = isometry & 2 ? -1 : 1;
  double along_x = partials[isometry & 4 ? FSC_ODD_Y : FSC_ODD_X];
  double along_y = partials[isometry & 4 ? FSC_ODD_X : FSC_ODD_Y];

  return (partials[FSC_EVEN] + x_sign * along_x + y_sign * along_y
          + x_sign * y_sign * partials[FSC_ODD_XY])
         / FSC_PARTS;
}

/* The match under the best isometry, once all quads are in. `index` is the domain's own. */
FSC_INLINE FscMatch
fsc_fit_finish (const FscFit *fit, const FscPool *pool, int size, double range_mean,
                const float *domain, int index)
{
  FscMoments moments = fsc_moments_make (*domain, fit->sum, fit->squares / FSC_PARTS, size * size);
  double best = 0;
  int best_isometry = 0;

  for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
    {
      double product = fsc_fit_get_product (fit, isometry);
      gboolean better = isometry < pool->isometries && fabs (product) > fabs (best);

      best = better ? product : best;
      best_isometry = better ? isometry : best_isometry;
    }
  return fsc_match_make (pool, range_mean, moments, best, index, best_isometry);
}
