#include "codec/fractal/cosine.h"

#include "codec/fractal/layout.h"

#include <math.h>

#define BASIS_BITS 18

/* No block of 20-bit values has a larger term, and no sum of these overflows 64 bits. */
#define TERM_LIMIT (1 << 26)

/* Each table is size x size, in rows without gaps. */
typedef struct
{
  float by_frequency[FSC_MAX_SIZE * FSC_MAX_SIZE];
  float by_position[FSC_MAX_SIZE * FSC_MAX_SIZE];
  gint32 fixed[FSC_MAX_SIZE * FSC_MAX_SIZE]; /* by frequency */
} Basis;

static gpointer
make_bases (gpointer unused)
{
  static Basis bases[FSC_LEVELS];

  for (int level = FSC_MIN_LEVEL; level <= FSC_MAX_LEVEL; level++)
    for (int size = 1 << level, u = 0; u < size; u++)
      for (int x = 0; x < size; x++)
        {
          double value = sqrt ((u ? 2.0 : 1.0) / size) * cos (G_PI * u * (x + 0.5) / size);

          bases[level].by_frequency[u * size + x] = bases[level].by_position[x * size + u] = value;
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

FSC_INLINE void
multiply (float *restrict product, const float *restrict a, const float *restrict b, gsize size)
{
  for (gsize row = 0; row < size; row++)
    {
      float sums[FSC_MAX_SIZE] = { 0 };

      for (gsize k = 0; k < size; k++)
#pragma GCC unroll 1
        for (gsize column = 0; column < size; column++)
          sums[column] += a[row * size + k] * b[k * size + column];
      memcpy (product + row * size, sums, size * sizeof (float));
    }
}

FSC_INLINE void
analyse (float *block, const Basis *basis, gsize size)
{
  float half_way[FSC_MAX_SIZE * FSC_MAX_SIZE];

  multiply (half_way, block, basis->by_position, size);
  multiply (block, basis->by_frequency, half_way, size);
}

FSC_VECTORISED void
fsc_cosine_analyse (float *block, int level)
{
  const Basis *basis = get_basis (level);

  /* A copy for each size, so that the compiler knows the length of every loop. */
  if (level == 1)
    analyse (block, basis, 2);
  else if (level == 2)
    analyse (block, basis, 4);
  else if (level == 3)
    analyse (block, basis, 8);
  else if (level == 4)
    analyse (block, basis, 16);
  else
    analyse (block, basis, 32);
}

FSC_INLINE gint32
descale (gint64 sum, int limit)
{
  gint64 value = (sum + (1 << (BASIS_BITS - 1))) >> BASIS_BITS;

  return CLAMP (value, -limit, limit);
}

FSC_VECTORISED void
fsc_cosine_synthesise (const FscLeaf *leaf, const gint32 *terms, int step, gint32 *out,
                       gsize stride)
{
  const gint32 *basis = get_basis (leaf->level)->fixed;
  gsize size = 1 << leaf->level;
  gint32 half_way[FSC_MAX_SIZE][FSC_MAX_SIZE];
  gint64 sums[FSC_MAX_SIZE];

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
