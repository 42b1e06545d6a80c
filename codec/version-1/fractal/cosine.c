#include "codec/version-1/fractal/cosine.h"

#include "codec/version-1/fractal/layout.h"

#include <math.h>

#define BASIS_BITS 18

/* No block of 20-bit values has a larger term, and no sum of these overflows 64 bits. */
#define TERM_LIMIT (1 << 26)

/* The table is size x size, in rows without gaps. */
typedef struct
{
  gint32 fixed[FSC_V1_MAX_SIZE * FSC_V1_MAX_SIZE]; /* by frequency */
} Basis;

static gpointer
make_bases (gpointer unused)
{
  static Basis bases[FSC_V1_LEVELS];

  for (int level = FSC_V1_MIN_LEVEL; level <= FSC_V1_MAX_LEVEL; level++)
    for (int size = 1 << level, u = 0; u < size; u++)
      for (int x = 0; x < size; x++)
        {
          double value = sqrt ((u ? 2.0 : 1.0) / size) * cos (G_PI * u * (x + 0.5) / size);

          bases[level].fixed[u * size + x] = lround (ldexp (value, BASIS_BITS));
        }
  return bases;
}

static const Basis *
get_basis (int level)
{
  static GOnce once = G_ONCE_INIT;

  return (const Basis *)g_once (&once, make_bases, NULL) + level;
}

FSC_INLINE gint32
descale (gint64 sum, int limit)
{
  gint64 value = (sum + (1 << (BASIS_BITS - 1))) >> BASIS_BITS;

  return CLAMP (value, -limit, limit);
}

FSC_VECTORISED void
fsc_v1_cosine_synthesise (const FscV1Leaf *leaf, const gint32 *terms, int step, gint32 *out,
                          gsize stride)
{
  const gint32 *basis = get_basis (leaf->level)->fixed;
  gsize size = 1 << leaf->level;
  gint32 half_way[FSC_V1_MAX_SIZE][FSC_V1_MAX_SIZE];
  gint64 sums[FSC_V1_MAX_SIZE];

  for (gsize v = 0; v < leaf->rows; v++)
    {
      memset (sums, 0, size * sizeof *sums);
      for (gsize u = 0; u < leaf->columns; u++)
        {
          gint32 term = CLAMP ((gint64)terms[v * stride + u] * step, -TERM_LIMIT, TERM_LIMIT);

          if (term)
            for (gsize x = 0; x < size; x++)
              sums[x] += (gint64)term * basis[u * size + x];
        }
      for (gsize x = 0; x < size; x++)
        half_way[v][x] = descale (sums[x], TERM_LIMIT);
    }
  for (gsize y = 0; y < size; y++)
    {
      memset (sums, 0, size * sizeof *sums);
      for (gsize v = 0; v < leaf->rows; v++)
        for (gsize x = 0; x < size; x++)
          sums[x] += (gint64)half_way[v][x] * basis[v * size + y];
      for (gsize x = 0; x < size; x++)
        out[y * stride + x] = leaf->mean + descale (sums[x], 4 * FSC_WORK_MAX);
    }
}
