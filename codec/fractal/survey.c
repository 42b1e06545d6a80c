#include "codec/fractal/survey.h"

#include "codec/fractal/canvas.h"
#include "codec/fractal/models.h"

#include <math.h>

/* The search takes 17 bits. */
#define SEARCH_SHIFT (FSC_WORK_BITS - 17)
#define SEARCH_ENERGY_UNIT (1 << 2 * SEARCH_SHIFT)

#define BAND_ROWS FSC_MAX_SIZE

typedef struct
{
  FscSurvey *survey;
  int (*ranges)[2]; /* the lowest and highest value of each band */
} Measuring;

typedef struct
{
  const FscSurvey *survey;
  gint32 *narrow;
} Narrowing;

static gsize
count_blocks (const FscLayout *layout, int level)
{
  return (gsize)(layout->width >> level) * (layout->height >> level);
}

static int
count_bands (const FscLayout *layout)
{
  return fsc_divide_up (layout->height, BAND_ROWS);
}

/* A block's energy is that of its quarters, plus that of their means about its own. */
FSC_INLINE FscMoments
join (int a, int b, int c, int d, float inner_energy, int level)
{
  float across = a - b + c - d, down = a + b - c - d, twist = a - b - c + d;
  float between = (across * across + down * down + twist * twist) / 4;

  return (FscMoments){ (a + b + c + d + 2) >> 2, inner_energy + between * (1 << 2 * (level - 1)) };
}

FSC_VECTORISED static void
measure_band (int band, gpointer data)
{
  const Measuring *job = data;
  const FscSurvey *survey = job->survey;
  gsize width = survey->layout->width;
  int top = band * BAND_ROWS, bottom = MIN (top + BAND_ROWS, survey->layout->height);
  int low = FSC_WORK_MAX, high = 0;

  for (gsize i = top * width; i < bottom * width; i++)
    {
      low = MIN (low, survey->canvas[i]);
      high = MAX (high, survey->canvas[i]);
    }
  job->ranges[band][0] = low;
  job->ranges[band][1] = high;

  for (int y = top; y < bottom; y += 2)
    {
      const gint32 *upper = survey->canvas + y * width, *lower = upper + width;
      FscMoments *out = survey->moments[1] + fsc_survey_get_index (survey, 0, y, 1);

      for (gsize i = 0; i < width / 2; i++)
        out[i] = join (upper[2 * i], upper[2 * i + 1], lower[2 * i], lower[2 * i + 1], 0, 1);
    }
  for (int level = 2; level <= survey->layout->root_level; level++)
    for (int y = top; y + (1 << level) <= bottom; y += 1 << level)
      {
        const FscMoments *a
            = survey->moments[level - 1] + fsc_survey_get_index (survey, 0, y, level - 1);
        const FscMoments *b = a + (width >> (level - 1));
        FscMoments *out = survey->moments[level] + fsc_survey_get_index (survey, 0, y, level);

        for (gsize i = 0; i < width >> level; i++, a += 2, b += 2)
          out[i] = join (a[0].mean, a[1].mean, b[0].mean, b[1].mean,
                         a[0].energy + a[1].energy + b[0].energy + b[1].energy, level);
      }
}

gboolean
fsc_survey_init (FscSurvey *survey, const gint32 *canvas, const FscLayout *layout,
                 const FscBackend *backend, GError **error)
{
  g_autofree gpointer ranges = g_new (int, 2 * (gsize)count_bands (layout));
  Measuring job = { survey, ranges };

  *survey = (FscSurvey){ layout, backend, canvas, .low = FSC_WORK_MAX };
  for (int level = FSC_MIN_LEVEL; level <= layout->root_level; level++)
    {
      survey->moments[level] = fsc_backend_cpu.memory->allocate (
          count_blocks (layout, level) * sizeof (FscMoments), error);
      if (!survey->moments[level])
        return FALSE;
    }
  backend->for_each (count_bands (layout), measure_band, &job);
  for (int band = 0; band < count_bands (layout); band++)
    {
      survey->low = MIN (survey->low, job.ranges[band][0]);
      survey->high = MAX (survey->high, job.ranges[band][1]);
    }
  return TRUE;
}

void
fsc_survey_clear (FscSurvey *survey)
{
  for (int level = 0; level < FSC_LEVELS; level++)
    {
      g_free (survey->moments[level]);
      for (int tier = 0; tier < FSC_TIERS; tier++)
        g_free (survey->matches[level][tier]);
    }
  g_free (survey->domains);
  *survey = (FscSurvey){ 0 };
}

FSC_VECTORISED static void
narrow_band (int band, gpointer data)
{
  const Narrowing *job = data;
  const FscLayout *layout = job->survey->layout;
  gsize first = (gsize)band * BAND_ROWS * layout->width;
  gsize end = MIN (first + (gsize)BAND_ROWS * layout->width, fsc_layout_get_area (layout));

  for (gsize i = first; i < end; i++)
    job->narrow[i] = job->survey->canvas[i] >> SEARCH_SHIFT;
}

