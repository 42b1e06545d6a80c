/* A view is drawn in passes, each from one texture into the next: one for each level, one that
 * makes stored values of the last, and one that resamples those unless they are the picture. */
#include "gpu/stack/glsl.h"

#include "codec/base/error.h"
#include "codec/stack/group.h"
#include "gpu/stack/gl-program.h"

#include <epoxy/gl.h>

/* A group's two arrays are buffer textures, on the units of these numbers. */
enum
{
  WORDS,
  VECTORS,
  N_ARRAYS,
  SOURCE_UNIT = N_ARRAYS,
};

enum
{
  LEVEL_PROGRAM,
  FINISH_PROGRAM,
  RESAMPLE_PROGRAM,
  N_PROGRAMS,
};

/* What would change or drop a fragment on its way to the texture. */
static const GLenum SWITCHES[] = { GL_BLEND, GL_CULL_FACE, GL_SCISSOR_TEST };

typedef struct
{
  guint serial;
  gsize size_bytes;
  GLuint buffers[N_ARRAYS], textures[N_ARRAYS];
} Resident;

typedef struct
{
  GLint framebuffer, viewport[4], program, vertex_array, active_texture;
  GLboolean switches[G_N_ELEMENTS (SWITCHES)];
} State;

struct FscStackGlsl
{
  GLuint programs[N_PROGRAMS];
  GLuint framebuffer, vertex_array;
  GLuint levels[FSC_STACK_LEVELS], samples; /* the textures between the passes */
  GQueue residents;                         /* the last one drawn first */
  gsize cache_bytes, used_bytes;
};

static void
drop_oldest (FscStackGlsl *glsl)
{
  g_autofree Resident *resident = g_queue_pop_tail (&glsl->residents);

  glDeleteTextures (N_ARRAYS, resident->textures);
  glDeleteBuffers (N_ARRAYS, resident->buffers);
  glsl->used_bytes -= resident->size_bytes;
}

FscStackGlsl *
fsc_stack_glsl_new (gsize cache_bytes, GError **error)
{
  static const char *const SHADERS[N_PROGRAMS]
      = { "stack-level.frag", "stack-finish.frag", "stack-resample.frag" };
  g_autoptr (FscStackGlsl) glsl = g_new0 (FscStackGlsl, 1);

  glsl->cache_bytes = cache_bytes;
  for (int i = 0; i < N_PROGRAMS; i++)
    {
      glsl->programs[i] = fsc_gl_program_new ("stack.vert", SHADERS[i], NULL, error);
      if (!glsl->programs[i])
        return NULL;
    }
  glGenFramebuffers (1, &glsl->framebuffer);
  glGenVertexArrays (1, &glsl->vertex_array);
  glGenTextures (FSC_STACK_LEVELS, glsl->levels);
  glGenTextures (1, &glsl->samples);
  return g_steal_pointer (&glsl);
}

void
fsc_stack_glsl_free (FscStackGlsl *glsl)
{
  while (glsl->residents.length > 0)
    drop_oldest (glsl);
  for (int i = 0; i < N_PROGRAMS; i++)
    glDeleteProgram (glsl->programs[i]);
  glDeleteFramebuffers (1, &glsl->framebuffer);
  glDeleteVertexArrays (1, &glsl->vertex_array);
  glDeleteTextures (FSC_STACK_LEVELS, glsl->levels);
  glDeleteTextures (1, &glsl->samples);
  g_free (glsl);
}

static void
upload_array (const Resident *resident, int array, GLenum format, gconstpointer data, gsize size)
{
  glBindBuffer (GL_TEXTURE_BUFFER, resident->buffers[array]);
  glBufferData (GL_TEXTURE_BUFFER, size, data, GL_STATIC_DRAW);
  glBindTexture (GL_TEXTURE_BUFFER, resident->textures[array]);
  glTexBuffer (GL_TEXTURE_BUFFER, format, resident->buffers[array]);
}

static Resident *
upload_group (FscStackGlsl *glsl, const FscStackGroup *group)
{
  Resident *resident = g_new (Resident, 1);

  *resident = (Resident){ group->serial, fsc_stack_group_get_size_bytes (group) };
  glsl->used_bytes += resident->size_bytes;
  while (glsl->residents.length > 0 && glsl->used_bytes > glsl->cache_bytes)
    drop_oldest (glsl);
  glGenBuffers (N_ARRAYS, resident->buffers);
  glGenTextures (N_ARRAYS, resident->textures);
  glActiveTexture (GL_TEXTURE0);
  upload_array (resident, WORDS, GL_R32UI, group->words, group->n_words * sizeof *group->words);
  upload_array (resident, VECTORS, GL_R16I, group->vectors,
                group->n_vectors * sizeof *group->vectors);
  return resident;
}

