/* The syntax of indices.h, for a warp that writes. A writer knows all contexts beforehand, so each
 * thread finds one index's interval, and only the narrowing of the range is left to do in turn. */
#pragma once

#include "codec/fractal/bitstream/indices.h"

/* A bit for each of 32 indices with these parities: whether the trellis's state before it is odd.
 * The trellis is a shift register, which divides the parities by 1 + x + x^3; that is a product
 * with 1 + x + x^2 + x^4, repeated every seven places. */
FSC_STAGE guint32
fsc_indices_follow_trellis (guint32 parities, int *state)
{
  guint64 odd = (guint64)parities << 2 ^ *state;

  odd ^= odd << 1 ^ odd << 2 ^ odd << 4;
  odd ^= odd << 7;
  odd ^= odd << 14;
  odd ^= odd << 28;
  *state = (odd >> 32 & 1) | ((odd >> 32 ^ odd >> 31) & 2) | (odd >> 29 & 4);
  return odd;
}

/* The start of a symbol's interval, and above that its length. Threads with the same model take
 * turns, in the order of their ranks; one that has none gives -1. */
FSC_STAGE guint32
fsc_indices_take_interval (FscMagnitudeModels *models, int which, int symbol)
{
  FscMagnitudeModel *model = &models->of[MAX (which, 0)];
  guint32 interval = 0, peers = __match_any_sync (~0U, which);
  int turn = which < 0 ? -1 : __popc (peers << (31 - fsc_warp_rank ())) - 1;
  int seen = MIN (model->seen + MAX (turn, 0), FSC_MODEL_MEMORY),
      rate = fsc_card_model_get_rate (seen);

  FSC_ROLLED
  for (int round = 0, last = fsc_full_warp_max (turn); round <= last; round++)
    {
      fsc_warp_sync ();
      if (round != turn)
        continue;

      gint16 *below = model->below;
      int moved[FSC_MAGNITUDE_SYMBOLS];

      interval = below[symbol] | (below[symbol + 1] - below[symbol]) << 16;
      FSC_UNROLL
      for (int i = 1; i < FSC_MAGNITUDE_SYMBOLS; i++)
        moved[i] = fsc_magnitude_move (below[i], i, symbol, rate);
      FSC_UNROLL
      for (int i = 1; i < FSC_MAGNITUDE_SYMBOLS; i++)
        below[i] = moved[i];
      model->seen = MIN (seen + 1, FSC_MODEL_MEMORY);
    }
  fsc_warp_sync ();
  return interval;
}

/* Codes the symbols of the threads from `first` up to `end`. */
FSC_STAGE void
fsc_indices_narrow (FscCoder *coder, int first, int end, guint32 interval, gboolean negative)
{
  guint32 start = interval & 0xffff, length = interval >> 16, has_sign = start > 0;
  guint32 unit = 0, before = 0, shifted = 0;
  int rank = fsc_warp_rank ();

#pragma unroll 4
  for (int k = first; k < end; k++)
    {
      guint32 own = coder->range >> FSC_MAGNITUDE_BITS;
      guint32 range = own * fsc_warp_read (length, k) >> fsc_warp_read (has_sign, k);
      guint32 bits = __clz (range) & 24;

      unit = rank == k ? own : unit;
      before = rank == k ? shifted : before;
      coder->range = range << bits;
      shifted += bits;
    }
  if (rank >= first && rank < end)
    fsc_card_coder_add (coder, coder->position + before / 8,
                        (rank == first ? coder->low : 0) + unit * start
                            + (negative ? unit * length >> 1 : 0));
  coder->low = 0;
  coder->position += shifted / 8;
}

/* The first `count` threads each hold an index. */
FSC_STAGE void
fsc_indices_write_run (FscSyntax *syntax, int count, int *state, int kind, int activity, int index)
{
  const int escape = FSC_MAGNITUDE_SYMBOLS - 1;
  int magnitude = fsc_index_get_magnitude (index);
  int odd
      = fsc_indices_follow_trellis (fsc_full_warp_ballot (magnitude & 1), state) >> fsc_warp_rank ()
        & 1;
  guint32 interval = fsc_indices_take_interval (
      syntax->magnitudes,
      fsc_warp_rank () < count ? (kind * FSC_INDEX_ACTIVITIES + activity) * 2 + odd : -1,
      MIN (magnitude, escape));
  guint32 escapes = fsc_full_warp_ballot (magnitude >= escape && fsc_warp_rank () < count);

  FSC_ROLLED
  for (int first = 0, end; first < count; first = end, escapes &= escapes - 1)
    {
      end = escapes ? __ffs (escapes) : count;
      fsc_indices_narrow (&syntax->coder, first, end, interval, index < 0);
      if (escapes)
        fsc_indices_tail (syntax,
                          syntax->models->tail[fsc_index_get_tail (fsc_warp_read (kind, end - 1))]
                                              [fsc_warp_read (activity, end - 1)],
                          escape, fsc_warp_read (magnitude, end - 1));
    }
}

/* `grid` is zero before and after. */
FSC_STAGE void
fsc_indices_write (FscSyntax *syntax, const FscTables *tables, guint8 *grid, const FscLeaf *leaf,
                   const gint32 *indices)
{
  int start = fsc_scan_get_start (fsc_leaf_get_span (leaf)), last = leaf->n_indices - 1;
  const guint8 *classes = tables->classes[leaf->transform] + start;
  const guint16 *scan = tables->scans + start;
  int state = fsc_trellis_advance (0, fsc_index_get_magnitude (__ldg (indices + last)));

  grid += FSC_GRID_ORIGIN;
  FSC_EACH (i, last + 1)
    grid[__ldg (scan + i)] = MIN (fsc_index_get_magnitude (__ldg (indices + i)), FSC_GRID_LIMIT);
  fsc_warp_sync ();
  fsc_indices_last (syntax, leaf, __ldg (classes + last), __ldg (indices + last));
  FSC_ROLLED
  for (int end = last; end > 0; end -= FSC_WARP_SIZE)
    {
      int i = MAX (end - 1 - fsc_warp_rank (), 0);

      fsc_indices_write_run (syntax, MIN (end, FSC_WARP_SIZE), &state, __ldg (classes + i),
                             fsc_index_get_activity (grid + __ldg (scan + i)), __ldg (indices + i));
    }
  FSC_EACH (i, last + 1)
    grid[__ldg (scan + i)] = 0;
  fsc_warp_sync ();
}
