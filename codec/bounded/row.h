/* Codes one row of a stream, in either direction. */
#pragma once

#include "codec/bounded/error-filter.h"
#include "codec/bounded/least-squares.h"
#include "codec/bounded/residual.h"

FSC_WARP_INLINE void
fsc_row_start_stream (const FscStream *stream, FscStreamState *state, gboolean reading)
{
  FscStreamCoder coder = { stream->bytes, stream->size, 0, 0, 0 };

  for (int cell = 0; cell < FSC_CELLS + 2; cell++)
    FSC_FOR_VECTOR (j)
      {
        state->fitted[cell][j] = stream->first_weights[j];
        state->applied[MIN (cell, FSC_CELLS - 1) * FSC_TERMS + j] = stream->first_weights[j];
      }
  FSC_FOR_LANES (tap, FSC_TAPS / 2 - 2)
    state->spread_weights[tap] = tap < 2 ? 1 << 21 : tap < 4 ? 1 << 20 : 3 << 17;
  FSC_FOR_LANES (i, FSC_GRADES * FSC_LEANS * FSC_DECISIONS)
    state->models[i / FSC_DECISIONS][i % FSC_DECISIONS]
        = fsc_residual_first_model (i / FSC_DECISIONS / FSC_LEANS, i % FSC_DECISIONS);
  FSC_FOR_LANES (i, FSC_FLAG_MODELS)
    state->flag_models[i] = FSC_FLAG_MODEL_FRESH;
  fsc_stream_start (&coder, reading);
  if (FSC_IS_FIRST_LANE)
    state->coder = coder;
  fsc_warp_sync ();
}

/* From `ranks`, or else from `errors`, or else as zero. */
FSC_WARP_INLINE void
fsc_row_copy (gint32 *__restrict to, const guint16 *__restrict ranks,
              const gint32 *__restrict errors, int width)
{
#ifdef __CUDACC__
  gint32 values[FSC_SECTION_SIDE / FSC_WARP_SIZE];

  /* All the loads are under way before the first is waited for. */
  FSC_UNROLLED
  for (int i = 0; i < FSC_SECTION_SIDE / FSC_WARP_SIZE; i++)
    {
      int x = min (i * FSC_WARP_SIZE + (int)threadIdx.x, width - 1);

      values[i] = ranks ? 16 * ranks[x] : errors ? errors[x] : 0;
    }
  FSC_UNROLLED
  for (int i = 0; i < FSC_SECTION_SIDE / FSC_WARP_SIZE; i++)
    to[i * FSC_WARP_SIZE + threadIdx.x] = values[i];
#else
  if (ranks)
    for (int x = 0; x < width; x++)
      to[x] = 16 * ranks[x];
  else if (errors)
    memcpy (to, errors, width * sizeof *to);
  else
    memset (to, 0, width * sizeof *to);
#endif
}

/* Loads the rows from `first` to `last` around `y`. Outside the section is the nearest sample
 * inside. */
FSC_WARP_INLINE void
fsc_row_load (FscStreamScratch *scratch, const FscStream *stream, const guint16 *ranks,
              const gint32 *errors, int row, int y, int first, int last)
{
  int width = stream->width;

  for (int dy = first; dy <= last; dy++)
    {
      gint32 *to = scratch->rows + FSC_OFFSET (row, 0, dy);
      int from = fsc_clamp (y + dy, 0, stream->height - 1);

      fsc_row_copy (to, ranks ? ranks + from * stream->pitch : NULL,
                    errors ? errors + (gsize)(from & stream->row_mask) * FSC_SECTION_SIDE : NULL,
                    width);
    }
  fsc_warp_sync ();
  FSC_FOR_LANES (i, (last - first + 1) * FSC_ROW_MARGIN)
    {
      gint32 *to = scratch->rows + FSC_OFFSET (row, 0, first + i / FSC_ROW_MARGIN);

      to[-1 - i % FSC_ROW_MARGIN] = to[0];
      to[width + i % FSC_ROW_MARGIN] = to[width - 1];
    }
}

