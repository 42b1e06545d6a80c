#include "codec/fractal/partition.h"

#include "codec/fractal/domain.h"
#include "codec/fractal/terms.h"

#include <math.h>

/* Tiles are chosen independently, as if each began a strip. */
#define TILE_WIDTH 64
#define TILE_HEIGHT 64

/* Four leaves cannot cost less than this, so a block that does is not split. */
#define SPLIT_FLOOR_BITS 8

/* All errors in this file are in squared steps. A bit is worth this much, as it is to a uniform
 * quantiser: ln (2) / 6, near enough. */
#define LAMBDA 0.11

/* A block with less error than this is not worth a cosine transform. */
#define TERMS_FLOOR 1.5F

/* A map copies its domain's error too, times its contrast squared: as much as these bits. */
#define ECHO_BITS 2

/* Smoothing takes out the rest of a mean's error. */
#define MEAN_ERROR_WEIGHT 0.6F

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
  float lambda, per_step, per_squared_step, per_contrast;
  Root *roots;
  int roots_across;
} Chooser;

typedef struct
{
  const FscCandidate *block;
  gboolean mapped;
  Price price;
  const FscTerms *terms; /* where the leaf has any */
} Option;

double
fsc_step_get_lambda (double step)
{
  return LAMBDA * step * step;
}

FSC_INLINE Price
pay (const Chooser *chooser, Price price, float bits, float error)
{
  return (Price){ price.cost + chooser->lambda * bits + error, price.bits + bits };
}

FSC_INLINE Price
pay_for_map (const Chooser *chooser, Price price, const FscCandidate *block, int level)
{
  float contrast = block->contrast * chooser->per_contrast;

  return pay (chooser, price,
              block->domain_bits
                  + fsc_cost_of_contrast (chooser->costs, level, block->tier, block->contrast),
              contrast * contrast * chooser->lambda * ECHO_BITS
                  - block->gain * chooser->per_squared_step);
}

/* What the leaf's mean and map leave of its range, in steps. */
FSC_VECTORISED static void
read_residual (const Chooser *chooser, const FscLeaf *leaf, float *block)
{
  gsize stride = chooser->layout->width, size = 1 << leaf->level;
  const gint32 *range = chooser->survey->canvas + leaf->y * stride + leaf->x;
  float contrast = leaf->contrast * chooser->per_contrast;
  float per_step = chooser->per_step;
  int mean = leaf->mean;

  if (leaf->contrast)
    fsc_leaf_read_domain (leaf, chooser->survey->canvas, stride, block);
  else
    memset (block, 0, size * size * sizeof *block);
  for (gsize y = 0; y < size; y++, block += size, range += stride)
    for (gsize x = 0; x < size; x++)
      block[x] = (range[x] - mean - contrast * block[x]) * per_step;
}

FSC_INLINE FscLeaf
make_leaf (Option option, int x, int y, int level)
{
  FscLeaf leaf = fsc_candidate_to_leaf (option.block, x, y, level);

  leaf.contrast *= option.mapped;
  leaf.columns = option.terms ? option.terms->columns : 0;
  leaf.rows = option.terms ? option.terms->rows : 0;
  return leaf;
}

/* `option` with cosine terms where they are worth their bits; they are kept in `terms`. */
static Option
add_terms (const Chooser *chooser, Option option, int x, int y, int level,
           const FscNeighbours *neighbours, FscTerms *terms)
{
  FscLeaf leaf = make_leaf (option, x, y, level);
  const FscCost *flag
      = &chooser->costs
             ->textured[level - FSC_MIN_LEVEL][option.mapped][neighbours->textured_context];
  float block[FSC_MAX_SIZE * FSC_MAX_SIZE];
  Option without = { option.block, option.mapped, pay (chooser, option.price, flag->bits[0], 0) };

  if (option.price.cost - chooser->lambda * option.price.bits <= TERMS_FLOOR)
    return without;
  read_residual (chooser, &leaf, block);
  fsc_terms_choose (terms, block, level, neighbours, chooser->costs, chooser->lambda);
  if (!terms->columns)
    return without;
  option.price = pay (chooser, option.price, flag->bits[1] + terms->bits, -terms->gain);
  option.terms = terms;
  return option.price.cost < without.price.cost ? option : without;
}

