#include "codec/version-1/bounded/levels.h"

/* A gap up to this long is coded in the context of the gap before it. */
#define GAP_CONTEXTS 8

/* What the list is taken to cost for each level, in sixteenths of a bit. */
#define LEVEL_COST 4

static guint32 *
count_values (const FscImage *image, const FscRect *area, const guint8 *skip)
{
  const FscShape *shape = &image->shape;
  guint32 *counts = g_new0 (guint32, shape->highest - shape->lowest + 1);

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = area->y; y < area->y + area->height; y++)
      for (int x = area->x; x < area->x + area->width; x++)
        {
          gsize i = (gsize)y * shape->width + x;

          if (!skip || !skip[i])
            counts[fsc_image_get_plane (image, channel)[i] - shape->lowest]++;
        }
  return counts;
}

/* Lists the levels; `used` has a byte for each value from the lowest, or is NULL for all. */
static void
list_levels (FscV1Levels *levels, const guint8 *used)
{
  int span = levels->highest - levels->lowest + 1;

  levels->sparse = used != NULL;
  levels->values = g_renew (gint32, levels->values, span);
  levels->ranks = g_renew (gint32, levels->ranks, span);
  levels->count = 0;
  for (int i = 0; i < span; i++)
    if (!used || used[i])
      levels->values[levels->count++] = levels->lowest + i;
  for (int i = 0, rank = 0; i < span; i++)
    {
      rank += rank + 1 < levels->count
              && 2 * (levels->lowest + i) > levels->values[rank] + levels->values[rank + 1];
      levels->ranks[i] = rank;
    }
}

/* About 16 times the base-2 logarithm. */
static int
log_sixteenths (int value)
{
  int octave = g_bit_storage (value) - 1;

  return 16 * (octave - 1) + (16 * value >> octave);
}

/* Whether ranks among the listed levels save more than the list costs. A sample's cost falls with
 * the width of its quantiser's step, as long as its errors are wider than that. */
static gboolean
is_list_worthwhile (const FscV1Levels *levels, const guint32 *counts, int max_error)
{
  int step = 2 * fsc_v1_levels_get_tolerance (levels, max_error) + 1;
  gint64 saving = 0;

  for (int rank = 1; rank + 1 < levels->count; rank++)
    {
      const gint32 *value = &levels->values[rank];
      int gap = MIN (value[0] - value[-1], value[1] - value[0]);
      int both_gaps = MIN (value[1] - value[-1], 3 * gap);
      int gain = log_sixteenths (both_gaps * step) - log_sixteenths (2 * (2 * max_error + 1));

      saving += (gint64)(counts[*value - levels->lowest] - 1) * gain - LEVEL_COST;
    }
  return saving > 0 || (levels->count == 2 && levels->highest - levels->lowest > 2 * max_error + 1);
}

static guint8 *
choose_levels (FscV1Levels *levels, const FscImage *original, const FscRect *area,
               const FscV1Bound *bound)
{
  const FscShape *shape = &original->shape;
  g_autofree guint32 *all_counts = count_values (original, area, bound->skip);
  int first = 0, last = shape->highest - shape->lowest;

  while (first < last && !all_counts[first])
    first++;
  while (last > first && !all_counts[last])
    last--;
  levels->lowest = shape->lowest + first;
  levels->highest = shape->lowest + last;

  guint8 *used = g_new0 (guint8, last - first + 1);

  for (int i = first; i <= last; i++)
    used[i - first] = all_counts[i] || i == first;
  list_levels (levels, used);
  levels->sparse = is_list_worthwhile (levels, all_counts + first,
                                       fsc_clamp (bound->max_error, 0, G_MAXUINT16));
  return used;
}

/* The first and the last value are always used. */
static void
code_list (FscCoder *coder, guint8 *used, int span)
{
  FscModel models[GAP_CONTEXTS][GAP_CONTEXTS];
  int gap = 1, gap_before = 1;

  fsc_models_init (models[0], sizeof models / sizeof (FscModel));
  used[0] = used[span - 1] = TRUE;
  for (int i = 1; i < span - 1; i++, gap++)
    {
      int overdue = fsc_clamp (gap - gap_before + GAP_CONTEXTS / 2, 0, GAP_CONTEXTS - 1);

      used[i]
          = fsc_coder_bit (coder, &models[MIN (gap_before, GAP_CONTEXTS) - 1][overdue], used[i]);
      if (used[i])
        {
          gap_before = gap;
          gap = 0;
        }
    }
}

FscV1Levels *
fsc_v1_levels_code (FscCoder *coder, const FscShape *shape, const FscImage *original,
                    const FscRect *area, const FscV1Bound *bound)
{
  FscV1Levels *levels = g_new0 (FscV1Levels, 1);
  g_autofree guint8 *used = original ? choose_levels (levels, original, area, bound)
                                     : g_new0 (guint8, shape->highest - shape->lowest + 1);
  int first = fsc_coder_uniform (coder, shape->highest - shape->lowest + 1,
                                 levels->lowest - shape->lowest);
  int last = first
             + fsc_coder_uniform (coder, shape->highest - shape->lowest - first + 1,
                                  levels->highest - levels->lowest);

  levels->lowest = shape->lowest + first;
  levels->highest = shape->lowest + last;
  levels->sparse = fsc_coder_bits (coder, 1, levels->sparse);
  if (levels->sparse)
    code_list (coder, used, last - first + 1);
  list_levels (levels, levels->sparse ? used : NULL);
  return levels;
}

void
fsc_v1_levels_free (FscV1Levels *levels)
{
  g_free (levels->values);
  g_free (levels->ranks);
  g_free (levels);
}

int
fsc_v1_levels_get_tolerance (const FscV1Levels *levels, int max_error)
{
  int tolerance = levels->count - 1;

  for (int rank = 0; rank + tolerance < levels->count; rank++)
    while (tolerance > 0 && levels->values[rank + tolerance] - levels->values[rank] > max_error)
      tolerance--;
  return tolerance;
}
