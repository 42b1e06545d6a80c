/* The whole encoder, from pixels on the host to the bytes of a file: by mode, by effort, and by the
 * size of the frame; and how soon it stops. */
#include "app/bench/suite.h"
#include "codec/file/encode.h"

#include <math.h>

#define SLICE_SIDE 512
#define SLICE_BITS 12

/* On the CPU the large frame is cut down to what takes seconds. */
#define SMALL_SIDE 1024
#define LARGE_SIDE 4096
#define LARGE_SIDE_ON_CPU 2048

/* An encode is cancelled at each boundary between so many equal parts of its time. */
#define CANCEL_PARTS 8
#define CANCEL_FRAMES 8
#define FRAMES_THAT_FILL_A_CARD 256

typedef struct
{
  const char *name;
  int bits;
  FscEncodeOptions settings;
  FscCodec codec;
} Mode;

typedef struct
{
  FscBench *bench;
  FscContext *context;
  /* The last encode. */
  FscSeries *series;
  FscEncodeOptions options;
  GBytes *file;
  double milliseconds, psnr, bpp;
} Run;

static void
run_clear (Run *run)
{
  g_clear_pointer (&run->series, fsc_series_unref);
  g_clear_pointer (&run->file, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

/* Each frame is a square of one tall image, a row further down than the last. */
static FscImage *
read_frame (gpointer data, int index, GError **error)
{
  const FscImage *tall = data;
  FscShape shape = tall->shape;

  shape.height = shape.width;

  FscImage *frame = fsc_image_new (&shape, error);

  if (frame)
    memcpy (frame->samples, tall->samples + (gsize)index * shape.width,
            fsc_shape_get_area (&shape) * sizeof *frame->samples);
  return frame;
}

static FscMeta *
get_no_meta (gpointer data, int index)
{
  return NULL;
}

static FscSeries *
make_series (const FscBench *bench, int side, int frames, int bits, GError **error)
{
  static const FscSeriesSource source
      = { read_frame, get_no_meta, (GDestroyNotify)fsc_image_unref };
  FscImage *tall = fsc_bench_make_image (bench, side, side + frames - 1, bits, error);
  FscShape shape = fsc_shape_make (side, side, 1, bits, FALSE);

  return tall ? fsc_series_new (&source, tall, &shape, frames) : NULL;
}

static gboolean
encode (gpointer data, GError **error)
{
  Run *run = data;
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (FscReport) report
      = fsc_series_encode (run->series, &run->options, run->context, stream, NULL, error);

  if (!report || !g_output_stream_close (stream, NULL, error))
    return FALSE;
  g_clear_pointer (&run->file, g_bytes_unref);
  run->file = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  run->psnr = fsc_difference_get_psnr (&report->difference);
  run->bpp = report->info.bpp;
  return TRUE;
}

static gboolean
decode (gpointer data, GError **error)
{
  const Run *run = data;
  g_autoptr (FscArchive) archive = fsc_archive_new (run->file, run->context, error);
  g_autoptr (FscSeries) series = archive ? fsc_archive_to_series (archive) : NULL;
  g_autoptr (FscImage) image = series ? fsc_series_read (series, 0, error) : NULL;

  return image != NULL;
}

static gboolean
add_row (Run *run, const Mode *mode, int side, int frames, GError **error)
{
  run_clear (run);
  run->series = make_series (run->bench, side, frames, mode->bits, error);
  run->options = mode->settings;
  run->options.codec = mode->codec;
  if (!run->series || !fsc_bench_time (encode, run, &run->milliseconds, error))
    return FALSE;
  fsc_bench_add_row (run->bench, run->context, side, side, run->milliseconds, "%s, %d bits",
                     mode->name, mode->bits);
  fsc_bench_add_figure (run->bench, "psnr_db", run->psnr);
  fsc_bench_add_figure (run->bench, "bpp", run->bpp);
  return TRUE;
}

static gboolean
on_each_backend (FscBench *bench, gboolean (*measure) (Run *run, GError **error), GError **error)
{
  for (FscContext *const *context = fsc_bench_get_backends (bench); *context; context++)
    {
      g_auto (Run) run = { bench, *context };

      if (!measure (&run, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
measure_modes (Run *run, GError **error)
{
  static const Mode modes[] = {
    { "fractal", 16 },
    { "fractal", SLICE_BITS },
    { "detail", SLICE_BITS, { .detail = TRUE } },
    { "bounded within 4", SLICE_BITS, { .bounded = TRUE, .max_error = 4 } },
    { "lossless", SLICE_BITS, { .bounded = TRUE } },
    { "paper preset", 8, { .preset = FSC_PRESET_PAPER } },
    { "cmu preset", 8, { .preset = FSC_PRESET_CMU } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      double milliseconds;

      if (!add_row (run, &modes[i], SLICE_SIDE, 1, error)
          || !fsc_bench_time (decode, run, &milliseconds, error))
        return FALSE;
      fsc_bench_add_figure (run->bench, "decode_milliseconds", milliseconds);
    }
  return TRUE;
}

static gboolean
measure_efforts (Run *run, GError **error)
{
  static const Mode modes[] = {
    { "fractal, exhaustive", SLICE_BITS, { .effort = FSC_EFFORT_EXHAUSTIVE } },
    { "fractal, normal", SLICE_BITS, { .effort = FSC_EFFORT_NORMAL } },
    { "fractal, fast", SLICE_BITS, { .effort = FSC_EFFORT_FAST } },
    { "paper preset, exhaustive",
      8,
      { .effort = FSC_EFFORT_EXHAUSTIVE, .preset = FSC_PRESET_PAPER } },
    { "paper preset, fast", 8, { .effort = FSC_EFFORT_FAST, .preset = FSC_PRESET_PAPER } },
  };
  double exhaustive_psnr = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      if (!add_row (run, &modes[i], SLICE_SIDE, 1, error))
        return FALSE;
      if (modes[i].settings.effort == FSC_EFFORT_EXHAUSTIVE)
        exhaustive_psnr = run->psnr;
      fsc_bench_add_figure (run->bench, "loss_db", exhaustive_psnr - run->psnr);
    }
  return TRUE;
}

static const Mode default_mode = { "fractal", 16 };

static gboolean
measure_sizes (Run *run, GError **error)
{
  gboolean on_device = run->context->device != NULL;
  int sides[] = { SMALL_SIDE, on_device ? LARGE_SIDE : LARGE_SIDE_ON_CPU };
  double small_ms = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    {
      if (on_device)
        fsc_cuda_take_peak_bytes (run->context);
      if (!add_row (run, &default_mode, sides[i], 1, error))
        return FALSE;
      if (i == 0)
        small_ms = run->milliseconds;
      fsc_bench_add_figure (run->bench, "times_smallest", run->milliseconds / small_ms);
      if (on_device)
        fsc_bench_add_figure (run->bench, "peak_device_mib",
                              (double)fsc_cuda_take_peak_bytes (run->context) / (1 << 20));
    }
  return TRUE;
}

typedef struct
{
  GCancellable *cancellable;
  gulong delay_us;
  gint64 cancelled_us;
} Interruption;

static gpointer
interrupt (gpointer data)
{
  Interruption *interruption = data;

  g_usleep (interruption->delay_us);
  interruption->cancelled_us = g_get_monotonic_time ();
  g_cancellable_cancel (interruption->cancellable);
  return NULL;
}

/* How long the last encode, run again, goes on once it is cancelled; negative if it ended first. */
static double
measure_stop_ms (const Run *run, double after_ms)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  FscProgress progress = fsc_progress_make (cancellable, NULL, NULL);
  Interruption interruption = { cancellable, (gulong)(after_ms * 1000) };
  GThread *thread = g_thread_new ("cancel", interrupt, &interruption);
  g_autoptr (FscReport) report G_GNUC_UNUSED
      = fsc_series_encode (run->series, &run->options, run->context, stream, &progress, NULL);
  gint64 stopped_us = g_get_monotonic_time ();

  g_thread_join (thread);
  return (double)(stopped_us - interruption.cancelled_us) / 1000;
}

static gboolean
measure_cancel (Run *run, GError **error)
{
  static const struct
  {
    Mode mode;
    int side, frames;
  } jobs[] = {
    { { "fractal", SLICE_BITS }, SLICE_SIDE, CANCEL_FRAMES },
    { { "fractal", SLICE_BITS }, LARGE_SIDE_ON_CPU, 1 },
    { { "detail", SLICE_BITS, { .detail = TRUE } }, LARGE_SIDE_ON_CPU, 1 },
    { { "lossless", SLICE_BITS, { .bounded = TRUE } }, LARGE_SIDE_ON_CPU, 1 },
    { { "paper preset", 8, { .preset = FSC_PRESET_PAPER } }, SMALL_SIDE, 1 },
    { { "stack", 8, .codec = FSC_CODEC_STACK }, SLICE_SIDE, CANCEL_FRAMES },
    { { "fractal", SLICE_BITS }, SLICE_SIDE, FRAMES_THAT_FILL_A_CARD },
    { { "detail", SLICE_BITS, { .detail = TRUE } }, SLICE_SIDE, FRAMES_THAT_FILL_A_CARD },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++)
    {
      double longest_ms = 0;

      if (jobs[i].frames == FRAMES_THAT_FILL_A_CARD && !run->context->device)
        continue;
      if (!add_row (run, &jobs[i].mode, jobs[i].side, jobs[i].frames, error))
        return FALSE;
      for (int part = 1; part < CANCEL_PARTS; part++)
        longest_ms
            = fmax (longest_ms, measure_stop_ms (run, run->milliseconds * part / CANCEL_PARTS));
      fsc_bench_add_count (run->bench, "frames", jobs[i].frames);
      fsc_bench_add_figure (run->bench, "longest_stop_milliseconds", longest_ms);
    }
  return TRUE;
}

gboolean
fsc_bench_modes (FscBench *bench, GError **error)
{
  return on_each_backend (bench, measure_modes, error);
}

gboolean
fsc_bench_effort (FscBench *bench, GError **error)
{
  return on_each_backend (bench, measure_efforts, error);
}

gboolean
fsc_bench_size (FscBench *bench, GError **error)
{
  return on_each_backend (bench, measure_sizes, error);
}

gboolean
fsc_bench_cancel (FscBench *bench, GError **error)
{
  return on_each_backend (bench, measure_cancel, error);
}
