/* The syntax of a leaf's indices, which are most of a file and of the time to read it. The scan
 * goes by diagonals, and what the earlier ones add to a diagonal's contexts is summed at once. */
#pragma once

#include "codec/fractal/bitstream/tables.h"

#define FSC_DIAGONAL_LANES 16

/* Magnitudes by diagonal and then by v, with a margin of zeros. All is zero between leaves. */
typedef struct
{
  guint16 of[2 * FSC_ROOT_SIZE + 3][1 + FSC_ROOT_SIZE + FSC_DIAGONAL_LANES + 3];
} FscDiagonals;

/* A magnitude that is known to be `least` or more, which is 2 to 6. */
FSC_INLINE int
fsc_indices_tail (FscSyntax *syntax, FscModel *tail, int least, int magnitude)
{
  int known = least - FSC_INDEX_HEAD_BINS, rest = magnitude - FSC_INDEX_HEAD_BINS;
  int bucket = known
               + fsc_syntax_unary (syntax, tail + known, FSC_NUMBER_BINS - known,
                                   fsc_bucket_of (FSC_MAX_INDEX - 1) - known,
                                   fsc_bucket_of (rest) - known);

  return FSC_INDEX_HEAD_BINS + fsc_syntax_in_bucket (syntax, bucket, rest);
}

/* A leaf's last index, which is not 0, and has no neighbours yet. */
FSC_INLINE int
fsc_indices_last (FscSyntax *syntax, const FscLeaf *leaf, int kind, int value)
{
  FscModels *models = syntax->models;
  int wanted = fsc_index_get_magnitude (value), magnitude = 1;

  if (fsc_syntax_bit (syntax, &models->final[fsc_leaf_get_span (leaf) - 1][leaf->n_indices == 1],
                      wanted > 1))
    magnitude = fsc_indices_tail (syntax, models->tail[fsc_index_get_tail (kind)][0], 2, wanted);
  return fsc_syntax_sign (syntax, 2 * magnitude, value);
}

/* The sum of fsc_index_get_activity () less the two terms on the diagonal itself, for at least
 * `count` places from `first` on. */
FSC_INLINE void
fsc_indices_sum_neighbours (const FscDiagonals *diagonals, int diagonal, int first, int count,
                            guint16 *restrict sums)
{
  for (int start = 0; start < count; start += FSC_DIAGONAL_LANES)
    {
      int v = 1 + first + start;
      const guint16 *a = diagonals->of[diagonal + 1] + v, *b = diagonals->of[diagonal + 2] + v;
      const guint16 *c = diagonals->of[diagonal + 3] + v, *d = diagonals->of[diagonal + 4] + v;

      for (int i = 0; i < FSC_DIAGONAL_LANES; i++)
        sums[start + i] = 4 * (a[i] + a[i + 1]) + a[i - 1] + a[i + 2] + 3 * (b[i] + b[i + 2])
                          + 2 * b[i + 1] + c[i] + c[i + 1] + c[i + 2] + c[i + 3] + d[i + 2];
    }
}

/* `count` places of one diagonal, backwards. `magnitudes` goes on with the two places after them.
 * Returns the trellis's state. */
FSC_INLINE int
fsc_indices_diagonal (FscSyntax *syntax, gboolean reading, int state, gssize count,
                      const guint8 *classes, const guint16 *sums, guint16 *magnitudes,
                      gint32 *indices)
{
  const int escape = FSC_MAGNITUDE_SYMBOLS - 1;
  FscMagnitudeModels *models = syntax->magnitudes;
  FscCoder coder = syntax->coder; /* a copy, which can stay in registers */

  coder.reading = reading;
  for (gssize i = count - 1; i >= 0; i--)
    {
      guint sum = sums[i] + 2 * magnitudes[i + 1] + magnitudes[i + 2], odd = state & 1;
      guint activity = MIN (fsc_bucket_of (sum), FSC_INDEX_ACTIVITIES - 1), kind = classes[i];
      int wanted = reading ? 0 : fsc_index_get_magnitude (indices[i]);
      int negative = reading ? 0 : indices[i] >> 31;
      int magnitude = fsc_magnitude_code (
          &coder, &models->of[(kind * FSC_INDEX_ACTIVITIES + activity) * 2 + odd],
          MIN (wanted, escape), &negative);

      for (int least = 0; least <= MIN (magnitude, escape - 1); least++)
        FSC_SYNTAX_OBSERVE (syntax,
                            fsc_index_get_model (syntax->models, kind, activity, odd, least),
                            magnitude > least);
      magnitudes[i] = magnitude;
      if (G_UNLIKELY (magnitude == escape))
        {
          syntax->coder = coder;
          magnitude = fsc_indices_tail (
              syntax, syntax->models->tail[fsc_index_get_tail (kind)][activity], escape, wanted);
          coder = syntax->coder;
          coder.reading = reading;
          magnitudes[i] = MIN (magnitude, FSC_GRID_LIMIT);
        }
      if (reading)
        indices[i] = (MAX (2 * magnitude - (int)odd, 0) ^ negative) - negative;
      state = fsc_trellis_advance (state, magnitude);
    }
  syntax->coder = coder;
  return state;
}

/* From the last index back to the first. `reading` is a constant wherever this is called. */
FSC_INLINE void
fsc_indices_code (FscSyntax *syntax, const FscTables *tables, FscDiagonals *diagonals,
                  const FscLeaf *leaf, gint32 *indices, gboolean reading)
{
  int span = fsc_leaf_get_span (leaf), side = 1 << span, left = leaf->n_indices - 1;
  const guint8 *classes = tables->classes[leaf->transform] + fsc_scan_get_start (span);
  int place = tables->scans[fsc_scan_get_start (span) + left], end = fsc_place_get_v (place);
  int outermost = fsc_place_get_u (place) + end;
  int last = fsc_indices_last (syntax, leaf, classes[left], reading ? 0 : indices[left]);
  int state = fsc_trellis_advance (0, fsc_index_get_magnitude (last));

  if (reading)
    indices[left] = last;
  diagonals->of[outermost][1 + end] = MIN (fsc_index_get_magnitude (last), FSC_GRID_LIMIT);
  for (int diagonal = outermost; left > 0; end = MIN (diagonal, side), diagonal--)
    {
      int first = MAX (diagonal - side + 1, 0), count = end - first;
      guint16 sums[FSC_ROOT_SIZE];

      left -= count;
      fsc_indices_sum_neighbours (diagonals, diagonal, first, count, sums);
      state = fsc_indices_diagonal (syntax, reading, state, count, classes + left, sums,
                                    diagonals->of[diagonal] + 1 + first, indices + left);
    }
  memset (diagonals->of, 0, (outermost + 1) * sizeof diagonals->of[0]);
}
