#include "codec/fractal/encode/classic.h"

#include "codec/base/error.h"
#include "codec/search/search.h"

#include <math.h>

/* The classic form only closes in by its contrast. */
#define ITERATIONS 32

/* Offsets come in steps of a grey level, or of this share of the range if that is larger. */
#define OFFSET_LEVELS 1024

/* The presets search in full, unless they are to be fast: then this share, of most contrast. */
#define FAST_KEEP_PERCENT 25

/* The search takes 17 bits. */
#define SEARCH_SHIFT (FSC_WORK_BITS - 17)

#define STRIP_LEAVES 2500

#define PRESET_RANGE 4
#define PAPER_STEP 4

static gboolean
is_power_of_two (int value)
{
  return value > 0 && (value & (value - 1)) == 0;
}

static FscEncodeOptions
fill_in_preset (FscEncodeOptions settings)
{
  if (!settings.range)
    settings.range = PRESET_RANGE;
  if (!settings.domain)
    settings.domain = 2 * MIN (settings.range, FSC_V1_MAX_SIZE);
  if (!settings.step)
    settings.step = settings.preset == FSC_PRESET_CMU ? settings.domain : PAPER_STEP;
  return settings;
}

gboolean
fsc_classic_check_options (const FscEncodeOptions *options, GError **error)
{
  FscEncodeOptions settings = fill_in_preset (*options);

  if (settings.target.kind != FSC_TARGET_NONE)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A preset has one quality: it takes no size, ratio or PSNR");
  if (settings.detail)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A preset has no cosine terms");
  if (!is_power_of_two (settings.range) || settings.range < 1 << FSC_V1_MIN_LEVEL
      || settings.range > FSC_V1_MAX_SIZE)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A range is 2, 4, 8, 16 or 32 pixels, not %d",
                     settings.range);
  if (!is_power_of_two (settings.domain) || settings.domain <= settings.range
      || settings.domain > settings.range << FSC_V1_MAX_SHRINK_BITS)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A domain is a power of two from %d to %d pixels for this range, not %d",
                     2 * settings.range, settings.range << FSC_V1_MAX_SHRINK_BITS, settings.domain);
  if (settings.step < 1 || settings.step > FSC_V1_MAX_DOMAIN_STEP)
    return fsc_fail (error, FSC_ERROR_REQUEST, "The domain step is from 1 to %d pixels, not %d",
                     FSC_V1_MAX_DOMAIN_STEP, settings.step);
  return TRUE;
}

/* A range without a map keeps its mean. */
static FscV1Leaf
make_leaf (const FscV1Layout *layout, const gint32 *canvas, int x, int y, const FscMatch *match)
{
  int level = layout->root_level, size = 1 << level, sum = 0;
  const FscPool *pool = &layout->pools[level][0];

  if (match && match->contrast)
    {
      int columns = fsc_pool_get_span (pool, layout->width, x).count;

      return (FscV1Leaf){ match->offset * (1 << SEARCH_SHIFT),
                          x,
                          y,
                          match->domain % columns * pool->step,
                          match->domain / columns * pool->step,
                          level,
                          match->contrast,
                          0,
                          match->isometry };
    }
  for (int i = 0; i < size * size; i++)
    sum += canvas[(gsize)(y + i / size) * layout->width + x + i % size];
  return (FscV1Leaf){ (sum + size * size / 2) >> 2 * level, x, y, .level = level };
}

static gboolean
search (const FscV1Layout *layout, const gint32 *canvas, int keep_percent, FscMatch *matches,
        FscContext *context, const FscProgress *progress, GError **error)
{
  g_autofree gint32 *narrow = fsc_v1_canvas_new (layout, error);
  FscQuery query = { layout->pools[layout->root_level][0], 0, keep_percent, matches };

  for (gsize i = 0; narrow && i < fsc_v1_layout_get_area (layout); i++)
    narrow[i] = canvas[i] >> SEARCH_SHIFT;
  return narrow
         && fsc_search_run (context,
                            &(FscSearch){ narrow, layout->width, layout->height, &query, 1 },
                            progress, error);
}

static gboolean
make_plane (FscV1Code *code, int channel, const gint32 *canvas, const FscEncodeOptions *options,
            FscContext *context, const FscProgress *progress, GError **error)
{
  const FscV1Layout *layout = &code->layout;
  FscV1Plane *plane = &code->planes[channel];
  int level = layout->root_level, columns = layout->width >> level;
  gsize count = fsc_v1_layout_count_blocks (layout, level);
  g_autofree FscMatch *matches = fsc_host_allocate (count * sizeof (FscMatch), error);

  if (!matches || !fsc_v1_plane_allocate (plane, layout, error)
      || (!options->without_maps
          && !search (layout, canvas, options->effort == FSC_EFFORT_FAST ? FAST_KEEP_PERCENT : 100,
                      matches, context, progress, error)))
    return FALSE;
  plane->low = plane->high = canvas[0];
  for (gsize i = 0; i < fsc_v1_layout_get_area (layout); i++)
    {
      plane->low = MIN (plane->low, canvas[i]);
      plane->high = MAX (plane->high, canvas[i]);
    }
  plane->step = lround (MAX (1 << fsc_colour_get_fraction_bits (&code->shape),
                             (double)(plane->high - plane->low) / OFFSET_LEVELS))
                << level;
  for (gsize i = 0; i < count; i++)
    plane->leaves[i] = make_leaf (layout, canvas, i % columns << level, i / columns << level,
                                  options->without_maps ? NULL : &matches[i]);
  plane->n_leaves = count;
  return TRUE;
}

static void
write_plane (FscV1Code *code, int channel)
{
  const FscV1Layout *layout = &code->layout;
  int level = layout->root_level, columns = layout->width >> level, rows = layout->height >> level;
  int strip_rows
      = MAX (fsc_divide_up (STRIP_LEAVES, columns), fsc_divide_up (rows, FSC_V1_MAX_STRIPS));

  for (int row = 0; row < rows; row += strip_rows)
    {
      FscV1Strip strip = { row << level, MIN (strip_rows, rows - row) << level,
                           .leaves = code->planes[channel].leaves + (gsize)row * columns };

      fsc_v1_strip_write (&strip, layout, &code->planes[channel]);
      g_array_append_val (code->strips[channel], strip);
    }
}

FscV1Code *
fsc_classic_encode (const FscImage *image, const FscEncodeOptions *options, FscContext *context,
                    const FscProgress *progress, GError **error)
{
  FscEncodeOptions preset = fill_in_preset (*options);
  g_autoptr (FscV1Code) code = fsc_v1_code_new (&image->shape);
  g_auto (FscV1Canvases) canvases = { 0 };
  double channels = image->shape.channels;

  fsc_v1_layout_init_classic (&code->layout, &image->shape, g_bit_nth_lsf (preset.range, -1),
                              g_bit_nth_lsf (preset.domain / preset.range, -1), preset.step);
  code->summary.iterations = ITERATIONS;
  if (!fsc_v1_canvases_init (&canvases, image, &code->layout, context, error))
    return NULL;
  for (int channel = 0; channel < image->shape.channels; channel++)
    {
      FscProgress part = fsc_progress_part (progress, channel / channels, (channel + 1) / channels);

      if (!make_plane (code, channel, canvases.planes[channel], options, context, &part, error))
        return NULL;
      write_plane (code, channel);
    }
  return g_steal_pointer (&code);
}
