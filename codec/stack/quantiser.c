#include "codec/stack/quantiser.h"

#include "codec/stack/expand.h"

#include <math.h>

#define STREAM_BLOCKS (FSC_STACK_STREAM_SIDE * FSC_STACK_STREAM_SIDE)

/* Energies of a block's residual, in squared steps. Below the first it stays uncorrected, and above
 * the second no entry is near. */
#define NEGLIGIBLE_ENERGY 0.35F
#define ENTRY_ENERGY 60

/* Examples are the blocks whose error and bits, counted as bits, lie between these. */
#define LEAST_EXAMPLE_BITS 4
#define MOST_EXAMPLE_BITS 50

/* Using an entry makes it cheaper for the blocks to come, which its present price leaves out. */
#define ENTRY_CREDIT_BITS 0.5F

/* A lattice point rarely costs fewer bits than the first, and the second for each coordinate that
 * is not zero. */
#define POINT_BITS 2
#define COORDINATE_BITS 2

#define EASING 3 /* of lambda */

/* What the quantiser leaves of a pixel's error however well it is predicted, in squared steps. */
#define ERROR_FLOOR 0.08F

typedef struct
{
  FscStackVector target; /* the difference that is wanted */
  int blend;
  float coordinates[FSC_STACK_DIMENSION]; /* of what the blend leaves, in steps */
  float energy;
  int query; /* its place in the search, or -1 */
} Block;

typedef struct
{
  const FscStackQuantiser *quantiser;
  int level, channel;
  FscStackStream *stream;
  FscStackSyntax *syntax;
  const FscStackCodebook *codebook;
  FscRect area; /* in pixels, of whole blocks */
  int columns, count;
  int until_eased; /* blocks that are still to be written before the eased end of the stream */

  /* Of the slice in hand. */
  FscStackChain chain;
  int step_code;
  float step;
  float lambda;   /* in squared steps a bit */
  float fineness; /* steps of the codebook in one step */
  const FscStackVector *before, *after;
  gint32 expansion[STREAM_BLOCKS * FSC_STACK_DIMENSION];
  Block blocks[STREAM_BLOCKS];
  FscStackVector queries[STREAM_BLOCKS];
  guint16 nearest[STREAM_BLOCKS];
  int n_queries;

  FscStackVector entries[FSC_STACK_MAX_ENTRIES][2];
  FscStackVector differences[]; /* zeros, then those of each slice */
} Quadrant;

FSC_INLINE float
add_up (const float values[FSC_STACK_DIMENSION])
{
  float columns[FSC_STACK_BLOCK] = { 0 };

  for (int i = 0; i < FSC_STACK_DIMENSION; i += FSC_STACK_BLOCK)
    for (int k = 0; k < FSC_STACK_BLOCK; k++)
      columns[k] += values[i + k];
  return (columns[0] + columns[1]) + (columns[2] + columns[3]);
}

FSC_INLINE float
sum_squares (const float values[FSC_STACK_DIMENSION])
{
  float squares[FSC_STACK_DIMENSION];

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    squares[i] = values[i] * values[i];
  return add_up (squares);
}

static FscStackVector *
get_differences (Quadrant *quadrant, int slice)
{
  return quadrant->differences + (gsize)(slice + 1) * quadrant->count;
}

/* Each level has an equal part of the stream's share, the finest first. */
static double
get_eased_share (const FscStackQuantiser *quantiser, int level)
{
  return CLAMP (quantiser->eased_share * FSC_STACK_FINEST - (FSC_STACK_FINEST - level), 0, 1);
}