FSC_WARP_INLINE void
fsc_row_load_all (FscStreamScratch *scratch, const FscStream *stream, int y, gboolean reading)
{
  gint32 *rows = scratch->rows;
  const guint8 *skip = stream->skip ? stream->skip + y * stream->pitch : NULL;
  const guint16 *source = stream->ranks + y * stream->pitch;
  int width = stream->width;

  fsc_row_load (scratch, stream, y ? stream->ranks : NULL, NULL, FSC_ROW_RANKS, y, -4, -1);
  fsc_row_load (scratch, stream, NULL, y ? stream->errors : NULL, FSC_ROW_ERRORS, y, -4, -1);
  fsc_row_load (scratch, stream, stream->guides[0], NULL, FSC_ROW_GUIDE_1, y, -1, 1);
  fsc_row_load (scratch, stream, stream->guides[1], NULL, FSC_ROW_GUIDE_2, y, -1, 1);
  if (stream->attractor)
    fsc_row_load (scratch, stream, stream->attractor, NULL, FSC_ROW_ATTRACTOR, y, -1, 1);
  fsc_row_load (scratch, stream, NULL, stream->guide_errors[0], FSC_ROW_ERRORS_1, y, -2, 2);
  fsc_row_load (scratch, stream, NULL, stream->guide_errors[1], FSC_ROW_ERRORS_2, y, -1, 1);
  fsc_row_load (scratch, stream, NULL, NULL, FSC_ROW_ZERO, y, 0, 0);
  FSC_FOR_LANES (x, width)
    rows[FSC_OFFSET (FSC_ROW_RANKS, x, 0)] = skip && skip[x] ? FSC_SKIPPED
                                             : reading       ? 0
                                                             : source[x];
  fsc_warp_sync ();
  FSC_FOR_LANES (i, FSC_LEFT_MARGIN)
    {
      rows[FSC_OFFSET (FSC_ROW_RANKS, -1 - i, 0)]
          = rows[FSC_OFFSET (y ? FSC_ROW_RANKS - 1 : FSC_ROW_GUIDE_1, 0, 0)];
      rows[FSC_OFFSET (FSC_ROW_ERRORS, -1 - i, 0)] = rows[FSC_OFFSET (FSC_ROW_ERRORS, 0, -1)];
    }
  fsc_warp_sync ();
}

FSC_WARP_INLINE void
fsc_row_store (guint16 *__restrict ranks, gint32 *__restrict errors, const gint32 *__restrict rows,
               int width)
{
  FSC_FOR_LANES (x, width)
    {
      ranks[x] = rows[FSC_OFFSET (FSC_ROW_RANKS, x, 0)] >> 4;
      errors[x] = rows[FSC_OFFSET (FSC_ROW_ERRORS, x, 0)];
    }
}

FSC_WARP_INLINE void
fsc_row_store_weights (gint16 *__restrict to, const gint16 *__restrict from)
{
  gint16 held[FSC_CELLS][FSC_VECTOR_SLOTS];

  FSC_ROWS_UNROLLED
  for (int cell = 0; cell < FSC_CELLS; cell++)
    FSC_FOR_VECTOR (j)
      FSC_AT (held[cell], j) = from[cell * FSC_TERMS + j];
  FSC_ROWS_UNROLLED
  for (int cell = 0; cell < FSC_CELLS; cell++)
    FSC_FOR_VECTOR (j)
      to[cell * FSC_TERMS + j] = FSC_AT (held[cell], j);
}

/* In the first row, everything above a sample is its left neighbour. */
FSC_WARP_INLINE void
fsc_row_fill_above (gint32 *here)
{
  FSC_FOR_LANES (i, 4 * 9)
    {
      here[FSC_OFFSET (FSC_ROW_RANKS, i % 9 - 4, -1 - i / 9)]
          = here[FSC_OFFSET (FSC_ROW_RANKS, -1, 0)];
      here[FSC_OFFSET (FSC_ROW_ERRORS, i % 9 - 4, -1 - i / 9)]
          = here[FSC_OFFSET (FSC_ROW_ERRORS, -1, 0)];
    }
  fsc_warp_sync ();
}

/* What is carried along a row. */
typedef struct
{
  FscStreamState *state;
  FscStreamScratch *scratch;
  FscStreamCoder coder;
  FscRankCoding coding;
  FscCandidates candidates;
  FscErrorFilter filter;
  const gint16 *guide_weights;
  gint32 minuends[FSC_VECTOR_SLOTS], subtrahends[FSC_VECTOR_SLOTS], weights[FSC_VECTOR_SLOTS];
  int kept; /* the modelled samples of this cell so far */
} FscRowCoder;

