/* Haque's Table III: the paper preset's search by every method. Each row is one real encode, on a
 * back end whose search is the timed method, so that its PSNR is that of the decoded code. */
#include "app/bench/suite.h"
#include "codec/analysis/difference.h"
#include "codec/fractal/encoder.h"
#include "codec/search/fit.h"
#include "gpu/search/baselines/baselines.h"

#define BITS 8

/* The reference tries about this many pairs, which are all that there are at 256x256. */
#define REFERENCE_PAIRS 1.4e8

/* The fused kernel multiplies half of a block's 16 values for each pair, and adds as many. */
#define FUSED_FLOPS_PER_PAIR 16

static const int sides[] = { 256, 512, 1024 };

typedef struct Contest Contest;

/* Answers the contest's search, and tells how long that takes. */
typedef gboolean (*Method) (Contest *contest, GError **error);

struct Contest
{
  FscBench *bench;
  const FscImage *image;
  double reference_ms;
  /* The row that is being measured. */
  Method method;
  FscContext *context;
  FscKernel kernel;
  int block_side;
  const FscSearch *search;
  double pairs; /* of a range that is not flat, a domain and an isometry */
  double milliseconds;
  gboolean sampled;
};

/* A back end's table has no place for data of its own. */
static _Thread_local Contest *running;

static gsize
find_range (const FscPlan *plan, int index)
{
  return ((gsize)(index / plan->x.ranges) * plan->x.extent + index % plan->x.ranges)
         * plan->pool.size;
}

static double
count_pairs (const FscSearch *search)
{
  FscPlan plan = fsc_plan_make (search, search->queries);
  double ranges = 0;

  for (int i = 0; i < plan.x.ranges * plan.y.ranges; i++)
    ranges
        += fsc_range_measure (search->canvas + find_range (&plan, i), search->width, plan.pool.size)
               .energy
           > plan.flat_energy;
  return ranges * plan.domains * FSC_ISOMETRIES;
}

static gboolean
run_backend (gpointer data, GError **error)
{
  const Contest *contest = data;

  return fsc_search_run (contest->context, contest->search, NULL, error);
}

static gboolean
time_backend (Contest *contest, GError **error)
{
  return fsc_bench_time (run_backend, contest, &contest->milliseconds, error);
}

static gboolean
run_kernel (gpointer data, double *milliseconds, GError **error)
{
  const Contest *contest = data;

  return fsc_kernel_time (fsc_bench_get_cuda (contest->bench), contest->kernel, contest->block_side,
                          contest->search, milliseconds, error);
}

static gboolean
time_kernel (Contest *contest, GError **error)
{
  return fsc_bench_repeat (run_kernel, contest, &contest->milliseconds, error);
}

/* The reference answers every few ranges, with the others blanked, and its time is scaled up. The
 * CPU back end answers the rest. */
static gboolean
time_reference (Contest *contest, GError **error)
{
  const FscSearch *whole = contest->search;
  FscQuery query = *whole->queries;
  FscPlan plan = fsc_plan_make (whole, &query);
  int ranges = plan.x.ranges * plan.y.ranges, size = plan.pool.size;
  /* An odd stride does not line up with the rows. */
  int stride = (int)(contest->pairs / REFERENCE_PAIRS) | 1;
  g_autofree gint32 *canvas = g_new0 (gint32, (gsize)whole->width * whole->height);
  g_autofree FscMatch *matches = query.matches = g_new (FscMatch, ranges);
  FscSearch sample = { canvas, whole->width, whole->height, &query, 1, whole->canvas };

  for (int i = 0; i < ranges; i += stride)
    for (gsize y = 0, at = find_range (&plan, i); y < (gsize)size; y++, at += whole->width)
      memcpy (canvas + at, whole->canvas + at, size * sizeof *canvas);
  contest->search = &sample;

  gboolean timed = time_backend (contest, error);

  contest->search = whole;
  if (!timed || !fsc_search_run (fsc_bench_get_cpu (running->bench), whole, NULL, error))
    return FALSE;
  for (int i = 0; i < ranges; i += stride)
    whole->queries->matches[i] = matches[i];
  contest->sampled = stride > 1;
  if (contest->sampled)
    contest->milliseconds *= contest->pairs / count_pairs (&sample);
  contest->reference_ms = contest->milliseconds;
  return TRUE;
}