static Quadrant *
quadrant_new (const FscStackQuantiser *quantiser, int level, FscStackStream *stream)
{
  const FscStackLayout *layout = &quantiser->header.layout;
  FscRect blocks = fsc_stack_get_stream_blocks (layout, stream->index, level);
  gsize count = (gsize)blocks.width * blocks.height;
  Quadrant *quadrant
      = g_malloc (sizeof *quadrant + (layout->slices + 1) * count * sizeof (FscStackVector));

  quadrant->quantiser = quantiser;
  quadrant->level = level;
  quadrant->channel = stream->index % layout->shape.channels;
  quadrant->stream = stream;
  quadrant->codebook = &quantiser->header.codebooks[level];
  quadrant->syntax = fsc_stack_syntax_new (&stream->coder, quadrant->codebook);
  quadrant->area = (FscRect){ blocks.x * FSC_STACK_BLOCK, blocks.y * FSC_STACK_BLOCK,
                              blocks.width * FSC_STACK_BLOCK, blocks.height * FSC_STACK_BLOCK };
  quadrant->columns = blocks.width;
  quadrant->count = count;
  quadrant->until_eased = count * layout->slices * (1 - get_eased_share (quantiser, level));
  memset (quadrant->differences, 0, count * sizeof (FscStackVector));
  for (int entry = 0; entry < quadrant->codebook->size; entry++)
    for (int negated = 0; negated < 2; negated++)
      quadrant->entries[entry][negated]
          = fsc_stack_codebook_get_vector (quadrant->codebook, entry, negated);
  return quadrant;
}

static void
quadrant_free (Quadrant *quadrant)
{
  g_free (quadrant->syntax);
  g_free (quadrant);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Quadrant, quadrant_free)

static void
start_slice (Quadrant *quadrant, const FscStackChain *chain)
{
  const FscStackQuantiser *quantiser = quadrant->quantiser;
  int layer = quadrant->syntax->layer = chain->length - 1;
  FscStackPatch coarse = fsc_stack_pyramid_get_plane (quantiser->decoded, quadrant->level - 1,
                                                      chain->slice, quadrant->channel);

  quadrant->chain = *chain;
  quadrant->step_code = quantiser->header.step_codes[quadrant->level][layer];
  quadrant->step = fsc_stack_step_from_code (quadrant->step_code);
  quadrant->lambda = quantiser->lambdas[quadrant->level][layer] / quadrant->step / quadrant->step;
  if (quadrant->until_eased < 0)
    quadrant->lambda *= EASING;
  quadrant->fineness = quadrant->step / fsc_stack_step_from_code (quadrant->codebook->step_code);
  quadrant->before = get_differences (quadrant, chain->before);
  quadrant->after = get_differences (quadrant, chain->after);
  fsc_stack_expand (&coarse, quadrant->level, quadrant->area, quadrant->expansion);
}

/* Beyond the level's edge a block repeats its last pixels. */
FSC_VECTORISED static void
find_targets (Quadrant *quadrant)
{
  FscStackPatch source = fsc_stack_pyramid_get_plane (quadrant->quantiser->source, quadrant->level,
                                                      quadrant->chain.slice, quadrant->channel);
  FscRect area = quadrant->area;
  int width = MIN (area.width, source.area.width - area.x);
  gint16 line[FSC_STACK_EXPAND_SIDE];

  for (int y = 0; y < area.height; y++)
    {
      gsize row = MIN (y, source.area.height - area.y - 1);
      const gint16 *wanted = source.values + (area.y + row) * source.area.width + area.x;
      const gint32 *expanded = quadrant->expansion + row * area.width;
      Block *blocks = quadrant->blocks + (gsize)(y / FSC_STACK_BLOCK) * quadrant->columns;
      int first = y % FSC_STACK_BLOCK * FSC_STACK_BLOCK;

      for (int x = 0; x < width; x++)
        line[x] = fsc_stack_saturate (wanted[x] - expanded[x]);
      for (int x = width; x < area.width; x++)
        line[x] = line[x - 1];
      for (int x = 0; x < area.width; x += FSC_STACK_BLOCK)
        memcpy (&blocks[x / FSC_STACK_BLOCK].target.values[first], &line[x],
                FSC_STACK_BLOCK * sizeof *line);
    }
}

