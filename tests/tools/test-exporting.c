#include "codec/archive/exact.h"
#include "codec/io/open.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/export/export-dialog.h"

typedef struct
{
  const char *keys, *name;
  int format; /* in the list of the dialog */
  gboolean personal, windowed;
} Choices;

static GtkWidget *
get_option (GtkWidget *dialog, const char *id)
{
  return GTK_WIDGET (gtk_widget_get_template_child (dialog, FSC_TYPE_EXPORT_DIALOG, id));
}

static gboolean
has_chosen (GtkWidget *dialog, const char *path)
{
  g_autofree char *chosen = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (dialog));

  return g_strcmp0 (chosen, path) == 0;
}

/* Gives the path that was typed. */
static char *
run_export (FscFixture *fixture, Choices choices)
{
  char *path = g_build_filename (fixture->folder, choices.name, NULL);
  GtkWidget *dialog;

  fsc_fixture_press_key (fixture, choices.keys);
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (FSC_TYPE_EXPORT_DIALOG)));
  gtk_combo_box_set_active (GTK_COMBO_BOX (get_option (dialog, "format")), choices.format);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (get_option (dialog, "personal")),
                                choices.personal);
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (get_option (dialog, "windowed")),
                                choices.windowed);
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  FSC_WAIT_UNTIL (has_chosen (dialog, path));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (!fsc_fixture_find_toplevel (FSC_TYPE_EXPORT_DIALOG));
  fsc_fixture_settle (fixture);
  return path;
}

static FscSeries *
open_series (const char *path)
{
  g_autoptr (GError) error = NULL;
  FscSeries *series = fsc_open_series (path, &error);

  g_assert_no_error (error);
  return series;
}

static FscImage *
export_image (FscFixture *fixture, Choices choices)
{
  g_autofree char *path = run_export (fixture, choices);
  g_autoptr (FscSeries) series = open_series (path);

  return fsc_series_read (series, 0, NULL);
}

static void
test_patient_stays_out_unless_asked_for (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_encode (fixture);

  g_autoptr (FscImage) bare = export_image (fixture, (Choices){ "<Control><Shift>e", "bare.dcm" });
  g_autoptr (FscImage) named
      = export_image (fixture, (Choices){ "<Control><Shift>r", "named", 0, TRUE });

  fsc_test_assert_same_pixels (bare, fixture->model->slice->reconstruction);
  g_assert_null (fsc_meta_get_text (bare->meta, FSC_TEXT_PATIENT_NAME));
  g_assert_cmpuint (bare->meta->lossy_steps->len, ==, 1);
  g_assert_nonnull (strstr (fsc_meta_get_text (named->meta, FSC_TEXT_PATIENT_NAME), "Testcase"));
}

static int
count_lit (const FscImage *image, FscRect area)
{
  int count = 0;

  for (int y = area.y; y < area.y + area.height; y++)
    for (int x = area.x; x < area.x + area.width; x++)
      count += image->samples[y * image->shape.width + x] > image->shape.highest / 2;
  return count;
}

static void
test_view_has_no_patient (FscFixture *fixture)
{
  const FscRect corner = { 0, 0, 100, 40 };

  g_free (fsc_fixture_open_ct (fixture, 1));

  g_autoptr (FscImage) bare = export_image (fixture, (Choices){ "<Control><Shift>v", "bare.png" });
  g_autoptr (FscImage) named
      = export_image (fixture, (Choices){ "<Control><Shift>v", "named.png", 0, TRUE });

  g_assert_cmpint (bare->shape.width, ==,
                   gtk_widget_get_allocated_width (GTK_WIDGET (fixture->viewport)));
  g_assert_cmpint (count_lit (bare, corner), ==, 0);
  g_assert_cmpint (count_lit (named, corner), >, 0);
}

/* What the X server holds, which is not drawn again for the occasion. */
static GdkPixbuf *
read_screen (GtkWidget *widget)
{
  GtkWidget *window = gtk_widget_get_toplevel (widget);
  int left, top, x, y;

  gdk_window_get_origin (gtk_widget_get_window (window), &left, &top);
  gtk_widget_translate_coordinates (widget, window, 0, 0, &x, &y);
  return gdk_pixbuf_get_from_window (gdk_get_default_root_window (), left + x, top + y,
                                     gtk_widget_get_allocated_width (widget),
                                     gtk_widget_get_allocated_height (widget));
}

