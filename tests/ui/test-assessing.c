/* Choosing a setting in the real window: figures, previews, kept encodes and the tests. */
#include "codec/analysis/contrast-loss.h"
#include "codec/analysis/fidelity.h"
#include "codec/analysis/worst.h"
#include "codec/io/export.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/assess/assess-dialog.h"
#include "ui/assess/blind-dialog.h"
#include "ui/assess/lesion-tool.h"
#include "ui/study/encode-list.h"
#include "ui/viewport/paint.h"

static const char *
get_text (gpointer ancestor, const char *label)
{
  return gtk_label_get_text (GTK_LABEL (fsc_fixture_find_in (ancestor, label)));
}

static void
click (gpointer ancestor, const char *button)
{
  gtk_button_clicked (GTK_BUTTON (fsc_fixture_find_in (ancestor, button)));
}

static void
choose (FscFixture *fixture, const char *combo, const char *id)
{
  g_assert_true (
      gtk_combo_box_set_active_id (GTK_COMBO_BOX (fsc_fixture_find (fixture, combo)), id));
  fsc_fixture_settle (fixture);
}

static FscDisplay
set_window (FscFixture *fixture, double centre, double width)
{
  FscDisplay display = { { centre, width } };

  fsc_view_state_set_display (fixture->view, &display);
  fsc_fixture_settle (fixture);
  return display;
}

static void
wait_for_encodes (FscFixture *fixture, guint count)
{
  FSC_WAIT_UNTIL (fsc_encode_list_get (fixture->model->item)->len == count);
  fsc_fixture_settle (fixture);
}

static void
test_default_is_recommended (FscFixture *fixture)
{
  g_settings_reset (fixture->workspace->settings, "encode-mode");
  g_free (fsc_fixture_open_ct (fixture, 2));
  g_assert_true (gtk_toggle_button_get_active (
      GTK_TOGGLE_BUTTON (fsc_fixture_find (fixture, "recommended_button"))));
  g_assert_nonnull (strstr (get_text (fixture->window, "mode_label"), "8:1"));
  fsc_fixture_encode (fixture);

  const FscArchiveInfo *info = &fixture->model->item->report->info;

  g_assert_true (info->ratio <= 8 || info->largest_error == 0);
  g_assert_false (gtk_widget_get_visible (fsc_fixture_find (fixture, "warning_label")));
}

static void
test_recommended_keeps_a_tiny_series (FscFixture *fixture)
{
  g_autofree char *path = g_build_filename (fixture->folder, "tiny", NULL);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");

  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (8, 8, 1, 12, FALSE), 4, meta);

  g_assert_true (fsc_export_series (series, path, FSC_OVERWRITE_NEVER, NULL, NULL));
  g_settings_reset (fixture->workspace->settings, "encode-mode");
  fsc_fixture_open (fixture, path);
  g_assert_nonnull (strstr (get_text (fixture->window, "mode_label"), "8:1"));
  fsc_fixture_activate (fixture, "encode");
  wait_for_encodes (fixture, 1);
  g_assert_cmpint (fixture->model->item->report->info.largest_error, ==, 0);
  g_assert_true (fixture->model->residency.archive
                 == fsc_store_item_get_archive (fixture->model->item));
}

static void
test_new_window_keeps_the_mode (FscFixture *fixture)
{
  GtkApplication *application = gtk_window_get_application (GTK_WINDOW (fixture->window));
  GSettings *settings = fixture->workspace->settings;

  g_settings_set_string (settings, "encode-mode", "detail");

  GtkWidget *other = GTK_WIDGET (fsc_window_new (application, fixture->store->loader, settings));
  g_autofree char *mode = g_settings_get_string (settings, "encode-mode");

  g_assert_cmpstr (mode, ==, "detail");
  g_assert_true (gtk_toggle_button_get_active (
      GTK_TOGGLE_BUTTON (fsc_fixture_find_in (other, "detail_button"))));
  gtk_widget_destroy (other);
}

