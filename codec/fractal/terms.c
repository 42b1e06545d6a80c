#include "codec/fractal/terms.h"

#include "codec/fractal/cosine.h"

#include <math.h>

/* A term smaller than this many steps does not stretch the box. */
#define BOX_THRESHOLD 0.66F

typedef struct
{
  float gain, bits;
} Worth;

FSC_INLINE void
find_box (FscTerms *terms, const float *block, gsize size)
{
  int columns = 0, rows = 0;

  for (gsize v = 0; v < size; v++)
    {
      int last = 0;

      for (int u = 0; u < (int)size; u++)
        last = MAX (last, fabsf (block[v * size + u]) > BOX_THRESHOLD ? u + 1 : 0);
      columns = MAX (columns, last);
      rows = last ? (int)v + 1 : rows;
    }
  terms->columns = columns;
  terms->rows = rows;
}

/* Rounds each term of the box up or down, whichever is cheaper in its context. Leaves in `upto`
 * the worth of every smaller box, by its last term. */
FSC_INLINE void
quantise_box (FscTerms *terms, const float *block, int level, const FscCosts *costs, float lambda,
              Worth *upto)
{
  int size = 1 << level, columns = terms->columns, rows = terms->rows;
  FscTermSizes sizes;

  fsc_term_sizes_reset (&sizes, rows);
  terms->values[0] = 0;
  upto[0] = (Worth){ 0 };
  for (int v = 0; v < rows; v++)
    {
      Worth row = { 0 };

      for (int u = v == 0, i = v * size + u; u < columns; u++, i++)
        {
          const FscCost *cost
              = costs->term[level - FSC_MIN_LEVEL][fsc_term_get_place (u, v, columns, rows)]
                           [fsc_term_get_context (&sizes, u, v)];
          float exact = fabsf (block[i]);
          int chosen = (int)(exact + 0.5F);
          float bits = cost->bits[0];

          if (chosen > 0)
            {
              float fewer_bits = fsc_cost_of_size (cost, chosen - 1);

              bits = fsc_cost_of_size (cost, chosen);
              if (2 * (exact - chosen) + 1 < lambda * (bits - fewer_bits))
                {
                  chosen--;
                  bits = fewer_bits;
                }
              row.gain += chosen * (2 * exact - chosen);
              fsc_term_sizes_set (&sizes, u, v, chosen);
            }
          row.bits += bits;
          terms->values[i] = block[i] < 0 ? -chosen : chosen;
          upto[i]
              = v ? (Worth){ row.gain + upto[i - size].gain, row.bits + upto[i - size].bits } : row;
        }
    }
}

/* Shrinks the box to the one that is worth most. */
FSC_INLINE void
trim_box (FscTerms *terms, int level, const FscNeighbours *neighbours, const FscCosts *costs,
          float lambda, const Worth *upto)
{
  int columns = terms->columns, rows = terms->rows;
  float best = -G_MAXFLOAT;

  for (int u = 0; u < columns; u++)
    {
      const FscCost *of_rows = costs->rows[level - FSC_MIN_LEVEL][fsc_rows_get_context (u + 1)];
      float column_bits
          = fsc_cost_of_number (costs->columns[level - FSC_MIN_LEVEL][neighbours->box_context], u);

      for (int v = u == 0; v < rows; v++)
        {
          Worth worth = upto[(v << level) + u];

          worth.bits += column_bits;
          if (worth.gain - lambda * worth.bits <= best)
            continue;
          worth.bits += fsc_cost_of_number (of_rows, v);
          if (worth.gain - lambda * worth.bits <= best)
            continue;
          best = worth.gain - lambda * worth.bits;
          terms->columns = u + 1;
          terms->rows = v + 1;
          terms->gain = worth.gain;
          terms->bits = worth.bits;
        }
    }
}

FSC_VECTORISED void
fsc_terms_choose (FscTerms *terms, float *block, int level, const FscNeighbours *neighbours,
                  const FscCosts *costs, float lambda)
{
  Worth upto[FSC_MAX_SIZE * FSC_MAX_SIZE];

  fsc_cosine_analyse (block, level);
  block[0] = 0;
  find_box (terms, block, 1 << level);
  if (terms->columns == 0)
    return;
  quantise_box (terms, block, level, costs, lambda, upto);
  trim_box (terms, level, neighbours, costs, lambda, upto);
}
