#include "ui/viewport/renderer.h"

#include "gpu/stack/gl-program.h"
#include "gpu/stack/glsl.h"
#include "ui/viewport/difference-scale.h"
#include "ui/viewport/pane.h"

#include <epoxy/gl.h>
#include <math.h>

#define STACK_CACHE_BYTES (128 << 20)

/* Mipmaps are read this many levels finer than the zoom asks, which keeps a small image crisp. */
#define SHARPENING_LEVELS 0.5

enum
{
  PICTURE_UNIT,
  SECOND_UNIT, /* the grey table, or the reference */
};

struct FscRenderer
{
  /* By whether they draw colour, and whether a difference. A software renderer pays for every
   * branch of a shader, taken or not. */
  guint programs[2][2];
  guint vertex_array;
  gboolean interop;
  FscStackGlsl *stack_decoder;
  int height;
};

FscRenderer *
fsc_renderer_new (void)
{
  FscRenderer *renderer = g_new0 (FscRenderer, 1);

  glGenVertexArrays (1, &renderer->vertex_array);
  renderer->interop = TRUE;
  return renderer;
}

void
fsc_renderer_free (FscRenderer *renderer)
{
  for (int colour = 0; colour < 2; colour++)
    for (int difference = 0; difference < 2; difference++)
      glDeleteProgram (renderer->programs[colour][difference]);
  glDeleteVertexArrays (1, &renderer->vertex_array);
  g_clear_pointer (&renderer->stack_decoder, fsc_stack_glsl_free);
  g_free (renderer);
}

void
fsc_renderer_set_interop (FscRenderer *renderer, gboolean interop)
{
  renderer->interop = interop;
}

static gboolean
decode_stack (FscRenderer *renderer, FscGlPicture *picture, const FscPainting *painting,
              const FscView *view, int channels, GError **error)
{
  guint planes;

  if (!renderer->stack_decoder)
    renderer->stack_decoder = fsc_stack_glsl_new (STACK_CACHE_BYTES, error);
  if (!renderer->stack_decoder)
    return FALSE;
  glGenTextures (1, &planes);

  gboolean decoded = fsc_stack_glsl_draw (renderer->stack_decoder, painting->group, painting->slice,
                                          view, planes, error)
                     && fsc_gl_picture_copy (picture, planes, view, channels, error);

  glDeleteTextures (1, &planes);
  return decoded;
}

gboolean
fsc_renderer_load (FscRenderer *renderer, FscGlPicture *picture, const FscPainting *painting,
                   const FscView *view, int channels, GError **error)
{
  if (painting->group)
    return decode_stack (renderer, picture, painting, view, channels, error);
  return fsc_gl_picture_write (picture, painting->picture, &renderer->interop, error);
}

void
fsc_renderer_begin (FscRenderer *renderer, int width, int height)
{
  renderer->height = height;
  glViewport (0, 0, width, height);
  glClearColor (0, 0, 0, 1);
  glClear (GL_COLOR_BUFFER_BIT);
}

/* Binds a picture to `unit`, and describes it in the shader's structure called `name`. */
static void
place (const FscRenderer *renderer, guint program, const char *name, int unit,
       FscGlPicture *picture, const FscDrawCall *call)
{
  const FscView *view = &picture->view;
  cairo_matrix_t to_texel = call->to_device, step;
  g_autofree char *matrix_name = g_strconcat (name, "_to_texel", NULL);
  g_autofree char *size_name = g_strconcat (name, "_size", NULL);

  cairo_matrix_invert (&to_texel);
  cairo_matrix_init (&step, 1, 0, 0, -1, 0, renderer->height);
  cairo_matrix_multiply (&to_texel, &step, &to_texel);
  cairo_matrix_init_scale (&step, view->scale, view->scale);
  cairo_matrix_translate (&step, -view->x, -view->y);
  cairo_matrix_multiply (&to_texel, &to_texel, &step);

  float columns[]
      = { to_texel.xx, to_texel.yx, to_texel.xy, to_texel.yy, to_texel.x0, to_texel.y0 };

  glActiveTexture (GL_TEXTURE0 + unit);
  fsc_gl_picture_bind (picture, call->zoom, call->smooth);
  glUniform1i (glGetUniformLocation (program, name), unit);
  glUniformMatrix3x2fv (glGetUniformLocation (program, matrix_name), 1, GL_FALSE, columns);
  glUniform2f (glGetUniformLocation (program, size_name), view->width, view->height);
}