static void
test_figures_follow_the_window (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);
  for (int width = 4000; width >= 400; width /= 10)
    {
      const FscSlice *slice = fixture->model->slice;
      FscDisplay display = set_window (fixture, 500, width);
      FscFidelity fidelity = { 0 };

      fsc_fidelity_add_pair (&fidelity, slice->original, slice->reconstruction, NULL, &display,
                             fsc_test_cpu (), NULL);

      g_autofree char *ssim
          = g_strdup_printf ("%.4f", fsc_fidelity_get_headline (&fidelity).windowed_ssim);

      g_assert_cmpstr (get_text (fixture->window, "ssim_label"), ==, ssim);
      g_assert_true (g_str_has_suffix (get_text (fixture->window, "rms_label"), " HU"));
    }
}

static void
note_name (GString *names, FscStoreItem *item)
{
  g_string_append_printf (names, "%.7s/", item->names[1]);
}

static void
cancel_at_preview (FscStore *store, FscStoreItem *item)
{
  if (g_str_has_prefix (item->names[1], "Preview"))
    fsc_job_queue_cancel (store->jobs, FSC_JOB_ENCODE);
}

static void
test_change_previews_first (FscFixture *fixture)
{
  g_autoptr (GString) names = g_string_new (NULL);

  g_free (fsc_fixture_open_ct (fixture, 3));
  g_signal_connect_swapped (fixture->store, "encoding-changed", G_CALLBACK (note_name), names);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "detail_button"));
  wait_for_encodes (fixture, 1);
  g_assert_cmpstr (names->str, ==, "Preview/Detail /");

  const FscSeries *before = fixture->model->pair.reconstruction;

  g_signal_connect (fixture->store, "encoding-changed", G_CALLBACK (cancel_at_preview), NULL);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "fractal_button"));
  FSC_WAIT_UNTIL (g_str_equal (names->str, "Preview/Detail /Preview/Detail /"));
  fsc_fixture_settle (fixture);
  g_assert_true (fixture->model->pair.reconstruction == before);
  g_assert_nonnull (fixture->model->item->report);
  g_signal_handlers_disconnect_by_data (fixture->store, names);
}

static void
test_any_two_encodes_compare (FscFixture *fixture)
{
  g_object_set (fixture->view, "magnifier", FSC_MAGNIFICATION_PIXELS, NULL);
  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_encode (fixture);

  g_autoptr (FscSlice) first = fsc_slice_ref (fixture->model->slice);

  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "detail_button"));
  wait_for_encodes (fixture, 2);

  g_autoptr (FscSlice) second = fsc_slice_ref (fixture->model->slice);
  double ratio = fixture->model->item->report->info.ratio;

  choose (fixture, "reference_combo", "0");
  fsc_fixture_activate (fixture, "comparison::original");
  fsc_fixture_assert_shows (fixture, first->reconstruction);
  fsc_test_assert_same_pixels (fixture->model->slice->reconstruction, second->reconstruction);

  choose (fixture, "reference_combo", "jpeg2000");
  wait_for_encodes (fixture, 3);

  const FscLossyStep *step
      = &g_array_index (fixture->model->slice->original->meta->lossy_steps, FscLossyStep, 0);

  g_assert_cmpstr (step->method, ==, FSC_LOSSY_METHOD_JPEG_2000);
  g_assert_cmpfloat_with_epsilon (step->ratio, ratio, 0.05 * ratio);

  choose (fixture, "reference_combo", "original");
  choose (fixture, "encode_combo", "0");
  fsc_fixture_assert_shows (fixture, first->original);
  fsc_test_assert_same_pixels (fixture->model->slice->reconstruction, first->reconstruction);
  g_assert_nonnull (strstr (get_text (fixture->window, "series_label"), "Fractal for 10:1"));
}

