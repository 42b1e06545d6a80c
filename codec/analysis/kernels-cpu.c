/* The kernels on all cores, a band of rows at a time, in loops that the compiler vectorises. Each
 * loop is inlined once for every sample width, which is then a constant in it. */
#include "codec/analysis/kernels.h"

#define BAND_ROWS 32

typedef struct
{
  const FscSamples *from, *table;
  FscSamples *to;
  FscPattern pattern;
} Job;

/* Runs `work` on each band of the output. */
static gboolean
run (FscContext *context, FscWorkFunc work, Job job)
{
  fsc_context_for_each (context, fsc_divide_up (job.to->layout.height, BAND_ROWS), work, &job);
  return TRUE;
}

/* The first sample of a band, or the end of the plane. */
static gsize
band_start (const FscSampleLayout *layout, int band)
{
  return (gsize)MIN (band * BAND_ROWS, layout->height) * layout->stride;
}

FSC_INLINE void
luma_span (guint8 *restrict grey, const guint8 *restrict colour, gsize plane, gsize start,
           gsize end, int bytes)
{
  for (gsize i = start; i < end; i++)
    fsc_sample_write (grey, i, bytes,
                      fsc_luma (fsc_sample_read (colour, i, bytes),
                                fsc_sample_read (colour, i + plane, bytes),
                                fsc_sample_read (colour, i + 2 * plane, bytes)));
}

FSC_VECTORISED static void
luma_band (int band, gpointer data)
{
  const Job *job = data;
  const FscSampleLayout *layout = &job->to->layout;
  gsize plane = fsc_sample_layout_get_plane (layout);
  gsize start = band_start (layout, band), end = band_start (layout, band + 1);

  if (layout->bytes == 1)
    luma_span (job->to->data, job->from->data, plane, start, end, 1);
  else
    luma_span (job->to->data, job->from->data, plane, start, end, 2);
}

static gboolean
luma (FscContext *context, const FscSamples *colour, FscSamples *grey, GError **error)
{
  return run (context, luma_band, (Job){ .from = colour, .to = grey });
}

static void
look_up_band (int band, gpointer data)
{
  const Job *job = data;
  const FscSampleLayout layout = job->to->layout;
  const guint8 *indices = job->from->data, *table = job->table->data;
  guint8 *grey = job->to->data;
  gsize end = band_start (&layout, band + 1);

#pragma GCC unroll 8
  for (gsize i = band_start (&layout, band); i < end; i++)
    grey[i] = table[indices[i]];
}

static gboolean
look_up (FscContext *context, const FscSamples *indices, const FscSamples *table, FscSamples *grey,
         GError **error)
{
  return run (context, look_up_band, (Job){ .from = indices, .table = table, .to = grey });
}

FSC_INLINE guint8
lbp_bit (guint16 neighbour, guint16 centre, int n)
{
  return neighbour >= centre ? 1 << n : 0;
}

FSC_INLINE guint8
lndp_bit (guint16 before, guint16 neighbour, guint16 after, int n)
{
  return lbp_bit (before, neighbour, n) ^ lbp_bit (after, neighbour, n) ^ 1 << n;
}

/* `grey` points at the north-west neighbour of the first code. */
FSC_INLINE void
pattern_row (guint8 *restrict codes, const guint8 *restrict grey, gsize count, gsize stride,
             FscPattern pattern, int bytes)
{
  for (gsize x = 0; x < count; x++)
    {
#define AT(column, row) fsc_sample_read (grey, x + (column) + (row)*stride, bytes)
      guint16 nw = AT (0, 0), n = AT (1, 0), ne = AT (2, 0);
      guint16 w = AT (0, 1), centre = AT (1, 1), e = AT (2, 1);
      guint16 sw = AT (0, 2), s = AT (1, 2), se = AT (2, 2);
#undef AT

      if (pattern == FSC_PATTERN_LBP)
        codes[x] = lbp_bit (e, centre, 0) | lbp_bit (se, centre, 1) | lbp_bit (s, centre, 2)
                   | lbp_bit (sw, centre, 3) | lbp_bit (w, centre, 4) | lbp_bit (nw, centre, 5)
                   | lbp_bit (n, centre, 6) | lbp_bit (ne, centre, 7);
      else
        codes[x] = lndp_bit (ne, e, se, 0) | lndp_bit (e, se, s, 1) | lndp_bit (se, s, sw, 2)
                   | lndp_bit (s, sw, w, 3) | lndp_bit (sw, w, nw, 4) | lndp_bit (w, nw, n, 5)
                   | lndp_bit (nw, n, ne, 6) | lndp_bit (n, ne, e, 7);
    }
}