/* Returns the rank, and gives the error of its prediction. */
FSC_WARP_INLINE int
fsc_row_code_modelled (FscRowCoder *row, gboolean reading, int x, int activity, int source,
                       int *error)
{
  const gint32 *here = row->scratch->rows + x;
  int left = here[FSC_OFFSET (FSC_ROW_RANKS, -1, 0)];
  gint32 terms[FSC_VECTOR_SLOTS], subtrahends[FSC_VECTOR_SLOTS];
  gboolean fitted = !row->coding.anchored;

  if (reading)
    fsc_prefetch (row->coder.bytes + row->coder.position);
  if (fitted && !row->kept)
    fsc_predictor_fit_cell (row->weights, row->state, row->scratch, x / FSC_CELL_WIDTH,
                            row->guide_weights);
  fsc_vector_gather (terms, here, row->minuends);
  fsc_vector_gather (subtrahends, here, row->subtrahends);
  FSC_FOR_VECTOR (j)
    FSC_AT (terms, j) -= FSC_AT (subtrahends, j);

  int linear = (fsc_predictor_dot (terms, row->weights) + 2048) >> 12;
  int correction = fsc_error_filter_predict (&row->filter, here, activity, row->coding.tolerance);
  int prediction = fitted ? fsc_clamp (left + linear + correction, 0, 16 * row->coding.top)
                          : here[FSC_OFFSET (FSC_ROW_ATTRACTOR, 0, 0)];
  int rank = fsc_residual_code (&row->coder, reading, row->state->models, &row->candidates, here,
                                prediction, row->filter.spread, activity, source);

  *error = 16 * rank - prediction;
  fsc_error_filter_learn (&row->filter, *error);
  if (fitted)
    fsc_predictor_keep (row->scratch->kept[row->kept++], terms, 16 * rank - left,
                        row->filter.inverse_scale);
  return rank;
}

FSC_WARP_INLINE gboolean
fsc_row_follows_guide (const gint32 *own, const gint32 *guide)
{
  int differs = (own[-2] ^ guide[-2]) | (own[-3] ^ guide[-3]);

  FSC_UNROLLED
  for (int x = -2; x <= 2; x++)
    differs |= own[x - FSC_ROW_STRIDE] ^ guide[x - FSC_ROW_STRIDE];
  return !differs;
}

FSC_WARP_INLINE int
fsc_row_code_sample (FscRowCoder *row, gboolean reading, int x, int *error)
{
  const FscRankCoding *coding = &row->coding;
  const gint32 *here = row->scratch->rows + x;
  const gint32 *own = here + FSC_OFFSET (FSC_ROW_RANKS, 0, 0), *above = own - FSC_ROW_STRIDE;
  const gint32 *guide = here + FSC_OFFSET (FSC_ROW_GUIDE_1, 0, 0);
  gint32 *flags = row->scratch->flag_models;
  int source = own[0], left = own[-1], rank = left >> 4;
  int activity = (ABS (above[0] - left) + ABS (above[-1] - above[0]) + ABS (above[1] - above[0])
                  + ABS (own[-2] - left) + ABS (above[-FSC_ROW_STRIDE] - above[0]))
                 >> 4;

  if (source == FSC_SKIPPED)
    return above[0] >> 4;

  /* Flat areas repeat the left neighbour. Grey in a colour image, and what is still in a loop,
   * repeat the guide. */
  int flag = -1;

  if (!coding->anchored && !activity && above[2] == left)
    flag = (above[3] == left) + 2 * (own[-3] == left) + 4 * (above[2 - FSC_ROW_STRIDE] == left)
           + 8 * (guide[0] == guide[-1]);
  else if (!coding->anchored && guide[-1] == left && fsc_row_follows_guide (own, guide))
    {
      flag = FSC_FLAG_GUIDE;
      rank = MIN (guide[0] >> 4, coding->top);
    }
  if (flag < 0
      || !fsc_stream_code_flag (&row->coder, reading, &flags[flag],
                                ABS (source - rank) <= coding->tolerance))
    rank = fsc_row_code_modelled (row, reading, x, activity, source, error);
  if (rank >= coding->first_padding && rank <= coding->last_padding)
    rank = fsc_stream_code_flag (&row->coder, reading, &flags[FSC_FLAG_SIDE], source > rank)
               ? MIN (coding->last_padding + 1, coding->top)
               : MAX (coding->first_padding - 1, 0);
  return rank;
}

