/* Ranges and domains are folded (see fold.h), scaled to one length and rounded to 16 bits, so that
 * their product is a correlation, good to 2e-5. A lane stands for a domain. A window is folded a
 * strip at a time, which stays in the cache while all ranges that share the window pass over it. */
#include "codec/search/scan.h"

#include "codec/search/fold.h"
#include "codec/search/lanes.h"

/* The length of a rounded block. No product, nor any sum of partial ones, passes its square. */
#define UNIT 32000.0F

#define STRIP_BYTES 16384

/* Large ranges meet this many bundles at once, which halves the loads. */
#define BATCH 4
#define BATCH_LEAST_SIZE 8

#define MAX_QUADS (FSC_MAX_RANGE_SIZE * FSC_MAX_RANGE_SIZE / FSC_PARTS)

/* Energies are found twice, by code that may round differently. */
#define PRUNING_SLACK 0.99999F

static const FscInts lane_numbers = { 0, 1, 2, 3, 4, 5, 6, 7 };

/* Eight domains. A word holds one part of two quads. */
typedef struct
{
  FscInts indices;
  FscFloats reach; /* the longest that the contrast limit lets each become; 0 in an unused lane */
  FscPairs words[][FSC_PARTS];
} Bundle;

/* A range that is not flat. */
typedef struct
{
  const gint32 *pixels;
  FscMatch *match;
  double mean;
  float per_length; /* turns a reach into units of correlation */
  float best_score;
  int best_index;
  gint32 words[][2][FSC_PARTS]; /* of the range, and of the transposed range */
} Range;

/* The best domain that each lane has seen. */
typedef struct
{
  FscFloats scores;
  FscInts indices;
} Leaders;

/* The ranges of a patch that share a window. */
typedef struct
{
  const FscScan *scan;
  int first_column, first_row;
  guint8 *ranges, *strip;
  int n_ranges;
  int n_lanes; /* in use in the strip */
} Group;

FSC_INLINE int
count_words (int size)
{
  return fsc_divide_up (size * size / FSC_PARTS, 2);
}

FSC_INLINE gsize
get_bundle_bytes (int size)
{
  return sizeof (Bundle) + count_words (size) * sizeof (FscPairs[FSC_PARTS]);
}

FSC_INLINE gsize
get_range_bytes (int size)
{
  return sizeof (Range) + count_words (size) * sizeof (gint32[2][FSC_PARTS]);
}

FSC_INLINE int
count_strip_bundles (int size)
{
  return fsc_divide_up (STRIP_BYTES, BATCH * (int)get_bundle_bytes (size)) * BATCH;
}

FSC_INLINE Bundle *
get_bundle (const Group *group, int size, int index)
{
  return (Bundle *)(group->strip + index * get_bundle_bytes (size));
}

FSC_INLINE Range *
get_range (const Group *group, int size, int index)
{
  return (Range *)(group->ranges + index * get_range_bytes (size));
}

/* Folds eight neighbouring domains, and gives their energies. Their even parts keep a `mean`. */
FSC_INLINE FscFloats
fold_domains (const FscLattice *lattice, const float *domains, int size,
              FscFloats quads[][FSC_PARTS], FscFloats *mean)
{
  int half = size / 2;
  FscFloats origin = *(const FscFloats *)domains, sum = { 0 }, squares[FSC_PARTS] = { { 0 } };

#define PIXEL(x, y)                                                                                \
  (*(const FscFloats *)(domains + fsc_lattice_get_offset (lattice, x, y)) - origin)
  for (int y = 0; y < half; y++)
    for (int x = 0; x < half; x++)
      {
        FscFloats *parts = quads[y * half + x];

        FSC_FOLD (parts, PIXEL, size, x, y);
        sum += parts[FSC_EVEN];
        for (int part = 0; part < FSC_PARTS; part++)
          squares[part] += parts[part] * parts[part];
      }
#undef PIXEL
  *mean = sum * (1.0F / (float)(half * half));
  return (squares[FSC_EVEN] - sum * *mean + squares[FSC_ODD_X] + squares[FSC_ODD_Y]
          + squares[FSC_ODD_XY])
         * (1.0F / FSC_PARTS);
}

