#include "codec/bounded/levels.h"

/* A gap up to this long is coded in the context of the gap before it. */
#define GAP_CONTEXTS 8

/* What the list is taken to cost for each level, in sixteenths of a bit. */
#define LEVEL_COST 4

/* `used` has a byte for each value from `lowest`, or is NULL for all. */
static FscLevels *
levels_new (int lowest, int highest, const guint8 *used)
{
  FscLevels *levels = g_atomic_rc_box_new0 (FscLevels);
  int span = highest - lowest + 1;

  *levels = (FscLevels){
    lowest, highest, used != NULL, 0, g_new0 (gint32, span), g_new (guint16, span)
  };
  for (int i = 0; i < span; i++)
    if (!used || used[i])
      levels->values[levels->count++] = lowest + i;
  for (int i = 0, rank = 0; i < span; i++)
    {
      rank += rank + 1 < levels->count
              && 2 * (lowest + i) > levels->values[rank] + levels->values[rank + 1];
      levels->ranks[i] = rank;
    }
  return levels;
}

/* About 16 times the base-2 logarithm. */
static int
log_sixteenths (guint64 value)
{
  int octave = g_bit_storage (value) - 1;

  return 16 * (octave - 1) + (int)(16 * value >> octave);
}

/* A sample's cost falls with the width of its quantiser's step, as long as its errors are wider
 * than that. */
static gint64
estimate_saving_bits (const FscLevels *levels, const guint64 *counts, int max_error)
{
  guint64 step = 2 * fsc_levels_get_tolerance (levels, max_error) + 1;
  gint64 saving = 0;

  for (int rank = 1; rank + 1 < levels->count; rank++)
    {
      const gint32 *value = &levels->values[rank];
      int gap = MIN (value[0] - value[-1], value[1] - value[0]);
      int both_gaps = MIN (value[1] - value[-1], 3 * gap);
      int gain = log_sixteenths (both_gaps * step) - log_sixteenths (4 * max_error + 2);

      saving += (gint64)(counts[*value - levels->lowest] - 1) * gain - LEVEL_COST;
    }
  if (levels->count == 2 && levels->highest - levels->lowest > 2 * max_error + 1)
    return MIN (counts[0], counts[levels->highest - levels->lowest]);
  return saving / 16;
}

FscLevels *
fsc_levels_choose (const FscShape *shape, const guint64 *counts, int max_error, gint64 *saving_bits)
{
  int first = 0, last = shape->highest - shape->lowest;

  while (first < last && !counts[first])
    first++;
  while (last > first && !counts[last])
    last--;

  g_autofree guint8 *used = g_malloc0 (last - first + 1);

  for (int i = first; i <= last; i++)
    used[i - first] = counts[i] || i == first;

  g_autoptr (FscLevels) listed = levels_new (shape->lowest + first, shape->lowest + last, used);

  *saving_bits = estimate_saving_bits (listed, counts + first, max_error);
  if (*saving_bits > 0)
    return g_steal_pointer (&listed);
  *saving_bits = 0;
  return levels_new (listed->lowest, listed->highest, NULL);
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

void
fsc_levels_write (const FscLevels *levels, FscCoder *coder, const FscShape *shape)
{
  int span = levels->highest - levels->lowest + 1;

  fsc_coder_uniform (coder, shape->highest - shape->lowest + 1, levels->lowest - shape->lowest);
  fsc_coder_uniform (coder, shape->highest - levels->lowest + 1, span - 1);
  if (fsc_coder_bits (coder, 1, levels->sparse))
    {
      g_autofree guint8 *used = g_malloc0 (span);

      for (int rank = 0; rank < levels->count; rank++)
        used[levels->values[rank] - levels->lowest] = TRUE;
      code_list (coder, used, span);
    }
}

FscLevels *
fsc_levels_read (FscCoder *coder, const FscShape *shape)
{
  int lowest
      = shape->lowest + (int)fsc_coder_uniform (coder, shape->highest - shape->lowest + 1, 0);
  int span = fsc_coder_uniform (coder, shape->highest - lowest + 1, 0) + 1;
  g_autofree guint8 *used = fsc_coder_bits (coder, 1, 0) ? g_malloc0 (span) : NULL;

  if (used)
    code_list (coder, used, span);
  return levels_new (lowest, lowest + span - 1, used);
}

FscLevels *
fsc_levels_ref (FscLevels *levels)
{
  return g_atomic_rc_box_acquire (levels);
}

static void
levels_clear (gpointer data)
{
  FscLevels *levels = data;

  g_free (levels->values);
  g_free (levels->ranks);
}

void
fsc_levels_unref (FscLevels *levels)
{
  g_atomic_rc_box_release_full (levels, levels_clear);
}

int
fsc_levels_get_tolerance (const FscLevels *levels, int max_error)
{
  int tolerance = levels->count - 1;

  for (int rank = 0; rank + tolerance < levels->count; rank++)
    while (tolerance > 0 && levels->values[rank + tolerance] - levels->values[rank] > max_error)
      tolerance--;
  return tolerance;
}
