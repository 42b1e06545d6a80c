#include "codec/fractal/partition.h"

#include "codec/fractal/terms.h"

#include <math.h>

/* Tiles are chosen independently, as if each began a slice. */
#define TILE_WIDTH 128
#define TILE_HEIGHT 64

/* Four leaves cannot cost less than this, so a block that does is not split. */
#define SPLIT_FLOOR_BITS TUNE (SF, 8)

/* All errors in this file are in squared steps. */
typedef struct
{
  float cost; /* error + lambda * bits */
  float bits;
} Price;

typedef struct
{
  int n_leaves;
  Price price;
} Root;

typedef struct
{
  FscPlane *plane;
  const FscSurvey *survey;
  const FscLayout *layout;
  const FscCosts *costs;
  const FscProgress *progress;
  float lambda, per_step, per_squared_step;
  float address_bits[FSC_LEVELS][FSC_TIERS];
  Root *roots;
  int roots_across;
} Chooser;

typedef struct
{
  FscLeaf leaf;
  Price price;
  const FscTerms *terms; /* where the leaf has any */
} Option;

double
fsc_partition_get_lambda (const FscLayout *layout, double step)
{
  return (layout->detail ? TUNE (LD, 0.13) : TUNE (LF, 0.11)) * step * step;
}

FSC_INLINE Price
pay (const Chooser *chooser, Price price, float bits, float error)
{
  return (Price){ price.cost + chooser->lambda * bits + error, price.bits + bits };
}

static float
count_map_bits (const Chooser *chooser, int level, int tier, const FscMatch *match)
{
  const FscCosts *costs = chooser->costs;
  const FscCost *tiers = costs->tier[level - FSC_MIN_LEVEL];
  float bits = tier < FSC_TIERS - 1 ? tiers[tier].bits[0] : tiers[tier - 1].bits[1];

  if (fsc_pool_has_modelled_places (&chooser->layout->pools[level][tier]))
    bits += fsc_cost_of_symbol (costs->place[level - FSC_MIN_LEVEL], FSC_PLACE_SYMBOL_BITS,
                                match->domain);
  else
    bits += chooser->address_bits[level][tier];
  return bits
         + fsc_cost_of_symbol (costs->contrast[level - FSC_MIN_LEVEL][tier],
                               FSC_CONTRAST_SYMBOL_BITS, fsc_contrast_to_symbol (match->contrast));
}

/* Adds the block's best map to `option`; FALSE where it has none. */
static gboolean
add_map (const Chooser *chooser, Option *option, gsize index)
{
  int level = option->leaf.level, best_tier = -1;
  Price best = { G_MAXFLOAT };

  for (int tier = 0; tier < FSC_TIERS && chooser->survey->matches[level][tier]; tier++)
    {
      const FscMatch *match = &chooser->survey->matches[level][tier][index];

      if (!match->contrast)
        continue;

      float contrast = (float)match->contrast / (1 << chooser->layout->contrast_bits);
      Price price = pay (chooser, option->price, count_map_bits (chooser, level, tier, match),
                         -fsc_survey_get_gain (match) * chooser->per_squared_step * (float)TUNE (MG, 1)
                         + contrast * contrast * chooser->lambda * (float)TUNE (CP, 0));

      if (price.cost < best.cost)
        {
          best = price;
          best_tier = tier;
        }
    }
  if (best_tier < 0)
    return FALSE;
  option->price = best;
  fsc_survey_set_map (chooser->survey, &option->leaf, best_tier);
  return TRUE;
}

/* What the leaf's mean and map leave of its range, in steps. */
FSC_VECTORISED static void
read_residual (const Chooser *chooser, const FscLeaf *leaf, float *block)
{
  gsize stride = chooser->layout->width, size = 1 << leaf->level;
  const gint32 *range = chooser->survey->canvas + leaf->y * stride + leaf->x;
  float contrast = (float)leaf->contrast / (1 << chooser->layout->contrast_bits);
  float per_step = chooser->per_step;
  int mean = leaf->mean;

  if (leaf->contrast)
    fsc_survey_read_domain (chooser->survey, leaf, block);
  else
    memset (block, 0, size * size * sizeof *block);
  for (gsize y = 0; y < size; y++, block += size, range += stride)
    for (gsize x = 0; x < size; x++)
      block[x] = (range[x] - mean - contrast * block[x]) * per_step;
}

