#include "codec/version-1/fractal/syntax.h"

#include "codec/version-1/fractal/contexts.h"

/* Wide enough for any offset of the classic form, and narrow enough that sums cannot overflow. */
#define MEAN_LIMIT (2 << FSC_WORK_BITS)

typedef struct
{
  FscCoder coder;
  const FscV1Layout *layout;
  const FscV1Plane *plane;
  FscV1Strip *strip;
  FscV1NeighbourContext neighbours;
  FscV1Leaf *next; /* the leaf whose turn it is */
  gboolean damaged;
  FscV1Models models;
} Walk;

FSC_INLINE int
code_bit (Walk *walk, FscModel *model, int bit)
{
  return fsc_coder_bit (&walk->coder, model, bit);
}

FSC_INLINE int
code_sign (Walk *walk, int size, int value)
{
  return size && fsc_coder_bit_at (&walk->coder, FSC_CERTAIN / 2, value < 0) ? -size : size;
}

static int
code_number (Walk *walk, FscModel *models, guint32 number)
{
  int wanted = fsc_v1_number_get_bucket (number), bucket = 0;

  while (bucket < FSC_V1_LAST_BUCKET
         && code_bit (walk, &models[MIN (bucket, FSC_V1_NUMBER_MODELS - 1)], bucket < wanted))
    bucket++;

  guint32 first = fsc_v1_bucket_get_first (bucket);
  int plain_bits = fsc_v1_bucket_get_plain_bits (bucket);

  return first + (plain_bits ? fsc_coder_bits (&walk->coder, plain_bits, number - first) : 0);
}

static int
code_symbol (Walk *walk, FscModel *tree, int bits, int symbol)
{
  int node = 1;

  for (int bit = bits - 1; bit >= 0; bit--)
    node = 2 * node + code_bit (walk, &tree[node], symbol >> bit & 1);
  return node - (1 << bits);
}

/* The stream's length so far, to the nearest bit. */
static gint64
count_bits (const Walk *walk)
{
  return (gint64)walk->coder.position * 8 - g_bit_storage (walk->coder.range);
}

static void
code_domain (Walk *walk, FscV1Leaf *leaf)
{
  const FscPool *pool = &walk->layout->pools[leaf->level][leaf->tier];
  FscSpan across = fsc_pool_get_span (pool, walk->layout->width, leaf->x);
  FscSpan down = fsc_pool_get_span (pool, walk->layout->height, leaf->y);
  int column = leaf->domain_x / pool->step - across.first;
  int row = leaf->domain_y / pool->step - down.first;

  if (across.count == 0 || down.count == 0)
    {
      walk->damaged = TRUE;
      return;
    }
  if (fsc_v1_pool_has_modelled_places (pool))
    {
      int place = code_symbol (walk, walk->models.place[leaf->level - FSC_V1_MIN_LEVEL],
                               FSC_V1_PLACE_SYMBOL_BITS, row * across.count + column);

      column = place % across.count;
      row = place / across.count;
      walk->damaged |= row >= down.count;
    }
  else
    {
      column = fsc_coder_uniform (&walk->coder, across.count, column);
      row = fsc_coder_uniform (&walk->coder, down.count, row);
      leaf->isometry = fsc_coder_uniform (&walk->coder, pool->isometries, leaf->isometry);
    }
  leaf->domain_x = (across.first + column) * pool->step;
  leaf->domain_y = (down.first + row) * pool->step;
}

static void
code_map (Walk *walk, FscV1Leaf *leaf, const FscV1Neighbours *neighbours)
{
  FscV1Models *models = &walk->models;
  int level = leaf->level - FSC_V1_MIN_LEVEL, tier = 0;

  if (!code_bit (walk, &models->mapped[level][neighbours->mapped_context], leaf->contrast != 0))
    return;

  gint64 start = count_bits (walk);

  while (tier < walk->layout->n_tiers - 1
         && code_bit (walk, &models->tier[level][tier], tier < leaf->tier))
    tier++;
  leaf->tier = tier;
  code_domain (walk, leaf);
  leaf->contrast = fsc_v1_contrast_from_symbol (
      code_symbol (walk, models->contrast[level][tier], FSC_V1_CONTRAST_SYMBOL_BITS,
                   fsc_v1_contrast_to_symbol (leaf->contrast)));
  walk->strip->map_bits += count_bits (walk) - start;
}

static void
code_terms (Walk *walk, const FscV1Leaf *leaf)
{
  gsize stride = walk->layout->width;
  gint32 *terms = walk->plane->terms + leaf->y * stride + leaf->x;
  FscV1TermSizes sizes;

  fsc_v1_term_sizes_reset (&sizes, leaf->rows);
  terms[0] = 0;
  for (int v = 0; v < leaf->rows; v++, terms += stride)
    for (int u = v == 0; u < leaf->columns; u++)
      {
        int place = fsc_v1_term_get_place (u, v, leaf->columns, leaf->rows);
        int context = fsc_v1_term_get_context (&sizes, u, v);
        int term = walk->coder.reading ? 0 : terms[u];
        int size = code_number (
            walk, walk->models.term[leaf->level - FSC_V1_MIN_LEVEL][place][context], ABS (term));

        terms[u] = code_sign (walk, size, term);
        fsc_v1_term_sizes_set (&sizes, u, v, size);
      }
}

