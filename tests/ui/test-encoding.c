/* The main job in the real window: open, encode, cancel, step, save, close. */
#include "codec/fractal/player.h"
#include "gpu/runtime/device.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/study/encode-list.h"
#include "ui/study/job.h"

#include <malloc.h>

#define SIDE 96

static void
open_phantoms (FscFixture *fixture, const char *name, int side, int n_frames)
{
  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (side, side, 1, 12, FALSE), n_frames, NULL);
  g_autofree char *path = fsc_fixture_write_series (fixture, name, series);

  g_object_set (fixture->view, "magnifier", FSC_MAGNIFICATION_PIXELS, NULL);
  fsc_fixture_open (fixture, path);
}

static const char *
get_text (FscFixture *fixture, const char *label)
{
  return gtk_label_get_text (GTK_LABEL (fsc_fixture_find (fixture, label)));
}

static void
test_sample_is_offered (FscFixture *fixture)
{
  g_object_set (fixture->view, "magnifier", FSC_MAGNIFICATION_PIXELS, NULL);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "sample_button"));
  fsc_fixture_settle (fixture);
  g_assert_cmpint (fixture->model->n_frames, >, 1);
  g_assert_false (gtk_widget_get_mapped (fsc_fixture_find (fixture, "sample_button")));
  fsc_fixture_assert_shows (fixture, fixture->model->slice->original);
}

/* The screen has an iterate before it is rounded to stored values, which may move a grey level. */
static void
assert_shows_iterate (FscFixture *fixture, const FscImage *iterate)
{
  FscDisplay display = fsc_view_state_get_display (fixture->view);
  g_autoptr (FscImage) shown = fsc_display_render (&display, iterate, NULL);

  fsc_fixture_settle (fixture);
  for (int i = SIDE / 4; i < SIDE * 3 / 4; i += 6)
    {
      guint32 pixel
          = fsc_fixture_read_pixel (fixture, fsc_fixture_locate (fixture, i + 0.5, i + 0.5));

      g_assert_cmpint (abs ((int)(pixel & 255) - shown->samples[i * SIDE + i]), <=, 1);
    }
}

static void
test_encode_plays_and_steps (FscFixture *fixture)
{
  open_phantoms (fixture, "a.png", SIDE, 1);
  g_object_set (fixture->playback, "speed", 16.0, "start", "noise", NULL);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "encode_button"));
  FSC_WAIT_UNTIL (fsc_playback_is_playing (fixture->playback));
  fsc_fixture_settle (fixture);

  FscSlice *slice = fixture->model->slice;
  g_autoptr (FscPlayer) player = fsc_player_new (
      slice->code, fsc_playback_get_start (fixture->playback), fsc_test_reference (), NULL);

  fsc_fixture_assert_shows (fixture, slice->reconstruction);
  gtk_widget_grab_focus (GTK_WIDGET (fixture->viewport));
  fsc_playback_seek (fixture->playback, 0);
  for (int iteration = 0; iteration < 3; iteration++)
    {
      g_autoptr (FscImage) iterate = fsc_player_get_image (player, iteration, NULL, NULL);

      assert_shows_iterate (fixture, iterate);
      fsc_fixture_press_key (fixture, "Right");
    }

  /* A still picture is an iteration, and no fade. */
  gboolean handled;

  fsc_playback_seek (fixture->playback, 1.7);
  fsc_playback_pause (fixture->playback);
  g_assert_cmpfloat (fsc_playback_get_position (fixture->playback), ==, 2);
  g_signal_emit_by_name (fsc_fixture_find (fixture, "iteration_slider"), "change-value",
                         GTK_SCROLL_JUMP, 1.3, &handled);
  g_assert_cmpfloat (fsc_playback_get_position (fixture->playback), ==, 1);
}