gboolean
fsc_survey_search (FscSurvey *survey, double flat_energy, int keep_percent,
                   const FscProgress *progress, GError **error)
{
  const FscLayout *layout = survey->layout;
  g_autofree gint32 *narrow = fsc_canvas_new (layout, error);
  FscQuery queries[FSC_LEVELS * FSC_TIERS];
  FscSearch search
      = { .canvas = narrow, .width = layout->width, .height = layout->height, .queries = queries };
  Narrowing job = { survey, narrow };

  if (!narrow)
    return FALSE;
  survey->backend->for_each (count_bands (layout), narrow_band, &job);
  g_autofree gint32 *nd = NULL;
  if (survey->domains)
    {
      nd = fsc_canvas_new (layout, NULL);
      for (gsize i = 0; i < fsc_layout_get_area (layout); i++) nd[i] = survey->domains[i] >> SEARCH_SHIFT;
      search.domains = nd;
    }
  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int tier = 0; tier < layout->n_tiers; tier++)
      {
        FscMatch **matches = &survey->matches[level][tier];

        if (!*matches)
          *matches = fsc_backend_cpu.memory->allocate (
              count_blocks (layout, level) * sizeof (FscMatch), error);
        if (!*matches)
          return FALSE;
        queries[search.n_queries++] = (FscQuery){
          .pool = layout->pools[level][tier],
          .flat_energy = flat_energy / SEARCH_ENERGY_UNIT,
          .keep_percent = keep_percent,
          .matches = *matches,
        };
      }
  return fsc_search_run (survey->backend, &search, progress, error);
}

float
fsc_survey_get_gain (const FscMatch *match)
{
  return match->gain * SEARCH_ENERGY_UNIT;
}

void
fsc_survey_set_map (const FscSurvey *survey, FscLeaf *leaf, int tier)
{
  const FscLayout *layout = survey->layout;
  const FscPool *pool = &layout->pools[leaf->level][tier];
  const FscMatch *match
      = &survey->matches[leaf->level][tier]
                        [fsc_survey_get_index (survey, leaf->x, leaf->y, leaf->level)];
  FscSpan across = fsc_pool_get_span (pool, layout->width, leaf->x);
  FscSpan down = fsc_pool_get_span (pool, layout->height, leaf->y);

  if (!match->contrast)
    return;
  leaf->tier = tier;
  leaf->contrast = match->contrast;
  leaf->isometry = match->isometry;
  leaf->domain_x = (across.first + match->domain % across.count) * pool->step;
  leaf->domain_y = (down.first + match->domain / across.count) * pool->step;
  if (layout->classic)
    leaf->mean = match->offset * (1 << SEARCH_SHIFT);
}

FSC_VECTORISED void
fsc_survey_read_domain (const FscSurvey *survey, const FscLeaf *leaf, float *block)
{
  gsize stride = survey->layout->width;
  const gint32 *upper = (survey->domains ? survey->domains : survey->canvas)
                        + leaf->domain_y * stride + leaf->domain_x;
  gint32 shrunk[FSC_MAX_SIZE * FSC_MAX_SIZE];
  int size = 1 << leaf->level;
  gint64 sum = 0;

  for (int v = 0; v < size; v++, upper += 2 * stride)
    for (gsize u = 0; u < (gsize)size; u++)
      sum += shrunk[(gsize)v * size + u]
          = upper[2 * u] + upper[2 * u + 1] + upper[stride + 2 * u] + upper[stride + 2 * u + 1];

  FscTurn turn = fsc_turn_make (leaf->isometry, size);
  int mean = sum >> 2 * leaf->level;

  for (int y = 0; y < size; y++)
    for (int x = 0; x < size; x++)
      block[y * size + x] = (shrunk[turn.first + y * turn.down + x * turn.across] - mean) / 4.0F;
}

static void
refit_block (const FscSurvey *survey, int x, int y, int level, int tier)
{
  const FscLayout *layout = survey->layout;
  gsize index = fsc_survey_get_index (survey, x, y, level);
  FscMatch *match = &survey->matches[level][tier][index];
  FscLeaf leaf = { .x = x, .y = y, .level = level };
  float domain[FSC_MAX_SIZE * FSC_MAX_SIZE], product = 0, energy = 0;
  int size = 1 << level, mean = survey->moments[level][index].mean;

  fsc_survey_set_map (survey, &leaf, tier);
  fsc_survey_read_domain (survey, &leaf, domain);
  for (int v = 0; v < size; v++)
    for (int u = 0; u < size; u++)
      {
        float pixel = domain[v * size + u];

        product += pixel * (survey->canvas[(gsize)(y + v) * layout->width + x + u] - mean);
        energy += pixel * pixel;
      }

  float unit = 1 << layout->contrast_bits;
  float ideal = energy > 0 ? product / energy * unit : 0;

  match->contrast = lrintf (CLAMP (ideal, -layout->pools[level][tier].contrast_limit, layout->pools[level][tier].contrast_limit));

  float contrast = match->contrast / unit;

  match->gain = contrast * (2 * product - contrast * energy) / SEARCH_ENERGY_UNIT;
}

static void
refit_band (int band, gpointer data)
{
  const FscSurvey *survey = data;
  const FscLayout *layout = survey->layout;
  int top = band * BAND_ROWS, bottom = MIN (top + BAND_ROWS, layout->height);

  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int tier = 0, size = 1 << level; tier < layout->n_tiers; tier++)
      for (int y = top; y + size <= bottom; y += size)
        for (int x = 0; x + size <= layout->width; x += size)
          if (survey->matches[level][tier][fsc_survey_get_index (survey, x, y, level)].contrast)
            refit_block (survey, x, y, level, tier);
}

void
fsc_survey_refit (FscSurvey *survey, gint32 *decoded)
{
  g_free (survey->domains);
  survey->domains = decoded;
  survey->backend->for_each (count_bands (survey->layout), refit_band, survey);
}
