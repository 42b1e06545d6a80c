/* The definitions, a pixel at a time. */
#include "codec/analysis/kernels.h"

#define RING 8

/* From east, clockwise on the screen. */
static const int ring_x[RING] = { 1, 1, 0, -1, -1, -1, 0, 1 };
static const int ring_y[RING] = { 0, 1, 1, 1, 0, -1, -1, -1 };

static guint
get (const FscSamples *samples, int channel, int x, int y)
{
  const FscSampleLayout *layout = &samples->layout;
  gsize index = channel * fsc_sample_layout_get_plane (layout) + (gsize)y * layout->stride + x;

  return fsc_sample_read (samples->data, index, layout->bytes);
}

static void
set (FscSamples *samples, int x, int y, guint value)
{
  fsc_sample_write (samples->data, (gsize)y * samples->layout.stride + x, samples->layout.bytes,
                    value);
}

static gboolean
luma (FscContext *context, const FscSamples *colour, FscSamples *grey, GError **error)
{
  for (int y = 0; y < grey->layout.height; y++)
    for (int x = 0; x < grey->layout.width; x++)
      set (grey, x, y,
           fsc_luma (get (colour, 0, x, y), get (colour, 1, x, y), get (colour, 2, x, y)));
  return TRUE;
}

static gboolean
look_up (FscContext *context, const FscSamples *indices, const FscSamples *table, FscSamples *grey,
         GError **error)
{
  const guint8 *from = indices->data, *greys = table->data;
  guint8 *to = grey->data;
  gsize count = (gsize)grey->layout.stride * grey->layout.height;

  for (gsize i = 0; i < count; i++)
    to[i] = greys[from[i]];
  return TRUE;
}

static guint
code_at (const FscSamples *grey, FscPattern pattern, int x, int y)
{
  guint centre = get (grey, 0, x, y), ring[RING], code = 0;

  for (int n = 0; n < RING; n++)
    ring[n] = get (grey, 0, x + ring_x[n], y + ring_y[n]);
  for (int n = 0; n < RING; n++)
    {
      gboolean before = ring[(n + RING - 1) % RING] >= ring[n];
      gboolean after = ring[(n + 1) % RING] >= ring[n];

      code |= (pattern == FSC_PATTERN_LBP ? ring[n] >= centre : before == after) << n;
    }
  return code;
}

static gboolean
find_pattern (FscContext *context, const FscSamples *grey, FscPattern pattern, FscSamples *codes,
              GError **error)
{
  for (int y = 0; y < codes->layout.height; y++)
    for (int x = 0; x < codes->layout.width; x++)
      set (codes, x, y, code_at (grey, pattern, x + 1, y + 1));
  return TRUE;
}

static gboolean
count (FscContext *context, const FscSamples *codes, FscCodeHistogram *histogram, GError **error)
{
  for (int y = 0; y < codes->layout.height; y++)
    for (int x = 0; x < codes->layout.width; x++)
      histogram->counts[get (codes, 0, x, y)]++;
  return TRUE;
}

static int
count_gaps (const FscSamples *original, const FscSamples *other, const FscRect *window)
{
  int surplus[FSC_PATTERN_CODES] = { 0 }, gaps = 0;

  for (int y = window->y; y < window->y + window->height; y++)
    for (int x = window->x; x < window->x + window->width; x++)
      {
        surplus[get (original, 0, x, y)]++;
        surplus[get (other, 0, x, y)]--;
      }
  for (int code = 0; code < FSC_PATTERN_CODES; code++)
    gaps += abs (surplus[code]);
  return gaps;
}

static gboolean
map_loss (FscContext *context, FscSamples *const original[FSC_N_PATTERNS],
          FscSamples *const other[FSC_N_PATTERNS], FscSamples *loss, GError **error)
{
  const FscSampleLayout *codes = &original[0]->layout;

  for (int row = 0; row < loss->layout.height; row++)
    for (int column = 0; column < loss->layout.width; column++)
      {
        FscRect window = { fsc_loss_window_start (column), fsc_loss_window_start (row) };
        int gaps = 0;

        window.width = fsc_loss_window_end (column, codes->width) - window.x;
        window.height = fsc_loss_window_end (row, codes->height) - window.y;
        for (int pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
          gaps += count_gaps (original[pattern], other[pattern], &window);
        set (loss, column, row, fsc_loss_from_gaps (gaps, window.width * window.height));
      }
  return TRUE;
}

const FscAnalysisOps fsc_analysis_ops_reference = {
  .luma = luma,
  .look_up = look_up,
  .pattern = find_pattern,
  .count = count,
  .map_loss = map_loss,
};
