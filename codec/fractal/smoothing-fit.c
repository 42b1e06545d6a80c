#include "codec/fractal/smoothing-fit.h"

#include "codec/fractal/tune.h"

#include <math.h>

#define COLUMNS (FSC_TAPS + 1)
#define PAIRS (COLUMNS * (COLUMNS + 1) / 2)
#define LANES 8
#define PIECES 16
#define SWEEPS 12
#define ONE (1 << FSC_WEIGHT_BITS)
#define UNDO (FSC_TAPS - 1)

typedef double Sums[COLUMNS][COLUMNS];

typedef struct
{
  const FscSmoother *smoother;
  const gint32 *original;
  float (*totals)[FSC_CLASSES][PAIRS]; /* of each piece */
} Measuring;

FSC_INLINE void
add_cell (const Measuring *job, int x, int y, float (*restrict lanes)[PAIRS][LANES])
{
  const FscSmoother *smoother = job->smoother;
  gint32 taps[COLUMNS][FSC_CELL_PIXELS];
  float columns[COLUMNS][FSC_CELL_PIXELS];
  float (*pair)[LANES] = lanes[fsc_smoother_read_cell (smoother, x, y, taps)];

  for (gssize v = 0; v < FSC_CELL_SIZE; v++)
    for (gssize u = 0; u < FSC_CELL_SIZE; u++)
      taps[FSC_TAPS][v * FSC_CELL_SIZE + u] = job->original[(y + v) * smoother->layout->width + x + u]
                                              - smoother->ramped[(y + v) * smoother->stride + x + u];
  for (int a = 0; a < COLUMNS; a++)
    for (int i = 0; i < FSC_CELL_PIXELS; i++)
      columns[a][i] = taps[a][i];
  for (int a = 0; a < COLUMNS; a++)
    for (int b = 0; b <= a; b++, pair++)
#pragma GCC unroll 1
      for (int i = 0; i < LANES; i++)
        (*pair)[i] += columns[a][i] * columns[b][i] + columns[a][i + LANES] * columns[b][i + LANES];
}

FSC_VECTORISED static void
measure_piece (int piece, gpointer data)
{
  const Measuring *job = data;
  const FscLayout *layout = job->smoother->layout;
  g_autofree gpointer storage = g_new0 (float, (gsize)FSC_CLASSES *PAIRS *LANES);
  float (*lanes)[PAIRS][LANES] = storage;

  for (int y = piece * FSC_CELL_SIZE; y < layout->height; y += PIECES * FSC_CELL_SIZE)
    for (int x = 0; x < layout->width; x += FSC_CELL_SIZE)
      add_cell (job, x, y, lanes);
  for (int class = 0; class < FSC_CLASSES; class ++)
    for (int pair = 0; pair < PAIRS; pair++)
      for (int i = 0; i < LANES; i++)
        job->totals[piece][class][pair] += lanes[class][pair][i];
}

FscSmoothingSums *
fsc_smoothing_measure (const FscSmoother *smoother, const gint32 *original)
{
  g_autofree gpointer totals = g_new0 (float, (gsize)PIECES *FSC_CLASSES *PAIRS);
  Measuring job = { smoother, original, totals };
  FscSmoothingSums *all = g_new0 (FscSmoothingSums, 1);

  smoother->backend->for_each (PIECES, measure_piece, &job);
  for (int class = 0; class < FSC_CLASSES; class ++)
    for (int a = 0, pair = 0; a < COLUMNS; a++)
      for (int b = 0; b <= a; b++, pair++)
        {
          for (int piece = 0; piece < PIECES; piece++)
            all->sums[class][a][b] += job.totals[piece][class][pair];
          all->sums[class][b][a] = all->sums[class][a][b];
        }
  return all;
}

/* Exp-Golomb, with a sign. */
static double
count_bits (int change)
{
  return change ? 2 * g_bit_storage (ABS (change)) + 1.5 : 0.6;
}