/* The products of a cell's targets and the differences before and after, each with each. */
FSC_VECTORISED static void
correlate_cell (const Quadrant *quadrant, FscRect cell, float products[3][3])
{
  float sums[3][3][FSC_STACK_DIMENSION] = { 0 };

  for (int y = cell.y; y < cell.y + cell.height; y++)
    for (int x = cell.x; x < cell.x + cell.width; x++)
      {
        int i = y * quadrant->columns + x;
        const gint16 *terms[3] = { quadrant->blocks[i].target.values, quadrant->before[i].values,
                                   quadrant->after[i].values };

        for (int a = 0; a < 3; a++)
          for (int b = a; b < 3; b++)
#pragma GCC unroll 1
            for (int k = 0; k < FSC_STACK_DIMENSION; k++)
              sums[a][b][k] += (float)terms[a][k] * terms[b][k];
      }
  for (int a = 0; a < 3; a++)
    for (int b = a; b < 3; b++)
      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        products[a][b] += sums[a][b][k];
}

/* A residual is priced as Gaussian noise: half a bit a pixel for each doubling of its energy. */
static int
choose_blend (const Quadrant *quadrant, FscRect cell)
{
  float pixels = cell.width * cell.height * FSC_STACK_DIMENSION;
  float noise = ERROR_FLOOR * pixels * quadrant->step * quadrant->step;
  float products[3][3] = { 0 }, least = INFINITY;
  int best = 0;

  correlate_cell (quadrant, cell, products);
  for (int blend = 0; blend < FSC_STACK_BLENDS; blend++)
    {
      float b = fsc_stack_blend (blend, 8, 0) / 8.0F, a = fsc_stack_blend (blend, 0, 8) / 8.0F;
      float energy = products[0][0] + b * (b * products[1][1] - 2 * products[0][1])
                     + a * (a * products[2][2] - 2 * products[0][2]) + 2 * a * b * products[1][2];
      float bits = pixels / 2 * log2f (MAX (energy, 0) + noise)
                   + fsc_stack_price_blend (quadrant->syntax, blend);

      best = bits < least ? blend : best;
      least = MIN (least, bits);
    }
  return best;
}

static void
write_blends (Quadrant *quadrant)
{
  int columns = quadrant->columns, rows = quadrant->count / columns;

  for (int y = 0; y < rows; y += FSC_STACK_CELL)
    for (int x = 0; x < columns; x += FSC_STACK_CELL)
      {
        FscRect cell = { x, y, MIN (FSC_STACK_CELL, columns - x), MIN (FSC_STACK_CELL, rows - y) };
        int blend = quadrant->chain.slice == 0
                        ? 0
                        : fsc_stack_code_blend (quadrant->syntax, choose_blend (quadrant, cell));

        for (int j = 0; j < cell.height; j++)
          for (int i = 0; i < cell.width; i++)
            quadrant->blocks[(y + j) * columns + x + i].blend = blend;
      }
}

FSC_INLINE int
predict (const Quadrant *quadrant, int block, int pixel)
{
  return fsc_stack_blend (quadrant->blocks[block].blend, quadrant->before[block].values[pixel],
                          quadrant->after[block].values[pixel]);
}

/* Sets every block's coordinates, and lists those that an entry may serve. */
FSC_VECTORISED static void
find_residuals (Quadrant *quadrant)
{
  float per_step = 1 / quadrant->step, fineness = quadrant->fineness;

  quadrant->n_queries = 0;
  for (int i = 0; i < quadrant->count; i++)
    {
      Block *block = &quadrant->blocks[i];
      float residual[FSC_STACK_DIMENSION];

#pragma GCC unroll 2
      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        residual[k] = per_step * (block->target.values[k] - predict (quadrant, i, k));
      block->energy = sum_squares (residual);
      block->query = -1;
      if (block->energy < NEGLIGIBLE_ENERGY)
        continue;
      fsc_stack_transform (residual, block->coordinates);
      if (block->energy > ENTRY_ENERGY)
        continue;
      block->query = quadrant->n_queries++;
      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        quadrant->queries[block->query].values[k]
            = fsc_clamp (rintf (block->coordinates[k] * fineness), -FSC_STACK_SEARCH_LIMIT,
                         FSC_STACK_SEARCH_LIMIT);
    }
}