/* The leaf keeps its exact mean, which the syntax quantises. `detail` is a constant in each copy of
 * the functions that take it, so that without terms an option never leaves the registers. */
FSC_INLINE Option
choose_leaf (const Chooser *chooser, int x, int y, int level, const FscNeighbours *neighbours,
             FscTerms terms[2], gboolean detail)
{
  const FscCosts *costs = chooser->costs;
  const FscCandidate *block = fsc_survey_locate (chooser->survey, x, y, level);
  const FscCost *flag = &costs->mapped[level - FSC_MIN_LEVEL][neighbours->mapped_context];
  Price mean_alone = { block->energy * chooser->per_squared_step };
  Price flat = pay (chooser, mean_alone, flag->bits[0], 0);
  Price mapped = pay_for_map (chooser, pay (chooser, mean_alone, flag->bits[1], 0), block, level);
  Option best = { block, (block->contrast != 0) & (mapped.cost < flat.cost) };

  best.price
      = (Price){ best.mapped ? mapped.cost : flat.cost, best.mapped ? mapped.bits : flat.bits };
  if (detail)
    {
      Option unmapped
          = add_terms (chooser, (Option){ block, FALSE, flat }, x, y, level, neighbours, &terms[0]);

      if (best.mapped)
        best = add_terms (chooser, best, x, y, level, neighbours, &terms[1]);
      if (!best.mapped || unmapped.price.cost <= best.price.cost)
        best = unmapped;
    }

  int step = fsc_mean_get_step (chooser->plane->step, level);
  int steps = fsc_mean_quantise (block->mean, neighbours->predicted_mean, step);
  float miss = (block->mean - neighbours->predicted_mean - steps * step) * chooser->per_step;
  gboolean plain = !best.mapped && !best.terms;
  const FscCost *of_mean
      = costs->mean[level - FSC_MIN_LEVEL][plain][fsc_mean_get_context (neighbours, step)];

  best.price = pay (chooser, best.price, fsc_cost_of_size (of_mean, ABS (steps)),
                    miss * miss * (1 << 2 * level) * MEAN_ERROR_WEIGHT);
  return best;
}

FSC_INLINE void
keep_leaf (const Chooser *chooser, Option option, int x, int y, int level, FscFrontier *frontier,
           FscLeaf **next)
{
  FscLeaf leaf = make_leaf (option, x, y, level);
  gsize stride = chooser->layout->width;

  for (int v = 0; v < leaf.rows; v++)
    memcpy (chooser->plane->terms + (y + v) * stride + x, option.terms->values + (v << level),
            leaf.columns * sizeof (gint32));
  fsc_frontier_add (frontier, &leaf);
  *(*next)++ = leaf;
}

FSC_INLINE Price
choose_smallest (const Chooser *chooser, FscFrontier *frontier, FscLeaf **next, int x, int y,
                 gboolean detail)
{
  FscNeighbours neighbours = fsc_frontier_look (frontier, x, y, FSC_MIN_LEVEL);
  FscTerms terms[2];
  Option option = choose_leaf (chooser, x, y, FSC_MIN_LEVEL, &neighbours, terms, detail);

  keep_leaf (chooser, option, x, y, FSC_MIN_LEVEL, frontier, next);
  return option.price;
}

static Price choose_block (const Chooser *chooser, FscFrontier *frontier, FscLeaf **next, int x,
                           int y, int level);