static double
get_error (const Sums sums, const gint8 *weights)
{
  double error = sums[FSC_TAPS][FSC_TAPS];

  for (int a = 0; a < FSC_TAPS; a++)
    {
      double pull = -2 * sums[a][FSC_TAPS];

      for (int b = 0; b < FSC_TAPS; b++)
        pull += sums[a][b] * weights[b] / ONE;
      error += pull * weights[a] / ONE;
    }
  return error;
}

/* Coordinate descent from `base`, in whole weights. Returns error + lambda * bits. */
static double
descend (const Sums sums, const gint8 *base, double lambda, gint8 *weights)
{
  double bits = 0;

  memcpy (weights, base, FSC_TAPS);
  for (int sweep = 0, moved = TRUE; sweep < TUNE (SW, 40) && moved; sweep++)
    {
      moved = FALSE;
      for (int a = 0; a < FSC_TAPS; a++)
        {
          double pull = sums[a][FSC_TAPS] * ONE, stiffness = sums[a][a];

          if (stiffness <= 0)
            continue;
          for (int b = 0; b < FSC_TAPS; b++)
            pull -= b == a ? 0 : sums[a][b] * weights[b];

          double ideal = CLAMP (pull / stiffness, -FSC_WEIGHT_LIMIT, FSC_WEIGHT_LIMIT);
          int nearest = lround (ideal);
          double saved = (pow (base[a] - ideal, 2) - pow (nearest - ideal, 2)) * stiffness / ONE / ONE;
          int chosen = saved > lambda * (count_bits (nearest - base[a]) - count_bits (0)) ? nearest : base[a];

          moved |= chosen != weights[a];
          weights[a] = chosen;
        }
    }
  for (int a = 0; a < FSC_TAPS; a++)
    bits += count_bits (weights[a] - base[a]);
  return get_error (sums, weights) + lambda * bits;
}

/* A class starts from the one that is a step less busy. */
static const gint8 *
get_base (const FscSmoothing *smoothing, int class)
{
  static const gint8 none[FSC_TAPS];

  return class >= FSC_DIRECTIONS ? smoothing->weights[class - FSC_DIRECTIONS]
         : class > 0             ? smoothing->weights[class - 1]
                                 : none;
}

void
fsc_smoothing_fit (FscSmoothing *smoothing, const FscSmoothingSums *sums, double lambda)
{
  double gain = 0;

  for (int class = 0; class < FSC_CLASSES; class ++)
    {
      const double (*own)[COLUMNS] = sums->sums[class];
      const gint8 *base = get_base (smoothing, class);
      double changed = descend (own, base, lambda, smoothing->weights[class]);
      double kept = get_error (own, base);

      if (kept <= changed)
        memcpy (smoothing->weights[class], base, FSC_TAPS);
      gain += own[FSC_TAPS][FSC_TAPS] - 2 * own[UNDO][FSC_TAPS] + own[UNDO][UNDO]
              - MIN (kept, changed) - lambda;
    }
  smoothing->enabled = gain > 0 && TUNE (SMOOTH, 1);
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
fsc_smoothing_code (FscSmoothing *smoothing, FscCoder *coder)
{
  FscModel changed, lengths[8];

  fsc_models_init (&changed, 1);
  fsc_models_init (lengths, G_N_ELEMENTS (lengths));
  smoothing->enabled = fsc_coder_bits (coder, 1, smoothing->enabled);
  for (int class = 0; smoothing->enabled && class < FSC_CLASSES; class ++)
    {
      const gint8 *base = get_base (smoothing, class);
      gint8 *weights = smoothing->weights[class];
      gboolean own = fsc_coder_bit (coder, &changed, memcmp (weights, base, FSC_TAPS) != 0);

      for (int tap = 0; tap < FSC_TAPS; tap++)
        weights[tap]
            = fsc_clamp (base[tap] + (own ? code_change (coder, lengths, weights[tap] - base[tap]) : 0),
                         -FSC_WEIGHT_LIMIT, FSC_WEIGHT_LIMIT);
    }
}