static void
set_colouring (const FscRenderer *renderer, guint program, const FscDrawCall *call)
{
  const FscShape *shape = &call->source->shape;

  if (call->reference)
    {
      place (renderer, program, "reference", SECOND_UNIT, call->reference, call);
      glUniform1f (glGetUniformLocation (program, "range"), call->range);
      glUniform3fv (glGetUniformLocation (program, "colours"), FSC_N_DIFFERENCE_COLOURS,
                    fsc_difference_colours[0]);
      return;
    }
  glActiveTexture (GL_TEXTURE0 + SECOND_UNIT);
  fsc_grey_table_bind (call->table, call->source, call->display);
  glUniform1i (glGetUniformLocation (program, "greys"), SECOND_UNIT);
  glUniform2f (glGetUniformLocation (program, "limits"), shape->lowest, shape->highest);
}

/* Confines drawing to the pixels whose centres lie in the picture, the frame and the clip. */
static gboolean
confine (const FscRenderer *renderer, const FscDrawCall *call)
{
  const FscView *view = &call->picture->view;
  const FscShape *shape = &call->source->shape;
  cairo_rectangle_t frame = { 0, 0, shape->width, shape->height };
  cairo_rectangle_t area
      = { view->x, view->y, view->width / view->scale, view->height / view->scale };

  area = fsc_rectangle_transform (fsc_rectangle_intersect (area, frame), &call->to_device);
  area = fsc_rectangle_intersect (area, call->clip);

  int left = lround (area.x), right = lround (area.x + area.width);
  int top = lround (area.y), bottom = lround (area.y + area.height);

  glScissor (left, renderer->height - bottom, right - left, bottom - top);
  return right > left && bottom > top;
}

gboolean
fsc_renderer_draw (FscRenderer *renderer, const FscDrawCall *call, GError **error)
{
  gboolean colour = call->picture->channels > 1, difference = call->reference != NULL;
  guint *program = &renderer->programs[colour][difference];
  const cairo_rectangle_t *clip = &call->clip;

  if (!*program)
    {
      g_autofree char *defines
          = g_strdup_printf ("#define COLOUR %d\n#define DIFFERENCE %d\n", colour, difference);

      *program = fsc_gl_program_new ("picture.vert", "picture.frag", defines, error);
      if (!*program)
        return FALSE;
    }
  if (!confine (renderer, call))
    return TRUE;

  glUseProgram (*program);
  place (renderer, *program, "picture", PICTURE_UNIT, call->picture, call);
  set_colouring (renderer, *program, call);
  glUniform1f (glGetUniformLocation (*program, "level"),
               fmax (log2 (call->picture->view.scale / call->zoom) - SHARPENING_LEVELS, 0));
  glUniform1f (glGetUniformLocation (*program, "opacity"), call->opacity);
  glUniform3f (glGetUniformLocation (*program, "disc"), clip->x + clip->width / 2,
               renderer->height - clip->y - clip->height / 2,
               call->round ? clip->width / 2 : clip->width + clip->height);

  glEnable (GL_SCISSOR_TEST);
  if (call->opacity < 1)
    glEnable (GL_BLEND);
  glBlendFuncSeparate (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glBindVertexArray (renderer->vertex_array);
  glDrawArrays (GL_TRIANGLES, 0, 3);
  glDisable (GL_BLEND);
  glDisable (GL_SCISSOR_TEST);
  glActiveTexture (GL_TEXTURE0);
  return TRUE;
}
