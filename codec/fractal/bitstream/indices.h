/* The syntax of a leaf's indices, which are most of a file and of the time to read it. The scan
 * goes by diagonals, and what the earlier ones add to a diagonal's contexts is summed at once. */
#pragma once

#include "codec/fractal/bitstream/tables.h"
#include "codec/fractal/stages/warp.h"

/* The host sums this many places at once, and may pass a diagonal's end by as many. */
#ifdef __CUDACC__
#define FSC_DIAGONAL_LANES 0
typedef guint8 FscGridMagnitude;
#else
#define FSC_DIAGONAL_LANES 16
typedef guint16 FscGridMagnitude;
#endif

/* Magnitudes by diagonal and then by v, with a margin of zeros. All is zero between leaves. */
typedef struct
{
  FscGridMagnitude of[2 * FSC_ROOT_SIZE + 3][1 + FSC_ROOT_SIZE + FSC_DIAGONAL_LANES + 3];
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

/* The sum of fsc_index_get_activity () less the two terms on the diagonal itself. */
FSC_STAGE guint16
fsc_indices_sum_neighbours (const FscDiagonals *diagonals, int diagonal, gssize v)
{
  const FscGridMagnitude *a = diagonals->of[diagonal + 1] + 1 + v,
                         *b = diagonals->of[diagonal + 2] + 1 + v;
  const FscGridMagnitude *c = diagonals->of[diagonal + 3] + 1 + v,
                         *d = diagonals->of[diagonal + 4] + 1 + v;

  return 4 * (a[0] + a[1]) + a[-1] + a[2] + 3 * (b[0] + b[2]) + 2 * b[1] + c[0] + c[1] + c[2] + c[3]
         + d[2];
}

/* Codes any index but the last, moves the trellis's `state` on, and returns the magnitude as
 * contexts count it. `coder` is a copy of the syntax's, which can stay in registers. */
FSC_STAGE int
fsc_indices_one (FscSyntax *syntax, FscCoder *coder, gboolean reading, int *state, guint kind,
                 guint sum, gint32 *index)
{
  const int escape = FSC_MAGNITUDE_SYMBOLS - 1;
  guint activity = MIN (fsc_bucket_of (sum), FSC_INDEX_ACTIVITIES - 1), odd = *state & 1;
  int wanted = reading ? 0 : fsc_index_get_magnitude (*index),
      negative = reading ? 0 : *index >> 31;
  int magnitude = fsc_magnitude_code (
      coder, &syntax->magnitudes->of[(kind * FSC_INDEX_ACTIVITIES + activity) * 2 + odd],
      MIN (wanted, escape), &negative);
  int counted = magnitude;

  for (int least = 0; least <= MIN (magnitude, escape - 1); least++)
    FSC_SYNTAX_OBSERVE (syntax, fsc_index_get_model (syntax->models, kind, activity, odd, least),
                        magnitude > least);
  if (G_UNLIKELY (magnitude == escape))
    {
      syntax->coder = *coder;
      magnitude = fsc_indices_tail (
          syntax, syntax->models->tail[fsc_index_get_tail (kind)][activity], escape, wanted);
      *coder = syntax->coder;
      coder->reading = reading;
      counted = MIN (magnitude, FSC_GRID_LIMIT);
    }
  if (reading)
    *index = (MAX (2 * magnitude - (int)odd, 0) ^ negative) - negative;
  *state = fsc_trellis_advance (*state, magnitude);
  return counted;
}

/* `count` places of one diagonal from `first` on, backwards. */
FSC_STAGE void
fsc_indices_diagonal (FscSyntax *syntax, gboolean reading, int *state, FscDiagonals *diagonals,
                      int diagonal, int first, int count, const guint8 *classes, gint32 *indices)
{
  FscGridMagnitude *magnitudes = diagonals->of[diagonal] + 1 + first;
  FscCoder coder = syntax->coder;

  coder.reading = reading;
#ifdef __CUDACC__
  /* Only a reader comes here. A thread holds what is known of one place, which the warp fetches a
   * round ahead. */
  int own = MIN (fsc_warp_rank (), count - 1), index = 0, magnitude = 0;
  guint known
      = fsc_indices_sum_neighbours (diagonals, diagonal, first + own) | __ldg (classes + own) << 16;
  guint coming = fsc_warp_read (known, count - 1), near = magnitudes[count], far = 0;

  FSC_ROLLED
  for (int i = count - 1; i >= 0; i--)
    {
      guint kind = coming >> 16, sum = (coming & 0xffff) + 2 * near + far;
      gint32 value = 0;

      coming = fsc_warp_read (known, i - 1);
      far = near;
      near = fsc_indices_one (syntax, &coder, reading, state, kind, sum, &value);
      magnitude = own == i ? near : magnitude;
      index = own == i ? value : index;
    }
  if (fsc_warp_rank () < count)
    {
      magnitudes[own] = magnitude;
      indices[own] = index;
    }
  fsc_warp_sync ();
#else
  guint16 sums[FSC_ROOT_SIZE];

  for (gssize start = 0; start < count; start += FSC_DIAGONAL_LANES)
    for (gssize i = 0; i < FSC_DIAGONAL_LANES; i++)
      sums[start + i] = fsc_indices_sum_neighbours (diagonals, diagonal, first + start + i);
  for (gssize i = count - 1; i >= 0; i--)
    magnitudes[i]
        = fsc_indices_one (syntax, &coder, reading, state, classes[i],
                           sums[i] + 2 * magnitudes[i + 1] + magnitudes[i + 2], &indices[i]);
#endif
  syntax->coder = coder;
}

/* From the last index back to the first. `reading` is a constant wherever this is called. */
FSC_STAGE void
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
    FSC_ONCE indices[left] = last;
  FSC_ONCE diagonals->of[outermost][1 + end] = MIN (fsc_index_get_magnitude (last), FSC_GRID_LIMIT);
  fsc_warp_sync ();
  for (int diagonal = outermost; left > 0; end = MIN (diagonal, side), diagonal--)
    {
      int first = MAX (diagonal - side + 1, 0), count = end - first;

      left -= count;
      if (count > 0)
        fsc_indices_diagonal (syntax, reading, &state, diagonals, diagonal, first, count,
                              classes + left, indices + left);
    }
  fsc_warp_clear (diagonals->of, (outermost + 1) * sizeof diagonals->of[0]);
}
