#include "codec/base/error.h"
#include "codec/search/scan.h"
#include "gpu/runtime/device.h"
#include "gpu/search/baselines/baselines.h"
#include "tests/support/support.h"

#include <math.h>

#define BRIGHTEST ((1 << 17) - 1)
#define TOLERANCE_DB 0.05

/* Fast searches rank by 16-bit correlations, and so cannot tell apart the matches of a 2x2 range
 * that are all but perfect. This share of its energy is added to both errors. */
#define ERROR_FLOOR 1e-3

/* Up to this shrink a float holds a domain's pixel exactly. */
#define EXACT_SHRINK 8

typedef enum
{
  CANVAS_PHANTOM,
  CANVAS_NOISE,
  CANVAS_FAINT, /* texture of two levels, on black and on white */
  CANVAS_FLAT,
  CANVAS_KINDS,
} CanvasKind;

static const FscPool paper_pool = { 4, 2, 4, 4, FSC_POOL_WHOLE, FSC_ISOMETRIES, 5, 31 };

static gint32 *
make_canvas (CanvasKind kind, int width, int height)
{
  g_autoptr (FscImage) phantom
      = fsc_test_phantom_image (fsc_shape_make (width, height, 1, 16, FALSE), g_test_rand_int ());
  gint32 *canvas = g_new (gint32, (gsize)width * height);

  for (int i = 0; i < width * height; i++)
    {
      int faint = g_test_rand_int_range (0, 2);
      gint32 values[CANVAS_KINDS] = {
        [CANVAS_PHANTOM] = 2 * phantom->samples[i],
        [CANVAS_NOISE] = g_test_rand_int_range (0, BRIGHTEST + 1),
        [CANVAS_FAINT] = i % width < 32 ? faint : BRIGHTEST - faint,
        [CANVAS_FLAT] = BRIGHTEST,
      };

      canvas[i] = values[kind];
    }
  return canvas;
}

static int
count_ranges (const FscSearch *search, const FscPool *pool)
{
  return (search->width / pool->size) * (search->height / pool->size);
}

/* The answer to one query, in memory that was filled with nonsense. */
static FscMatch *
answer (FscContext *context, FscSearch search, FscQuery query)
{
  g_autoptr (GError) error = NULL;
  gsize bytes = count_ranges (&search, &query.pool) * sizeof (FscMatch);

  query.matches = memset (g_malloc (bytes + 1), 0x55, bytes);
  search.queries = &query;
  search.n_queries = 1;
  fsc_search_run (context, &search, NULL, &error);
  g_assert_no_error (error);
  return query.matches;
}

static double
get_mean (const FscSearch *search, int left, int top, int side)
{
  double sum = 0;

  for (int y = top; y < top + side; y++)
    for (int x = left; x < left + side; x++)
      sum += search->canvas[y * search->width + x];
  return sum / (side * side);
}

typedef struct
{
  double energy;  /* of the means alone */
  double rounded; /* as the map would leave it */
  double ideal;   /* at the unrounded contrast, by which the search chooses */
} Errors;