/* Adds cosine terms to `option` where they are worth their bits; they are kept in `terms`. */
static void
add_terms (const Chooser *chooser, Option *option, const FscNeighbours *neighbours, FscTerms *terms)
{
  FscLeaf *leaf = &option->leaf;
  const FscCost *flag = &chooser->costs->textured[leaf->level - FSC_MIN_LEVEL][leaf->contrast != 0]
                                                 [neighbours->textured_context];
  float block[FSC_MAX_SIZE * FSC_MAX_SIZE];
  Price without = pay (chooser, option->price, flag->bits[0], 0);

  terms->columns = 0;
  if (option->price.cost - chooser->lambda * option->price.bits > TUNE (TF, 0.5))
    {
      read_residual (chooser, leaf, block);
      fsc_terms_choose (terms, block, leaf->level, neighbours, chooser->costs, chooser->lambda);
    }
  if (terms->columns)
    option->price = pay (chooser, option->price, flag->bits[1] + terms->bits, -terms->gain);
  if (!terms->columns || without.cost <= option->price.cost)
    {
      option->price = without;
      return;
    }
  leaf->columns = terms->columns;
  leaf->rows = terms->rows;
  option->terms = terms;
}

/* Adds the cost of the mean. The leaf keeps the exact one: the syntax quantises it. */
static void
add_mean (const Chooser *chooser, Option *option, const FscNeighbours *neighbours)
{
  const FscLeaf *leaf = &option->leaf;
  int step = fsc_mean_get_step (chooser->plane->step, leaf->level);
  int steps = fsc_mean_quantise (leaf->mean, neighbours->predicted_mean, step);
  float miss = leaf->mean - neighbours->predicted_mean - steps * step;
  const FscCost *costs
      = chooser->costs->mean[leaf->level - FSC_MIN_LEVEL][!leaf->contrast && !leaf->columns]
                            [fsc_mean_get_context (neighbours, step)];

  option->price = pay (chooser, option->price, fsc_cost_of_size (costs, ABS (steps)),
                       miss * miss * (1 << 2 * leaf->level) * chooser->per_squared_step * (float)TUNE (ME, 1));
}

static Option
choose_leaf (const Chooser *chooser, int x, int y, int level, const FscNeighbours *neighbours,
             FscTerms terms[2])
{
  gsize index = fsc_survey_get_index (chooser->survey, x, y, level);
  FscMoments moments = chooser->survey->moments[level][index];
  const FscCost *flag = &chooser->costs->mapped[level - FSC_MIN_LEVEL][neighbours->mapped_context];
  Option options[2];
  int count = 2;

  for (int mapped = 0; mapped < 2; mapped++)
    options[mapped] = (Option){
      .leaf = { .mean = moments.mean, .x = x, .y = y, .level = level },
      .price
      = pay (chooser, (Price){ 0 }, flag->bits[mapped], moments.energy * chooser->per_squared_step),
    };
  if (!chooser->layout->detail)
    options[0].price.cost -= moments.energy * chooser->per_squared_step * (float)TUNE (FD, 0);
  if (!add_map (chooser, &options[1], index) || options[1].price.cost >= options[0].price.cost)
    count = 1;
  for (int i = 0; i < count; i++)
    {
      if (chooser->layout->detail)
        add_terms (chooser, &options[i], neighbours, &terms[i]);
      add_mean (chooser, &options[i], neighbours);
    }
  return options[count == 2 && options[1].price.cost < options[0].price.cost];
}

static void
keep_leaf (const Chooser *chooser, const Option *option, FscFrontier *frontier, FscLeaf **next)
{
  const FscLeaf *leaf = &option->leaf;
  gsize stride = chooser->layout->width;

  for (int v = 0; v < leaf->rows; v++)
    memcpy (chooser->plane->terms + (leaf->y + v) * stride + leaf->x,
            option->terms->values + (v << leaf->level), leaf->columns * sizeof (gint32));
  fsc_frontier_add (frontier, leaf);
  *(*next)++ = *leaf;
}

