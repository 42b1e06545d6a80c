#include "tests/support/support.h"
#include "ui/study/annotations.h"
#include "ui/study/histogram.h"
#include "ui/study/presets.h"
#include "ui/viewport/captions.h"

/* Frees `text`. */
static void
assert_says (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_sizes_are_physical (void)
{
  const FscMeasurement ruler = { FSC_MEASUREMENT_RULER, 0, { { 10, 10 }, { 70, 30 } } };
  const FscMeasurement angle = { FSC_MEASUREMENT_ANGLE, 0, { { 9, 0 }, { 0, 0 }, { 8, 2 } } };
  const FscMeasurement ellipse = { FSC_MEASUREMENT_ELLIPSE, 0, { { 40, 10 }, { 0, 0 } } };
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  assert_says (fsc_measurement_describe_size (&ruler, NULL), "63.2 px");
  meta->geometry = (FscGeometry){ FSC_SPACING_PATIENT, 0.5, 2 };
  assert_says (fsc_measurement_describe_size (&ruler, meta), "50 mm in the patient");
  assert_says (fsc_measurement_describe_size (&angle, meta), "45.0°");
  meta->geometry.spacing_kind = FSC_SPACING_DETECTOR;
  assert_says (fsc_measurement_describe_size (&ellipse, meta), "314.2 mm² at the detector");
  meta->geometry.spacing_kind = FSC_SPACING_ASPECT;
  assert_says (fsc_measurement_describe_size (&ruler, meta), "100 px");
}

static FscImage *
make_ct (int stored)
{
  FscImage *image = fsc_test_flat_image (fsc_shape_make (8, 8, 1, 12, FALSE), stored);
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->intercept = -1024;
  meta->padding = (FscPadding){ TRUE, 0, 0 };
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, "HU");
  fsc_image_set_meta (image, meta);
  image->samples[0] = 0;
  return image;
}

static void
test_both_images_are_read (void)
{
  static const char *const names[] = { "Lossless 3.0:1", "Detail 9.0:1" };
  const FscMeasurement box = { FSC_MEASUREMENT_RECTANGLE, 0, { { 0, 0 }, { 4, 2 } } };
  g_autoptr (FscImage) original = make_ct (1064);
  g_autoptr (FscImage) reconstruction = make_ct (1061);

  assert_says (fsc_measurement_describe (&box, original, reconstruction, names),
               "8 px²\nHU\tLossless 3.0:1\tDetail 9.0:1\n"
               "Mean\t40\t37\nSD\t0\t0\nMin\t40\t37\nMax\t40\t37");
  assert_says (fsc_caption_probe (names, &(FscSlice){ 0, original, reconstruction }, 3, 1),
               "Pixel 3, 1\nLossless 3.0:1 · 40 HU\nDetail 9.0:1 · 37 HU");
  assert_says (fsc_caption_probe (names, &(FscSlice){ 0, NULL, reconstruction }, 0, 0),
               "Pixel 0, 0\nDetail 9.0:1 · padding");
}

static void
test_moves_stay_on_the_frame (void)
{
  FscMeasurement ruler = { FSC_MEASUREMENT_RULER, 0, { { 10, 10 }, { 70, 30 } } };
  FscShape shape = fsc_shape_make (100, 100, 1, 8, FALSE);

  fsc_measurement_move (&ruler, (FscSpot){ 500, -500 }, &shape);
  g_assert_cmpfloat (ruler.points[0].x, ==, 40);
  g_assert_cmpfloat (ruler.points[1].y, ==, 20);
}

static void
test_history_and_notes (void)
{
  const FscMeasurement angle
      = { FSC_MEASUREMENT_ANGLE, 4, { { 0.1, 2 }, { 3, 1e-9 }, { 5, 1 / 3. } } };
  const FscMeasurement ruler = { FSC_MEASUREMENT_RULER, 2, { { 1, 2 }, { 3, 4 } } };
  g_autoptr (FscAnnotations) annotations = fsc_annotations_new (NULL);

  fsc_annotations_set (annotations, 0, &ruler);
  fsc_annotations_set (annotations, 1, &angle);
  fsc_annotations_remove (annotations, 0);
  fsc_annotations_remove_all (annotations);
  g_assert_null (fsc_annotations_to_notes (annotations));
  g_assert_cmpint (fsc_annotations_undo (annotations), ==, angle.slice);
  g_assert_cmpint (fsc_annotations_undo (annotations), ==, ruler.slice);

  g_autoptr (GBytes) notes = fsc_annotations_to_notes (annotations);
  g_autoptr (FscAnnotations) reopened = fsc_annotations_new (notes);

  g_assert_cmpint (fsc_annotations_get_length (reopened), ==, 2);
  g_assert_cmpmem (fsc_annotations_get (reopened, 0), sizeof ruler, &ruler, sizeof ruler);
  g_assert_cmpmem (fsc_annotations_get (reopened, 1), sizeof angle, &angle, sizeof angle);
  g_assert_false (fsc_annotations_can_undo (reopened));

  fsc_annotations_redo (annotations);
  g_assert_cmpint (fsc_annotations_get_length (annotations), ==, 1);
  fsc_annotations_set (annotations, 0, &ruler);
  g_assert_false (fsc_annotations_can_redo (annotations));
}

