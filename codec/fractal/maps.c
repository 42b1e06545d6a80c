#include "codec/fractal/maps.h"

#include "codec/fractal/canvas.h"
#include "codec/fractal/domain.h"

#include <math.h>

/* The search takes 17 bits. */
#define SEARCH_SHIFT (FSC_WORK_BITS - 17)
#define SEARCH_ENERGY_UNIT (1 << 2 * SEARCH_SHIFT)

/* A block whose whole energy is worth fewer bits than this cannot pay for a map. */
#define FLAT_BITS 4

typedef struct
{
  const FscMaps *maps;
  float lambda;
  gint32 *narrow;        /* the canvas in the search's bits */
  const gint32 *decoded; /* when refitting */
} Job;

FSC_VECTORISED static void
narrow_band (int band, gpointer data)
{
  const Job *job = data;
  const FscSurvey *survey = job->maps->survey;
  gsize width = survey->layout->width, first = (gsize)band * FSC_BAND_ROWS * width;
  gsize end = MIN (first + FSC_BAND_ROWS * width, fsc_layout_get_area (survey->layout));

  for (gsize i = first; i < end; i++)
    job->narrow[i] = survey->canvas[i] >> SEARCH_SHIFT;
}

static guint16 *
list_corners (const FscPool *pool, int extent)
{
  guint16 *corners = g_new (guint16, extent / pool->size);

  for (int i = 0; i < extent / pool->size; i++)
    corners[i] = fsc_pool_get_span (pool, extent, i * pool->size).first * pool->step;
  return corners;
}

static void
windows_init (FscWindows *windows, const FscLayout *layout, int level, int tier)
{
  const FscCosts *costs = fsc_costs_get (layout->detail);
  const FscPool *pool = &layout->pools[level][tier];
  const FscCost *tiers = costs->tier[level - FSC_MIN_LEVEL];
  gboolean modelled = fsc_pool_has_modelled_places (pool);

  windows->columns = fsc_pool_get_span (pool, layout->width, 0).count;
  windows->lefts = list_corners (pool, layout->width);
  windows->tops = list_corners (pool, layout->height);

  float choices = (float)windows->columns * fsc_pool_get_span (pool, layout->height, 0).count
                  * pool->isometries;

  windows->bits = (tier < FSC_TIERS - 1 ? tiers[tier].bits[0] : tiers[tier - 1].bits[1])
                  + (modelled ? 0 : log2f (MAX (choices, 1)));
  for (gsize place = 0; modelled && place < G_N_ELEMENTS (windows->place_bits); place++)
    windows->place_bits[place]
        = fsc_cost_of_symbol (costs->place[level - FSC_MIN_LEVEL], FSC_PLACE_SYMBOL_BITS, place);
  for (int contrast = -FSC_CONTRAST_LEVELS; contrast <= FSC_CONTRAST_LEVELS; contrast++)
    windows->contrast_bits[contrast + FSC_CONTRAST_LEVELS]
        = contrast ? fsc_cost_of_contrast (costs, level, tier, contrast) : INFINITY;
}

FSC_INLINE float
count_domain_bits (const FscMaps *maps, int level, int tier, const FscMatch *match)
{
  const FscWindows *windows = &maps->windows[level][tier];

  return windows->bits + windows->place_bits[match->domain % G_N_ELEMENTS (windows->place_bits)];
}

FSC_INLINE float
get_worth (const Job *job, int level, int tier, int contrast, float gain, float domain_bits)
{
  float bits
      = domain_bits + job->maps->windows[level][tier].contrast_bits[contrast + FSC_CONTRAST_LEVELS];

  return gain - job->lambda * bits;
}

FSC_INLINE void
take_match (FscCandidate *block, const FscMaps *maps, int x, int y, int level, int tier,
            const FscMatch *match)
{
  const FscWindows *windows = &maps->windows[level][tier];
  int step = maps->survey->layout->pools[level][tier].step;

  block->tier = tier;
  block->contrast = match->contrast;
  block->isometry = match->isometry;
  block->gain = match->gain * SEARCH_ENERGY_UNIT;
  block->domain_bits = count_domain_bits (maps, level, tier, match);
  block->domain_x = windows->lefts[x >> level] + match->domain % windows->columns * step;
  block->domain_y = windows->tops[y >> level] + match->domain / windows->columns * step;
  if (maps->survey->layout->classic)
    block->mean = match->offset * (1 << SEARCH_SHIFT);
}

/* Tries the block's matches from the most promising on. Refitting seldom improves one, so it stops
 * when no other could beat the best so far. */