FSC_INLINE void
round_domains (FscFloats quads[][FSC_PARTS], FscFloats mean, FscFloats length, int size,
               Bundle *bundle)
{
  FscFloats scale = UNIT / 2 / fsc_floats_max (length, (FscFloats){ 0 } + 1e-10F);

  for (gsize word = 0; word < (gsize)count_words (size); word++)
    for (int part = 0; part < FSC_PARTS; part++)
      {
        FscInts pair[2] = { { 0 } };

        for (int i = 0; i < (size == 2 ? 1 : 2); i++)
          {
            FscFloats value = quads[2 * word + i][part];

            if (part == FSC_EVEN)
              value -= mean;
            pair[i] = fsc_floats_round (value * scale);
          }
        bundle->words[word][part] = fsc_pairs_pack (pair[0], pair[1]);
      }
}

/* Moves the lanes in `bits` of a bundle to the first unused lanes of the strip. */
FSC_INLINE void
compact_lanes (Group *group, int size, const Bundle *from, int bits)
{
  for (; bits; bits &= bits - 1, group->n_lanes++)
    {
      Bundle *to = get_bundle (group, size, group->n_lanes / FSC_LANES);
      int source = __builtin_ctz (bits), target = group->n_lanes % FSC_LANES;

      if (target == 0)
        memset (to, 0, get_bundle_bytes (size));
      for (gsize i = 0; i < get_bundle_bytes (size) / sizeof (FscInts); i++)
        ((FscInts *)to)[i][target] = ((const FscInts *)from)[i][source];
    }
}

/* Adds up to eight domains of the window, from (column, row), to the strip. */
FSC_INLINE void
add_domains (Group *group, int size, int column, int row, const float *least_kept)
{
  const FscScan *scan = group->scan;
  const float *domains = fsc_lattice_get_domain (&scan->lattice, group->first_column + column,
                                                 group->first_row + row);
  FscFloats quads[MAX_QUADS][FSC_PARTS], mean;
  FscFloats energy = fold_domains (&scan->lattice, domains, size, quads, &mean);
  FscInts wanted = (lane_numbers < scan->plan.x.window - column)
                   & (energy > (least_kept ? *least_kept * PRUNING_SLACK : 0));
  int bits = fsc_ints_get_bits (wanted);

  if (!bits)
    return;

  /* Pruning leaves gaps, so its bundles are made in a spare place and then compacted. */
  Bundle *bundle = get_bundle (
      group, size, least_kept ? count_strip_bundles (size) + 1 : group->n_lanes / FSC_LANES);
  FscFloats length = fsc_floats_sqrt (energy);

  bundle->indices = lane_numbers + (row * scan->plan.x.window + column);
  bundle->reach = (FscFloats)((FscInts)(length * fsc_pool_get_limit (&scan->plan.pool)) & wanted);
  round_domains (quads, mean, length, size, bundle);
  if (least_kept)
    compact_lanes (group, size, bundle, bits);
  else
    group->n_lanes += FSC_LANES;
}

FSC_INLINE void
add_range (Group *group, int size, int column, int row)
{
  const FscPlan *plan = &group->scan->plan;
  int stride = plan->x.extent, half = size / 2;
  Range *range = get_range (group, size, group->n_ranges);
  const gint32 *pixels = group->scan->canvas + ((gsize)row * stride + column) * size;
  FscMoments moments = fsc_range_measure (pixels, stride, size);
  FscMatch *match = &group->scan->matches[(gsize)row * plan->x.ranges + column];

  *match = fsc_match_make_flat (moments.mean);
  if (moments.energy <= plan->flat_energy)
    return;

  float scale = UNIT / sqrtf ((float)moments.energy);

  *range = (Range){ pixels, match, moments.mean, UNIT * scale };
  for (int word = 0; word < count_words (size); word++)
    {
      FscInts pair[2] = { { 0 } };

      for (int i = 0, quad = 2 * word; i < (size == 2 ? 1 : 2); i++, quad++)
        {
          double parts[2][FSC_PARTS];
          FscFloats values;

          for (int transposed = 0; transposed < 2; transposed++)
            fsc_range_fold (pixels, stride, size, moments.mean, transposed, quad % half,
                            quad / half, parts[transposed]);
          for (int lane = 0; lane < FSC_LANES; lane++)
            values[lane] = (float)parts[lane / FSC_PARTS][lane % FSC_PARTS];
          pair[i] = fsc_floats_round (values * (scale / 2));
        }
      *(FscPairs *)range->words[word] = fsc_pairs_pack (pair[0], pair[1]);
    }
  group->n_ranges++;
}

/* The largest |product| over the four mirrors. */
FSC_INLINE FscInts
mirror_best (const FscInts partials[FSC_PARTS])
{
  FscInts even = partials[FSC_EVEN], both = partials[FSC_ODD_XY];
  FscInts along_x = partials[FSC_ODD_X], along_y = partials[FSC_ODD_Y];

  return fsc_ints_max (fsc_ints_abs (even + both) + fsc_ints_abs (along_x + along_y),
                       fsc_ints_abs (even - both) + fsc_ints_abs (along_x - along_y));
}

