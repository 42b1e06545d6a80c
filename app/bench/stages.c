#include "app/bench/stages.h"

#include "codec/fractal/stages/batch.h"

typedef enum
{
  STAGE_LOAD,
  STAGE_DECIDE,
  STAGE_QUANTISE,
  STAGE_FIT_FILTER,
  STAGE_RECONSTRUCT,
  STAGE_RESTORE,
  STAGE_STORE,
  STAGE_MEASURE,
  STAGE_ENTROPY_CODING,
  N_STAGES,
} Stage;

static const char *const names[N_STAGES]
    = { "load",           "search and partition", "quantise",
        "fit the filter", "reconstruct",          "restore",
        "store",          "error and checksum",   "entropy coding" };

typedef struct
{
  FscContext context; /* first, so that a stage finds the rest from it */
  FscBackend backend;
  int microseconds[N_STAGES];
} Stopwatch;

/* It is counted as a context is, but owns nothing. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Stopwatch, g_atomic_rc_box_release)

/* The table of a back end is found without a context, so the stages that are timed must be too. */
static const FscFractalOps *real;
static FscFractalOps timed;

static gboolean
stop (FscContext *context, Stage stage, gint64 start_us, gboolean done, GError **error)
{
  done = done && real->wait (context, error);
  g_atomic_int_add (&((Stopwatch *)context)->microseconds[stage],
                    g_get_monotonic_time () - start_us);
  return done;
}

#define TIME(function, stage, arguments, ...)                                                      \
  static gboolean function (FscContext *context, __VA_ARGS__, GError **error)                      \
  {                                                                                                \
    gint64 start_us = g_get_monotonic_time ();                                                     \
                                                                                                   \
    return stop (context, stage, start_us, real->function arguments, error);                       \
  }

TIME (load, STAGE_LOAD, (context, frames, error), const FscFrames *frames)
TIME (store, STAGE_STORE, (context, frames, error), const FscFrames *frames)
TIME (decide, STAGE_DECIDE, (context, batch, progress, error), const FscBatch *batch,
      const FscProgress *progress)
TIME (quantise, STAGE_QUANTISE, (context, batch, progress, error), const FscBatch *batch,
      const FscProgress *progress)
TIME (fit_filter, STAGE_FIT_FILTER, (context, batch, error), const FscBatch *batch)
TIME (reconstruct, STAGE_RECONSTRUCT, (context, batch, error), const FscBatch *batch)
TIME (restore, STAGE_RESTORE, (context, batch, error), const FscBatch *batch)
TIME (measure, STAGE_MEASURE, (context, frames, originals, figures, error), const FscFrames *frames,
      const guint16 *originals, FscFrameFigures *figures)
TIME (write_strips, STAGE_ENTROPY_CODING, (context, tables, jobs, count, error),
      const FscTables *tables, FscStripJob *jobs, int count)
TIME (read_strips, STAGE_ENTROPY_CODING, (context, tables, jobs, count, error),
      const FscTables *tables, FscStripJob *jobs, int count)

static const FscFractalOps *
get_timed (void)
{
  return &timed;
}

gboolean
fsc_bench_add_stages (FscBench *bench, FscContext *context, const FscShape *shape,
                      const char *label,
                      gboolean (*work) (FscContext *context, gpointer data, GError **error),
                      gpointer data, GError **error)
{
  Stopwatch start = { *context, *context->backend };
  g_autoptr (Stopwatch) watch = g_atomic_rc_box_dup (sizeof start, &start);

  real = context->backend->get_fractal ();
  timed = *real;
  timed.load = load;
  timed.store = store;
  timed.decide = decide;
  timed.quantise = quantise;
  timed.fit_filter = fit_filter;
  timed.reconstruct = reconstruct;
  timed.restore = restore;
  if (context->device)
    {
      timed.measure = measure;
      timed.write_strips = write_strips;
      timed.read_strips = read_strips;
    }
  watch->backend.get_fractal = get_timed;
  watch->context.backend = &watch->backend;

  gint64 start_us = g_get_monotonic_time ();

  if (!work (&watch->context, data, error))
    return FALSE;

  double rest_us = g_get_monotonic_time () - start_us;

  for (Stage stage = 0; stage < N_STAGES; stage++)
    if (watch->microseconds[stage] > 0)
      {
        fsc_bench_add_row (bench, context, shape->width, shape->height,
                           watch->microseconds[stage] / 1e3, "%s: %s", label, names[stage]);
        rest_us -= watch->microseconds[stage];
      }
  fsc_bench_add_row (bench, context, shape->width, shape->height, rest_us / 1e3,
                     "%s: the rest, on the host", label);
  return TRUE;
}
