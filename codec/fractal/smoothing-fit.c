#include "codec/fractal/smoothing-fit.h"

#include <math.h>

#define COLUMNS (FSC_TAPS + 1)
#define PAIRS (COLUMNS * (COLUMNS + 1) / 2)
#define LANES 8
#define BATCH_CELLS 8
#define PIECES 16
#define SWEEPS 24
#define ONE (1 << FSC_WEIGHT_BITS)

/* A large canvas is fitted to a part of its cells: at least this many pixels, and one in so many.
 */
#define SAMPLED_AREA 80000
#define MOST_SAMPLING 3

typedef double Sums[COLUMNS][COLUMNS];

typedef float Lanes __attribute__ ((vector_size (LANES * sizeof (float)), aligned (4)));
typedef gint32 WholeLanes __attribute__ ((vector_size (LANES * sizeof (gint32))));

/* The cells of a class are multiplied out together, so that the sums stay in registers. */
typedef struct
{
  int count;
  Lanes columns[COLUMNS][2 * BATCH_CELLS];
} Batch;

typedef struct
{
  const FscSmoother *smoother;
  const gint32 *original;
  int sampling;                         /* one cell in this many is measured */
  double (*totals)[FSC_CLASSES][PAIRS]; /* of each piece */
} Measuring;

FSC_INLINE void
empty_batch (Batch *batch, double *totals)
{
  for (int a = 0; a < COLUMNS && batch->count > 0; a++)
    for (int b = 0; b <= a; b++)
      {
        Lanes sum = { 0 };

        for (int i = 0; i < 2 * batch->count; i += 2)
          sum += batch->columns[a][i] * batch->columns[b][i]
                 + batch->columns[a][i + 1] * batch->columns[b][i + 1];
        *totals++
            += ((sum[0] + sum[4]) + (sum[2] + sum[6])) + ((sum[1] + sum[5]) + (sum[3] + sum[7]));
      }
  batch->count = 0;
}

FSC_INLINE void
add_cell (const Measuring *job, int x, int y, Batch *batches, double (*totals)[PAIRS])
{
  const FscSmoother *smoother = job->smoother;
  union
  {
    FscCellRow rows[COLUMNS][FSC_CELL_SIZE];
    WholeLanes halves[COLUMNS][2];
  } cell;
  int kind = fsc_smoother_read_cell (smoother, x, y, cell.rows);
  Batch *batch = &batches[kind];

  for (gsize v = 0; v < FSC_CELL_SIZE; v++)
    for (gsize u = 0, i = (y + v) * smoother->layout->width + x; u < FSC_CELL_SIZE; u++, i++)
      cell.rows[FSC_TAPS][v][u] = job->original[i] - smoother->iterate[i];
  for (int a = 0; a < COLUMNS; a++)
    for (int half = 0; half < 2; half++)
      batch->columns[a][2 * batch->count + half]
          = __builtin_convertvector(cell.halves[a][half], Lanes);
  if (++batch->count == BATCH_CELLS)
    empty_batch (batch, totals[kind]);
}

FSC_VECTORISED static void
measure_piece (int piece, gpointer data)
{
  const Measuring *job = data;
  const FscLayout *layout = job->smoother->layout;
  g_autofree Batch *batches = g_malloc (sizeof (Batch[FSC_CLASSES]));

  for (int kind = 0; kind < FSC_CLASSES; kind++)
    batches[kind].count = 0;
  for (int row = piece; row < layout->height / FSC_CELL_SIZE; row += PIECES)
    for (int column = row % job->sampling; column < layout->width / FSC_CELL_SIZE;
         column += job->sampling)
      add_cell (job, column * FSC_CELL_SIZE, row * FSC_CELL_SIZE, batches, job->totals[piece]);
  for (int kind = 0; kind < FSC_CLASSES; kind++)
    empty_batch (&batches[kind], job->totals[piece][kind]);
}

FscSmoothingSums *
fsc_smoothing_measure (const FscSmoother *smoother, const gint32 *original)
{
  g_autofree gpointer totals = g_malloc0 (sizeof (double[PIECES][FSC_CLASSES][PAIRS]));
  int sampling = CLAMP (fsc_layout_get_area (smoother->layout) / SAMPLED_AREA, 1, MOST_SAMPLING);
  Measuring job = { smoother, original, sampling, totals };
  FscSmoothingSums *all = g_new0 (FscSmoothingSums, 1);

  fsc_context_for_each (smoother->context, PIECES, measure_piece, &job);
  for (int kind = 0; kind < FSC_CLASSES; kind++)
    for (int a = 0, pair = 0; a < COLUMNS; a++)
      for (int b = 0; b <= a; b++, pair++)
        {
          for (int piece = 0; piece < PIECES; piece++)
            all->sums[kind][a][b] += job.totals[piece][kind][pair] * sampling;
          all->sums[kind][b][a] = all->sums[kind][a][b];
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
  for (int sweep = 0, moved = TRUE; sweep < SWEEPS && moved; sweep++)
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
          double saved
              = (pow (base[a] - ideal, 2) - pow (nearest - ideal, 2)) * stiffness / ONE / ONE;
          int chosen = saved > lambda * (count_bits (nearest - base[a]) - count_bits (0)) ? nearest
                                                                                          : base[a];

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
get_base (const FscSmoothing *smoothing, int kind)
{
  static const gint8 none[FSC_TAPS];

  return kind >= FSC_DIRECTIONS ? smoothing->weights[kind - FSC_DIRECTIONS]
         : kind > 0             ? smoothing->weights[kind - 1]
                                : none;
}

void
fsc_smoothing_fit (FscSmoothing *smoothing, const FscSmoothingSums *sums, double lambda)
{
  double gain = 0;

  for (int kind = 0; kind < FSC_CLASSES; kind++)
    {
      const double (*own)[COLUMNS] = sums->sums[kind];
      const gint8 *base = get_base (smoothing, kind);
      double changed = descend (own, base, lambda, smoothing->weights[kind]);
      double kept = get_error (own, base);

      if (kept <= changed)
        memcpy (smoothing->weights[kind], base, FSC_TAPS);
      gain += own[FSC_TAPS][FSC_TAPS] - MIN (kept, changed) - lambda;
    }
  smoothing->enabled = gain > 0;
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
  for (int kind = 0; smoothing->enabled && kind < FSC_CLASSES; kind++)
    {
      const gint8 *base = get_base (smoothing, kind);
      gint8 *weights = smoothing->weights[kind];
      gboolean own = fsc_coder_bit (coder, &changed, memcmp (weights, base, FSC_TAPS) != 0);

      for (int tap = 0; tap < FSC_TAPS; tap++)
        weights[tap] = fsc_clamp (
            base[tap] + (own ? code_change (coder, lengths, weights[tap] - base[tap]) : 0),
            -FSC_WEIGHT_LIMIT, FSC_WEIGHT_LIMIT);
    }
}