static void
assert_at (FscFixture *fixture, const char *key, int frame, int x, int y)
{
  fsc_fixture_press_key (fixture, key);
  fsc_fixture_settle (fixture);
  g_assert_cmpint (fixture->model->slice->index, ==, frame);
  g_assert_cmpfloat (fsc_view_state_get_camera (fixture->view).x, ==, x + 0.5);
  g_assert_cmpfloat (fsc_view_state_get_camera (fixture->view).y, ==, y + 0.5);
}

static void
test_n_goes_to_lost_contrast (FscFixture *fixture)
{
  FscContrastLosses losses = { 0 };
  FscWorst worst = { 0 };

  g_settings_set_double (fixture->workspace->settings, "encode-ratio", 40);
  g_free (fsc_fixture_open_ct (fixture, 3));
  fsc_fixture_encode (fixture);

  const FscImage *image = fixture->model->slice->original;
  double centre = fsc_meta_rescale (image->meta, image->samples[48 * FSC_FIXTURE_SIDE + 48]);
  FscDisplay display = set_window (fixture, centre, 150);

  for (int frame = 0; frame < 3; frame++)
    {
      g_autoptr (FscImage) a = fsc_series_read (fixture->model->pair.original, frame, NULL);
      g_autoptr (FscImage) b = fsc_series_read (fixture->model->pair.reconstruction, frame, NULL);

      fsc_contrast_losses_add_pair (&losses, a, b, &display, frame, NULL);
      fsc_worst_add_pair (&worst, a, b, frame);
    }
  g_assert_cmpint (losses.count, >, 1);
  for (int step = 0; step < 3; step++)
    {
      const FscContrastLoss *place = &losses.places[step % 2];

      assert_at (fixture, step < 2 ? "n" : "<Shift>n", place->frame, place->x, place->y);
    }

  /* In a window that shows nothing, no contrast is lost. */
  set_window (fixture, 30000, 10);
  assert_at (fixture, "n", worst.places[0].frame, worst.places[0].x, worst.places[0].y);
}

static void
test_lesions_are_marked_but_never_in_the_pixels (FscFixture *fixture)
{
  FscLesionTool *tool = fsc_tool_find (fixture->viewport, FSC_TYPE_LESION_TOOL);
  const char *scope;

  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_encode (fixture);
  set_window (fixture, 1000, 5000);

  FscSeriesPair before = fixture->model->pair;
  g_autoptr (FscImage) original = fsc_series_read (before.original, 1, NULL);

  gtk_spin_button_set_value (GTK_SPIN_BUTTON (fsc_fixture_find (fixture, "diameter_spin")), 2);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (fsc_fixture_find (fixture, "contrast_spin")), 300);
  fsc_fixture_press_key (fixture, "<Control>l");
  fsc_fixture_settle (fixture);

  const FscLesionResult *result = fsc_lesion_tool_get_result (tool, &scope);
  g_autofree char *headline = g_strdup_printf ("%d of %d lost", result->lost, result->planted);

  g_assert_cmpint (result->planted, >, 0);
  g_assert_cmpstr (get_text (fixture->window, "lesion_result"), ==, headline);
  fsc_fixture_press_key (fixture, "j");
  fsc_fixture_settle (fixture);
  g_assert_cmpint (fixture->model->slice->index, ==, result->lesions[0].site.frame);

  int marked = fsc_fixture_count_ink (fixture, FSC_INK_MEASURE);

  fsc_fixture_activate (fixture, "clear-lesions");
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_MEASURE), <, marked);
  g_assert_cmpmem (&fixture->model->pair, sizeof before, &before, sizeof before);
  fsc_viewport_model_go_to (fixture->model, 1);
  fsc_fixture_settle (fixture);
  fsc_test_assert_same_pixels (fixture->model->slice->original, original);
}

