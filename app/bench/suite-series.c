/* The whole codec on a series, from pixels on the host to the bytes of a file on the host, and
 * back. */
#include "app/bench/stages.h"
#include "codec/file/encode.h"
#include "codec/fractal/player.h"
#include "codec/io/open.h"

#define SIDE 512
#define BITS 12
#define RATIO 10
#define ISOMETRIES 8
#define SLICES 256
#define SLICES_ON_CPU 16
#define JUMP_SLICE 13 /* deepest in the hierarchy of its group, and late in it */
#define LARGE_WIDTH 4096
#define LARGE_HEIGHT 5120

typedef struct
{
  const char *name;
  FscEncodeOptions options;
} Mode;

static const Mode modes[] = {
  { "fractal", { { FSC_TARGET_RATIO, RATIO } } },
  { "fractal, fast", { { FSC_TARGET_RATIO, RATIO }, .effort = FSC_EFFORT_FAST } },
  { "detail", { { FSC_TARGET_RATIO, RATIO }, .detail = TRUE } },
  { "detail, fast", { { FSC_TARGET_RATIO, RATIO }, .detail = TRUE, .effort = FSC_EFFORT_FAST } },
  { "bounded within 2", { .bounded = TRUE, .max_error = 2 } },
  { "lossless", { .bounded = TRUE } },
};

/* The first so many have a target, and so stages of the fractal codec. */
#define LOSSY_MODES 4

typedef struct
{
  FscBench *bench;
  FscContext *context;
  FscSeries *series;
  const Mode *mode;
  GBytes *file;
  double psnr, bpp, step;
} Run;