static void
test_cancel_keeps_the_image (FscFixture *fixture)
{
  open_phantoms (fixture, "a.tif", 256, 40);
  fsc_fixture_activate (fixture, "encode");
  g_assert_nonnull (fsc_job_queue_find (fixture->store->jobs, FSC_JOB_ENCODE));
  fsc_fixture_activate (fixture, "cancel");
  fsc_fixture_assert_shows (fixture, fixture->model->slice->original);
  g_assert_null (fixture->model->pair.reconstruction);
}

static void
test_quality_encodes_again (FscFixture *fixture)
{
  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "bounded_button"));
  FSC_WAIT_UNTIL (fixture->model->slice->difference.largest_error == 2);
  gtk_widget_grab_focus (fsc_fixture_find (fixture, "quality_slider"));
  fsc_fixture_press_key (fixture, "End");
  FSC_WAIT_UNTIL (fixture->model->slice->difference.largest_error == 0);
  fsc_fixture_assert_shows (fixture, fixture->model->slice->original);
}

static void
test_save_and_pair (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("a.fsc");

  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);

  g_autoptr (FscSlice) before = fsc_slice_ref (fixture->model->slice);

  fsc_fixture_save (fixture, fsc_test_get_path ("missing/<b>.fsc"));
  g_assert_nonnull (strstr (get_text (fixture, "message_label"), "missing"));
  g_assert_true (fixture->model->item->unsaved);
  fsc_fixture_save (fixture, path);
  g_assert_false (fixture->model->item->unsaved);
  fsc_fixture_open (fixture, path);
  g_assert_null (fixture->model->pair.original);
  fsc_fixture_assert_shows (fixture, before->reconstruction);
  fsc_store_pair (fixture->store, fixture->model->item,
                  (const char *[]){ fsc_test_get_path ("a.png"), NULL });
  fsc_fixture_activate (fixture, "comparison::original");
  fsc_fixture_assert_shows (fixture, before->original);
}

static void
test_other_content_is_no_original (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("a.fsc");
  g_autoptr (FscImage) noise = fsc_test_noise_image (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), 1);
  g_autofree char *other = fsc_fixture_write_image (fixture, "b.png", noise);

  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);
  fsc_fixture_open (fixture, path);
  fsc_store_pair (fixture->store, fixture->model->item, (const char *[]){ other, NULL });
  fsc_fixture_settle (fixture);
  g_assert_null (fixture->model->pair.original);
  g_assert_true (gtk_widget_get_mapped (fsc_fixture_find (fixture, "message_label")));

  fsc_store_open (fixture->store, (const char *[]){ other, path, NULL }, TRUE);
  fsc_fixture_settle (fixture);
  g_assert_cmpuint (fixture->store->items->len, ==, 2);
  fsc_store_open (fixture->store, (const char *[]){ fsc_test_get_path ("a.png"), path, NULL },
                  TRUE);
  fsc_fixture_settle (fixture);
  g_assert_cmpuint (fixture->store->items->len, ==, 1);
}

static void
test_grey_bound_holds_in_the_window (FscFixture *fixture)
{
  const FscDisplay display = { { 40, 1000 } };
  GSettings *settings = fixture->workspace->settings;

  g_settings_set_string (settings, "encode-mode", "bounded");
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_view_state_set_display (fixture->view, &display);
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (fsc_fixture_find (fixture, "bound_combo")), "window");
  FSC_WAIT_UNTIL (fixture->model->item->report);

  g_autoptr (FscImage) before
      = fsc_display_render (&display, fixture->model->slice->original, NULL);
  g_autoptr (FscImage) after
      = fsc_display_render (&display, fixture->model->slice->reconstruction, NULL);

  g_assert_cmpint (fsc_difference_measure (before, after, NULL).largest_error, ==, 2);
  g_assert_cmpint (fixture->model->slice->difference.largest_error, >, 2);
  g_assert_nonnull (
      strstr (get_text (fixture, "series_label"), "Within 2 grey levels in W 1000 L 40"));
}