static void
test_strange_notes_are_passed_over (void)
{
  static const char *const texts[] = {
    "",
    "\xff\xfe",
    "[]",
    "null",
    "{\"measurements\":7}",
    "{\"measurements\":[1,null,{}]}",
    "{\"measurements\":[{\"kind\":3,\"frame\":\"x\",\"points\":{}}]}",
    "{\"measurements\":[{\"kind\":[],\"frame\":{},\"points\":null}]}",
    "{\"measurements\":[{\"kind\":\"ruler\",\"frame\":0,\"points\":[[1,2],[3,4]]}]}",
    "{\"measurements\":[{\"kind\":\"angle\",\"frame\":1,\"points\":[[1,2],[3,4]]}]}",
    "{\"measurements\":[{\"kind\":\"ruler\",\"frame\":1,\"points\":[[1,2],[3]]}]}",
    "{\"measurements\":[{\"kind\":\"ruler\",\"frame\":1,\"points\":[[1,2],[3,[]]]}]}",
    "{\"measurements\":[{\"kind\":\"ruler\",\"frame\":1,\"points\":[[1,2],[3,1e99]]}]}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      g_autoptr (GBytes) notes = g_bytes_new_static (texts[i], strlen (texts[i]));
      g_autoptr (FscAnnotations) annotations = fsc_annotations_new (notes);

      g_assert_cmpint (fsc_annotations_get_length (annotations), ==, 0);
    }
}

static void
test_letters_follow_the_patient (void)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  assert_says (fsc_caption_direction (meta, 1, 0), "");
  fsc_meta_set_text (meta, FSC_TEXT_COLUMN_LETTERS, "FL");
  assert_says (fsc_caption_direction (meta, 0, -2), "HR");
  meta->geometry = (FscGeometry){ .has_orientation = TRUE,
                                  .along_row = { 1, 0, 0 },
                                  .along_column = { 0, 0.948, -0.317 } };
  assert_says (fsc_caption_direction (meta, -0.01, 0), "R");
  assert_says (fsc_caption_direction (meta, 0, 5), "PF");
}

static void
test_anonymous_corners (void)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  for (FscText text = FSC_FIRST_PERSONAL_TEXT; text < FSC_N_TEXTS; text++)
    fsc_meta_set_text (meta, text, "secret");
  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
  assert_says (fsc_caption_study (meta, FALSE), "CT");
  assert_says (fsc_caption_patient (meta), "secret\nsecret\nsecret · secret");
}

static void
test_presets_have_their_digits (void)
{
  const FscVoi window = { 35, 100 };
  g_autoptr (FscImage) image = make_ct (1064);
  g_autoptr (GVariant) before
      = g_variant_ref_sink (g_variant_new_parsed ("[('a', 1., 2.), ('b', 1., 0.)]"));
  g_autoptr (GVariant) own = g_variant_ref_sink (fsc_presets_set_own (before, "a", &window));

  g_array_append_val (image->meta->windows, window);

  g_autoptr (GArray) presets = fsc_presets_list (image, own);
  const FscWindowPreset *list = (const FscWindowPreset *)presets->data;

  g_assert_cmpuint (presets->len, ==, 1 + 1 + FSC_N_CT_PRESETS + 1);
  g_assert_cmpint (list[1].digit, ==, -1);
  g_assert_cmpint (list[3].digit, ==, 2);
  g_assert_cmpfloat (list[3].display.window.centre, ==, -600);
  g_assert_cmpint (list[7].digit, ==, 6);
  g_assert_true (fsc_display_is_same (&list[7].display, &list[1].display));
}

static void
test_histogram_leaves_out_padding (void)
{
  g_autoptr (FscImage) image = make_ct (1000);

  image->samples[1] = 1255;

  FscHistogram histogram = fsc_histogram_count (image, NULL);

  g_assert_cmpint (histogram.first, ==, 1000);
  g_assert_cmpint (histogram.bin_width, ==, 2);
  g_assert_cmpuint (histogram.counts[0], ==, 62);
  g_assert_cmpuint (histogram.counts[FSC_HISTOGRAM_BINS - 1], ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/measurement/sizes-are-physical", test_sizes_are_physical);
  g_test_add_func ("/measurement/both-images-are-read", test_both_images_are_read);
  g_test_add_func ("/measurement/moves-stay-on-the-frame", test_moves_stay_on_the_frame);
  g_test_add_func ("/annotations/history-and-notes", test_history_and_notes);
  g_test_add_func ("/annotations/strange-notes-are-passed-over",
                   test_strange_notes_are_passed_over);
  g_test_add_func ("/captions/letters-follow-the-patient", test_letters_follow_the_patient);
  g_test_add_func ("/captions/anonymous-corners", test_anonymous_corners);
  g_test_add_func ("/presets/have-their-digits", test_presets_have_their_digits);
  g_test_add_func ("/histogram/leaves-out-padding", test_histogram_leaves_out_padding);
  return g_test_run ();
}