/* Checks a match against the canvas itself, and adds up its squared errors. */
static void
check_match (const FscSearch *search, const FscQuery *query, int left, int top, FscMatch match,
             Errors *errors)
{
  const FscPool *pool = &query->pool;
  FscSpan columns = fsc_pool_get_span (pool, search->width, left);
  FscSpan rows = fsc_pool_get_span (pool, search->height, top);
  double mean = get_mean (search, left, top, pool->size), domain_mean = 0;
  double contrast = ldexp (match.contrast, -pool->contrast_bits);
  double energy = 0, product = 0, domain_energy = 0;
  int domain_x = 0, domain_y = 0;

  g_assert_cmpint (ABS ((int)match.contrast), <=, pool->contrast_limit);
  g_assert_cmpint (match.isometry, <, match.contrast ? pool->isometries : 1);
  g_assert_cmpint (match.domain, <, match.contrast ? columns.count * rows.count : 1);
  if (match.contrast)
    {
      domain_x = (columns.first + (int)match.domain % columns.count) * pool->step;
      domain_y = (rows.first + (int)match.domain / columns.count) * pool->step;
      domain_mean = get_mean (search, domain_x, domain_y, pool->size * pool->shrink);
    }
  for (int i = 0; i < pool->size * pool->size; i++)
    {
      int x = i % pool->size, y = i / pool->size;
      double r = search->canvas[(top + y) * search->width + left + x] - mean, d = 0;

      fsc_isometry_apply (match.isometry, pool->size, &x, &y);
      if (match.contrast)
        d = get_mean (search, domain_x + x * pool->shrink, domain_y + y * pool->shrink,
                      pool->shrink)
            - domain_mean;
      energy += r * r;
      product += r * d;
      domain_energy += d * d;
    }

  double gain = contrast * (2 * product - contrast * domain_energy);
  double limit = fsc_pool_get_limit (pool);
  double ideal = match.contrast ? CLAMP (product / domain_energy, -limit, limit) : 0;

  g_assert_true (match.contrast == 0 || energy > query->flat_energy);
  g_assert_cmpfloat (fabs (contrast - ideal), <=, ldexp (0.501, -pool->contrast_bits));
  g_assert_cmpfloat (fabs (match.gain - gain), <=, 1e-5 * energy);
  g_assert_cmpfloat (fabs (match.offset - (mean - contrast * domain_mean)), <=, 0.52);
  errors->energy += energy;
  errors->rounded += energy - gain;
  errors->ideal += energy - ideal * (2 * product - ideal * domain_energy);
}

static Errors
check_matches (const FscSearch *search, const FscQuery *query, const FscMatch *matches)
{
  int size = query->pool.size, columns = search->width / size;
  Errors errors = { 0, 0 };

  for (int i = 0; i < count_ranges (search, &query->pool); i++)
    check_match (search, query, i % columns * size, i / columns * size, matches[i], &errors);
  return errors;
}

static void
assert_near_reference (FscContext *context, FscSearch search, FscQuery query)
{
  g_autofree FscMatch *expected = answer (fsc_test_reference (), search, query);
  g_autofree FscMatch *actual = answer (context, search, query);
  Errors exact = check_matches (&search, &query, expected);
  double least = 1e-3 + (query.pool.size == 2 ? ERROR_FLOOR * exact.energy : 0);
  double found = check_matches (&search, &query, actual).ideal;

  g_assert_cmpfloat (fabs (10 * log10 ((found + least) / (exact.ideal + least))), <, TOLERANCE_DB);
}

static FscQuery
draw_query (void)
{
  int size = 1 << g_test_rand_int_range (1, 6);
  int steps[] = { 1, 3, size / 2, size, 2 * size, 200 };
  int spans[] = { 1, 4, 8, 13, 20 };
  FscQuery query = {
    .pool = {
      .size = size,
      .shrink = g_test_rand_int_range (0, 4) ? 2 : 1 << g_test_rand_int_range (2, 5),
      .step = steps[g_test_rand_int_range (0, G_N_ELEMENTS (steps))],
      .tile = size * (g_test_rand_bit () ? 1 : g_test_rand_int_range (2, 20)),
      .span = spans[g_test_rand_int_range (0, G_N_ELEMENTS (spans))],
      .isometries = g_test_rand_int_range (0, 4) ? FSC_ISOMETRIES : 1,
      .contrast_bits = g_test_rand_int_range (3, 6),
    },
    .flat_energy = g_test_rand_bit () ? 0 : 0.2F * size * size,
    .keep_percent = g_test_rand_int_range (0, 3) ? 100 : g_test_rand_int_range (1, 100),
  };

  query.pool.contrast_limit = g_test_rand_int_range (1, 2 << query.pool.contrast_bits);
  return query;
}

/* A 2x2 range fits the step from black to white as perfectly as it fits a faint domain. A search
 * may take either, but the contrast for the step rounds to no map at all. */
