#include "codec/version-1/fractal/smoothing.h"

#include "codec/version-1/fractal/plane.h"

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
} TAPS[FSC_V1_TAPS] = {
  { 1, 0 },  { 0, 1 },  { 1, 1 }, { 1, -1 }, { 2, 0 }, { 0, 2 }, { 2, 1 }, { 1, 2 },
  { 2, -1 }, { 1, -2 }, { 3, 0 }, { 0, 3 },  { 1, 0 }, { 0, 1 }, { 1, 1 },
};

/* The curvatures, in steps, at which a cell becomes busier by one class. */
static const int ACTIVITY_STEPS[FSC_V1_ACTIVITIES - 1] = { 10, 26, 66, 170 };

typedef struct
{
  const FscV1Smoother *smoother;
  const FscV1Smoothing *smoothing;
} Filtering;

/* Copies a band of the iterate, and repeats its edges into the margin. */
static void
copy_band (int band, gpointer data)
{
  const FscV1Smoother *smoother = data;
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
fsc_v1_smoother_init (FscV1Smoother *smoother, const FscV1Layout *layout, const FscV1Plane *plane,
                      gint32 *iterate, FscContext *context, GError **error)
{
  gssize stride = layout->width + 2 * MARGIN;
  int rows = layout->height + 2 * MARGIN;

  *smoother = (FscV1Smoother){ layout, plane, context, iterate, .stride = stride };
  smoother->storage = fsc_host_allocate (stride * rows * sizeof (gint32), error);
  if (!smoother->storage)
    return FALSE;
  smoother->source = smoother->storage + MARGIN * (stride + 1);
  fsc_context_for_each (context, fsc_divide_up (rows, BAND_ROWS), copy_band, smoother);
  return TRUE;
}

void
fsc_v1_smoother_clear (FscV1Smoother *smoother)
{
  g_clear_pointer (&smoother->storage, g_free);
}

FSC_INLINE FscV1CellRow
load (const gint32 *pixels)
{
  FscV1CellRow row;

  memcpy (&row, pixels, sizeof row);
  return row;
}

FSC_INLINE FscV1CellRow
clamp_row (FscV1CellRow row, int low, int high)
{
  gint32 values[FSC_V1_CELL_SIZE];

  /* As a loop it becomes a vector minimum and maximum, which C has no operators for. */
  memcpy (values, &row, sizeof row);
#pragma GCC unroll 1
  for (int i = 0; i < FSC_V1_CELL_SIZE; i++)
    values[i] = MAX (MIN (values[i], high), low);
  return load (values);
}

/* The curvature along `way`, summed over the cell, a row above and below it, and two columns on
 * each side. */
FSC_INLINE gint64
sum_curvature (const gint32 *cell, gssize stride, gssize way)
{
  gint32 sums[2 * FSC_V1_CELL_SIZE] = { 0 };
  int sum = 0;

  for (gssize y = -1; y <= FSC_V1_CELL_SIZE; y++)
    {
      const gint32 *row = cell + y * stride - 2;

#pragma GCC unroll 1
      for (int i = 0; i < 2 * FSC_V1_CELL_SIZE; i++)
        sums[i] += abs (2 * row[i] - row[i - way] - row[i + way]);
    }
  for (int i = 0; i < 2 * FSC_V1_CELL_SIZE; i++)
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
  return activity * FSC_V1_DIRECTIONS + (strength ? strength + 2 * diagonal : 0);
}

FSC_INLINE int
read_cell (const FscV1Smoother *smoother, int x, int y,
           FscV1CellRow taps[FSC_V1_TAPS][FSC_V1_CELL_SIZE])
{
  gssize stride = smoother->stride, along_x, along_y;
  const gint32 *cell = smoother->source + y * stride + x;
  int step = smoother->plane->step;
  int kind = classify (cell, stride, step, &along_x, &along_y);
  int wide = MIN (step * WIDE_CLIP_STEPS, CLIP_LIMIT), tight = MIN (step / 4, CLIP_LIMIT);
  FscV1CellRow centre[FSC_V1_CELL_SIZE];

  for (gssize v = 0; v < FSC_V1_CELL_SIZE; v++)
    centre[v] = load (cell + v * stride);
  for (int tap = 0; tap < FSC_V1_TAPS; tap++)
    {
      gssize way = TAPS[tap].x * along_x + TAPS[tap].y * along_y;
      int clip = tap < FSC_V1_TAPS - TIGHT_TAPS ? wide : tight;

      for (gssize v = 0; v < FSC_V1_CELL_SIZE; v++)
        taps[tap][v] = clamp_row (load (cell + v * stride + way) - centre[v], -clip, clip)
                       + clamp_row (load (cell + v * stride - way) - centre[v], -clip, clip);
    }
  return kind;
}

FSC_VECTORISED static void
filter_band (int band, gpointer data)
{
  const Filtering *job = data;
  FscV1Smoother smoother = *job->smoother;
  gssize width = smoother.layout->width;
  int low = smoother.plane->low, high = smoother.plane->high;

  for (int y = band * BAND_ROWS; y < MIN ((band + 1) * BAND_ROWS, smoother.layout->height);
       y += FSC_V1_CELL_SIZE)
    for (int x = 0; x < width; x += FSC_V1_CELL_SIZE)
      {
        FscV1CellRow taps[FSC_V1_TAPS][FSC_V1_CELL_SIZE], sums[FSC_V1_CELL_SIZE] = { 0 };
        const gint8 *weights = job->smoothing->weights[read_cell (&smoother, x, y, taps)];

        for (int tap = 0; tap < FSC_V1_TAPS; tap++)
          for (int v = 0; v < FSC_V1_CELL_SIZE; v++)
            sums[v] += (gint32)weights[tap] * taps[tap][v];
        for (gssize v = 0; v < FSC_V1_CELL_SIZE; v++)
          {
            gint32 *out = smoother.iterate + (y + v) * width + x;
            FscV1CellRow change = (sums[v] + (1 << (FSC_V1_WEIGHT_BITS - 1))) >> FSC_V1_WEIGHT_BITS;
            FscV1CellRow row = clamp_row (load (out) + change, low, high);

            memcpy (out, &row, sizeof row);
          }
      }
}

void
fsc_v1_smoother_apply (const FscV1Smoother *smoother, const FscV1Smoothing *smoothing)
{
  Filtering job = { smoother, smoothing };

  if (smoothing->enabled)
    fsc_context_for_each (smoother->context, fsc_divide_up (smoother->layout->height, BAND_ROWS),
                          filter_band, &job);
}
/* A class starts from the one that is a step less busy. */
static const gint8 *
get_base (const FscV1Smoothing *smoothing, int kind)
{
  static const gint8 none[FSC_V1_TAPS];

  return kind >= FSC_V1_DIRECTIONS ? smoothing->weights[kind - FSC_V1_DIRECTIONS]
         : kind > 0                ? smoothing->weights[kind - 1]
                                   : none;
}
static int
code_change (FscCoder *coder, FscModel *models, int change)
{
  int wanted = change ? g_bit_storage (ABS (change)) : 0, length = 0;

  while (length < 8 && fsc_coder_bit (coder, &models[length], length < wanted))
    length++;
  if (length == 0)
    return 0;

  int size = 1 << (length - 1) | fsc_coder_bits (coder, length - 1, ABS (change));

  return fsc_coder_bits (coder, 1, change < 0) ? -size : size;
}

void
fsc_v1_smoothing_code (FscV1Smoothing *smoothing, FscCoder *coder)
{
  FscModel changed, lengths[8];

  fsc_models_init (&changed, 1);
  fsc_models_init (lengths, G_N_ELEMENTS (lengths));
  smoothing->enabled = fsc_coder_bits (coder, 1, smoothing->enabled);
  for (int kind = 0; smoothing->enabled && kind < FSC_V1_CLASSES; kind++)
    {
      const gint8 *base = get_base (smoothing, kind);
      gint8 *weights = smoothing->weights[kind];
      gboolean own = fsc_coder_bit (coder, &changed, memcmp (weights, base, FSC_V1_TAPS) != 0);

      for (int tap = 0; tap < FSC_V1_TAPS; tap++)
        weights[tap] = fsc_clamp (
            base[tap] + (own ? code_change (coder, lengths, weights[tap] - base[tap]) : 0),
            -FSC_V1_WEIGHT_LIMIT, FSC_V1_WEIGHT_LIMIT);
    }
}
