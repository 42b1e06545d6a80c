/* The stack codec, as Ekbote et al. measure it: one slice of a tile on one core, on all cores, in
 * GLSL and in CUDA with each size of thread block. Also the encode, and the parse. */
#include "app/bench/suite.h"
#include "codec/analysis/difference.h"
#include "codec/file/encode.h"
#include "gpu/stack/glsl.h"
#include "gpu/stack/kernels.h"
#include "gpu/stack/offscreen.h"

#include <epoxy/gl.h>

#define SIDE 512
#define BITS 8
#define SLICES FSC_STACK_MAX_SLICES
#define RATIO 15
#define NOISE 8 /* the largest that a slice adds of its own */

/* One of those that depend on the most others. */
#define SLICE 8

static const FscView WHOLE = { 0, 0, 1, SIDE, SIDE };

typedef struct
{
  FscBench *bench;
  FscImage *frames[SLICES];
  FscContext *context;
  GBytes *bytes;
  FscStackGroup *group;
  FscPicture *picture;
  int block_side;
  FscStackGlsl *glsl;
  GLuint texture;
} Run;

static void
run_clear (Run *run)
{
  for (int slice = 0; slice < SLICES; slice++)
    g_clear_pointer (&run->frames[slice], fsc_image_unref);
  g_clear_pointer (&run->bytes, g_bytes_unref);
  g_clear_pointer (&run->group, fsc_stack_group_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

/* The image, moved on by a pixel from each slice to the next. */
static gboolean
make_frames (Run *run, GError **error)
{
  g_autoptr (FscImage) image = fsc_bench_make_image (run->bench, SIDE + SLICES, SIDE, BITS, error);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  FscShape shape = fsc_shape_make (SIDE, SIDE, 1, BITS, FALSE);

  for (int slice = 0; slice < SLICES; slice++)
    {
      FscImage *frame = run->frames[slice] = image ? fsc_image_new (&shape, error) : NULL;

      if (!frame)
        return FALSE;
      for (int i = 0; i < SIDE * SIDE; i++)
        frame->samples[i]
            = fsc_clamp (image->samples[i / SIDE * image->shape.width + i % SIDE + slice]
                             + g_rand_int_range (random, -NOISE, NOISE + 1),
                         shape.lowest, shape.highest);
    }
  return TRUE;
}

static gboolean
encode (gpointer data, GError **error)
{
  Run *run = data;
  g_autoptr (FscSeries) series = fsc_series_new_from_images (run->frames, SLICES);
  FscEncodeOptions options = { { FSC_TARGET_RATIO, RATIO }, .codec = FSC_CODEC_STACK };
  g_autoptr (FscArchive) archive = NULL;
  g_autoptr (FscReport) report
      = fsc_series_encode_to_archive (series, &options, run->context, &archive, NULL, error);

  g_clear_pointer (&run->bytes, g_bytes_unref);
  run->bytes = report ? fsc_archive_read_bytes (archive, 0, error) : NULL;
  return run->bytes != NULL;
}

static gboolean
parse (gpointer data, GError **error)
{
  Run *run = data;

  g_clear_pointer (&run->group, fsc_stack_group_unref);
  run->group
      = fsc_stack_group_parse (run->bytes, &run->frames[0]->shape, SLICES, run->context, error);
  return run->group != NULL;
}

static gboolean
draw (gpointer data, GError **error)
{
  const Run *run = data;
  g_autoptr (FscPicture) picture = fsc_stack_group_draw (run->group, SLICE, &WHOLE, error);

  return picture != NULL;
}

static gboolean
draw_glsl (gpointer data, GError **error)
{
  const Run *run = data;
  gboolean drawn = fsc_stack_glsl_draw (run->glsl, run->group, SLICE, &WHOLE, run->texture, error);

  glFinish ();
  return drawn;
}

static gboolean
time_kernel (gpointer data, double *milliseconds, GError **error)
{
  const Run *run = data;

  return fsc_stack_cuda_time_decode (run->group, SLICE, run->block_side, run->picture, milliseconds,
                                     error);
}

static gboolean
add_row (Run *run, FscBenchFunc func, const char *method, GError **error)
{
  double milliseconds;

  if (!fsc_bench_time (func, run, &milliseconds, error))
    return FALSE;
  fsc_bench_add_row (run->bench, run->context, SIDE, SIDE, milliseconds, "%s", method);
  return TRUE;
}

static gboolean
add_quality (const Run *run, GError **error)
{
  FscDifference total = { 0 };

  for (int slice = 0; slice < SLICES; slice++)
    {
      g_autoptr (FscImage) decoded = fsc_stack_group_decode (run->group, slice, error);

      if (!decoded)
        return FALSE;

      FscDifference part = fsc_difference_measure (run->frames[slice], decoded, NULL);

      fsc_difference_add (&total, &part);
    }
  fsc_bench_add_figure (run->bench, "ratio", (double)total.samples / g_bytes_get_size (run->bytes));
  fsc_bench_add_figure (run->bench, "psnr_db", fsc_difference_get_psnr (&total));
  return TRUE;
}

static gboolean
measure_one_core (Run *run, GError **error)
{
  g_autoptr (FscContext) one_core = fsc_context_new (&fsc_backend_cpu, 1);

  run->context = one_core;
  return parse (run, error) && add_row (run, draw, "decode a slice, one core", error);
}

static gboolean
measure_glsl (Run *run, GError **error)
{
  g_autoptr (FscOffscreen) offscreen = fsc_offscreen_new (NULL);

  if (!offscreen)
    {
      fsc_bench_leave_out (run->bench,
                           "The stack codec in GLSL: EGL has no device with OpenGL 3.2.");
      return TRUE;
    }

  g_autoptr (FscStackGlsl) glsl = fsc_stack_glsl_new (0, error);
  g_autofree char *method = g_strdup_printf ("decode a slice, on %s", glGetString (GL_RENDERER));
  static FscBackend named;

  named = fsc_backend_cpu;
  named.name = "glsl";

  g_autoptr (FscContext) context = fsc_context_new (&named, 0);

  run->context = context;
  run->glsl = glsl;
  glGenTextures (1, &run->texture);
  return glsl && parse (run, error) && add_row (run, draw_glsl, method, error);
}

static gboolean
measure_thread_blocks (Run *run, GError **error)
{
  g_autoptr (FscPicture) picture = fsc_picture_new (run->context, &WHOLE, 1, error);
  double milliseconds;

  run->picture = picture;
  for (run->block_side = 4; run->block_side <= FSC_STACK_CUDA_MAX_SIDE; run->block_side += 4)
    {
      if (!picture || !fsc_bench_repeat (time_kernel, run, &milliseconds, error))
        return FALSE;
      fsc_bench_add_row (run->bench, run->context, SIDE, SIDE, milliseconds,
                         "decoding kernel, %dx%d threads", run->block_side, run->block_side);
    }
  return TRUE;
}

static gboolean
measure_backend (Run *run, GError **error)
{
  gboolean on_device = run->context->device != NULL;

  return add_row (run, encode, "encode " G_STRINGIFY (SLICES) " slices", error)
         && parse (run, error) && add_quality (run, error)
         && add_row (run, parse, "parse " G_STRINGIFY (SLICES) " slices", error)
         && add_row (run, draw, on_device ? "decode a slice" : "decode a slice, all cores", error)
         && (on_device ? measure_thread_blocks (run, error) : measure_one_core (run, error));
}

gboolean
fsc_bench_stack (FscBench *bench, GError **error)
{
  g_auto (Run) run = { bench };

  if (!make_frames (&run, error))
    return FALSE;
  for (FscContext *const *context = fsc_bench_get_backends (bench); *context; context++)
    {
      run.context = *context;
      if (!measure_backend (&run, error))
        return FALSE;
    }
  return measure_glsl (&run, error);
}