static void
whiten (gint32 *canvas, int count)
{
  for (int i = 0; i < count; i++)
    canvas[i] = MAX (canvas[i], BRIGHTEST - canvas[i]);
}

static void
test_any_pool (FscContext *context)
{
  for (int round = 0; round < 120; round++)
    {
      int width = g_test_rand_int_range (1, 150), height = g_test_rand_int_range (1, 110);
      g_autofree gint32 *canvas = make_canvas (round % CANVAS_KINDS, width, height);
      FscQuery query = draw_query ();

      if (round % CANVAS_KINDS == CANVAS_FAINT)
        query.pool.shrink = MIN (query.pool.shrink, EXACT_SHRINK);
      if (round % CANVAS_KINDS == CANVAS_FAINT && query.pool.size == 2)
        whiten (canvas, width * height);
      assert_near_reference (context, (FscSearch){ canvas, width, height }, query);
    }
}

static gboolean
search_portably (FscContext *context, const FscSearch *search, const FscProgress *progress,
                 GError **error)
{
  return fsc_search_scan (context, &fsc_scan_ops_portable, search, progress, error);
}

static void
test_any_pool_portably (void)
{
  static const FscSearchOps ops = { search_portably };
  FscBackend backend = fsc_backend_cpu;

  backend.search = &ops;

  g_autoptr (FscContext) context = fsc_context_new (&backend, 0);

  test_any_pool (context);
}

static void
test_full_search (FscContext *context)
{
  for (int size = 2; size <= FSC_MAX_RANGE_SIZE; size *= 2)
    for (CanvasKind kind = CANVAS_PHANTOM; kind < CANVAS_FLAT; kind++)
      {
        int side = 50 + 5 * size;
        g_autofree gint32 *canvas = make_canvas (kind, side, side);
        FscQuery query = { paper_pool, .keep_percent = kind == CANVAS_NOISE ? 40 : 100 };

        query.pool.size = query.pool.tile = size;
        query.pool.step = MAX (size / 4, 2);
        assert_near_reference (context, (FscSearch){ canvas, side, side }, query);
      }
}

/* Makes the last range of a canvas a copy of the domain at (column, row), at contrast -1/2. */
static void
plant_range (gint32 *canvas, int side, const FscPool *pool, int column, int row, int isometry)
{
  FscSearch search = { canvas, side, side };
  int size = pool->size, corner = side - size;

  for (int i = 0; i < size * size; i++)
    {
      int x = i % size, y = i / size, at = (corner + y) * side + corner + x;

      fsc_isometry_apply (isometry, size, &x, &y);
      canvas[at] = lrint (
          100000
          - get_mean (&search, column * pool->step + 2 * x, row * pool->step + 2 * y, 2) / 2);
    }
}

static void
test_planted_map (FscContext *context)
{
  for (int size = 4; size <= FSC_MAX_RANGE_SIZE; size *= 2)
    for (int isometry = 0; isometry < FSC_ISOMETRIES; isometry++)
      {
        int side = size == 4 ? 64 : 4 * size, step = size / 4 + 1;
        g_autofree gint32 *canvas = make_canvas (CANVAS_NOISE, side, side);
        FscQuery query = { { size, 2, step, size, FSC_POOL_WHOLE, FSC_ISOMETRIES, 4, 15 }, 0, 100 };
        FscSearch search = { canvas, side, side };

        plant_range (canvas, side, &query.pool, 3, 1, isometry);

        g_autofree FscMatch *matches = answer (context, search, query);
        FscMatch match = matches[count_ranges (&search, &query.pool) - 1];

        g_assert_cmpint (match.domain, ==, fsc_pool_get_span (&query.pool, side, 0).count + 3);
        g_assert_cmpint (match.isometry, ==, isometry);
        g_assert_cmpint (match.contrast, ==, -8);
        g_assert_cmpint (ABS (match.offset - 100000), <=, 1);
      }
}

