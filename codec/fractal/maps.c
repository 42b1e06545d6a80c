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

/* The bits of the tier, and of a domain and isometry in it unless those are modelled. */
static float
count_pool_bits (const FscLayout *layout, const FscCosts *costs, int level, int tier)
{
  const FscPool *pool = &layout->pools[level][tier];
  const FscCost *tiers = costs->tier[level - FSC_MIN_LEVEL];
  float choices = (float)fsc_pool_get_span (pool, layout->width, 0).count
                  * fsc_pool_get_span (pool, layout->height, 0).count * pool->isometries;

  return (tier < FSC_TIERS - 1 ? tiers[tier].bits[0] : tiers[tier - 1].bits[1])
         + (fsc_pool_has_modelled_places (pool) ? 0 : log2f (MAX (choices, 1)));
}

/* All of a match but its domain's corner, which costs divisions. */
FSC_INLINE void
take_match (FscCandidate *block, const FscMaps *maps, int level, int tier, const FscMatch *match)
{
  block->tier = tier;
  block->contrast = match->contrast;
  block->isometry = match->isometry;
  block->gain = match->gain * SEARCH_ENERGY_UNIT;
  block->domain_bits = maps->pool_bits[level][tier];
  if (fsc_pool_has_modelled_places (&maps->survey->layout->pools[level][tier]))
    block->domain_bits += fsc_cost_of_symbol (maps->costs->place[level - FSC_MIN_LEVEL],
                                              FSC_PLACE_SYMBOL_BITS, match->domain);
}

static void
place_domain (FscCandidate *block, const FscLayout *layout, int x, int y, int level,
              const FscMatch *match)
{
  const FscPool *pool = &layout->pools[level][block->tier];
  FscSpan across = fsc_pool_get_span (pool, layout->width, x);
  FscSpan down = fsc_pool_get_span (pool, layout->height, y);

  block->domain_x = (across.first + match->domain % across.count) * pool->step;
  block->domain_y = (down.first + match->domain / across.count) * pool->step;
  if (layout->classic)
    block->mean = match->offset * (1 << SEARCH_SHIFT);
}

FSC_INLINE float
get_worth (const Job *job, const FscCandidate *block, int level)
{
  if (!block->contrast)
    return -INFINITY;
  return block->gain - job->lambda * fsc_candidate_count_bits (block, level, job->maps->costs);
}

/* Tries the block's matches from the most promising on. Refitting seldom improves one, so it stops
 * when no other could beat the best so far. */
static void
choose_map (const Job *job, int x, int y, int level)
{
  const FscMaps *maps = job->maps;
  const FscSurvey *survey = maps->survey;
  FscCandidate *block = fsc_survey_locate (survey, x, y, level), options[FSC_TIERS];
  gsize index = block - survey->blocks[level];
  int tiers = survey->layout->n_tiers;
  float promise[FSC_TIERS] = { 0 }, best = -INFINITY;

  if (block->energy <= FLAT_BITS * job->lambda && !block->contrast)
    return;
  for (int tier = 0; tier < tiers; tier++)
    {
      options[tier] = *block;
      take_match (&options[tier], maps, level, tier, &maps->matches[level][tier][index]);
      promise[tier] = get_worth (job, &options[tier], level);
    }
  for (block->contrast = 0;;)
    {
      int next = 0;

      for (int tier = 1; tier < tiers; tier++)
        next = promise[tier] > promise[next] ? tier : next;
      if (promise[next] <= best)
        return;
      promise[next] = -INFINITY;
      place_domain (&options[next], survey->layout, x, y, level,
                    &maps->matches[level][next][index]);
      if (job->decoded)
        fsc_candidate_refit (&options[next], x, y, level, survey, job->decoded);

      float worth = get_worth (job, &options[next], level);

      if (worth > best)
        *block = options[next];
      best = MAX (best, worth);
    }
}

static void
choose_band (int band, gpointer data)
{
  const Job *job = data;
  const FscLayout *layout = job->maps->survey->layout;
  int top = band * FSC_BAND_ROWS, bottom = MIN (top + FSC_BAND_ROWS, layout->height);

  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int size = 1 << level, y = top; y + size <= bottom; y += size)
      for (int x = 0; x + size <= layout->width; x += size)
        choose_map (job, x, y, level);
}

void
fsc_maps_choose (const FscMaps *maps, double lambda)
{
  Job job = { maps, lambda };

  maps->survey->backend->for_each (fsc_layout_count_bands (maps->survey->layout), choose_band,
                                   &job);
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

  *maps = (FscMaps){ survey, fsc_costs_get (layout->detail) };
  if (!narrow)
    return FALSE;
  survey->backend->for_each (fsc_layout_count_bands (layout), narrow_band, &job);
  for (int level = layout->min_level; level <= layout->root_level; level++)
    for (int tier = 0; tier < layout->n_tiers; tier++)
      {
        FscMatch *matches = maps->matches[level][tier] = fsc_backend_cpu.memory->allocate (
            fsc_layout_count_blocks (layout, level) * sizeof (FscMatch), error);

        if (!matches)
          return FALSE;
        maps->pool_bits[level][tier] = count_pool_bits (layout, maps->costs, level, tier);
        queries[search.n_queries++] = (FscQuery){
          .pool = layout->pools[level][tier],
          .flat_energy = FLAT_BITS * lambda / SEARCH_ENERGY_UNIT,
          .keep_percent = keep_percent,
          .matches = matches,
        };
      }
  if (!fsc_search_run (survey->backend, &search, progress, error))
    return FALSE;
  fsc_maps_choose (maps, lambda);
  return TRUE;
}

static void
refit_around_leaf (const FscLeaf *leaf, gsize index, gpointer data)
{
  const Job *job = data;
  int level = leaf->level, half = 1 << (level - 1), parent_mask = (2 << level) - 1;

  choose_map (job, leaf->x, leaf->y, level);
  for (int quarter = 0; level > FSC_MIN_LEVEL && quarter < 4; quarter++)
    choose_map (job, leaf->x + quarter % 2 * half, leaf->y + quarter / 2 * half, level - 1);

  /* A parent falls to the leaf in its corner, so that no two threads share one. */
  if (level < FSC_MAX_LEVEL && ((leaf->x | leaf->y) & parent_mask) == 0
      && fsc_layout_holds (job->maps->survey->layout, leaf->x, leaf->y, level + 1))
    choose_map (job, leaf->x, leaf->y, level + 1);
}

void
fsc_maps_refit (const FscMaps *maps, const FscPlane *plane, const gint32 *decoded, double lambda)
{
  Job job = { maps, lambda, .decoded = decoded };

  fsc_plane_for_each_leaf (plane, maps->survey->backend, refit_around_leaf, &job);
}

void
fsc_maps_clear (FscMaps *maps)
{
  for (int level = 0; level < FSC_LEVELS; level++)
    for (int tier = 0; tier < FSC_TIERS; tier++)
      g_clear_pointer (&maps->matches[level][tier], g_free);
}
