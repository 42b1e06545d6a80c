/* What the window does for a full-HD view: an iteration of the decode, the fractal magnifier
 * from nothing, and a slice of a stack. On the device each ends in an OpenGL texture, through
 * interop. */
#include "app/bench/suite.h"
#include "codec/fractal/encoder.h"
#include "codec/fractal/player.h"
#include "codec/stack/stack.h"
#include "codec/zoom/magnifier.h"
#include "gpu/interop/gl-picture.h"
#include "gpu/stack/offscreen.h"

#include <epoxy/gl.h>

#define VIEW_WIDTH 1920
#define VIEW_HEIGHT 1080
#define SIDE 1024
#define BITS 12
#define SLICES FSC_STACK_MAX_SLICES
#define STEP 64

/* The first iterations follow fewer maps back, and are quicker. */
#define FIRST_ITERATION 8

typedef struct
{
  FscBench *bench;
  FscContext *context;
  const FscImage *image;
  FscPlayer *player;
  FscStackGroup *group;
  int iteration;
  FscView view;
  gboolean interop;
  FscGlPicture texture;
} Run;

static gboolean
show (Run *run, FscPicture *picture, GError **error)
{
  if (!picture || !run->interop)
    return picture != NULL;

  gboolean written = fsc_gl_picture_write (&run->texture, picture, &run->interop, error);

  glFinish ();
  return written;
}

static gboolean
iterate (gpointer data, GError **error)
{
  Run *run = data;
  g_autoptr (FscPicture) picture
      = fsc_player_draw (run->player, run->iteration++, &run->view, NULL, error);

  return show (run, picture, error);
}

static gboolean
magnify (gpointer data, GError **error)
{
  Run *run = data;
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (run->image, run->context, error);
  g_autoptr (FscPicture) picture
      = magnifier ? fsc_magnifier_draw (magnifier, FSC_ZOOM_FRACTAL, &run->view, NULL, error)
                  : NULL;

  return show (run, picture, error);
}

static gboolean
draw_slice (gpointer data, GError **error)
{
  Run *run = data;
  g_autoptr (FscPicture) picture = fsc_stack_group_draw (run->group, SLICES / 2, &run->view, error);

  return show (run, picture, error);
}

static FscStackGroup *
make_group (FscImage *image, FscContext *context, GError **error)
{
  FscImage *frames[SLICES];

  for (int i = 0; i < SLICES; i++)
    frames[i] = image;

  g_autoptr (GBytes) bytes = fsc_stack_encode (frames, SLICES, (FscTarget){ FSC_TARGET_STEP, STEP },
                                               context, NULL, NULL, error);

  return bytes ? fsc_stack_group_parse (bytes, &image->shape, SLICES, context, error) : NULL;
}

static gboolean
add_row (Run *run, FscBenchFunc func, const char *name, double scale, GError **error)
{
  double milliseconds;

  run->iteration = FIRST_ITERATION;
  run->view = (FscView){ (SIDE - VIEW_WIDTH / scale) / 2, (SIDE - VIEW_HEIGHT / scale) / 2, scale,
                         VIEW_WIDTH, VIEW_HEIGHT };
  if (!fsc_bench_time (func, run, &milliseconds, error))
    return FALSE;
  fsc_bench_add_row (run->bench, run->context, VIEW_WIDTH, VIEW_HEIGHT, milliseconds, "%s at %gx",
                     name, scale);
  fsc_bench_add_flag (run->bench, "interop", run->interop);
  return TRUE;
}

static gboolean
measure (FscBench *bench, FscImage *image, FscContext *context, GError **error)
{
  static const double scales[] = { 2, 2.1, 4, 16, FSC_MAX_SCALE };
  g_autoptr (FscOffscreen) offscreen = context->device ? fsc_offscreen_new (NULL) : NULL;
  g_autoptr (FscEncoded) encoded
      = fsc_fractal_encode (&image, 1, &(FscEncodeOptions){ 0 }, STEP, context, NULL, error);
  g_autoptr (FscGroup) parsed
      = encoded ? fsc_group_parse (encoded->bytes, &image->shape, 1, context, error) : NULL;
  g_autoptr (FscCode) code = parsed ? fsc_group_get_code (parsed, 0, error) : NULL;
  g_autoptr (FscPlayer) player = code ? fsc_player_new (code, NULL, context, error) : NULL;
  g_autoptr (FscStackGroup) group = player ? make_group (image, context, error) : NULL;
  Run run = { bench, context, image, player, group, .interop = offscreen != NULL };
  gboolean done = group && add_row (&run, draw_slice, "a stack's slice", scales[0], error);

  for (gsize i = 0; done && i < G_N_ELEMENTS (scales); i++)
    done = add_row (&run, iterate, "an iteration", scales[i], error)
           && add_row (&run, magnify, "fractal magnifier", scales[i], error);
  fsc_gl_picture_clear (&run.texture);
  return done;
}

gboolean
fsc_bench_view (FscBench *bench, GError **error)
{
  g_autoptr (FscImage) image = fsc_bench_make_image (bench, SIDE, SIDE, BITS, error);

  for (FscContext *const *context = fsc_bench_get_backends (bench); *context; context++)
    if (!image || !measure (bench, image, *context, error))
      return FALSE;
  return TRUE;
}