static int
compare_serials (gconstpointer resident, gconstpointer group)
{
  return ((const Resident *)resident)->serial != ((const FscStackGroup *)group)->serial;
}

static void
bind_group (FscStackGlsl *glsl, const FscStackGroup *group)
{
  GList *link = g_queue_find_custom (&glsl->residents, group, compare_serials);
  Resident *resident = link ? link->data : upload_group (glsl, group);

  g_queue_remove (&glsl->residents, resident);
  g_queue_push_head (&glsl->residents, resident);
  for (int array = 0; array < N_ARRAYS; array++)
    {
      glActiveTexture (GL_TEXTURE0 + array);
      glBindTexture (GL_TEXTURE_BUFFER, resident->textures[array]);
    }
}

static void
set_int (GLuint program, const char *name, int value)
{
  glUniform1i (glGetUniformLocation (program, name), value);
}

static void
set_pair (GLuint program, const char *name, int x, int y)
{
  glUniform2i (glGetUniformLocation (program, name), x, y);
}

static void
set_area (GLuint program, const char *name, FscRect area)
{
  glUniform4i (glGetUniformLocation (program, name), area.x, area.y, area.width, area.height);
}

static void
set_axis (GLuint program, const char *name, const FscStackAxis *axis)
{
  glUniform4i (glGetUniformLocation (program, name), axis->origin[0], axis->origin[1],
               axis->stride[0], axis->stride[1]);
}

/* A program ignores the uniforms that it lacks. */
static GLuint
use_program (const FscStackGlsl *glsl, int which, const FscStackLayout *layout)
{
  GLuint program = glsl->programs[which];

  glUseProgram (program);
  set_int (program, "words", WORDS);
  set_int (program, "vectors", VECTORS);
  set_int (program, "source", SOURCE_UNIT);
  set_int (program, "channels", layout->shape.channels);
  return program;
}