/* Every domain is the same ramp, and is as good under half of the isometries. */
static void
test_ties (FscContext *context)
{
  gint32 canvas[96 * 96];
  FscSearch search = { canvas, 96, 96 };

  for (gsize i = 0; i < G_N_ELEMENTS (canvas); i++)
    canvas[i] = i % 96 * 10;

  g_autofree FscMatch *matches = answer (context, search, (FscQuery){ paper_pool, 0, 100 });

  for (int i = 0; i < count_ranges (&search, &paper_pool); i++)
    {
      g_assert_cmpint (matches[i].domain, ==, 0);
      g_assert_cmpint (matches[i].isometry, ==, 0);
      g_assert_cmpint (matches[i].contrast, ==, 16);
    }
}

/* Of the four domains that tile the canvas, the one at the bottom left has the strongest noise. */
static void
test_pruning (FscContext *context)
{
  g_autofree gint32 *canvas = make_canvas (CANVAS_NOISE, 32, 32);
  FscSearch search = { canvas, 32, 32 };
  FscQuery query = { { 8, 2, 16, 8, FSC_POOL_WHOLE, FSC_ISOMETRIES, 6, 127 }, 0, 25 };
  int mapped = 0;

  for (int i = 0; i < 32 * 32; i++)
    if (i % 32 >= 16 || i / 32 < 16)
      canvas[i] /= 2;

  g_autofree FscMatch *matches = answer (context, search, query);

  for (int i = 0; i < count_ranges (&search, &query.pool); i++)
    mapped += matches[i].domain == 2;
  g_assert_cmpint (mapped, ==, count_ranges (&search, &query.pool));
}

static void
test_second_canvas (FscContext *context)
{
  g_autofree gint32 *canvas = make_canvas (CANVAS_PHANTOM, 64, 64);
  g_autofree gint32 *doubled = g_new (gint32, (gsize)64 * 64);
  FscQuery query = { paper_pool, 0, 100 }, halved = query;

  for (int i = 0; i < 64 * 64; i++)
    {
      canvas[i] /= 2;
      doubled[i] = 2 * canvas[i];
    }
  halved.pool.contrast_bits++;

  g_autofree FscMatch *expected = answer (context, (FscSearch){ canvas, 64, 64 }, query);
  g_autofree FscMatch *actual
      = answer (context, (FscSearch){ canvas, 64, 64, .domains = doubled }, halved);

  for (int i = 0; i < 16 * 16; i++)
    {
      g_assert_cmpint (actual[i].contrast, ==, expected[i].contrast);
      g_assert_cmpfloat (actual[i].gain, ==, expected[i].gain);
    }
}

static void
test_many_queries (FscContext *context)
{
  g_autofree gint32 *canvas = make_canvas (CANVAS_PHANTOM, 90, 100);
  g_autoptr (GError) error = NULL;
  FscQuery queries[10];
  FscSearch search = { canvas, 90, 100, queries, G_N_ELEMENTS (queries) };

  for (int i = 0; i < search.n_queries; i++)
    {
      queries[i] = draw_query ();
      queries[i].matches = g_new0 (FscMatch, count_ranges (&search, &queries[i].pool));
    }
  fsc_search_run (context, &search, NULL, &error);
  g_assert_no_error (error);
  for (int i = 0; i < search.n_queries; i++)
    {
      g_autofree FscMatch *alone = answer (context, search, queries[i]);
      g_autofree FscMatch *together = queries[i].matches;

      for (int j = 0; j < count_ranges (&search, &queries[i].pool); j++)
        g_assert_true (alone[j].domain == together[j].domain && alone[j].gain == together[j].gain);
    }
}