FSC_INLINE void
choose_map (const Job *job, int x, int y, int level, gboolean refit)
{
  const FscMaps *maps = job->maps;
  const FscSurvey *survey = maps->survey;
  FscCandidate *block = fsc_survey_locate (survey, x, y, level);
  gsize index = block - survey->blocks[level];
  int tiers = survey->layout->n_tiers;
  float promise[FSC_TIERS] = { 0 }, best = -INFINITY;

  if (block->energy <= FLAT_BITS * job->lambda && !block->contrast)
    return;
  for (int tier = 0; tier < tiers; tier++)
    {
      const FscMatch *match = &maps->matches[level][tier][index];

      promise[tier]
          = get_worth (job, level, tier, match->contrast, match->gain * SEARCH_ENERGY_UNIT,
                       count_domain_bits (maps, level, tier, match));
    }
  for (block->contrast = 0;;)
    {
      float most = promise[0];
      int next = 0;

      for (int tier = 1; tier < tiers; tier++)
        {
          next += (promise[tier] > most) * (tier - next);
          most = promise[tier] > most ? promise[tier] : most;
        }
      if (most <= best)
        return;
      if (!refit)
        {
          take_match (block, maps, x, y, level, next, &maps->matches[level][next][index]);
          return;
        }

      FscCandidate option = { block->mean, block->energy };

      promise[next] = -INFINITY;
      take_match (&option, maps, x, y, level, next, &maps->matches[level][next][index]);
      fsc_candidate_refit (&option, x, y, level, survey, job->decoded);

      float worth = get_worth (job, level, next, option.contrast, option.gain, option.domain_bits);

      if (worth > best)
        *block = option;
      best = MAX (best, worth);
    }
}

FSC_VECTORISED static void
choose_band (int band, gpointer data)
{
  const Job *job = data;
  const FscLayout *layout = job->maps->survey->layout;
  int top = band * FSC_BAND_ROWS, bottom = MIN (top + FSC_BAND_ROWS, layout->height);

  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int size = 1 << level, y = top; y + size <= bottom; y += size)
      for (int x = 0; x + size <= layout->width; x += size)
        choose_map (job, x, y, level, FALSE);
}

void
fsc_maps_choose (const FscMaps *maps, double lambda)
{
  /* Infinite bits must stay dear where bits are free. */
  Job job = { maps, MAX (lambda, G_MINFLOAT) };

  fsc_context_for_each (maps->survey->context, fsc_layout_count_bands (maps->survey->layout),
                        choose_band, &job);
}

gboolean
fsc_maps_search (FscMaps *maps, FscSurvey *survey, double lambda, int keep_percent,
                 const FscProgress *progress, GError **error)
{
  const FscLayout *layout = survey->layout;
  g_autofree gint32 *narrow = fsc_canvas_new (layout, error);
  Job job = { maps, lambda, narrow };
  FscQuery queries[FSC_LEVELS * FSC_TIERS];
  FscSearch search
      = { .canvas = narrow, .width = layout->width, .height = layout->height, .queries = queries };

  *maps = (FscMaps){ survey };
  if (!narrow)
    return FALSE;
  fsc_context_for_each (survey->context, fsc_layout_count_bands (layout), narrow_band, &job);
  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int tier = 0; tier < layout->n_tiers; tier++)
      {
        FscMatch *matches = maps->matches[level][tier] = fsc_host_allocate (
            fsc_layout_count_blocks (layout, level) * sizeof (FscMatch), error);

        if (!matches)
          return FALSE;
        windows_init (&maps->windows[level][tier], layout, level, tier);
        queries[search.n_queries++] = (FscQuery){
          .pool = layout->pools[level][tier],
          .flat_energy = FLAT_BITS * lambda / SEARCH_ENERGY_UNIT,
          .keep_percent = keep_percent,
          .matches = matches,
        };
      }
  if (!fsc_search_run (survey->context, &search, progress, error))
    return FALSE;
  fsc_maps_choose (maps, lambda);
  return TRUE;
}

FSC_VECTORISED static void
refit_map (const Job *job, int x, int y, int level)
{
  /* The smallest blocks are the many, and gain most from a copy that knows their size. */
  if (level == FSC_MIN_LEVEL)
    choose_map (job, x, y, FSC_MIN_LEVEL, TRUE);
  else
    choose_map (job, x, y, level, TRUE);
}

static void
refit_around_leaf (const FscLeaf *leaf, gsize index, gpointer data)
{
  const Job *job = data;
  int level = leaf->level, half = 1 << (level - 1), parent_mask = (2 << level) - 1;

  refit_map (job, leaf->x, leaf->y, level);
  for (int quarter = 0; level > FSC_MIN_LEVEL && quarter < 4; quarter++)
    refit_map (job, leaf->x + quarter % 2 * half, leaf->y + quarter / 2 * half, level - 1);

  /* A parent falls to the leaf in its corner, so that no two threads share one. */
  if (level < FSC_MAX_LEVEL && ((leaf->x | leaf->y) & parent_mask) == 0
      && fsc_layout_holds (job->maps->survey->layout, leaf->x, leaf->y, level + 1))
    refit_map (job, leaf->x, leaf->y, level + 1);
}

void
fsc_maps_refit (const FscMaps *maps, const FscPlane *plane, const gint32 *decoded, double lambda)
{
  Job job = { maps, lambda, .decoded = decoded };

  fsc_plane_for_each_leaf (plane, maps->survey->context, refit_around_leaf, &job);
}

void
fsc_maps_clear (FscMaps *maps)
{
  for (int level = 0; level < FSC_LEVELS; level++)
    for (int tier = 0; tier < FSC_TIERS; tier++)
      {
        g_clear_pointer (&maps->matches[level][tier], g_free);
        g_clear_pointer (&maps->windows[level][tier].lefts, g_free);
        g_clear_pointer (&maps->windows[level][tier].tops, g_free);
      }
}