static void
run_clear (Run *run)
{
  g_clear_pointer (&run->series, fsc_series_unref);
  g_clear_pointer (&run->file, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

/* Transposed only where it is square. It has no metadata. */
static FscImage *
turn (const FscImage *image, int isometry, GError **error)
{
  const FscShape *shape = &image->shape;
  FscImage *turned = fsc_image_new (shape, error);
  gboolean transposes = isometry & 4 && shape->width == shape->height;

  for (gsize i = 0; turned && i < fsc_shape_get_n_samples (shape); i++)
    {
      gsize x = i % shape->width, y = i / shape->width % shape->height,
            plane = i - y * shape->width - x;

      x = isometry & 1 ? shape->width - 1 - x : x;
      y = isometry & 2 ? shape->height - 1 - y : y;
      turned->samples[i]
          = image->samples[plane + (transposes ? x * shape->width + y : y * shape->width + x)];
    }
  return turned;
}

/* The frames of the file; after its last, the same flipped and transposed, backwards and forwards.
 */
static GPtrArray *
load_frames (FscBench *bench, int count, GError **error)
{
  const char *path = fsc_bench_get_path (bench);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);
  g_autoptr (FscImage) generated
      = path ? NULL : fsc_bench_make_image (bench, SIDE, SIDE, BITS, error);
  g_autoptr (FscSeries) series = path        ? fsc_open_series (path, error)
                                 : generated ? fsc_series_new_from_images (&generated, 1)
                                             : NULL;

  if (!series)
    return NULL;

  int real = fsc_series_get_n_frames (series);

  if (real < count)
    fsc_bench_leave_out (bench, real * ISOMETRIES < count
                                    ? "A series of slices that all differ: this input has too few, "
                                      "so they repeat, flipped and transposed."
                                    : "A series of real slices alone: this input has too few, so "
                                      "they also come flipped and transposed.");
  for (int i = 0; i < count; i++)
    {
      int lap = i / real;
      g_autoptr (FscImage) frame
          = fsc_series_read (series, lap % 2 ? real - 1 - i % real : i % real, error);
      FscImage *turned = frame ? turn (frame, lap % ISOMETRIES, error) : NULL;

      if (!turned)
        return NULL;
      g_ptr_array_add (frames, turned);
    }
  return g_steal_pointer (&frames);
}

static gboolean
encode_on (FscContext *context, gpointer data, GError **error)
{
  Run *run = data;

  /* Into the last file's memory, as the peer writes. */
  gsize room = 0;
  gpointer memory = run->file ? g_bytes_unref_to_data (g_steal_pointer (&run->file), &room) : NULL;
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new (memory, room, g_realloc, g_free);
  g_autoptr (FscReport) report
      = fsc_series_encode (run->series, &run->mode->options, context, stream, NULL, error);

  if (!report || !g_output_stream_close (stream, NULL, error))
    return FALSE;
  run->file = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  run->psnr = fsc_difference_get_psnr (&report->difference);
  run->bpp = report->info.bpp;
  run->step = report->step;
  return TRUE;
}

static gboolean
take_frame (int frame, FscImage *image, const GError *damage, gpointer data, GError **error)
{
  if (damage)
    g_propagate_error (error, g_error_copy (damage));
  return !damage;
}

static gboolean
decode_on (FscContext *context, gpointer data, GError **error)
{
  g_autoptr (FscArchive) archive = fsc_archive_new (((Run *)data)->file, context, error);

  return archive && fsc_archive_read_all (archive, take_frame, NULL, NULL, error);
}

static gboolean
encode (gpointer run, GError **error)
{
  return encode_on (((Run *)run)->context, run, error);
}

static gboolean
decode (gpointer run, GError **error)
{
  return decode_on (((Run *)run)->context, run, error);
}

/* With nothing decoded before, to a picture in the back end's memory. */
static gboolean
jump (gpointer data, GError **error)
{
  const Run *run = data;
  const FscShape *shape = fsc_series_get_shape (run->series);
  g_autoptr (FscArchive) archive = fsc_archive_new (run->file, run->context, error);
  g_autoptr (FscCode) code = archive ? fsc_archive_read_code (archive, JUMP_SLICE, error) : NULL;
  g_autoptr (FscPlayer) player = code ? fsc_player_new (code, NULL, run->context, error) : NULL;
  g_autoptr (FscPicture) picture
      = player ? fsc_player_draw (player, FSC_ITERATION_FINISHED,
                                  &(FscView){ 0, 0, 1, shape->width, shape->height }, NULL, error)
               : NULL;

  return picture != NULL;
}

static void
set_frames (Run *run, gpointer *frames, int count)
{
  g_clear_pointer (&run->series, fsc_series_unref);
  run->series = fsc_series_new_from_images ((FscImage **)frames, count);
}

/* The same work without the rate controller, which a peer that is given its step does not run. */
static gboolean
add_rate_at_step (Run *run, GError **error)
{
  const Mode *mode = run->mode;
  Mode fixed = *mode;
  double milliseconds;

  fixed.options.target = (FscTarget){ FSC_TARGET_STEP, run->step };
  run->mode = &fixed;

  gboolean timed = fsc_bench_time (encode, run, &milliseconds, error);

  run->mode = mode;
  if (timed)
    fsc_bench_add_figure (run->bench, "fixed_step_frames_per_second",
                          fsc_series_get_n_frames (run->series) / milliseconds * 1000);
  return timed;
}

static gboolean
add_row (Run *run, const Mode *mode, GError **error)
{
  const FscShape *shape = fsc_series_get_shape (run->series);
  int frames = fsc_series_get_n_frames (run->series);
  double encode_ms, decode_ms, jump_ms;

  run->mode = mode;
  if (run->context->device)
    fsc_cuda_take_peak_bytes (run->context);
  if (!fsc_bench_time (encode, run, &encode_ms, error)
      || !fsc_bench_time (decode, run, &decode_ms, error))
    return FALSE;
  fsc_bench_add_row (run->bench, run->context, shape->width, shape->height, encode_ms, "%s",
                     mode->name);
  fsc_bench_add_count (run->bench, "frames", frames);
  fsc_bench_add_figure (run->bench, "frames_per_second", frames / encode_ms * 1000);
  fsc_bench_add_figure (run->bench, "decode_frames_per_second", frames / decode_ms * 1000);
  fsc_bench_add_figure (run->bench, "psnr_db", run->psnr);
  fsc_bench_add_figure (run->bench, "bpp", run->bpp);
  if (run->context->device)
    fsc_bench_add_figure (run->bench, "peak_device_mib",
                          (double)fsc_cuda_take_peak_bytes (run->context) / (1 << 20));
  if (!mode->options.bounded && !add_rate_at_step (run, error))
    return FALSE;
  if (frames < FSC_GROUP_MAX_FRAMES)
    return TRUE;
  if (!fsc_bench_time (jump, run, &jump_ms, error))
    return FALSE;
  fsc_bench_add_figure (run->bench, "jump_milliseconds", jump_ms);
  return TRUE;
}

static gboolean
add_stages (Run *run, const Mode *mode, GError **error)
{
  const FscShape *shape = fsc_series_get_shape (run->series);
  g_autofree char *encoding = g_strdup_printf ("%s, a group's encode", mode->name);
  g_autofree char *decoding = g_strdup_printf ("%s, a group's decode", mode->name);

  run->mode = mode;
  return encode (run, error)
         && fsc_bench_add_stages (run->bench, run->context, shape, encoding, encode_on, run, error)
         && fsc_bench_add_stages (run->bench, run->context, shape, decoding, decode_on, run, error);
}

static gboolean
add_large_frame (Run *run, GError **error)
{
  g_autoptr (FscImage) large
      = fsc_bench_make_image (run->bench, LARGE_WIDTH, LARGE_HEIGHT, BITS, error);

  if (!large)
    return FALSE;
  set_frames (run, (gpointer[]){ large }, 1);
  for (int i = 0; i < LOSSY_MODES; i++)
    if (!add_row (run, &modes[i], error))
      return FALSE;
  return TRUE;
}

/* Only the fastest back end there is: `--backend cpu` measures the CPU. */
gboolean
fsc_bench_series (FscBench *bench, GError **error)
{
  FscContext *cuda = fsc_bench_get_cuda (bench);
  g_auto (Run) run = { bench, cuda ? cuda : fsc_bench_get_cpu (bench) };
  g_autoptr (GPtrArray) frames = load_frames (bench, cuda ? SLICES : SLICES_ON_CPU, error);
  gboolean going = frames != NULL;

  if (going)
    set_frames (&run, frames->pdata, frames->len);
  for (gsize i = 0; going && i < G_N_ELEMENTS (modes); i++)
    going = add_row (&run, &modes[i], error);
  if (going)
    set_frames (&run, frames->pdata + FSC_GROUP_MAX_FRAMES / 2, 1);
  for (gsize i = 0; going && i < G_N_ELEMENTS (modes); i++)
    going = add_row (&run, &modes[i], error);
  if (going)
    set_frames (&run, frames->pdata,
                MIN (FSC_GROUP_MAX_FRAMES,
                     fsc_codec_find_newest (FSC_CODEC_FRACTAL)
                         ->get_group_length (&((FscImage *)frames->pdata[0])->shape, NULL)));
  for (int i = 0; going && i < LOSSY_MODES; i++)
    going = add_stages (&run, &modes[i], error);
  return going && (!cuda || add_large_frame (&run, error));
}
