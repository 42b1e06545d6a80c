#include "codec/fractal/smoothing.h"

#include "codec/fractal/plane.h"

#include <stdlib.h>

#define MARGIN 3
#define BAND_ROWS 8

/* A tap adds the differences from a pixel to two opposite ones. Each difference is clipped, to a
 * few steps or, in the last taps, to a quarter of one; the limit keeps sums within 32 bits. */
#define WIDE_CLIP_STEPS 6
#define TIGHT_TAPS 3
#define CLIP_LIMIT (1 << 18)

static const struct
{
  int x, y;
} TAPS[FSC_TAPS] = {
  { 1, 0 },  { 0, 1 },  { 1, 1 }, { 1, -1 }, { 2, 0 }, { 0, 2 }, { 2, 1 }, { 1, 2 },
  { 2, -1 }, { 1, -2 }, { 3, 0 }, { 0, 3 },  { 1, 0 }, { 0, 1 }, { 1, 1 },
};

/* The curvatures, in steps, at which a cell becomes busier by one class. */
static const int ACTIVITY_STEPS[FSC_ACTIVITIES - 1] = { 10, 26, 66, 170 };

typedef struct
{
  const FscSmoother *smoother;
  const FscSmoothing *smoothing;
} Filtering;

/* Copies a band of the iterate, and repeats its edges into the margin. */
static void
copy_band (int band, gpointer data)
{
  const FscSmoother *smoother = data;
  int width = smoother->layout->width, height = smoother->layout->height;

  for (int y = band * BAND_ROWS - MARGIN;
       y < MIN ((band + 1) * BAND_ROWS, height + 2 * MARGIN) - MARGIN; y++)
    {
      gint32 *row = smoother->source + y * smoother->stride;

      memcpy (row, smoother->iterate + (gsize)fsc_clamp (y, 0, height - 1) * width,
              width * sizeof *row);
      for (int i = 1; i <= MARGIN; i++)
        {
          row[-i] = row[0];
          row[width - 1 + i] = row[width - 1];
        }
    }
}

gboolean
fsc_smoother_init (FscSmoother *smoother, const FscLayout *layout, const FscPlane *plane,
                   gint32 *iterate, FscContext *context, GError **error)
{
  gssize stride = layout->width + 2 * MARGIN;
  int rows = layout->height + 2 * MARGIN;

  *smoother = (FscSmoother){ layout, plane, context, iterate, .stride = stride };
  smoother->storage = fsc_host_allocate (stride * rows * sizeof (gint32), error);
  if (!smoother->storage)
    return FALSE;
  smoother->source = smoother->storage + MARGIN * (stride + 1);
  fsc_context_for_each (context, fsc_divide_up (rows, BAND_ROWS), copy_band, smoother);
  return TRUE;
}

void
fsc_smoother_clear (FscSmoother *smoother)
{
  g_clear_pointer (&smoother->storage, g_free);
}

FSC_INLINE FscCellRow
load (const gint32 *pixels)
{
  FscCellRow row;

  memcpy (&row, pixels, sizeof row);
  return row;
}

FSC_INLINE FscCellRow
clamp_row (FscCellRow row, int low, int high)
{
  gint32 values[FSC_CELL_SIZE];

  /* As a loop it becomes a vector minimum and maximum, which C has no operators for. */
  memcpy (values, &row, sizeof row);
#pragma GCC unroll 1
  for (int i = 0; i < FSC_CELL_SIZE; i++)
    values[i] = MAX (MIN (values[i], high), low);
  return load (values);
}

/* The curvature along `way`, summed over the cell, a row above and below it, and two columns on
 * each side. */
FSC_INLINE gint64
sum_curvature (const gint32 *cell, gssize stride, gssize way)
{
  gint32 sums[2 * FSC_CELL_SIZE] = { 0 };
  int sum = 0;

  for (gssize y = -1; y <= FSC_CELL_SIZE; y++)
    {
      const gint32 *row = cell + y * stride - 2;

#pragma GCC unroll 1
      for (int i = 0; i < 2 * FSC_CELL_SIZE; i++)
        sums[i] += abs (2 * row[i] - row[i - way] - row[i + way]);
    }
  for (int i = 0; i < 2 * FSC_CELL_SIZE; i++)
    sum += sums[i];
  return sum;
}