static void
test_lossier_save_asks (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("a.fsc");
  FscStoreItem *item;
  GtkWidget *dialog;

  g_settings_set_string (fixture->workspace->settings, "encode-mode", "recommended");
  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);
  item = fixture->model->item;

  g_autoptr (GBytes) lossless = fsc_test_read_file (path);

  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "detail_button"));
  FSC_WAIT_UNTIL (item->unsaved);
  for (int agrees = 0; agrees < 2; agrees++)
    {
      fsc_fixture_activate (fixture, "save");
      FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_MESSAGE_DIALOG)));
      gtk_dialog_response (GTK_DIALOG (dialog), agrees ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
      fsc_fixture_settle (fixture);

      g_autoptr (GBytes) now = fsc_test_read_file (path);

      g_assert_cmpint (g_bytes_equal (now, lossless), ==, !agrees);
      g_assert_cmpint (item->unsaved, ==, !agrees);
    }
}

static void
test_reopened_file_shows_its_settings (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("a.fsc");
  GSettings *settings = fixture->workspace->settings;

  g_settings_set_string (settings, "encode-mode", "detail");
  g_settings_set_string (settings, "encode-effort", "fast");
  g_settings_set_double (settings, "encode-ratio", 15);
  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);
  fsc_fixture_save (fixture, path);
  fsc_fixture_open (fixture, path);
  g_settings_set_string (settings, "encode-mode", "bounded");
  g_assert_true (g_str_has_prefix (get_text (fixture, "series_label"),
                                   "Settings: Detail for 15:1, fast search."));
}

static void
test_one_bit_is_singular (void)
{
  g_autoptr (FscSeries) series
      = fsc_test_phantom_series (fsc_shape_make (SIDE, SIDE, 1, 12, FALSE), 1, NULL);
  g_autoptr (FscImage) image = fsc_series_read (series, 0, NULL);
  g_autofree char *one = fsc_setting_describe (
      &(FscSetting){ .options.target = { FSC_TARGET_BPP, 1 } }, image->meta);
  g_autofree char *two = fsc_setting_describe (
      &(FscSetting){ .options.target = { FSC_TARGET_BPP, 2 } }, image->meta);

  g_assert_cmpstr (one, ==, "Fractal for 1 bit a pixel");
  g_assert_cmpstr (two, ==, "Fractal for 2 bits a pixel");
}

static void
test_bad_file_changes_nothing (FscFixture *fixture)
{
  const char *path = fsc_test_get_path ("<i>cut & run.pgm");

  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);

  g_autoptr (FscSlice) before = fsc_slice_ref (fixture->model->slice);

  g_assert_true (g_file_set_contents (path, "P5 9 9 255\nx", -1, NULL));
  fsc_fixture_open (fixture, path);
  g_assert_nonnull (strstr (get_text (fixture, "message_label"), "<i>cut & run.pgm"));
  g_assert_true (fixture->model->slice == before);
  fsc_fixture_assert_shows (fixture, before->reconstruction);
}

static void
test_stack_scrolls (FscFixture *fixture)
{
  open_phantoms (fixture, "a.tif", SIDE, 20);
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (fsc_fixture_find (fixture, "method_combo")), "stack");
  fsc_fixture_encode (fixture);
  fsc_fixture_move (fixture, (GdkPoint){ 5, 200 });
  fsc_fixture_scroll (fixture, 17, 0);

  g_autoptr (FscImage) expected = fsc_series_read (fixture->model->pair.reconstruction, 17, NULL);

  fsc_fixture_assert_shows (fixture, expected);
  g_assert_null (strstr (get_text (fixture, "path_label"), "upload"));
}

static void
test_open_and_close_during_an_encode (FscFixture *fixture)
{
  open_phantoms (fixture, "a.tif", 256, 20);
  fsc_fixture_activate (fixture, "encode");
  open_phantoms (fixture, "b.tif", 200, 20);
  fsc_fixture_assert_shows (fixture, fixture->model->slice->original);
  fsc_fixture_activate (fixture, "encode");
  gtk_widget_destroy (GTK_WIDGET (fixture->window));
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  g_assert_null (fixture->window);
}

