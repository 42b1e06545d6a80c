#include "codec/analysis/grey.h"
#include "codec/analysis/texture.h"
#include "tests/support/support.h"
#include "tests/ui/fixture.h"
#include "ui/study/job.h"
#include "ui/viewport/captions.h"
#include "ui/viewport/paint.h"

static void
test_corners_hide_but_not_the_lossy_label (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_WARNING), ==, 0);
  fsc_fixture_encode (fixture);
  fsc_fixture_move (fixture, (GdkPoint){ 2, 200 });

  int with_patient = fsc_fixture_count_ink (fixture, FSC_INK_TEXT);

  fsc_fixture_press_key (fixture, "p");

  int without = fsc_fixture_count_ink (fixture, FSC_INK_TEXT);

  g_assert_cmpint (without, <, with_patient);
  g_assert_false (g_settings_get_boolean (fixture->workspace->settings, "patient-details"));
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 40, 40));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_TEXT), >, without);
  fsc_fixture_press_key (fixture, "o");
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_WARNING), >, 0);
}

static gboolean
is_grey (guint32 colour)
{
  return colour == (colour & 255) * 0x010101;
}

static void
test_texture_views (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);

  GdkPoint at = fsc_fixture_locate (fixture, 40.5, 50.5);
  guint32 plain = fsc_fixture_read_pixel (fixture, at);

  for (FscPattern pattern = 0; pattern < FSC_N_PATTERNS; pattern++)
    {
      g_autoptr (FscImage) codes = fsc_texture_to_codes (
          fixture->model->slice->reconstruction, pattern, NULL, fsc_test_reference (), NULL);
      guint32 level = codes->samples[49 * codes->shape.width + 39];

      fsc_fixture_press_key (fixture, pattern == FSC_PATTERN_LNDP ? "t" : "<Shift>t");
      fsc_fixture_settle (fixture);
      g_assert_cmphex (fsc_fixture_read_pixel (fixture, at), ==, level * 0x010101UL);
    }
  fsc_fixture_press_key (fixture, "<Control>t");
  fsc_fixture_settle (fixture);
  g_assert_false (is_grey (fsc_fixture_read_pixel (fixture, at)));
  fsc_fixture_press_key (fixture, "<Control>t");
  fsc_fixture_settle (fixture);
  g_assert_cmphex (fsc_fixture_read_pixel (fixture, at), ==, plain);
}

static void
test_quadtree_shows_the_domain (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_encode (fixture);

  const FscCode *code = fixture->model->slice->code;
  FscBlockInfo block = { 0 };

  for (gsize i = 0; block.domain.width == 0; i++)
    {
      g_assert_cmpuint (i, <, fsc_code_get_n_blocks (code));
      block = fsc_code_get_block (code, i);
    }
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, block.range.x + 1, block.range.y + 1));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_PROTECT), ==, 0);
  fsc_fixture_press_key (fixture, "q");
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_PROTECT), >, 20);
}

/* Slices that are all the same noise can be like nothing but each other. */
static void
test_domain_in_another_slice (FscFixture *fixture)
{
  g_autoptr (FscImage) noise = fsc_test_noise_image (fsc_shape_make (64, 64, 1, 8, FALSE), 1);
  g_autoptr (FscSeries) series
      = fsc_series_new_from_images ((FscImage *[]){ noise, noise, noise }, 3);
  g_autofree char *path = fsc_fixture_write_series (fixture, "same.tif", series);

  g_settings_set_string (fixture->workspace->settings, "encode-mode", "detail");
  fsc_fixture_open (fixture, path);
  fsc_fixture_encode (fixture);

  FscBlockInfo block = { 0 };

  for (int i = 0; block.slice_offset == 0; i++)
    {
      g_assert_cmpint (i, <, 3);
      fsc_viewport_model_go_to (fixture->model, i);
      fsc_fixture_settle (fixture);
      block = fsc_code_find_block (fixture->model->slice->code, 40, 40);
    }

  int slice = fixture->model->index;
  g_autofree char *caption = fsc_caption_block (&block, slice);
  g_autofree char *expected = g_strdup_printf ("From slice %d\n", slice + 1 + block.slice_offset);

  g_assert_true (g_str_has_prefix (caption, expected));
  fsc_fixture_move (fixture, fsc_fixture_locate (fixture, 40.5, 40.5));
  fsc_fixture_press_key (fixture, "q");
  fsc_fixture_settle (fixture);

  /* The card, which waits for the other slice, darkens its corner of the pane. */
  GdkPoint corner = { FSC_PAINT_MARGIN + 4, FSC_PAINT_CARD_TOP + 4 };
  guint32 colour = fsc_fixture_read_pixel (fixture, corner);

  g_assert_false (is_grey (colour));
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_PROTECT), >, 20);
}