static void
test_view_is_the_screen (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  fsc_fixture_activate (fixture, "comparison::wipe");
  fsc_fixture_activate (fixture, "zoom-in");
  fsc_fixture_activate (fixture, "loupe");
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 30, 40));
  fsc_fixture_settle (fixture);

  g_autoptr (GdkPixbuf) screen = read_screen (GTK_WIDGET (fixture->viewport));
  g_autoptr (FscImage) view
      = export_image (fixture, (Choices){ "<Control><Shift>v", "view.png", 0, TRUE });
  int different = 0;

  g_assert_cmpint (view->shape.width, ==, gdk_pixbuf_get_width (screen));
  g_assert_cmpint (view->shape.height, ==, gdk_pixbuf_get_height (screen));
  for (int y = 0; y < view->shape.height; y++)
    for (int x = 0; x < view->shape.width; x++)
      for (int channel = 0; channel < 3; channel++)
        {
          int at = y * gdk_pixbuf_get_rowstride (screen) + x * gdk_pixbuf_get_n_channels (screen);

          different += abs (fsc_image_get_plane (view, channel)[y * view->shape.width + x]
                            - gdk_pixbuf_read_pixels (screen)[at + channel])
                       > 1;
        }

  /* The X server smooths the edges of text and lines in its own way. */
  g_assert_cmpint (different, <, fsc_shape_get_n_samples (&view->shape) / 100);
}

static void
test_slice_in_the_window_stays_marked (FscFixture *fixture)
{
  const FscDisplay display = { { 40, 400 }, .invert = TRUE };

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  fsc_view_state_set_display (fixture->view, &display);

  g_autoptr (FscImage) expected
      = fsc_display_render (&display, fixture->model->slice->reconstruction, NULL);
  g_autoptr (FscImage) image
      = export_image (fixture, (Choices){ "<Control><Shift>e", "slice.png", .windowed = TRUE });

  fsc_test_assert_same_pixels (image, expected);
  g_assert_cmpuint (image->meta->lossy_steps->len, ==, 1);
}

static void
test_save_can_strip_identity (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("a.fsc");
  GtkWidget *dialog;

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  fsc_fixture_press_key (fixture, "<Control>s");
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG)));
  gtk_button_clicked (GTK_BUTTON (gtk_file_chooser_get_extra_widget (GTK_FILE_CHOOSER (dialog))));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  FSC_WAIT_UNTIL (has_chosen (dialog, path));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (!fixture->model->item->unsaved);

  /* The next Save does not bring it back. */
  for (int round = 0; round < 2; round++)
    {
      g_autoptr (FscArchive) archive = fsc_archive_open (path, fsc_test_cpu (), NULL);
      g_autoptr (FscSeries) series = fsc_archive_to_series (archive);
      const FscMeta *meta = fsc_series_get_meta (series, 0);

      g_assert_null (meta->texts[FSC_TEXT_PATIENT_NAME]);
      g_assert_null (meta->attributes);
      g_assert_cmpstr (meta->texts[FSC_TEXT_MODALITY], ==, "CT");
      fsc_fixture_activate (fixture, "save");
      fsc_fixture_settle (fixture);
    }
}

static void
test_folder_is_archived (FscFixture *fixture)
{
  const char *folder = fsc_test_get_path ("<b>disc"), *path = fsc_test_get_path ("disc.fsc");
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  GtkLabel *message = GTK_LABEL (fsc_fixture_find (fixture, "message_label"));
  GtkWidget *dialog;

  g_mkdir_with_parents (fsc_test_get_path ("<b>disc/inner"), 0700);
  g_assert_true (g_file_set_contents (fsc_test_get_path ("<b>disc/a.txt"), "one", -1, NULL));
  g_assert_true (g_file_set_contents (fsc_test_get_path ("<b>disc/inner/b.txt"), "two", -1, NULL));
  fsc_fixture_activate (fixture, "archive-folder");
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG)));
  gtk_file_chooser_set_filename (GTK_FILE_CHOOSER (dialog), folder);
  FSC_WAIT_UNTIL (has_chosen (dialog, folder));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG))
                  && gtk_file_chooser_get_action (GTK_FILE_CHOOSER (dialog))
                         == GTK_FILE_CHOOSER_ACTION_SAVE);

  g_autofree char *name = gtk_file_chooser_get_current_name (GTK_FILE_CHOOSER (dialog));

  g_assert_cmpstr (name, ==, "<b>disc.fsc");
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  FSC_WAIT_UNTIL (has_chosen (dialog, path));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (g_str_has_prefix (gtk_label_get_text (message), "disc.fsc holds 2 files"));
  g_assert_true (gtk_widget_get_mapped (GTK_WIDGET (message)));

  g_autoptr (FscExact) exact = fsc_exact_open (path, fsc_test_cpu (), NULL);

  g_assert_true (fsc_exact_verify (exact, (const char *[]){ folder, NULL }, faults, NULL, NULL));
  g_assert_cmpuint (faults->len, ==, 0);
}