/* One partial product of a range, and of its transpose, with each of `count` bundles. */
FSC_INLINE void
multiply_part (const Range *range, const Group *group, int size, int first, int count, int part,
               FscInts partials[][2][FSC_PARTS])
{
  FscInts sums[BATCH][2] = { { { 0 } } };
  /* A folded block of one quad has no even part left. */
  int words = size == 2 && part == FSC_EVEN ? 0 : count_words (size);

#pragma GCC unroll 2
  for (int word = 0; word < words; word++)
    for (int i = 0; i < count; i++)
      {
        FscPairs domains = fsc_pairs_hold (get_bundle (group, size, first + i)->words[word][part]);

        for (int transposed = 0; transposed < 2; transposed++)
          sums[i][transposed] += fsc_pairs_multiply (
              fsc_pairs_repeat (range->words[word][transposed][part]), domains);
      }
  for (int i = 0; i < count; i++)
    for (int transposed = 0; transposed < 2; transposed++)
      partials[i][transposed][part] = sums[i][transposed];
}

/* The largest |product| over the isometries. */
FSC_INLINE FscInts
turn_best (const FscInts partials[2][FSC_PARTS], int isometries)
{
  if (isometries == 1)
    return fsc_ints_abs (partials[0][FSC_EVEN] + partials[0][FSC_ODD_X] + partials[0][FSC_ODD_Y]
                         + partials[0][FSC_ODD_XY]);
  return fsc_ints_max (mirror_best (partials[0]), mirror_best (partials[1]));
}

/* A domain scaled to length t saves t (2 p - t) of the error, where p is the length of the range
 * along it. The best t is p, or else as near as the domain can reach. */
FSC_INLINE void
score_bundles (const Range *range, const Group *group, int size, int isometries, int first,
               int count, Leaders *leaders)
{
  FscInts partials[BATCH][2][FSC_PARTS];

#pragma GCC unroll 4
  for (int part = 0; part < FSC_PARTS; part++)
    multiply_part (range, group, size, first, count, part, partials);
  for (int i = 0; i < count; i++)
    {
      const Bundle *bundle = get_bundle (group, size, first + i);
      FscFloats p = __builtin_convertvector(turn_best (partials[i], isometries), FscFloats);
      FscFloats t = fsc_floats_min (p, bundle->reach * range->per_length);
      FscFloats scores = t * (2 * p - t);

      leaders->indices
          = fsc_ints_select (scores > leaders->scores, bundle->indices, leaders->indices);
      leaders->scores = fsc_floats_max (leaders->scores, scores);
    }
}

/* Keeps the best lane, and of equal ones the lowest domain, if it beats what the range has. */
FSC_INLINE void
keep_best_lane (Range *range, FscFloats scores, FscInts indices)
{
  FscFloats top = fsc_floats_get_largest (scores);

  if (top[0] <= range->best_score)
    return;
  range->best_score = top[0];
  range->best_index = G_MAXINT;
  for (int bits = fsc_ints_get_bits (scores == top); bits; bits &= bits - 1)
    range->best_index = MIN (range->best_index, indices[__builtin_ctz (bits)]);
}

FSC_INLINE void
scan_range (const Group *group, Range *range, int size, int isometries)
{
  int count = fsc_divide_up (group->n_lanes, FSC_LANES), first = 0;
  Leaders leaders = { { 0 } };

  for (; size >= BATCH_LEAST_SIZE && first + BATCH <= count; first += BATCH)
    score_bundles (range, group, size, isometries, first, BATCH, &leaders);
  for (; first < count; first++)
    score_bundles (range, group, size, isometries, first, 1, &leaders);
  keep_best_lane (range, leaders.scores, leaders.indices);
}

FSC_INLINE void
scan_strip (Group *group, int size)
{
  for (int i = 0; i < group->n_ranges; i++)
    if (group->scan->plan.pool.isometries == 1)
      scan_range (group, get_range (group, size, i), size, 1);
    else
      scan_range (group, get_range (group, size, i), size, FSC_ISOMETRIES);
  group->n_lanes = 0;
}