static void
cancel_once_begun (double fraction, gpointer cancellable)
{
  g_assert_cmpfloat (fraction, <, 0.5);
  if (fraction > 0)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (FscContext *context)
{
  int side = context->device ? 2048 : 1024;
  g_autofree gint32 *canvas = make_canvas (CANVAS_NOISE, side, side);
  g_autofree FscMatch *matches = g_new (FscMatch, side * side / 16);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  FscQuery query = { paper_pool, 0, 100, matches };
  FscSearch search = { canvas, side, side, &query, 1 };
  FscProgress progress = fsc_progress_make (cancellable, cancel_once_begun, cancellable);

  if (!context->device)
    query.pool.step = 32;
  g_assert_false (fsc_search_run (context, &search, &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_little_device_memory (void)
{
  FscContext *cuda = fsc_test_require_cuda ();

  if (!cuda)
    return;

  g_autofree gint32 *canvas = make_canvas (CANVAS_PHANTOM, 512, 1000);
  g_autoptr (GError) error = NULL;
  FscQuery query = { { 4, 2, 2, 48, 24, FSC_ISOMETRIES, 4, 31 }, 0, 70 };
  FscSearch search = { canvas, 512, 1000, &query, 1 };
  g_autofree FscMatch *roomy = answer (cuda, search, query);
  double expected = check_matches (&search, &query, roomy).rounded;

  /* The whole canvas does not fit the first limit, nor any codebook the second. */
  for (gsize limit = 1600 << 10; limit >= 400 << 10; limit /= 4)
    {
      fsc_cuda_limit_memory (cuda, limit);

      g_autofree FscMatch *cramped = answer (cuda, search, query);
      double found = check_matches (&search, &query, cramped).rounded;

      g_assert_cmpfloat (fabs (10 * log10 (found / expected)), <, TOLERANCE_DB);
    }
  fsc_cuda_limit_memory (cuda, 1024);
  query.matches = roomy;
  g_assert_false (fsc_search_run (cuda, &search, NULL, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_DEVICE_MEMORY);
  fsc_cuda_limit_memory (cuda, 0);
  g_assert_cmpuint (fsc_cuda_get_used_bytes (cuda), ==, 0);
}

static void
test_baselines (void)
{
  FscContext *cuda = fsc_test_require_cuda ();

  if (!cuda)
    return;

  g_autoptr (FscImage) image = fsc_test_phantom_image (fsc_shape_make (150, 90, 1, 8, FALSE), 1);
  FscQuery query = { paper_pool, 0, 100 };
  FscSearch search = { image->samples, 150, 90, &query, 1 };
  g_autofree FscMatch *matches = answer (fsc_test_reference (), search, query);
  double exact = check_matches (&search, &query, matches).ideal;

  query.matches = matches;
  for (FscKernel kernel = FSC_KERNEL_GLOBAL; kernel <= FSC_KERNEL_FUSED; kernel++)
    for (int side = 8; side <= 32; side *= 2)
      {
        g_autoptr (GError) error = NULL;
        double milliseconds;

        memset (matches, 0x55, count_ranges (&search, &paper_pool) * sizeof *matches);
        fsc_kernel_time (cuda, kernel, side, &search, &milliseconds, &error);
        g_assert_no_error (error);
        g_assert_cmpfloat (10 * log10 (check_matches (&search, &query, matches).ideal / exact), <,
                           TOLERANCE_DB);
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_backends ("/search/finds-a-planted-map", test_planted_map);
  fsc_test_add_backends ("/search/ties-go-to-the-lowest", test_ties);
  fsc_test_add_backends ("/search/pruning-keeps-the-strongest", test_pruning);
  fsc_test_add_backends ("/search/cuts-domains-from-a-second-canvas", test_second_canvas);
  fsc_test_add_backends ("/search/queries-do-not-disturb-each-other", test_many_queries);
  fsc_test_add_backends ("/search/stops-when-cancelled", test_cancel);
  fsc_test_add_fast_backends ("/search/any-pool-is-near-the-reference", test_any_pool);
  g_test_add_func ("/search/any-pool-is-near-the-reference/portable", test_any_pool_portably);
  fsc_test_add_fast_backends ("/search/full-search-is-near-the-reference", test_full_search);
  g_test_add_func ("/search/works-in-little-device-memory/cuda", test_little_device_memory);
  g_test_add_func ("/search/baselines-are-near-the-reference/cuda", test_baselines);
  return g_test_run ();
}