FSC_VECTORISED static void
pattern_band (int band, gpointer data)
{
  const Job *job = data;
  const FscSampleLayout *layout = &job->to->layout;
  gsize width = layout->width, stride = layout->stride, end = band_start (layout, band + 1);
  int bytes = job->from->layout.bytes;

  for (gsize row = band_start (layout, band); row < end; row += stride)
    {
      const guint8 *grey = job->from->data + row * bytes;
      guint8 *codes = job->to->data + row;

      if (job->pattern == FSC_PATTERN_LBP && bytes == 1)
        pattern_row (codes, grey, width, stride, FSC_PATTERN_LBP, 1);
      else if (job->pattern == FSC_PATTERN_LBP)
        pattern_row (codes, grey, width, stride, FSC_PATTERN_LBP, 2);
      else if (bytes == 1)
        pattern_row (codes, grey, width, stride, FSC_PATTERN_LNDP, 1);
      else
        pattern_row (codes, grey, width, stride, FSC_PATTERN_LNDP, 2);
    }
}

static gboolean
find_pattern (FscContext *context, const FscSamples *grey, FscPattern pattern, FscSamples *codes,
              GError **error)
{
  return run (context, pattern_band, (Job){ .from = grey, .to = codes, .pattern = pattern });
}

typedef struct
{
  const FscSamples *codes;
  FscCodeHistogram *histogram;
} CountJob;

static void
count_band (int band, gpointer data)
{
  /* Neighbours count in different tables, so that a run of one code does not wait on itself. */
  enum
  {
    TABLES = 4
  };
  const CountJob *job = data;
  const FscSampleLayout layout = job->codes->layout;
  guint counts[FSC_PATTERN_CODES][TABLES] = { 0 };

  for (gsize row = band_start (&layout, band); row < band_start (&layout, band + 1);
       row += layout.stride)
    for (guint x = 0; x < (guint)layout.width; x++)
      counts[job->codes->data[row + x]][x % TABLES]++;
  for (int code = 0; code < FSC_PATTERN_CODES; code++)
    {
      guint sum = 0;

      for (int table = 0; table < TABLES; table++)
        sum += counts[code][table];
      __atomic_fetch_add (&job->histogram->counts[code], sum, __ATOMIC_RELAXED);
    }
}

static gboolean
count (FscContext *context, const FscSamples *codes, FscCodeHistogram *histogram, GError **error)
{
  CountJob job = { codes, histogram };

  fsc_context_for_each (context, fsc_divide_up (codes->layout.height, BAND_ROWS), count_band, &job);
  return TRUE;
}

typedef struct
{
  FscSamples *const *original, *const *other;
  FscSamples *loss;
} LossJob;

/* By how much each code is more frequent in the original, within a window. */
typedef gint16 Surplus[FSC_N_PATTERNS][FSC_PATTERN_CODES];

/* Takes `strip` into the window (`sign` 1) or out of it (-1). */
static void
add_strip (Surplus surplus, const LossJob *job, FscRect strip, int sign)
{
  for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    for (int y = strip.y; y < strip.y + strip.height; y++)
      {
        gsize start = (gsize)y * job->other[pattern]->layout.stride + strip.x;
        const guint8 *original = job->original[pattern]->data + start;
        const guint8 *other = job->other[pattern]->data + start;

        for (int x = 0; x < strip.width; x++)
          if (original[x] != other[x])
            {
              surplus[pattern][original[x]] += sign;
              surplus[pattern][other[x]] -= sign;
            }
      }
}

/* Slides the window along one row of cells. */
FSC_VECTORISED static void
loss_row (int row, gpointer data)
{
  const LossJob *job = data;
  const FscSampleLayout *codes = &job->other[0]->layout, *cells = &job->loss->layout;
  int top = fsc_loss_window_start (row), height = fsc_loss_window_end (row, codes->height) - top;
  int left = 0, right = 0;
  Surplus surplus = { 0 };

  for (int column = 0; column < cells->width; column++)
    {
      int start = fsc_loss_window_start (column), end = fsc_loss_window_end (column, codes->width);
      int gaps = 0;

      add_strip (surplus, job, (FscRect){ left, top, start - left, height }, -1);
      add_strip (surplus, job, (FscRect){ right, top, end - right, height }, 1);
      left = start;
      right = end;
      for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
        for (int code = 0; code < FSC_PATTERN_CODES; code++)
          gaps += abs (surplus[pattern][code]);
      job->loss->data[(gsize)row * cells->stride + column]
          = fsc_loss_from_gaps (gaps, (end - start) * height);
    }
}

static gboolean
map_loss (FscContext *context, FscSamples *const original[FSC_N_PATTERNS],
          FscSamples *const other[FSC_N_PATTERNS], FscSamples *loss, GError **error)
{
  LossJob job = { original, other, loss };

  fsc_context_for_each (context, loss->layout.height, loss_row, &job);
  return TRUE;
}

const FscAnalysisOps fsc_analysis_ops_cpu = {
  .luma = luma,
  .look_up = look_up,
  .pattern = find_pattern,
  .count = count,
  .map_loss = map_loss,
};