/* Also gives the steps that stand for x and y once the cell is turned to its class's direction. */
FSC_INLINE int
classify (const gint32 *cell, gssize stride, gint64 step, gssize *along_x, gssize *along_y)
{
  gint64 across = sum_curvature (cell, stride, 1), down = sum_curvature (cell, stride, stride);
  gint64 falling = sum_curvature (cell, stride, stride + 1);
  gint64 rising = sum_curvature (cell, stride, stride - 1);
  gboolean diagonal
      = MAX (falling, rising) * MIN (across, down) > MAX (across, down) * MIN (falling, rising);
  gint64 most = diagonal ? MAX (falling, rising) : MAX (across, down);
  gint64 least = diagonal ? MIN (falling, rising) : MIN (across, down);
  int strength = (2 * most > 3 * least) + (most > 3 * least);
  int activity = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (ACTIVITY_STEPS); i++)
    activity += across + down > ACTIVITY_STEPS[i] * step;
  *along_x = across > down ? stride : 1;
  *along_y = (across > down ? 1 : stride) * (falling > rising ? -1 : 1);
  return activity * FSC_DIRECTIONS + (strength ? strength + 2 * diagonal : 0);
}

FSC_INLINE int
read_cell (const FscSmoother *smoother, int x, int y, FscCellRow taps[FSC_TAPS][FSC_CELL_SIZE])
{
  gssize stride = smoother->stride, along_x, along_y;
  const gint32 *cell = smoother->source + y * stride + x;
  int step = smoother->plane->step;
  int kind = classify (cell, stride, step, &along_x, &along_y);
  int wide = MIN (step * WIDE_CLIP_STEPS, CLIP_LIMIT), tight = MIN (step / 4, CLIP_LIMIT);
  FscCellRow centre[FSC_CELL_SIZE];

  for (gssize v = 0; v < FSC_CELL_SIZE; v++)
    centre[v] = load (cell + v * stride);
  for (int tap = 0; tap < FSC_TAPS; tap++)
    {
      gssize way = TAPS[tap].x * along_x + TAPS[tap].y * along_y;
      int clip = tap < FSC_TAPS - TIGHT_TAPS ? wide : tight;

      for (gssize v = 0; v < FSC_CELL_SIZE; v++)
        taps[tap][v] = clamp_row (load (cell + v * stride + way) - centre[v], -clip, clip)
                       + clamp_row (load (cell + v * stride - way) - centre[v], -clip, clip);
    }
  return kind;
}

FSC_VECTORISED int
fsc_smoother_read_cell (const FscSmoother *smoother, int x, int y,
                        FscCellRow taps[FSC_TAPS][FSC_CELL_SIZE])
{
  return read_cell (smoother, x, y, taps);
}

FSC_VECTORISED static void
filter_band (int band, gpointer data)
{
  const Filtering *job = data;
  FscSmoother smoother = *job->smoother;
  gssize width = smoother.layout->width;
  int low = smoother.plane->low, high = smoother.plane->high;

  for (int y = band * BAND_ROWS; y < MIN ((band + 1) * BAND_ROWS, smoother.layout->height);
       y += FSC_CELL_SIZE)
    for (int x = 0; x < width; x += FSC_CELL_SIZE)
      {
        FscCellRow taps[FSC_TAPS][FSC_CELL_SIZE], sums[FSC_CELL_SIZE] = { 0 };
        const gint8 *weights = job->smoothing->weights[read_cell (&smoother, x, y, taps)];

        for (int tap = 0; tap < FSC_TAPS; tap++)
          for (int v = 0; v < FSC_CELL_SIZE; v++)
            sums[v] += (gint32)weights[tap] * taps[tap][v];
        for (gssize v = 0; v < FSC_CELL_SIZE; v++)
          {
            gint32 *out = smoother.iterate + (y + v) * width + x;
            FscCellRow change = (sums[v] + (1 << (FSC_WEIGHT_BITS - 1))) >> FSC_WEIGHT_BITS;
            FscCellRow row = clamp_row (load (out) + change, low, high);

            memcpy (out, &row, sizeof row);
          }
      }
}

void
fsc_smoother_apply (const FscSmoother *smoother, const FscSmoothing *smoothing)
{
  Filtering job = { smoother, smoothing };

  if (smoothing->enabled)
    fsc_context_for_each (smoother->context, fsc_divide_up (smoother->layout->height, BAND_ROWS),
                          filter_band, &job);
}
