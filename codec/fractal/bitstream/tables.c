#include "codec/fractal/bitstream/tables.h"

#include <math.h>

static const gint8 DEFAULT_FILTER[FSC_FILTER_CLASSES * FSC_FILTER_TAPS] = {
#include "codec/fractal/bitstream/default-filter.inc"
};

static const gint32 INTERPOLATION[FSC_BLURS][2][4] = {
  { { 0, 16, 0, 0 }, { -1, 9, 9, -1 } },
  { { 2, 12, 2, 0 }, { 0, 8, 8, 0 } },
  { { 4, 8, 4, 0 }, { 2, 6, 6, 2 } },
};

static double
get_basis (int basis, int size, int frequency, int x)
{
  switch (basis)
    {
    case FSC_TRANSFORM_DCT:
      return sqrt ((frequency ? 2.0 : 1.0) / size) * cos (G_PI * frequency * (x + 0.5) / size);
    case FSC_TRANSFORM_DST:
      return 2 / sqrt (2 * size + 1) * sin (G_PI * (2 * frequency + 1) * (x + 1) / (2 * size + 1));
    case FSC_TRANSFORM_IDENTITY:
      return frequency == x;
    default:
      return frequency > 1 ? 0
                           : (frequency ? (size - 1 - 2 * x) * sqrt (3.0 / (size * size - 1)) : 1)
                                 / sqrt (size);
    }
}

static void
fill_squares (FscTables *tables, int level)
{
  int size = 1 << level, start = fsc_scan_get_start (level);
  guint16 *scan = tables->scans + start;

  for (int basis = 0; basis < FSC_TRANSFORMS; basis++)
    for (int frequency = 0; frequency < size; frequency++)
      for (int x = 0; x < size; x++)
        {
          double value = get_basis (basis, size, frequency, x);

          tables->bases[basis][start + frequency * size + x]
              = lround (ldexp (value, FSC_BASIS_BITS));
          tables->forward[basis][start + x * size + frequency] = value;
        }
  for (int diagonal = 0; diagonal < 2 * size - 1; diagonal++)
    for (int v = MAX (diagonal - size + 1, 0); v <= MIN (diagonal, size - 1); v++)
      *scan++ = v * FSC_GRID_STRIDE + diagonal - v;
  for (int transform = 0; transform < FSC_TRANSFORMS; transform++)
    for (int i = start; i < start + size * size; i++)
      tables->classes[transform][i] = fsc_index_get_class (level, transform, tables->scans[i]);
}

static float
count_bits (const FscModel *model, gboolean bit)
{
  return -log2f ((float)(bit ? model->one : FSC_CERTAIN - model->one) / FSC_CERTAIN);
}

static float
count_index_bits (const FscModel *head, const FscModel *tail, int magnitude)
{
  float bits = count_bits (head, magnitude > 0);

  if (magnitude > 0)
    bits += 1 + count_bits (head + 1, magnitude > 1);
  if (magnitude < 2)
    return bits;

  int bucket = fsc_bucket_of (magnitude - 2);

  for (int bin = 0; bin <= bucket; bin++)
    bits += count_bits (tail + bin, bin < bucket);
  return bits + fsc_bucket_count_bits (bucket);
}

static void
fill_rates (FscTables *tables)
{
  const FscModels *models = fsc_models_get_priors ();

  for (int kind = 0; kind < FSC_INDEX_CLASSES; kind++)
    for (int activity = 0; activity < FSC_INDEX_ACTIVITIES; activity++)
      for (int odd = 0; odd < 2; odd++)
        for (int magnitude = 0; magnitude < FSC_RATED_MAGNITUDES; magnitude++)
          tables->rates[kind][activity][odd][magnitude] = lroundf (
              256
              * count_index_bits (models->head[kind][activity][odd],
                                  models->tail[fsc_index_get_tail (kind)][activity], magnitude));
}

static gpointer
make_tables (gpointer unused)
{
  static FscTables tables;

  for (int level = 1; level <= FSC_ROOT_LEVEL; level++)
    fill_squares (&tables, level);
  for (gsize i = 0; i < G_N_ELEMENTS (tables.slopes); i++)
    tables.slopes[i] = lround (32 * tan (i * G_PI / FSC_EDGE_DIRECTIONS));
  memcpy (tables.interpolation, INTERPOLATION, sizeof INTERPOLATION);
  memcpy (&tables.filter, DEFAULT_FILTER, sizeof DEFAULT_FILTER);
  fill_rates (&tables);
  tables.priors
      = (FscStripModels){ *fsc_models_get_priors (), *fsc_magnitude_models_get_priors () };
  return &tables;
}

const FscTables *
fsc_tables_get (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, make_tables, NULL);
}
