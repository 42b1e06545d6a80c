#include "codec/fractal/smoothing.h"

#include "codec/fractal/plane.h"
#include "codec/fractal/tune.h"

#define MARGIN 4
#define BAND_ROWS 16

/* Keeps the weighted sum of all taps within 32 bits. */
#define CLIP_LIMIT (1 << 18)

typedef struct
{
  int x, y, tight;
} Tap;

/* Each tap reads a pair of opposite pixels. The last tap, not listed, undoes the ramps. */
static const Tap TAPS[FSC_TAPS - 1] = {
  { 1, 0 }, { 0, 1 }, { 1, 1 },  { 1, -1 }, { 2, 0 }, { 0, 2 },    { 2, 1 },    { 1, 2 },
  { 2, -1 }, { 1, -2 }, { 3, 0 }, { 0, 3 },  { 1, 0, 1 }, { 0, 1, 1 }, { 1, 1, 1 },
};

typedef struct
{
  const FscSmoother *smoother;
  const FscSmoothing *smoothing;
} Filtering;

/* Spreads the step across one side of a leaf. `edge` is the first pixel inside it, `along` the
 * way to the next such pixel, and `inward` the way into the leaf. */
FSC_INLINE void
ramp_side (const gint32 *edge, gssize along, gssize inward, gint32 *out, gssize out_along,
           gssize out_inward, const FscLeaf *leaf, int limit, gboolean detail)
{
  int size = 1 << leaf->level;
  int kind = leaf->columns ? 2 : leaf->contrast != 0;
  int reach = MAX (1, size * (kind == 2 ? TUNE (R2, 0.25) : kind ? TUNE (R1, 0.5) : TUNE (R0, 0.5)));
  int share = 256 * (kind == 2 ? TUNE (S2, 0.3) : kind ? TUNE (S1, 0.4) : TUNE (S0, 0.5));
  double slope = TUNE (SL, 1);

  for (int i = 0; i < size; i++, edge += along, out += out_along)
    {
      int step = edge[-inward] - edge[0]
                 - slope * (edge[-2 * inward] - edge[-inward] + edge[0] - edge[inward]) / 2;

      step = fsc_clamp (step, -limit, limit);
      for (int depth = 0; depth < reach; depth++)
        out[depth * out_inward] += (gint64)step * share * (2 * (reach - depth) - 1) / (512 * reach);
    }
}

static void
ramp_leaf (const FscLeaf *leaf, gsize index, gpointer data)
{
  const FscSmoother *smoother = data;
  const FscLayout *layout = smoother->layout;
  gssize from = layout->width, to = smoother->stride, size = 1 << leaf->level, last = size - 1;
  const gint32 *in = smoother->iterate + leaf->y * from + leaf->x;
  gint32 *out = smoother->ramped + leaf->y * to + leaf->x;
  int limit = smoother->plane->step * TUNE (RL, 3) / __builtin_pow (size, TUNE (RP, 1));

  for (gssize y = 0; y < size; y++)
    memcpy (out + y * to, in + y * from, size * sizeof *in);
  if (leaf->x > 0)
    ramp_side (in, from, 1, out, to, 1, leaf, limit, layout->detail);
  if (leaf->y > 0)
    ramp_side (in, 1, from, out, 1, to, leaf, limit, layout->detail);
  if (leaf->x + size < layout->width)
    ramp_side (in + last, from, -1, out + last, to, -1, leaf, limit, layout->detail);
  if (leaf->y + size < layout->height)
    ramp_side (in + last * from, 1, -from, out + last * to, 1, -to, leaf, limit, layout->detail);
}

static void
repeat_edges (const FscSmoother *smoother)
{
  gssize width = smoother->layout->width, height = smoother->layout->height;
  gssize stride = smoother->stride;
  gint32 *first = smoother->ramped - MARGIN, *last = first + (height - 1) * stride;

  for (gint32 *row = smoother->ramped; row < smoother->ramped + height * stride; row += stride)
    for (int i = 1; i <= MARGIN; i++)
      {
        row[-i] = row[0];
        row[width - 1 + i] = row[width - 1];
      }
  for (int i = 1; i <= MARGIN; i++)
    {
      memcpy (first - i * stride, first, stride * sizeof *first);
      memcpy (last + i * stride, last, stride * sizeof *last);
    }
}

gboolean
fsc_smoother_init (FscSmoother *smoother, const FscLayout *layout, const FscPlane *plane,
                   gint32 *iterate, const FscBackend *backend, GError **error)
{
  gssize stride = layout->width + 2 * MARGIN;

  *smoother = (FscSmoother){ layout, plane, backend, iterate, .stride = stride };
  if (!fsc_memory_ensure (fsc_backend_cpu.memory, &smoother->storage,
                          stride * (layout->height + 2 * MARGIN) * sizeof (gint32), error))
    return FALSE;
  smoother->ramped = smoother->storage + MARGIN * (stride + 1);
  fsc_plane_for_each_leaf (plane, backend, ramp_leaf, smoother);
  repeat_edges (smoother);
  return TRUE;
}

void
fsc_smoother_clear (FscSmoother *smoother)
{
  g_clear_pointer (&smoother->storage, g_free);
}