static void
code_cosines (Walk *walk, FscV1Leaf *leaf, const FscV1Neighbours *neighbours)
{
  FscV1Models *models = &walk->models;
  int level = leaf->level - FSC_V1_MIN_LEVEL;

  if (!code_bit (walk, &models->textured[level][leaf->contrast != 0][neighbours->textured_context],
                 leaf->columns > 0))
    return;

  gint64 start = count_bits (walk);
  int size = 1 << leaf->level;
  int columns
      = 1 + code_number (walk, models->columns[level][neighbours->box_context], leaf->columns - 1);
  int rows
      = 1
        + code_number (walk, models->rows[level][fsc_v1_rows_get_context (MIN (columns, size))],
                       leaf->rows - 1);

  if (MAX (columns, rows) > size)
    {
      walk->damaged = TRUE;
      return;
    }
  leaf->columns = columns;
  leaf->rows = rows;
  code_terms (walk, leaf);
  walk->strip->cosine_bits += count_bits (walk) - start;
}

static void
code_mean (Walk *walk, FscV1Leaf *leaf, const FscV1Neighbours *neighbours)
{
  const FscV1Plane *plane = walk->plane;
  gboolean classic = walk->layout->classic;
  int step = fsc_v1_mean_get_step (plane->step, leaf->level);
  int centre = walk->neighbours.first_mean;
  /* An offset says nothing of its neighbours; the one that keeps mid-grey is the best guess. */
  int predicted = classic ? centre - (leaf->contrast * centre >> walk->layout->contrast_bits)
                          : neighbours->predicted_mean;
  int context = classic ? 0 : fsc_v1_mean_get_context (neighbours, step);
  int steps = walk->coder.reading ? 0 : fsc_v1_mean_quantise (leaf->mean, predicted, step);
  gboolean plain = !leaf->contrast && !leaf->columns;
  int size = code_number (walk, walk->models.mean[leaf->level - FSC_V1_MIN_LEVEL][plain][context],
                          ABS (steps));
  gint64 mean = predicted + (gint64)code_sign (walk, size, steps) * step;

  leaf->mean
      = classic ? CLAMP (mean, -MEAN_LIMIT, MEAN_LIMIT) : CLAMP (mean, plane->low, plane->high);
}

static void
code_leaf (Walk *walk, FscV1Leaf *leaf, const FscV1Neighbours *neighbours)
{
  code_map (walk, leaf, neighbours);
  if (walk->layout->detail)
    code_cosines (walk, leaf, neighbours);
  code_mean (walk, leaf, neighbours);
  fsc_v1_neighbours_add (&walk->neighbours, leaf);
}

static void
code_block (Walk *walk, int x, int y, int level)
{
  const FscV1Layout *layout = walk->layout;

  if (x >= layout->width || y >= layout->height)
    return;
  if (fsc_v1_layout_holds (layout, x, y, level))
    {
      FscV1Neighbours neighbours = fsc_v1_neighbours_look (&walk->neighbours, x, y, level);
      FscModel *split = &walk->models.split[level - FSC_V1_MIN_LEVEL][neighbours.split_context];

      if (walk->coder.reading)
        *walk->next = (FscV1Leaf){ .x = x, .y = y, .level = level };
      if (level == layout->min_level || !code_bit (walk, split, walk->next->level < level))
        {
          code_leaf (walk, walk->next++, &neighbours);
          return;
        }
    }
  for (int quarter = 0, half = 1 << (level - 1); quarter < 4; quarter++)
    code_block (walk, x + quarter % 2 * half, y + quarter / 2 * half, level - 1);
}

static void
code_strip (Walk *walk)
{
  FscRect area = { 0, walk->strip->top, walk->layout->width, walk->strip->height };
  g_autofree FscV1Cell *cells = g_new0 (FscV1Cell, fsc_v1_neighbours_count_cells (&area));
  int root = 1 << walk->layout->root_level;

  walk->models = *fsc_v1_models_get_priors (walk->layout->detail);
  if (walk->layout->classic)
    fsc_models_init ((FscModel *)&walk->models, FSC_V1_N_MODELS);
  walk->neighbours
      = (FscV1NeighbourContext){ area, cells, (walk->plane->low + walk->plane->high) / 2 };
  walk->next = walk->strip->leaves;
  walk->strip->map_bits = walk->strip->cosine_bits = 0;
  for (int y = area.y; y < area.y + area.height; y += root)
    for (int x = 0; x < area.width && !walk->damaged; x += root)
      {
        code_block (walk, x, y, walk->layout->root_level);
        walk->damaged |= fsc_coder_has_overrun (&walk->coder);
      }
  walk->strip->n_leaves = walk->next - walk->strip->leaves;
}

void
fsc_v1_strip_write (FscV1Strip *strip, const FscV1Layout *layout, const FscV1Plane *plane)
{
  Walk walk = { .layout = layout, .plane = plane, .strip = strip };

  fsc_coder_init_writer (&walk.coder);
  code_strip (&walk);
  g_assert (!walk.damaged);
  strip->bytes = fsc_coder_finish (&walk.coder);
}

gboolean
fsc_v1_strip_read (FscV1Strip *strip, const FscV1Layout *layout, const FscV1Plane *plane)
{
  Walk walk = { .layout = layout, .plane = plane, .strip = strip };

  fsc_coder_init_reader (&walk.coder, g_bytes_get_data (strip->bytes, NULL),
                         g_bytes_get_size (strip->bytes));
  code_strip (&walk);
  return !walk.damaged;
}