FSC_INLINE void
fit_range (const Group *group, const Range *range, int size)
{
  const FscScan *scan = group->scan;
  int index = range->best_index, columns = scan->plan.x.window;
  const float *domain = fsc_lattice_get_domain (
      &scan->lattice, group->first_column + index % columns, group->first_row + index / columns);
  FscFit fit = { .sum = 0 };

  for (int y = 0; y < size / 2; y++)
    for (int x = 0; x < size / 2; x++)
      fsc_fit_add_quad (&fit, range->pixels, scan->plan.x.extent, range->mean, &scan->lattice,
                        domain, size, x, y);
  *range->match = fsc_fit_finish (&fit, &scan->plan.pool, size, range->mean, domain, index);
}

/* Matches the group's ranges, of which the first is at (column, row). */
FSC_INLINE void
match_group (Group *group, int size, int column, int row)
{
  const FscScan *scan = group->scan;
  const FscPlan *plan = &scan->plan;
  const float *least_kept
      = scan->least_kept
            ? &scan->least_kept[row / plan->y.tile * plan->x.tiles + column / plan->x.tile]
            : NULL;

  group->first_column = fsc_plan_get_first_point (plan, &plan->x, column);
  for (int y = 0; y < plan->y.window; y++)
    for (int x = 0; x < plan->x.window; x += FSC_LANES)
      {
        gboolean last = y == plan->y.window - 1 && x + FSC_LANES >= plan->x.window;

        add_domains (group, size, x, y, least_kept);
        if (!last && group->n_lanes < count_strip_bundles (size) * FSC_LANES)
          continue;
        scan_strip (group, size);
        if (!last && fsc_progress_is_cancelled (scan->progress))
          return;
      }
  for (int i = 0; i < group->n_ranges; i++)
    if (get_range (group, size, i)->best_score > 0)
      fit_range (group, get_range (group, size, i), size);
}

/* Where the tile of the range at `index` ends, or else at `end`. */
FSC_INLINE int
find_tile_end (const FscAxis *axis, int index, int end)
{
  return MIN ((index / axis->tile + 1) * axis->tile, end);
}

FSC_INLINE void
match_patch (const FscScan *scan, FscRect patch, int size)
{
  const FscPlan *plan = &scan->plan;
  g_autofree guint8 *ranges = g_malloc (get_range_bytes (size) * patch.width * patch.height);
  /* One bundle for what compaction spills, one spare, and one to start on a cache line. */
  g_autofree guint8 *strip = g_malloc_n (count_strip_bundles (size) + 3, get_bundle_bytes (size));
  Group group = { .scan = scan, .ranges = ranges, .strip = strip + -(guintptr)strip % 64 };

  for (int top = patch.y, bottom; top < patch.y + patch.height; top = bottom)
    {
      bottom = find_tile_end (&plan->y, top, patch.y + patch.height);
      group.first_row = fsc_plan_get_first_point (plan, &plan->y, top);
      for (int left = patch.x, right; left < patch.x + patch.width; left = right)
        {
          right = find_tile_end (&plan->x, left, patch.x + patch.width);
          group.n_ranges = group.n_lanes = 0;
          for (int row = top; row < bottom; row++)
            for (int column = left; column < right; column++)
              add_range (&group, size, column, row);
          if (group.n_ranges > 0)
            match_group (&group, size, left, top);
        }
    }
}

/* Each size gets loops of its own, unrolled. */
static void
match (const FscScan *scan, FscRect patch)
{
  switch (scan->plan.pool.size)
    {
    case 2:
      match_patch (scan, patch, 2);
      break;
    case 4:
      match_patch (scan, patch, 4);
      break;
    case 8:
      match_patch (scan, patch, 8);
      break;
    case 16:
      match_patch (scan, patch, 16);
      break;
    default:
      match_patch (scan, patch, FSC_MAX_RANGE_SIZE);
    }
}

static void
measure (const FscScan *scan, int tile_column, int tile_row, float *energies)
{
  const FscPlan *plan = &scan->plan;
  int first_column = fsc_plan_get_first_point (plan, &plan->x, tile_column * plan->x.tile);
  int first_row = fsc_plan_get_first_point (plan, &plan->y, tile_row * plan->y.tile);
  FscFloats quads[MAX_QUADS][FSC_PARTS], mean;

  for (int y = 0; y < plan->y.window && !fsc_progress_is_cancelled (scan->progress); y++)
    for (int x = 0; x < plan->x.window; x += FSC_LANES)
      {
        const float *domains
            = fsc_lattice_get_domain (&scan->lattice, first_column + x, first_row + y);
        FscFloats energy = fold_domains (&scan->lattice, domains, plan->pool.size, quads, &mean);

        for (int lane = 0; lane < MIN (FSC_LANES, plan->x.window - x); lane++)
          *energies++ = energy[lane];
      }
}

const FscScanOps FSC_LANES_NAME (fsc_scan_ops) = { measure, match };