static gboolean
search_entries (Quadrant *quadrant, GError **error)
{
  const FscStackCodebook *codebook = quadrant->codebook;
  gint32 biases[FSC_STACK_MAX_ENTRIES];
  FscStackSearch search = { quadrant->queries, quadrant->n_queries, codebook->points, biases,
                            codebook->size,    quadrant->nearest };

  if (search.n_vectors == 0 || search.n_entries == 0)
    return TRUE;
  fsc_stack_make_biases (codebook, quadrant->quantiser->entry_bits[quadrant->level],
                         quadrant->lambda * quadrant->fineness * quadrant->fineness, biases);
  return quadrant->quantiser->context->backend->stack->search (quadrant->quantiser->context,
                                                               &search, error);
}

/* Fills in the nearest entry, and returns its cost. */
static float
try_entry (const Quadrant *quadrant, const Block *block, int activity, FscStackBlock *choice)
{
  const FscStackVector *query = &quadrant->queries[block->query];
  const FscStackVector *entry = &quadrant->codebook->points[quadrant->nearest[block->query]];
  int dot = fsc_stack_dot (query, entry);
  float miss = block->energy
               + (fsc_stack_dot (entry, entry) - 2 * abs (dot))
                     / (quadrant->fineness * quadrant->fineness);

  choice->entry = quadrant->nearest[block->query];
  choice->negated = dot < 0;
  return miss
         + quadrant->lambda
               * (fsc_stack_price_kind (quadrant->syntax, activity, FSC_STACK_ENTRY)
                  + fsc_stack_price_entry (quadrant->syntax, activity, choice->entry)
                  - ENTRY_CREDIT_BITS);
}

/* `rival` is in squared steps. */
static void
add_example (const Quadrant *quadrant, const Block *block, float rival)
{
  float scale = quadrant->fineness * quadrant->fineness;
  FscStackExample example
      = { quadrant->queries[block->query], quadrant->lambda * scale, rival * scale };

  if (rival > LEAST_EXAMPLE_BITS * quadrant->lambda && rival < MOST_EXAMPLE_BITS * quadrant->lambda)
    g_array_append_val (quadrant->stream->examples, example);
}

/* What a lattice point is all but sure to cost, found far sooner than the point. */
FSC_INLINE float
bound_point (const Block *block, float lambda)
{
  float costs[FSC_STACK_DIMENSION];

  for (int k = 0; k < FSC_STACK_DIMENSION; k++)
    {
      float exact = fabsf (block->coordinates[k]), miss = exact - MAX (rintf (exact), 1);

      costs[k] = MIN (exact * exact, miss * miss + lambda * COORDINATE_BITS);
    }
  return add_up (costs) + lambda * POINT_BITS;
}

FSC_INLINE void
choose_correction (const Quadrant *quadrant, const Block *block, int activity,
                   FscStackBlock *choice)
{
  const FscStackSyntax *syntax = quadrant->syntax;
  float lambda = quadrant->lambda;
  float least = block->energy + lambda * fsc_stack_price_kind (syntax, activity, FSC_STACK_ZERO);
  float opening = lambda * fsc_stack_price_kind (syntax, activity, FSC_STACK_LATTICE);
  float cost = block->query >= 0 && quadrant->codebook->size > 0
                   ? try_entry (quadrant, block, activity, choice)
                   : INFINITY;

  choice->kind = cost < least ? FSC_STACK_ENTRY : FSC_STACK_ZERO;
  least = MIN (least, cost);
  if (opening + bound_point (block, lambda) < least)
    {
      cost = opening
             + fsc_stack_choose_point (syntax, activity, block->coordinates, lambda,
                                       least - opening, &choice->point);
      if (cost < least && memcmp (&choice->point, &(FscStackPoint){ 0 }, sizeof choice->point) != 0)
        choice->kind = FSC_STACK_LATTICE;
    }
  if (quadrant->stream->examples && block->query >= 0)
    add_example (quadrant, block, MIN (least, cost) - opening);
}