/* The guides must have coded FSC_GUIDE_ROWS_AHEAD rows beyond `y`, or all that they have. */
FSC_WARP_INLINE void
fsc_row_code (const FscStream *stream, FscStreamState *state, FscStreamScratch *scratch, int y,
              gboolean reading)
{
  const int width = stream->width, step = 2 * stream->coding.tolerance + 1;
  const gsize weight_row = (gsize)FSC_CELLS * FSC_TERMS;
  FscRowCoder row;

  if (y == 0)
    fsc_row_start_stream (stream, state, reading);
  row.state = state;
  row.scratch = scratch;
  row.coder = state->coder;
  row.coding = stream->coding;
  row.candidates.top = row.coding.top;
  row.candidates.tolerance = row.coding.tolerance;
  row.candidates.step = step;
  row.candidates.inverse_step = ((guint64)1 << 40) / step + 1;
  row.guide_weights
      = stream->guide_weights
            ? stream->guide_weights
                  + (MIN (y + FSC_GUIDE_ROWS_AHEAD, stream->height - 1) & stream->row_mask)
                        * weight_row
            : NULL;
  row.kept = 0;
  FSC_FOR_VECTOR (j)
    {
      FSC_AT (row.minuends, j) = stream->minuends[j];
      FSC_AT (row.subtrahends, j) = stream->subtrahends[j];
      FSC_AT (row.weights, j) = 0;
    }
  FSC_FOR_TAPS (v, j)
    {
      FSC_AT (row.filter.offsets[v], j) = stream->taps[v * FSC_WARP_SIZE + j];
      FSC_AT (row.filter.correction_weights[v], j)
          = state->correction_weights[v * FSC_WARP_SIZE + j];
      FSC_AT (row.filter.spread_weights[v], j) = state->spread_weights[v * FSC_WARP_SIZE + j];
    }
  FSC_FOR_LANES (i, FSC_FLAG_MODELS)
    scratch->flag_models[i] = state->flag_models[i];
  fsc_row_load_all (scratch, stream, y, reading);

  for (int x = 0; x < width; x++)
    {
      int error = 0;

      if (y == 0)
        fsc_row_fill_above (scratch->rows + x);

      int rank = fsc_row_code_sample (&row, reading, x, &error);

      fsc_warp_sync ();
      if (FSC_IS_FIRST_LANE)
        {
          scratch->rows[FSC_OFFSET (FSC_ROW_RANKS, x, 0)] = 16 * rank;
          scratch->rows[FSC_OFFSET (FSC_ROW_ERRORS, x, 0)] = error;
        }
      fsc_warp_sync ();
      if (row.kept && ((x + 1) % FSC_CELL_WIDTH == 0 || x + 1 == width))
        {
          fsc_predictor_learn (state->moments[x / FSC_CELL_WIDTH + 1], scratch->kept, row.kept,
                               row.guide_weights ? 3 : 2);
          row.kept = 0;
        }
    }

  fsc_row_store (stream->ranks + y * stream->pitch,
                 stream->errors + (gsize)(y & stream->row_mask) * FSC_SECTION_SIDE, scratch->rows,
                 width);
  fsc_row_store_weights (stream->weights + (y & stream->row_mask) * weight_row, state->applied);
  FSC_FOR_TAPS (v, j)
    {
      state->correction_weights[v * FSC_WARP_SIZE + j]
          = FSC_AT (row.filter.correction_weights[v], j);
      state->spread_weights[v * FSC_WARP_SIZE + j] = FSC_AT (row.filter.spread_weights[v], j);
    }
  FSC_FOR_LANES (i, FSC_FLAG_MODELS)
    state->flag_models[i] = scratch->flag_models[i];
  if (!reading && y + 1 == stream->height)
    fsc_stream_flush (&row.coder);
  if (FSC_IS_FIRST_LANE)
    state->coder = row.coder;
}