static gboolean
search_by_method (FscContext *context, const FscSearch *search, const FscProgress *progress,
                  GError **error)
{
  running->search = search;
  running->pairs = count_pairs (search);
  running->sampled = FALSE;
  return running->method (running, error);
}

static gboolean
add_row (Contest *contest, const char *name, Method method, FscContext *context, GError **error)
{
  static const FscSearchOps ops = { search_by_method };
  static const FscEncodeOptions settings
      = { .preset = FSC_PRESET_PAPER, .effort = FSC_EFFORT_EXHAUSTIVE };
  const FscShape *shape = &contest->image->shape;
  FscBench *bench = contest->bench;
  FscBackend timed = fsc_backend_cpu;

  timed.search = &ops;
  contest->method = method;
  contest->context = context;
  running = contest;

  g_autoptr (FscContext) timed_context = fsc_context_new (&timed, 0);
  g_autoptr (FscEncoded) encoded = fsc_fractal_encode ((FscImage *const *)&contest->image, 1,
                                                       &settings, 0, timed_context, NULL, error);

  running = NULL;
  if (!encoded)
    return FALSE;

  FscDifference difference = fsc_difference_measure (contest->image, encoded->decoded[0], NULL);
  double share = (double)g_bytes_get_size (encoded->bytes) / (double)fsc_shape_get_area (shape);

  fsc_bench_add_row (bench, context, shape->width, shape->height, contest->milliseconds, "%s",
                     name);
  fsc_bench_add_flag (bench, "sampled", contest->sampled);
  fsc_bench_add_figure (bench, "speedup", contest->reference_ms / contest->milliseconds);
  fsc_bench_add_figure (bench, "pairs_per_second", contest->pairs / contest->milliseconds * 1000);
  fsc_bench_add_figure (bench, "psnr_db", fsc_difference_get_psnr (&difference));
  fsc_bench_add_figure (bench, "reduction_percent", 100 * (1 - share));
  return TRUE;
}

static gboolean
add_kernel_row (Contest *contest, const char *name, FscKernel kernel, GError **error)
{
  contest->kernel = kernel;
  return add_row (contest, name, time_kernel, fsc_bench_get_cuda (contest->bench), error);
}

static gboolean
add_device_rows (Contest *contest, GError **error)
{
  static const char *const memories[] = {
    [FSC_KERNEL_GLOBAL] = "global",
    [FSC_KERNEL_TEXTURE] = "texture",
    [FSC_KERNEL_SHARED] = "shared",
  };
  FscBench *bench = contest->bench;
  double best_thread_ms = INFINITY;

  for (FscKernel kernel = FSC_KERNEL_GLOBAL; kernel <= FSC_KERNEL_SHARED; kernel++)
    for (int side = 8; side <= 32; side *= 2)
      {
        g_autofree char *name
            = g_strdup_printf ("thread a range, %s, %dx%d", memories[kernel], side, side);

        contest->block_side = side;
        if (!add_kernel_row (contest, name, kernel, error))
          return FALSE;
        best_thread_ms = MIN (best_thread_ms, contest->milliseconds);
      }
  if (!add_kernel_row (contest, "all pairs, then best match", FSC_KERNEL_ALL_PAIRS, error)
      || !add_kernel_row (contest, "folded, without matrix units", FSC_KERNEL_FOLDED, error)
      || !add_kernel_row (contest, "fused", FSC_KERNEL_FUSED, error))
    return FALSE;

  double flops = contest->pairs * FUSED_FLOPS_PER_PAIR / contest->milliseconds * 1000;

  fsc_bench_add_figure (bench, "times_best_thread", best_thread_ms / contest->milliseconds);
  fsc_bench_add_figure (bench, "matrix_percent",
                        100 * flops / fsc_bench_get_ceilings (bench)->matrix_flops);
  return add_row (contest, "fused, with transfers", time_backend, fsc_bench_get_cuda (bench),
                  error);
}

gboolean
fsc_bench_paper (FscBench *bench, GError **error)
{
  g_autoptr (FscContext) reference = fsc_context_new_reference ();

  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    {
      g_autoptr (FscImage) image = fsc_bench_make_image (bench, sides[i], sides[i], BITS, error);
      Contest contest = { bench, image };

      if (!image || !add_row (&contest, "sequential", time_reference, reference, error)
          || !add_row (&contest, "folded, on all cores", time_backend, fsc_bench_get_cpu (bench),
                       error)
          || (fsc_bench_get_cuda (bench) && !add_device_rows (&contest, error)))
        return FALSE;
    }
  return TRUE;
}