static void
test_blind_test_ends_with_an_interval (FscFixture *fixture)
{
  GtkWidget *dialog;

  g_free (fsc_fixture_open_ct (fixture, 2));
  fsc_fixture_encode (fixture);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (fsc_fixture_find (fixture, "trials_spin")), 5);
  fsc_fixture_press_key (fixture, "<Control><Shift>b");
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (FSC_TYPE_BLIND_DIALOG)));
  for (int trial = 0; trial < 5; trial++)
    {
      FSC_WAIT_UNTIL (gtk_widget_get_sensitive (fsc_fixture_find_in (dialog, "left_button")));
      g_assert_cmpstr (get_text (dialog, "score_label"), ==, "");
      click (dialog, "left_button");
    }
  g_assert_true (g_str_has_suffix (get_text (dialog, "score_label"), " of 5 correct"));
  g_assert_nonnull (strstr (get_text (dialog, "verdict_label"), "95% confidence interval"));
  click (dialog, "again_button");
  gtk_widget_destroy (dialog);
  fsc_fixture_settle (fixture);
}

static gboolean
has_chosen (GtkWidget *chooser, const char *path)
{
  g_autofree char *chosen = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (chooser));

  return g_strcmp0 (chosen, path) == 0;
}

static void
test_dialog_assesses_and_saves (FscFixture *fixture)
{
  const char *typed = fsc_test_get_path ("report");
  GtkWidget *dialog, *chooser;

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "<Control><Shift>q");
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (FSC_TYPE_ASSESS_DIALOG)));

  GtkEntry *ratios = GTK_ENTRY (fsc_fixture_find_in (dialog, "ratios_entry"));

  gtk_entry_set_text (ratios, "8, <b>");
  click (dialog, "start_button");
  g_assert_nonnull (strstr (get_text (dialog, "status_label"), "\"<b>\""));
  gtk_entry_set_text (ratios, "8");
  click (dialog, "start_button");
  FSC_WAIT_UNTIL (gtk_widget_get_mapped (fsc_fixture_find_in (dialog, "charts")));

  GtkWidget *last = gtk_grid_get_child_at (GTK_GRID (fsc_fixture_find_in (dialog, "table")), 0, 4);

  g_assert_nonnull (last);
  g_assert_cmpstr (gtk_label_get_text (GTK_LABEL (last)), ==, "JPEG 2000");
  click (dialog, "pdf_button");
  FSC_WAIT_UNTIL ((chooser = fsc_fixture_find_toplevel (GTK_TYPE_FILE_CHOOSER_DIALOG)));
  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), typed);
  FSC_WAIT_UNTIL (has_chosen (chooser, typed));
  gtk_dialog_response (GTK_DIALOG (chooser), GTK_RESPONSE_ACCEPT);
  FSC_WAIT_UNTIL (g_str_equal (get_text (dialog, "status_label"), "Saved report.pdf"));

  g_autoptr (GBytes) pdf = fsc_test_read_file (fsc_test_get_path ("report.pdf"));

  g_assert_cmpmem (g_bytes_get_data (pdf, NULL), 4, "%PDF", 4);

  /* Closing cancels. */
  click (dialog, "start_button");
  gtk_widget_destroy (dialog);
  fsc_fixture_settle (fixture);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/assessing/default-is-recommended", test_default_is_recommended);
  fsc_fixture_add ("/assessing/recommended-keeps-a-tiny-series",
                   test_recommended_keeps_a_tiny_series);
  fsc_fixture_add ("/assessing/new-window-keeps-the-mode", test_new_window_keeps_the_mode);
  fsc_fixture_add ("/assessing/figures-follow-the-window", test_figures_follow_the_window);
  fsc_fixture_add ("/assessing/change-previews-first", test_change_previews_first);
  fsc_fixture_add ("/assessing/any-two-encodes-compare", test_any_two_encodes_compare);
  fsc_fixture_add ("/assessing/n-goes-to-lost-contrast", test_n_goes_to_lost_contrast);
  fsc_fixture_add ("/assessing/lesions-are-marked-but-never-in-the-pixels",
                   test_lesions_are_marked_but_never_in_the_pixels);
  fsc_fixture_add ("/assessing/blind-test-ends-with-an-interval",
                   test_blind_test_ends_with_an_interval);
  fsc_fixture_add ("/assessing/dialog-assesses-and-saves", test_dialog_assesses_and_saves);
  return g_test_run ();
}