FSC_VECTORISED static void
write_blocks (Quadrant *quadrant)
{
  FscStackVector *differences = get_differences (quadrant, quadrant->chain.slice);
  FscStackBlock choice = { 0 };

  for (int i = 0; i < quadrant->count; i++)
    {
      const Block *block = &quadrant->blocks[i];
      int x = i % quadrant->columns, y = i / quadrant->columns;
      FscStackVector correction = { 0 };
      float misses[FSC_STACK_DIMENSION];

      if (quadrant->until_eased-- == 0)
        quadrant->lambda *= EASING;
      choice.kind = FSC_STACK_ZERO;
      if (block->energy >= NEGLIGIBLE_ENERGY)
        choose_correction (quadrant, block, fsc_stack_get_activity (quadrant->syntax, x, y),
                           &choice);
      fsc_stack_code_block (quadrant->syntax, x, y, &choice);
      if (choice.kind == FSC_STACK_ENTRY)
        correction = quadrant->entries[choice.entry][choice.negated];
      else if (choice.kind == FSC_STACK_LATTICE)
        correction = fsc_stack_point_to_vector (&choice.point, quadrant->step_code);
      FSC_INDEPENDENT
#pragma GCC unroll 2
      for (int k = 0; k < FSC_STACK_DIMENSION; k++)
        {
          differences[i].values[k]
              = fsc_stack_saturate (predict (quadrant, i, k) + correction.values[k]);
          misses[k] = block->target.values[k] - differences[i].values[k];
        }
      quadrant->stream->squared_error += sum_squares (misses);
    }
}

static void
store_decoded (Quadrant *quadrant)
{
  const FscStackVector *differences = get_differences (quadrant, quadrant->chain.slice);
  FscStackPatch plane = fsc_stack_pyramid_get_plane (quadrant->quantiser->decoded, quadrant->level,
                                                     quadrant->chain.slice, quadrant->channel);
  FscRect area = quadrant->area;

  for (int y = 0; y < MIN (area.height, plane.area.height - area.y); y++)
    for (int x = 0; x < MIN (area.width, plane.area.width - area.x); x++)
      {
        const FscStackVector *block
            = &differences[y / FSC_STACK_BLOCK * quadrant->columns + x / FSC_STACK_BLOCK];

        plane.values[(area.y + y) * plane.area.width + area.x + x]
            = fsc_stack_saturate (quadrant->expansion[y * area.width + x]
                                  + block->values[fsc_stack_locate_in_block (x, y)]);
      }
}

/* Level 0 is the quadrant's one pixel, in the top slice and in the bottom one. */
static void
write_ends (const FscStackQuantiser *quantiser, FscStackStream *stream)
{
  const FscStackLayout *layout = &quantiser->header.layout;
  int channel = stream->index % layout->shape.channels;
  int pixel = stream->index / layout->shape.channels;
  guint16 top = fsc_stack_pyramid_get_plane (quantiser->source, 0, 0, channel).values[pixel];
  guint16 bottom = fsc_stack_pyramid_get_plane (quantiser->source, 0, layout->slices - 1, channel)
                       .values[pixel];
  guint32 word = fsc_coder_bits (&stream->coder, 32, (guint32)bottom << 16 | top);

  for (int slice = 0; slice < layout->slices; slice++)
    fsc_stack_pyramid_get_plane (quantiser->decoded, 0, slice, channel).values[pixel]
        = fsc_stack_interpolate_ends (word, layout->slices, slice);
}

gboolean
fsc_stack_quantise (const FscStackQuantiser *quantiser, int level, FscStackStream *stream,
                    const FscProgress *progress, GError **error)
{
  if (level == 0)
    {
      write_ends (quantiser, stream);
      return TRUE;
    }

  g_autoptr (Quadrant) quadrant = quadrant_new (quantiser, level, stream);
  int slices = quantiser->header.layout.slices;
  FscStackChain chains[FSC_STACK_MAX_SLICES];

  fsc_stack_list_chains (slices, chains);
  stream->squared_error = 0;
  for (int i = 0; i < slices; i++)
    {
      if (!fsc_progress_report (progress, (double)i / slices, error))
        return FALSE;
      start_slice (quadrant, &chains[i]);
      find_targets (quadrant);
      write_blends (quadrant);
      find_residuals (quadrant);
      if (!search_entries (quadrant, error))
        return FALSE;
      write_blocks (quadrant);
      if (level < FSC_STACK_FINEST)
        store_decoded (quadrant);
    }
  return TRUE;
}