/* The curvature along `way`, summed over the cell and one row above and below it. */
FSC_INLINE int
sum_curvature (const gint32 *cell, gssize stride, gssize way)
{
  int sum = 0;

  for (gssize y = -1; y <= FSC_CELL_SIZE; y++)
    for (gssize i = y * stride - 2; i < y * stride + FSC_CELL_SIZE + 2; i++)
      sum += ABS (2 * cell[i] - cell[i - way] - cell[i + way]);
  return sum;
}

/* Also gives the steps that stand for x and y once the cell is turned to its class's direction. */
FSC_INLINE int
classify (const gint32 *cell, gssize stride, int step, gssize *along_x, gssize *along_y)
{
  gint64 across = sum_curvature (cell, stride, 1), down = sum_curvature (cell, stride, stride);
  gint64 falling = sum_curvature (cell, stride, stride + 1);
  gint64 rising = sum_curvature (cell, stride, stride - 1);
  gboolean diagonal
      = MAX (falling, rising) * MIN (across, down) > MAX (across, down) * MIN (falling, rising);
  gint64 most = diagonal ? MAX (falling, rising) : MAX (across, down);
  gint64 least = diagonal ? MIN (falling, rising) : MIN (across, down);
  int strength = (most > TUNE (D1, 1.5) * least) + (most > TUNE (D2, 3) * least);
  int activity = 0;

  for (double bar = step * TUNE (A0, 4); activity < FSC_ACTIVITIES - 1 && across + down > bar; bar *= TUNE (AF, 2.7))
    activity++;
  *along_x = across > down ? stride : 1;
  *along_y = (across > down ? 1 : stride) * (falling > rising ? -1 : 1);
  return activity * FSC_DIRECTIONS + (strength ? strength + 2 * diagonal : 0);
}

FSC_VECTORISED int
fsc_smoother_read_cell (const FscSmoother *smoother, int x, int y,
                        gint32 taps[FSC_TAPS][FSC_CELL_PIXELS])
{
  gssize stride = smoother->stride, width = smoother->layout->width, along_x, along_y;
  const gint32 *cell = smoother->ramped + y * stride + x;
  int step = smoother->plane->step;
  int class = classify (cell, stride, step, &along_x, &along_y);
  int clips[2] = { MIN (step * TUNE (C0, 2), CLIP_LIMIT), MIN (step * TUNE (C1, 0.25), CLIP_LIMIT) };

  for (int tap = 0; tap < FSC_TAPS - 1; tap++)
    {
      gssize way = TAPS[tap].x * along_x + TAPS[tap].y * along_y;
      int clip = clips[TAPS[tap].tight];

      for (gssize v = 0; v < FSC_CELL_SIZE; v++)
        {
          const gint32 *restrict row = cell + v * stride;
          gint32 *restrict out = taps[tap] + v * FSC_CELL_SIZE;

#pragma GCC ivdep
#pragma GCC unroll 1
          for (gssize u = 0; u < FSC_CELL_SIZE; u++)
            out[u] = MAX (MIN (row[u + way] - row[u], clip), -clip)
                     + MAX (MIN (row[u - way] - row[u], clip), -clip);
        }
    }
  for (gssize v = 0; v < FSC_CELL_SIZE; v++)
    for (gssize u = 0; u < FSC_CELL_SIZE; u++)
      taps[FSC_TAPS - 1][v * FSC_CELL_SIZE + u] = fsc_clamp (
          smoother->iterate[(y + v) * width + x + u] - cell[v * stride + u], -CLIP_LIMIT, CLIP_LIMIT);
  return class;
}

FSC_VECTORISED static void
filter_band (int band, gpointer data)
{
  const Filtering *job = data;
  const FscSmoother *smoother = job->smoother;
  gssize width = smoother->layout->width;
  int low = smoother->plane->low, high = smoother->plane->high;

  for (int y = band * BAND_ROWS; y < MIN ((band + 1) * BAND_ROWS, smoother->layout->height);
       y += FSC_CELL_SIZE)
    for (int x = 0; x < width; x += FSC_CELL_SIZE)
      {
        gint32 taps[FSC_TAPS][FSC_CELL_PIXELS], sums[FSC_CELL_PIXELS] = { 0 };
        const gint8 *weights
            = job->smoothing->weights[fsc_smoother_read_cell (smoother, x, y, taps)];

        for (int tap = 0; tap < FSC_TAPS; tap++)
#pragma GCC unroll 1
          for (int i = 0; i < FSC_CELL_PIXELS; i++)
            sums[i] += weights[tap] * taps[tap][i];
        for (gssize v = 0; v < FSC_CELL_SIZE; v++)
          for (gssize u = 0; u < FSC_CELL_SIZE; u++)
            smoother->iterate[(y + v) * width + x + u] = fsc_clamp (
                smoother->ramped[(y + v) * smoother->stride + x + u]
                    + ((sums[v * FSC_CELL_SIZE + u] + (1 << (FSC_WEIGHT_BITS - 1))) >> FSC_WEIGHT_BITS),
                low, high);
      }
}

void
fsc_smoother_apply (const FscSmoother *smoother, const FscSmoothing *smoothing)
{
  Filtering job = { smoother, smoothing };

  if (smoothing->enabled)
    smoother->backend->for_each (fsc_divide_up (smoother->layout->height, BAND_ROWS), filter_band,
                                 &job);
}
