#include "codec/fractal/domain.h"

#include <math.h>

FSC_INLINE void
read_domain (const FscLeaf *leaf, int level, const gint32 *canvas, gsize stride, float *block)
{
  gsize size = 1 << level;
  const gint32 *upper = canvas + leaf->domain_y * stride + leaf->domain_x;
  gint32 shrunk[FSC_MAX_SIZE * FSC_MAX_SIZE];
  guint32 sum = 0; /* 1024 values of 22 bits */

  for (gsize v = 0; v < size; v++, upper += 2 * stride)
    for (gsize u = 0; u < size; u++)
      sum += shrunk[v * size + u]
          = upper[2 * u] + upper[2 * u + 1] + upper[stride + 2 * u] + upper[stride + 2 * u + 1];

  FscTurn turn = fsc_turn_make (leaf->isometry, size);
  int mean = sum >> 2 * level;

  for (int y = 0; y < (int)size; y++)
    for (int x = 0; x < (int)size; x++)
      *block++ = (shrunk[turn.first + y * turn.down + x * turn.across] - mean) / 4.0F;
}

FSC_VECTORISED void
fsc_leaf_read_domain (const FscLeaf *leaf, const gint32 *canvas, gsize stride, float *block)
{
  read_domain (leaf, leaf->level, canvas, stride, block);
}

FSC_INLINE void
refit (FscCandidate *block, int left, int top, int level, const FscSurvey *survey,
       const gint32 *canvas)
{
  gsize stride = survey->layout->width, size = 1 << level;
  const gint32 *range = survey->canvas + top * stride + left;
  FscLeaf leaf = fsc_candidate_to_leaf (block, left, top, level);
  float domain[FSC_MAX_SIZE * FSC_MAX_SIZE], product = 0, energy = 0;
  float products[FSC_MAX_SIZE], energies[FSC_MAX_SIZE];

  read_domain (&leaf, level, canvas, stride, domain);
  for (gsize x = 0; x < size; x++)
    products[x] = energies[x] = 0;
  for (gsize y = 0; y < size; y++, range += stride)
    for (gsize x = 0; x < size; x++)
      {
        products[x] += domain[y * size + x] * (range[x] - leaf.mean);
        energies[x] += domain[y * size + x] * domain[y * size + x];
      }
  for (gsize x = 0; x < size; x++)
    {
      product += products[x];
      energy += energies[x];
    }

  float unit = 1 << survey->layout->contrast_bits;
  float ideal = energy > 0 ? product / energy * unit : 0;
  int rounded = lrintf (CLAMP (ideal, -FSC_CONTRAST_LEVELS, FSC_CONTRAST_LEVELS));
  float contrast = rounded / unit;

  block->contrast = rounded;
  block->gain = contrast * (2 * product - contrast * energy);
}

FSC_VECTORISED void
fsc_candidate_refit (FscCandidate *block, int x, int y, int level, const FscSurvey *survey,
                     const gint32 *canvas)
{
  /* Small blocks are the many, and gain most from loops of known length. */
  if (level == 1)
    refit (block, x, y, 1, survey, canvas);
  else if (level == 2)
    refit (block, x, y, 2, survey, canvas);
  else if (level == 3)
    refit (block, x, y, 3, survey, canvas);
  else
    refit (block, x, y, level, survey, canvas);
}