static void
test_own_preset_gets_a_digit (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "<Control>h");
  fsc_fixture_press_key (fixture, "i");
  fsc_fixture_press_key (fixture, "2");
  g_assert_cmpfloat (
      gtk_spin_button_get_value (GTK_SPIN_BUTTON (fsc_fixture_find (fixture, "level"))), ==, -600);
  gtk_spin_button_set_value (GTK_SPIN_BUTTON (fsc_fixture_find (fixture, "width")), 777);
  fsc_fixture_settle (fixture);
  fsc_fixture_click_widget (fixture, fsc_fixture_find (fixture, "preset_name"));
  fsc_fixture_type (fixture, "mine");
  fsc_fixture_press_key (fixture, "Return");
  fsc_fixture_press_key (fixture, "4");
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, ==, 80);
  fsc_fixture_press_key (fixture, "6");
  g_assert_cmpfloat (fsc_view_state_get_display (fixture->view).window.width, ==, 777);
  g_assert_true (fsc_view_state_get_display (fixture->view).invert);
}

static void
test_tags_are_searched (FscFixture *fixture)
{
  GtkTreeModel *tags
      = gtk_tree_view_get_model (GTK_TREE_VIEW (fsc_fixture_find (fixture, "tag_list")));

  g_free (fsc_fixture_open_ct (fixture, 1));
  fsc_fixture_press_key (fixture, "<Control>f");
  FSC_WAIT_UNTIL (gtk_tree_model_iter_n_children (tags, NULL) > 10);
  fsc_fixture_type (fixture, "testcase");
  g_assert_cmpint (gtk_tree_model_iter_n_children (tags, NULL), ==, 1);
  fsc_fixture_press_key (fixture, "Escape");
  g_assert_cmpint (gtk_tree_model_iter_n_children (tags, NULL), >, 10);
}

static void
test_coronal_view_has_both_images (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 3));
  fsc_fixture_encode (fixture);
  fsc_fixture_press_key (fixture, "<Shift>c");
  fsc_fixture_settle (fixture);

  const FscSlice *slice = fixture->model->slice;

  g_assert_cmpint (fixture->model->n_frames, ==, FSC_FIXTURE_SIDE);
  g_assert_cmpint (slice->index, ==, (FSC_FIXTURE_SIDE - 1) / 2);
  g_assert_cmpint (slice->original->shape.height, ==, 17);
  g_assert_cmpint (slice->difference.largest_error, >, 0);
  g_assert_cmpint (fsc_fixture_count_ink (fixture, FSC_INK_WARNING), >, 0);
}

static void
test_colour_turns_grey (FscFixture *fixture)
{
  g_autoptr (FscImage) colour = fsc_test_noise_image (fsc_shape_make (40, 30, 3, 8, FALSE), 5);
  g_autoptr (FscImage) expected = fsc_grey_convert (colour, fsc_test_reference (), NULL);
  g_autofree char *path = fsc_fixture_write_image (fixture, "colour.png", colour);

  fsc_fixture_open (fixture, path);
  fsc_fixture_press_key (fixture, "g");
  fsc_fixture_settle (fixture);
  fsc_test_assert_same_pixels (fixture->model->slice->original, expected);
  g_assert_true (is_grey (fsc_fixture_read_pixel (fixture, fsc_fixture_locate (fixture, 20, 15))));
}

static void
test_closing_at_work_is_safe (FscFixture *fixture)
{
  g_free (fsc_fixture_open_ct (fixture, 3));
  fsc_fixture_encode (fixture);
  fsc_fixture_activate (fixture, "page::figures");
  fsc_fixture_activate (fixture, "texture::loss");
  fsc_fixture_activate (fixture, "largest-error(1)");
  fsc_fixture_activate (fixture, "plane::sagittal");
  gtk_widget_destroy (GTK_WIDGET (fixture->window));
  FSC_WAIT_UNTIL (!fsc_job_any_running ());
  g_assert_null (fixture->window);
}

int
main (int argc, char **argv)
{
  fsc_fixture_init (&argc, &argv);
  fsc_fixture_add ("/inspecting/corners-hide-but-not-the-lossy-label",
                   test_corners_hide_but_not_the_lossy_label);
  fsc_fixture_add ("/inspecting/texture-views", test_texture_views);
  fsc_fixture_add ("/inspecting/quadtree-shows-the-domain", test_quadtree_shows_the_domain);
  fsc_fixture_add ("/inspecting/domain-in-another-slice", test_domain_in_another_slice);
  fsc_fixture_add ("/inspecting/own-preset-gets-a-digit", test_own_preset_gets_a_digit);
  fsc_fixture_add ("/inspecting/tags-are-searched", test_tags_are_searched);
  fsc_fixture_add ("/inspecting/coronal-view-has-both-images", test_coronal_view_has_both_images);
  fsc_fixture_add ("/inspecting/colour-turns-grey", test_colour_turns_grey);
  fsc_fixture_add ("/inspecting/closing-at-work-is-safe", test_closing_at_work_is_safe);
  return g_test_run ();
}