/* Runs the current program over `target`, which is given the size if it has another. */
static void
run_pass (GLuint source, GLuint target, int width, int height)
{
  GLint old_width, old_height, format;

  glBindTexture (GL_TEXTURE_2D, target);
  glGetTexLevelParameteriv (GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &old_width);
  glGetTexLevelParameteriv (GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT, &old_height);
  glGetTexLevelParameteriv (GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
  if (old_width != width || old_height != height || format != GL_R32F)
    {
      glTexImage2D (GL_TEXTURE_2D, 0, GL_R32F, width, height, 0, GL_RED, GL_FLOAT, NULL);
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
      glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
  glFramebufferTexture2D (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target, 0);
  glBindTexture (GL_TEXTURE_2D, source);
  glViewport (0, 0, width, height);
  glDrawArrays (GL_TRIANGLES, 0, 3);
}

static void
decode_levels (const FscStackGlsl *glsl, const FscStackSlice *slice, int last_level, FscRect area)
{
  const FscStackLayout *layout = &slice->layout;
  GLuint program = use_program (glsl, LEVEL_PROGRAM, layout);
  FscRect areas[FSC_STACK_LEVELS];

  areas[last_level] = area;
  for (int level = last_level; level > 0; level--)
    areas[level - 1] = fsc_stack_get_support (layout, level, areas[level]);
  set_int (program, "slices", layout->slices);
  set_int (program, "slice", slice->chain.slice);
  set_int (program, "chain_length", slice->chain.length);
  glUniform1iv (glGetUniformLocation (program, "chain"), FSC_STACK_LAYERS, slice->chain.slices);
  for (int level = 0; level <= last_level; level++)
    {
      set_int (program, "level", level);
      set_int (program, "first_word", layout->levels[level].first_word);
      set_pair (program, "grid", layout->levels[level].columns, layout->levels[level].rows);
      set_area (program, "area", areas[level]);
      run_pass (level > 0 ? glsl->levels[level - 1] : 0, glsl->levels[level], areas[level].width,
                areas[level].height * layout->shape.channels);
      set_area (program, "source_area", areas[level]);
    }
}

static void
finish_samples (const FscStackGlsl *glsl, const FscStackSlice *slice, int level, FscRect area,
                GLuint target)
{
  const FscStackLayout *layout = &slice->layout;
  GLuint program = use_program (glsl, FINISH_PROGRAM, layout);

  set_area (program, "area", area);
  set_pair (program, "range", layout->lowest, layout->highest);
  set_int (program, "precision_bits", layout->precision);
  set_int (program, "padded", slice->padding.present);
  set_pair (program, "padding", slice->padding.lowest, slice->padding.highest);
  set_int (program, "first_word", fsc_stack_locate_padding_word (layout, slice->chain.slice, 0, 0));
  set_int (program, "shift", fsc_stack_get_shift (level));
  set_pair (program, "frame", layout->shape.width, layout->shape.height);
  run_pass (glsl->levels[level], target, area.width, area.height * layout->shape.channels);
}

static void
resample (const FscStackGlsl *glsl, const FscStackLayout *layout, const FscStackSampling *sampling,
          GLuint target)
{
  GLuint program = use_program (glsl, RESAMPLE_PROGRAM, layout);

  set_area (program, "source_area", sampling->area);
  set_int (program, "height", sampling->height);
  set_axis (program, "across", &sampling->across);
  set_axis (program, "down", &sampling->down);
  set_int (program, "taps", sampling->taps);
  set_int (program, "spacing", sampling->spacing);
  run_pass (glsl->samples, target, sampling->width, sampling->height * layout->shape.channels);
}

static State
take_context (const FscStackGlsl *glsl)
{
  State state;

  glGetIntegerv (GL_DRAW_FRAMEBUFFER_BINDING, &state.framebuffer);
  glGetIntegerv (GL_VIEWPORT, state.viewport);
  glGetIntegerv (GL_CURRENT_PROGRAM, &state.program);
  glGetIntegerv (GL_VERTEX_ARRAY_BINDING, &state.vertex_array);
  glGetIntegerv (GL_ACTIVE_TEXTURE, &state.active_texture);
  for (gsize i = 0; i < G_N_ELEMENTS (SWITCHES); i++)
    {
      state.switches[i] = glIsEnabled (SWITCHES[i]);
      glDisable (SWITCHES[i]);
    }
  glBindFramebuffer (GL_DRAW_FRAMEBUFFER, glsl->framebuffer);
  glBindVertexArray (glsl->vertex_array);
  return state;
}

static void
restore_context (const State *state)
{
  glFramebufferTexture2D (GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
  glBindFramebuffer (GL_DRAW_FRAMEBUFFER, state->framebuffer);
  glViewport (state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
  glUseProgram (state->program);
  glBindVertexArray (state->vertex_array);
  glActiveTexture (state->active_texture);
  for (gsize i = 0; i < G_N_ELEMENTS (SWITCHES); i++)
    if (state->switches[i])
      glEnable (SWITCHES[i]);
}

static gboolean
check_limits (const FscStackGroup *group, const FscStackSampling *sampling, GError **error)
{
  int width = MAX (sampling->width, sampling->area.width);
  int height = MAX (sampling->height, sampling->area.height) * group->layout.shape.channels;
  GLint side, texels;

  glGetIntegerv (GL_MAX_TEXTURE_SIZE, &side);
  glGetIntegerv (GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
  if (MAX (width, height) > side)
    return fsc_fail (error, FSC_ERROR_LIMIT, "OpenGL has no textures of %dx%d", width, height);
  if (MAX (group->n_words, group->n_vectors * FSC_STACK_BLOCK * FSC_STACK_BLOCK) > (gsize)texels)
    return fsc_fail (error, FSC_ERROR_LIMIT, "This group of slices is too large for OpenGL");
  return TRUE;
}

gboolean
fsc_stack_glsl_draw (FscStackGlsl *glsl, const FscStackGroup *group, int slice, const FscView *view,
                     guint texture, GError **error)
{
  g_return_val_if_fail (!group->context->device, FALSE);
  g_return_val_if_fail (slice >= 0 && slice < group->layout.slices, FALSE);

  FscStackSlice source = fsc_stack_group_get_slice (group, slice);
  FscStackSampling sampling;

  if (!fsc_stack_sampling_init (&sampling, &group->layout, view, error)
      || !check_limits (group, &sampling, error))
    return FALSE;

  State state = take_context (glsl);

  bind_group (glsl, group);
  glActiveTexture (GL_TEXTURE0 + SOURCE_UNIT);
  decode_levels (glsl, &source, sampling.level, sampling.area);
  finish_samples (glsl, &source, sampling.level, sampling.area,
                  sampling.exact ? texture : glsl->samples);
  if (!sampling.exact)
    resample (glsl, &group->layout, &sampling, texture);
  restore_context (&state);

  GLenum status = glGetError ();

  /* An upload may be what failed. */
  while (status != GL_NO_ERROR && glsl->residents.length > 0)
    drop_oldest (glsl);
  return status == GL_NO_ERROR
         || fsc_fail (error, FSC_ERROR_DEVICE, "OpenGL failed to decode a slice: error 0x%04x",
                      status);
}