static void
test_closing_asks (FscFixture *fixture)
{
  GtkWidget *dialog;

  open_phantoms (fixture, "a.png", SIDE, 1);
  fsc_fixture_encode (fixture);
  gtk_window_close (GTK_WINDOW (fixture->window));
  FSC_WAIT_UNTIL ((dialog = fsc_fixture_find_toplevel (GTK_TYPE_MESSAGE_DIALOG)));
  g_assert_nonnull (fixture->window);
  gtk_dialog_response (GTK_DIALOG (dialog), GTK_RESPONSE_REJECT);
  g_assert_null (fixture->window);
}

static gssize
count_heap_bytes (void)
{
  struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}

static gssize
count_device_bytes (FscFixture *fixture)
{
  return fsc_store_get_context (fixture->store)->device
             ? fsc_cuda_get_used_bytes (fsc_store_get_context (fixture->store))
             : 0;
}

/* `-m slow` runs the long form. The toolkit's caches and threads grow the heap in a few rounds,
 * and a leak does so in all. One leaked frame or code would pass the slack. */
static void
test_rounds_leak_nothing (FscFixture *fixture)
{
  const int warm_rounds = 6, rounds = g_test_slow () ? 200 : 12,
            slack = g_test_slow () ? 4096 : 16384;
  gssize first_heap = 0, heap = 0, device = 0;
  int growing_rounds = 0;

  for (int round = -warm_rounds; round <= rounds; round++)
    {
      open_phantoms (fixture, "a.png", 128, 1);
      fsc_fixture_encode (fixture);
      g_object_set (fixture->view, "magnifier", FSC_MAGNIFICATION_FRACTAL, NULL);
      fsc_view_state_zoom_about (fixture->view, 4, 40, 40, 0);
      fsc_fixture_settle (fixture);
      fsc_store_remove (fixture->store, fixture->model->item);
      fsc_fixture_settle (fixture);
      growing_rounds += round > 0 && count_heap_bytes () - heap > slack;
      heap = count_heap_bytes ();
      if (round == 0)
        {
          first_heap = heap;
          device = count_device_bytes (fixture);
        }
    }
  g_test_message ("The heap grew in %d of %d rounds, by %zd bytes in all", growing_rounds, rounds,
                  heap - first_heap);
  g_assert_false (growing_rounds >= rounds * 3 / 4 && heap - first_heap > (gssize)slack * rounds);
  g_assert_cmpint (count_device_bytes (fixture), ==, device);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/encoding/sample-is-offered", test_sample_is_offered);
  fsc_fixture_add ("/encoding/encode-plays-and-steps", test_encode_plays_and_steps);
  fsc_fixture_add ("/encoding/cancel-keeps-the-image", test_cancel_keeps_the_image);
  fsc_fixture_add ("/encoding/quality-encodes-again", test_quality_encodes_again);
  fsc_fixture_add ("/encoding/save-open-and-pair", test_save_and_pair);
  fsc_fixture_add ("/encoding/other-content-is-no-original", test_other_content_is_no_original);
  fsc_fixture_add ("/encoding/grey-bound-holds-in-the-window", test_grey_bound_holds_in_the_window);
  fsc_fixture_add ("/encoding/lossier-save-asks", test_lossier_save_asks);
  fsc_fixture_add ("/encoding/reopened-file-shows-its-settings",
                   test_reopened_file_shows_its_settings);
  g_test_add_func ("/encoding/one-bit-is-singular", test_one_bit_is_singular);
  fsc_fixture_add ("/encoding/bad-file-changes-nothing", test_bad_file_changes_nothing);
  fsc_fixture_add ("/encoding/stack-scrolls", test_stack_scrolls);
  fsc_fixture_add ("/encoding/open-and-close-during-an-encode",
                   test_open_and_close_during_an_encode);
  fsc_fixture_add ("/encoding/closing-asks-about-unsaved-work", test_closing_asks);
  fsc_fixture_add ("/encoding/rounds-leak-nothing", test_rounds_leak_nothing);
  return g_test_run ();
}