FSC_INLINE Price
weigh_split (const Chooser *chooser, FscFrontier *frontier, FscLeaf **next, int x, int y, int level,
             gboolean detail)
{
  FscLeaf *first = *next;
  Option whole = { .price.cost = G_MAXFLOAT };
  Price split = { 0 };
  FscTerms terms[2];

  if (fsc_layout_holds (chooser->layout, x, y, level))
    {
      FscNeighbours neighbours = fsc_frontier_look (frontier, x, y, level);
      const FscCost *flag = &chooser->costs->split[level - FSC_MIN_LEVEL][neighbours.split_context];

      whole = choose_leaf (chooser, x, y, level, &neighbours, terms, detail);
      whole.price = pay (chooser, whole.price, flag->bits[0], 0);
      split = pay (chooser, split, flag->bits[1], 0);
      if (whole.price.cost < chooser->lambda * SPLIT_FLOOR_BITS)
        split.cost = G_MAXFLOAT;
    }
  for (int quarter = 0, half = 1 << (level - 1); quarter < 4 && split.cost < whole.price.cost;
       quarter++)
    {
      int left = x + quarter % 2 * half, top = y + quarter / 2 * half;
      Price part = level - 1 == FSC_MIN_LEVEL
                       ? choose_smallest (chooser, frontier, next, left, top, detail)
                       : choose_block (chooser, frontier, next, left, top, level - 1);

      split = (Price){ split.cost + part.cost, split.bits + part.bits };
    }
  if (split.cost < whole.price.cost || !whole.block)
    return split;
  *next = first;
  keep_leaf (chooser, whole, x, y, level, frontier, next);
  return whole.price;
}

static Price
choose_block (const Chooser *chooser, FscFrontier *frontier, FscLeaf **next, int x, int y,
              int level)
{
  if (x >= chooser->layout->width || y >= chooser->layout->height)
    return (Price){ 0 };
  if (chooser->layout->detail)
    return weigh_split (chooser, frontier, next, x, y, level, TRUE);
  if (level == FSC_MIN_LEVEL + 1)
    return weigh_split (chooser, frontier, next, x, y, FSC_MIN_LEVEL + 1, FALSE);
  return weigh_split (chooser, frontier, next, x, y, level, FALSE);
}

static void
choose_tile (int tile, gpointer data)
{
  const Chooser *chooser = data;
  const FscLayout *layout = chooser->layout;
  int across = fsc_divide_up (layout->width, TILE_WIDTH);
  FscRect area
      = { tile % across * TILE_WIDTH, tile / across * TILE_HEIGHT, TILE_WIDTH, TILE_HEIGHT };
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

FscEstimate
fsc_partition_choose (FscPlane *plane, const FscSurvey *survey, double step, float *row_bits,
                      const FscProgress *progress)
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
    .costs = fsc_costs_get (layout->detail),
    .progress = progress,
    .lambda = fsc_step_get_lambda (step / whole_step),
    .per_step = 1 / whole_step,
    .per_squared_step = 1 / (whole_step * whole_step),
    .per_contrast = 1.0F / (1 << layout->contrast_bits),
    .roots = roots,
    .roots_across = across,
  };
  FscEstimate total = { 0 };

  fsc_context_for_each (survey->context,
                        fsc_divide_up (layout->width, TILE_WIDTH)
                            * fsc_divide_up (layout->height, TILE_HEIGHT),
                        choose_tile, &chooser);
  plane->n_leaves = 0;
  for (int row = 0; row < down; row++)
    {
      row_bits[row] = 0;
      for (int column = 0; column < across; column++)
        {
          const Root *root = &roots[row * across + column];

          fsc_plane_append (
              plane, fsc_plane_get_room (plane, layout, column * FSC_MAX_SIZE, row * FSC_MAX_SIZE),
              root->n_leaves);
          row_bits[row] += root->price.bits;
          total.error += MAX (root->price.cost - chooser.lambda * root->price.bits, 0);
        }
      total.bits += row_bits[row];
    }
  total.error *= whole_step * whole_step;
  return total;
}