static void
test_exact_mode_keeps_the_files (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("exact.fsc");
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = fsc_fixture_open_ct (fixture, 2);
  g_autoptr (FscSlice) before = fsc_slice_ref (fixture->model->slice);
  GtkWidget *dialog;

  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "exact_button"));
  fsc_fixture_press_key (fixture, "<Control>e");
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG)));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (dialog), path);
  FSC_WAIT_UNTIL (has_chosen (dialog, path));
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (!fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG));
  fsc_fixture_settle (fixture);

  g_autoptr (FscExact) exact = fsc_exact_open (path, fsc_test_cpu (), NULL);

  g_assert_true (fsc_exact_verify (exact, (const char *[]){ folder, NULL }, faults, NULL, NULL));
  g_assert_cmpuint (faults->len, ==, 0);
  fsc_fixture_open (fixture, path);
  g_assert_true (fixture->model->slice != before);
  fsc_test_assert_same_pixels (fsc_slice_get_image (fixture->model->slice), before->original);
}

static void
test_magnified_image_is_labelled (FscFixture *fixture)
{
  const int side = 4 * FSC_FIXTURE_SIDE;

  g_free (fsc_fixture_open_ct (fixture, 1));

  g_autoptr (FscImage) image
      = export_image (fixture, (Choices){ "<Control><Shift>m", "large.dcm" });

  g_assert_cmpint (image->shape.width, ==, side);
  g_assert_cmpfloat_with_epsilon (image->meta->geometry.spacing_y, 0.125, 1e-6);
  g_assert_cmpint (count_lit (image, (FscRect){ 0, side, side, image->shape.height - side }), >,
                   200);
}

static void
test_convergence_has_every_iteration (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);

  g_autoptr (FscImage) first
      = export_image (fixture, (Choices){ "<Control><Shift>a", "animation.png" });
  g_autofree char *folder = run_export (fixture, (Choices){ "<Control><Shift>a", "frames", 2 });
  int count = fsc_playback_get_length (fixture->playback) + 1;

  for (int number = 1; number <= count + 1; number++)
    {
      g_autofree char *path = g_strdup_printf ("%s/frame-%03d.png", folder, number);
      g_autoptr (FscSeries) series = fsc_open_series (path, NULL);
      g_autoptr (FscImage) frame = series ? fsc_series_read (series, 0, NULL) : NULL;

      g_assert_cmpint (frame != NULL, ==, number <= count);
      if (number == 1)
        fsc_test_assert_same_pixels (frame, first);
    }
}

/* The chooser never saw the name that the ending completes, so nobody agreed to lose that file. */
static void
test_added_ending_overwrites_nothing (FscFixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "old.png", NULL);
  g_autofree char *contents = NULL;

  g_free (fsc_fixture_open_ct (fixture, 1));
  g_assert_true (g_file_set_contents (path, "precious", -1, NULL));
  g_free (run_export (fixture, (Choices){ "<Control><Shift>e", "old" }));
  g_assert_true (g_file_get_contents (path, &contents, NULL, NULL));
  g_assert_cmpstr (contents, ==, "precious");
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/exporting/patient-stays-out-unless-asked-for",
                   test_patient_stays_out_unless_asked_for);
  fsc_fixture_add ("/exporting/view-has-no-patient", test_view_has_no_patient);
  fsc_fixture_add ("/exporting/view-is-the-screen", test_view_is_the_screen);
  fsc_fixture_add ("/exporting/slice-in-the-window-stays-marked",
                   test_slice_in_the_window_stays_marked);
  fsc_fixture_add ("/exporting/save-can-strip-identity", test_save_can_strip_identity);
  fsc_fixture_add ("/exporting/folder-is-archived", test_folder_is_archived);
  fsc_fixture_add ("/exporting/exact-mode-keeps-the-files", test_exact_mode_keeps_the_files);
  fsc_fixture_add ("/exporting/magnified-image-is-labelled", test_magnified_image_is_labelled);
  fsc_fixture_add ("/exporting/convergence-has-every-iteration",
                   test_convergence_has_every_iteration);
  fsc_fixture_add ("/exporting/added-ending-overwrites-nothing",
                   test_added_ending_overwrites_nothing);
  return g_test_run ();
}
