#include "ui/demonstration/slide-gl.h"

#include "gpu/stack/gl-program.h"

#include <epoxy/gl.h>
#include <math.h>

struct FscSlideRenderer
{
  GHashTable *textures; /* FscGlPicture, by FscPicture */
  gboolean interop;
  GLuint program, vertex_array;
};

static void
free_texture (gpointer texture)
{
  fsc_gl_picture_clear (texture);
  g_free (texture);
}

static gboolean
add_texture (FscSlideRenderer *renderer, FscPicture *picture, GError **error)
{
  FscGlPicture *texture = g_new0 (FscGlPicture, 1);

  texture->mipmapped = TRUE;
  g_hash_table_insert (renderer->textures, picture, texture);
  return fsc_gl_picture_write (texture, picture, &renderer->interop, error);
}

FscSlideRenderer *
fsc_slide_renderer_new (const FscDemonstration *demonstration, GError **error)
{
  FscSlideRenderer *renderer = g_new0 (FscSlideRenderer, 1);
  const FscDive *dive = &demonstration->dive;

  renderer->textures = g_hash_table_new_full (NULL, NULL, NULL, free_texture);
  renderer->interop = demonstration->image->context->device != NULL;
  renderer->program = fsc_gl_program_new ("slide.vert", "slide.frag", NULL, error);
  glGenVertexArrays (1, &renderer->vertex_array);

  gboolean made = renderer->program && add_texture (renderer, demonstration->image, error)
                  && add_texture (renderer, demonstration->collage, error);

  for (int run = 0; run < FSC_DEMONSTRATION_STARTS; run++)
    {
      made = made && add_texture (renderer, demonstration->runs[run].thumbnail, error);
      for (int step = 0; made && step < FSC_DEMONSTRATION_STEPS; step++)
        made = add_texture (renderer, demonstration->runs[run].steps[step], error);
    }
  for (int i = 0; made && i < dive->n_levels; i++)
    made = add_texture (renderer, dive->levels[i].lanczos, error)
           && add_texture (renderer, dive->levels[i].fractal, error);
  if (!made)
    g_clear_pointer (&renderer, fsc_slide_renderer_free);
  return renderer;
}

void
fsc_slide_renderer_free (FscSlideRenderer *renderer)
{
  g_hash_table_unref (renderer->textures);
  glDeleteProgram (renderer->program);
  glDeleteVertexArrays (1, &renderer->vertex_array);
  g_free (renderer);
}

gboolean
fsc_slide_renderer_has_interop (const FscSlideRenderer *renderer)
{
  return renderer->interop;
}

static void
draw_picture (FscSlideRenderer *renderer, const FscSlidePicture *item, int width, int height)
{
  const FscView *view = &item->picture->view;
  const FscArea *source = &item->source;
  double across = view->scale / view->width, down = view->scale / view->height;
  cairo_matrix_t fit = fsc_slide_fit (width, height), m;
  GLuint program = renderer->program;

  cairo_matrix_multiply (&m, &item->placement, &fit);

  double zoom = hypot (m.xy, m.yy) / source->height;

  fsc_gl_picture_bind (g_hash_table_lookup (renderer->textures, item->picture), zoom, TRUE);
  glUniformMatrix3x2fv (glGetUniformLocation (program, "placement"), 1, GL_FALSE,
                        (GLfloat[]){ m.xx, m.yx, m.xy, m.yy, m.x0, m.y0 });
  glUniform4f (glGetUniformLocation (program, "source"), (source->x - view->x) * across,
               (source->y - view->y) * down, source->width * across, source->height * down);
  glUniform1f (glGetUniformLocation (program, "level"), fmax (log2 (view->scale / zoom) - 0.5, 0));
  glUniform1f (glGetUniformLocation (program, "opacity"), item->opacity);
  glDrawArrays (GL_TRIANGLE_STRIP, 0, 4);
}

void
fsc_slide_renderer_draw (FscSlideRenderer *renderer, const FscSlide *slide, int width, int height)
{
  const float grey = (FSC_SLIDE_BACKGROUND & 255) / 255.0F;

  glClearColor (grey, grey, grey, 1);
  glClear (GL_COLOR_BUFFER_BIT);
  glUseProgram (renderer->program);
  glBindVertexArray (renderer->vertex_array);
  glUniform2f (glGetUniformLocation (renderer->program, "screen"), width, height);
  glUniform1f (glGetUniformLocation (renderer->program, "white"), FSC_DEMONSTRATION_WHITE);
  glEnable (GL_BLEND);
  glBlendFuncSeparate (GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (guint i = 0; i < slide->pictures->len; i++)
    draw_picture (renderer, &g_array_index (slide->pictures, FscSlidePicture, i), width, height);
  glDisable (GL_BLEND);
}