static Price
choose_block (const Chooser *chooser, FscFrontier *frontier, FscLeaf **next, int x, int y,
              int level)
{
  const FscLayout *layout = chooser->layout;
  FscLeaf *first = *next;
  Option whole = { .price.cost = G_MAXFLOAT };
  Price split = { 0 };
  FscTerms terms[2];

  if (x >= layout->width || y >= layout->height)
    return split;
  if (fsc_layout_holds (layout, x, y, level))
    {
      FscNeighbours neighbours = fsc_frontier_look (frontier, x, y, level);
      const FscCost *flag = &chooser->costs->split[level - FSC_MIN_LEVEL][neighbours.split_context];

      whole = choose_leaf (chooser, x, y, level, &neighbours, terms);
      if (level > layout->min_level)
        whole.price = pay (chooser, whole.price, flag->bits[0], 0);
      split = pay (chooser, split, flag->bits[1], 0);
      if (level == layout->min_level || whole.price.cost < chooser->lambda * SPLIT_FLOOR_BITS)
        split.cost = G_MAXFLOAT;
    }
  for (int quarter = 0, half = 1 << (level - 1); quarter < 4 && split.cost < whole.price.cost;
       quarter++)
    {
      Price part = choose_block (chooser, frontier, next, x + quarter % 2 * half,
                                 y + quarter / 2 * half, level - 1);

      split = (Price){ split.cost + part.cost, split.bits + part.bits };
    }
  if (split.cost * (layout->detail ? (float)TUNE (SD, 1) : (float)TUNE (SB, 1)) < whole.price.cost && split.cost < whole.price.cost)
    return split;
  *next = first;
  keep_leaf (chooser, &whole, frontier, next);
  return whole.price;
}

static void
choose_tile (int tile, gpointer data)
{
  const Chooser *chooser = data;
  const FscLayout *layout = chooser->layout;
  int across = fsc_divide_up (layout->width, TILE_WIDTH);
  FscRect area = { tile % across * TILE_WIDTH, tile / across * TILE_HEIGHT, TILE_WIDTH, TILE_HEIGHT };
  FscCell cells[TILE_WIDTH + TILE_HEIGHT];
  FscFrontier frontier
      = { area, cells, chooser->survey->canvas[(gsize)area.y * layout->width + area.x] };

  if (fsc_progress_is_cancelled (chooser->progress))
    return;
  for (int y = area.y; y < MIN (area.y + area.height, layout->height); y += FSC_MAX_SIZE)
    for (int x = area.x; x < MIN (area.x + area.width, layout->width); x += FSC_MAX_SIZE)
      {
        Root *root = &chooser->roots[y / FSC_MAX_SIZE * chooser->roots_across + x / FSC_MAX_SIZE];
        FscLeaf *first = fsc_plane_get_room (chooser->plane, layout, x, y), *next = first;

        root->price = choose_block (chooser, &frontier, &next, x, y, FSC_MAX_LEVEL);
        root->n_leaves = next - first;
      }
}

static void
count_address_bits (Chooser *chooser)
{
  const FscLayout *layout = chooser->layout;

  for (int level = FSC_MIN_LEVEL; level <= FSC_MAX_LEVEL; level++)
    for (int tier = 0; tier < FSC_TIERS; tier++)
      {
        const FscPool *pool = &layout->pools[level][tier];
        int domains = fsc_pool_get_span (pool, layout->width, 0).count
                      * fsc_pool_get_span (pool, layout->height, 0).count;

        chooser->address_bits[level][tier] = log2f (MAX (domains, 1) * pool->isometries);
      }
}

FscEstimate
fsc_partition_choose (FscPlane *plane, const FscSurvey *survey, const FscCosts *costs, double step,
                      float *row_bits, const FscProgress *progress)
{
  const FscLayout *layout = survey->layout;
  int across = fsc_divide_up (layout->width, FSC_MAX_SIZE);
  int down = fsc_divide_up (layout->height, FSC_MAX_SIZE);
  g_autofree Root *roots = g_new0 (Root, (gsize)across * down);
  double whole_step = plane->step = lround (step);
  Chooser chooser = {
    .plane = plane,
    .survey = survey,
    .layout = layout,
    .costs = costs,
    .progress = progress,
    .lambda = fsc_partition_get_lambda (layout, step / whole_step),
    .per_step = 1 / whole_step,
    .per_squared_step = 1 / (whole_step * whole_step),
    .roots = roots,
    .roots_across = across,
  };
  FscEstimate total = { 0 };

  count_address_bits (&chooser);
  survey->backend->for_each (fsc_divide_up (layout->width, TILE_WIDTH)
                                 * fsc_divide_up (layout->height, TILE_HEIGHT),
                             choose_tile, &chooser);
  plane->n_leaves = 0;
  for (int row = 0; row < down; row++)
    {
      row_bits[row] = 0;
      for (int column = 0; column < across; column++)
        {
          const Root *root = &roots[row * across + column];

          fsc_plane_append (plane,
                            fsc_plane_get_room (plane, layout, column * FSC_MAX_SIZE, row * FSC_MAX_SIZE),
                            root->n_leaves);
          row_bits[row] += root->price.bits;
          total.error += MAX (root->price.cost - chooser.lambda * root->price.bits, 0);
        }
      total.bits += row_bits[row];
    }
  total.error *= whole_step * whole_step;
  return total;
}
