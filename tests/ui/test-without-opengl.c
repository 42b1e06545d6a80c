/* The window on a display that has no OpenGL. */
#include "tests/ui/fixture.h"

static void
test_window_says_so (FscFixture *fixture)
{
  GtkWidget *label = fsc_fixture_find (fixture, "message_label");

  g_assert_true (gtk_widget_get_mapped (label));
  g_assert_nonnull (strstr (gtk_label_get_text (GTK_LABEL (label)), "no OpenGL 3.2"));
  fsc_fixture_activate (fixture, "open-sample");
  fsc_fixture_settle (fixture);
  g_assert_nonnull (fixture->model->slice);
}

int
main (int argc, char **argv)
{
  g_setenv ("GDK_GL", "disable", TRUE);
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/without-opengl/window-says-so", test_window_says_so);
  return g_test_run ();
}
