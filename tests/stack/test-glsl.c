#include "codec/base/error.h"
#include "gpu/stack/glsl.h"
#include "gpu/stack/offscreen.h"
#include "tests/stack/fixture.h"

#include <epoxy/gl.h>

typedef struct
{
  FscOffscreen *offscreen;
  FscStackGlsl *glsl; /* NULL where the test is skipped */
  GLuint texture;
} Fixture;

/* Small enough that most groups push the one before them out. */
#define CACHE_BYTES 50000

static void
set_up (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GError) error = NULL;

  fixture->offscreen = fsc_offscreen_new (&error);
  if (!fixture->offscreen)
    {
      g_test_skip (error->message);
      return;
    }
  g_test_message ("%s", glGetString (GL_RENDERER));
  fixture->glsl = fsc_stack_glsl_new (CACHE_BYTES, &error);
  g_assert_no_error (error);
  glGenTextures (1, &fixture->texture);
}

static void
tear_down (Fixture *fixture, gconstpointer data)
{
  g_clear_pointer (&fixture->glsl, fsc_stack_glsl_free);
  g_clear_pointer (&fixture->offscreen, fsc_offscreen_free);
}

static void
assert_draws_as_the_cpu (Fixture *fixture, const FscStackGroup *group, int slice,
                         const FscView *view)
{
  g_autoptr (FscPicture) expected = fsc_test_stack_draw (group, slice, view);
  gsize size = fsc_picture_get_size_bytes (expected);
  g_autofree float *actual = g_malloc0 (size);
  g_autoptr (GError) error = NULL;

  fsc_stack_glsl_draw (fixture->glsl, group, slice, view, fixture->texture, &error);
  g_assert_no_error (error);
  glBindTexture (GL_TEXTURE_2D, fixture->texture);
  glGetTexImage (GL_TEXTURE_2D, 0, GL_RED, GL_FLOAT, actual);
  g_assert_cmpmem (actual, size, expected->values, size);
}

static FscStackGroup *
make_group (const GPtrArray *frames)
{
  g_autoptr (GBytes) bytes = fsc_test_stack_encode_quickly (frames);

  return fsc_test_stack_parse (bytes, frames, fsc_test_cpu ());
}

static void
test_equals_the_cpu (Fixture *fixture, gconstpointer data)
{
  GPtrArray *frames;

  for (int i = 0; fixture->glsl && (frames = fsc_test_stack_new_case (i));
       i++, g_ptr_array_unref (frames))
    {
      g_autoptr (FscStackGroup) group = make_group (frames);
      const FscShape *shape = fsc_test_stack_get_shape (frames);
      FscView whole = { 0, 0, 1, shape->width, shape->height };

      for (guint slice = 0; slice < frames->len; slice++)
        assert_draws_as_the_cpu (fixture, group, slice, &whole);
      for (int k = 0; k < 16; k++)
        {
          FscView view = fsc_test_random_view (shape);

          assert_draws_as_the_cpu (fixture, group, g_test_rand_int_range (0, frames->len), &view);
        }
    }
}

static void
test_alternates_groups_and_keeps_the_callers_state (Fixture *fixture, gconstpointer data)
{
  FscStackGroup *groups[3];
  FscView view = { 0, 0, 1, 64, 64 };
  GLint viewport[4], unit, expected[] = { 1, 2, 3, 4 };

  if (!fixture->glsl)
    return;
  for (int i = 0; i < 3; i++)
    {
      g_autoptr (GPtrArray) frames
          = fsc_test_stack_new (fsc_shape_make (64, 64, 1, 8, FALSE), 4, i);

      groups[i] = make_group (frames);
    }
  glViewport (1, 2, 3, 4);
  glScissor (0, 0, 1, 1);
  glEnable (GL_SCISSOR_TEST);
  glActiveTexture (GL_TEXTURE5);
  for (int round = 0; round < 12; round++)
    assert_draws_as_the_cpu (fixture, groups[g_test_rand_int_range (0, 3)], round % 4, &view);
  glGetIntegerv (GL_VIEWPORT, viewport);
  glGetIntegerv (GL_ACTIVE_TEXTURE, &unit);
  g_assert_cmpmem (viewport, sizeof viewport, expected, sizeof expected);
  g_assert_cmpint (unit, ==, GL_TEXTURE5);
  g_assert_true (glIsEnabled (GL_SCISSOR_TEST));
  for (int i = 0; i < 3; i++)
    fsc_stack_group_unref (groups[i]);
}

static void
test_refuses_a_view_beyond_the_driver (Fixture *fixture, gconstpointer data)
{
  g_autoptr (GPtrArray) frames = fsc_test_stack_new (fsc_shape_make (8, 8, 3, 8, FALSE), 1, 1);
  g_autoptr (FscStackGroup) group = make_group (frames);
  g_autoptr (GError) error = NULL;
  FscView view = { 0, 0, 1, 1, 65535 };

  if (!fixture->glsl)
    return;
  g_assert_false (fsc_stack_glsl_draw (fixture->glsl, group, 0, &view, fixture->texture, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_LIMIT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add ("/stack/glsl/equals-the-cpu", Fixture, NULL, set_up, test_equals_the_cpu, tear_down);
  g_test_add ("/stack/glsl/alternates-groups-and-keeps-the-callers-state", Fixture, NULL, set_up,
              test_alternates_groups_and_keeps_the_callers_state, tear_down);
  g_test_add ("/stack/glsl/refuses-a-view-beyond-the-driver", Fixture, NULL, set_up,
              test_refuses_a_view_beyond_the_driver, tear_down);
  return g_test_run ();
}
