/* The display rules, and the files that other viewers have shown wrongly. */
#include "codec/base/error.h"
#include "codec/image/display.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <stdio.h>
#include <stdlib.h>

/* After stdio.h, which it needs. */
#include <jpeglib.h>

typedef struct
{
  FscDicom *dicom;
  FscDataset *top;
  FscImage *image; /* once it is read */
} Made;

static void
set (const Made *made, guint32 tag, const char *text)
{
  fsc_dataset_set_string (made->top, tag, text);
}

static const FscMeta *
read_made (Made *made, guint16 first_word)
{
  g_autoptr (FscSeries) series = fsc_made_open (fsc_made_finish (made->dicom, &first_word, 1));

  g_clear_pointer (&made->image, fsc_image_unref);
  made->image = fsc_series_read (series, 0, NULL);
  g_assert_nonnull (made->image);
  return made->image->meta;
}

static int
get_shown (const Made *made, int pixel)
{
  FscDisplay display = fsc_display_default (made->image);
  g_autoptr (FscImage) shown = fsc_display_render (&display, made->image, NULL);

  return shown->samples[pixel];
}

static void
test_inverted_once (Made *made)
{
  set (made, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "MONOCHROME1");
  set (made, FSC_DCM_PRESENTATION_LUT_SHAPE, "INVERSE");
  read_made (made, 0);
  g_assert_cmpint (get_shown (made, 0), ==, 255);
  g_assert_cmpint (get_shown (made, 63), ==, 0);
}

static void
test_sign_of_12_bits (Made *made)
{
  set (made, FSC_DCM_BITS_STORED, "12");
  set (made, FSC_DCM_HIGH_BIT, "11");
  set (made, FSC_DCM_PIXEL_REPRESENTATION, "1");
  read_made (made, 0x07ff);
  g_assert_cmpint (made->image->samples[0], ==, 2047);
  g_assert_cmpint (made->image->samples[1], ==, -2048);
}

static void
test_range_comes_from_pixels (Made *made)
{
  fsc_dataset_set_words (made->top, FSC_DCM_SMALLEST_IMAGE_PIXEL_VALUE, "US", &(guint16){ 140 }, 1);
  read_made (made, 100);
  g_assert_cmpint (get_shown (made, 0), ==, 0);
  g_assert_cmpint (get_shown (made, 21), ==, 85);
}

static void
test_padding_is_left_out (Made *made)
{
  fsc_dataset_set_words (made->top, FSC_DCM_PIXEL_PADDING_VALUE, "US", &(guint16){ 100 }, 1);
  fsc_dataset_set_words (made->top, FSC_DCM_PIXEL_PADDING_RANGE_LIMIT, "US", &(guint16){ 111 }, 1);
  set (made, FSC_DCM_RESCALE_INTERCEPT, "-1024");
  read_made (made, 100);
  g_assert_cmpint (get_shown (made, 12), ==, 0);
  g_assert_cmpint (get_shown (made, 13), ==, 5);
}

static void
test_width_zero_is_dropped (Made *made)
{
  set (made, FSC_DCM_WINDOW_CENTER, "5\\30");
  set (made, FSC_DCM_WINDOW_WIDTH, "0\\20");
  g_assert_cmpuint (read_made (made, 0)->windows->len, ==, 1);
  g_assert_cmpint (get_shown (made, 25), ==, 67);
}

static void
test_window_functions (Made *made)
{
  static const struct
  {
    const char *function, *width;
    int at_19, at_22;
  } cases[] = {
    { "LINEAR", "10", 113, 198 },
    { "LINEAR", "1", 0, 255 },
    { "LINEAR_EXACT", "8", 96, 191 },
    { "SIGMOID", "10", 102, 176 },
  };

  set (made, FSC_DCM_RESCALE_SLOPE, "1");
  set (made, FSC_DCM_RESCALE_INTERCEPT, "-100");
  set (made, FSC_DCM_WINDOW_CENTER, "20");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      set (made, FSC_DCM_VOI_LUT_FUNCTION, cases[i].function);
      set (made, FSC_DCM_WINDOW_WIDTH, cases[i].width);
      read_made (made, 100);
      g_assert_cmpint (get_shown (made, 19), ==, cases[i].at_19);
      g_assert_cmpint (get_shown (made, 22), ==, cases[i].at_22);
    }
}

static void
test_curved_table (Made *made)
{
  FscDataset *item = fsc_dataset_add_item (made->top, FSC_DCM_VOI_LUT_SEQUENCE);

  fsc_dataset_set_words (item, FSC_DCM_LUT_DESCRIPTOR, "US", (guint16[]){ 4, 10, 16 }, 3);
  fsc_dataset_set_words (item, FSC_DCM_LUT_DATA, "OW", (guint16[]){ 0, 2570, 51400, 65535 }, 4);
  read_made (made, 0);
  g_assert_cmpint (get_shown (made, 11), ==, 10);
  g_assert_cmpint (get_shown (made, 12), ==, 200);
  g_assert_cmpint (get_shown (made, 40), ==, 255);
  g_assert_cmpfloat (fsc_display_default (made->image).window.width, ==, 64);
}

static void
test_kinds_of_spacing (Made *made)
{
  g_assert_cmpint (read_made (made, 0)->geometry.spacing_kind, ==, FSC_SPACING_NONE);
  set (made, FSC_DCM_IMAGER_PIXEL_SPACING, "0.1\\0.1");
  g_assert_cmpint (read_made (made, 0)->geometry.spacing_kind, ==, FSC_SPACING_DETECTOR);
  set (made, FSC_DCM_PIXEL_SPACING, "0.545\\0.597");

  const FscGeometry *geometry = &read_made (made, 0)->geometry;

  g_assert_cmpint (geometry->spacing_kind, ==, FSC_SPACING_PATIENT);
  g_assert_cmpfloat (geometry->spacing_y, ==, 0.545);
  g_assert_cmpfloat (geometry->spacing_x, ==, 0.597);
}

static void
test_shuffled_frames (Made *made)
{
  static const guint16 depths[] = { 20, 0, 10 };
  FscDataset *shared = fsc_dataset_add_item (made->top, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);

  set (made, FSC_DCM_NUMBER_OF_FRAMES, "3");
  fsc_dataset_set_string (fsc_dataset_add_item (shared, FSC_DCM_PLANE_ORIENTATION_SEQUENCE),
                          FSC_DCM_IMAGE_ORIENTATION_PATIENT, "1\\0\\0\\0\\1\\0");
  fsc_dataset_set_string (
      fsc_dataset_add_item (shared, FSC_DCM_PIXEL_VALUE_TRANSFORMATION_SEQUENCE),
      FSC_DCM_RESCALE_SLOPE, "2");
  for (int i = 0; i < 3; i++)
    {
      FscDataset *own
          = fsc_dataset_add_item (made->top, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);

      fsc_dataset_set_numbers (fsc_dataset_add_item (own, FSC_DCM_PLANE_POSITION_SEQUENCE),
                               FSC_DCM_IMAGE_POSITION_PATIENT, (double[]){ 0, 0, depths[i] }, 3);
    }

  g_autoptr (FscSeries) series = fsc_made_open (fsc_made_finish (made->dicom, depths, 3));

  for (int i = 0, depth = 0; i < 3; i++, depth += 10)
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, NULL);

      g_assert_cmpint (image->samples[0], ==, depth);
      g_assert_cmpfloat (image->meta->slope, ==, 2);
    }
}

static void
test_icon_is_ignored (Made *made)
{
  FscDataset *icon = fsc_dataset_add_item (made->top, FSC_DCM_ICON_IMAGE_SEQUENCE);

  fsc_dataset_set_number (icon, FSC_DCM_ROWS, 1);
  fsc_dataset_set_number (icon, FSC_DCM_COLUMNS, 1);
  fsc_dataset_set_string (icon, FSC_DCM_PHOTOMETRIC_INTERPRETATION, "MONOCHROME1");
  fsc_dataset_set_words (icon, FSC_DCM_PIXEL_DATA, "OW", &(guint16){ 9 }, 1);
  g_assert_false (read_made (made, 500)->inverted);
  g_assert_cmpint (made->image->samples[63], ==, 563);
}

static GBytes *
make_jpeg (void)
{
  struct jpeg_error_mgr errors;
  struct jpeg_compress_struct jpeg = { .err = jpeg_std_error (&errors) };
  JSAMPLE row[FSC_MADE_SIDE] = { 10, 40, 70, 100, 130, 160, 190, 220 };
  unsigned char *data = NULL;
  unsigned long size = 0;

  jpeg_create_compress (&jpeg);
  jpeg_mem_dest (&jpeg, &data, &size);
  jpeg.image_width = jpeg.image_height = FSC_MADE_SIDE;
  jpeg.input_components = 1;
  jpeg.in_color_space = JCS_GRAYSCALE;
  jpeg_set_defaults (&jpeg);
  jpeg_start_compress (&jpeg, TRUE);
  for (int y = 0; y < FSC_MADE_SIDE; y++)
    jpeg_write_scanlines (&jpeg, &(JSAMPROW){ row }, 1);
  jpeg_finish_compress (&jpeg);
  jpeg_destroy_compress (&jpeg);
  return g_bytes_new_with_free_func (data, size, free, data);
}

static void
test_fragments_are_joined (Made *made)
{
  g_autoptr (GBytes) jpeg = make_jpeg ();

  set (made, FSC_DCM_BITS_ALLOCATED, "8");
  set (made, FSC_DCM_BITS_STORED, "8");
  set (made, FSC_DCM_HIGH_BIT, "7");

  g_autoptr (FscSeries) plain = fsc_made_open (g_bytes_ref (jpeg));
  g_autoptr (FscSeries) wrapped
      = fsc_made_open (fsc_made_finish_encapsulated (made->dicom, "1.2.840.10008.1.2.4.50", jpeg));
  g_autofree char *label = fsc_meta_describe_lossy (fsc_series_get_meta (wrapped, 0));

  fsc_test_assert_same_frames (wrapped, plain);
  g_assert_nonnull (strstr (label, "JPEG"));
}

static void
test_character_sets (Made *made)
{
  static const char *const cases[][3] = {
    { "ISO_IR 100", "M\xfcller^J\xfcrg", "Müller, Jürg" },
    { "ISO_IR 144", "\xb8\xd2\xd0\xdd", "Иван" },
    { "ISO_IR 192", "王^小東", "王, 小東" },
    { "\\ISO 2022 IR 87", "\x1b$B;3ED\x1b(B", "山田" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      set (made, FSC_DCM_SPECIFIC_CHARACTER_SET, cases[i][0]);
      set (made, FSC_DCM_PATIENT_NAME, cases[i][1]);
      g_assert_cmpstr (read_made (made, 0)->texts[FSC_TEXT_PATIENT_NAME], ==, cases[i][2]);
    }
}

static void
test_huge_claim (Made *made)
{
  g_autoptr (GError) error = NULL;

  set (made, FSC_DCM_ROWS, "16000");
  set (made, FSC_DCM_COLUMNS, "16000");

  g_autoptr (GBytes) bytes = fsc_made_finish (made->dicom, &(guint16){ 0 }, 1);

  g_assert_null (fsc_open_bytes (bytes, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
}

static void
run_test (gconstpointer test)
{
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  Made made = { dicom, fsc_dicom_get_dataset (dicom) };

  ((void (*) (Made *))test) (&made);
  g_clear_pointer (&made.image, fsc_image_unref);
}

static void
add (const char *path, void (*test) (Made *))
{
  g_test_add_data_func (path, (gconstpointer)test, run_test);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  add ("/dicom/monochrome1-is-inverted-once", test_inverted_once);
  add ("/dicom/sign-of-12-bits", test_sign_of_12_bits);
  add ("/dicom/range-comes-from-the-pixels", test_range_comes_from_pixels);
  add ("/dicom/padding-is-left-out-of-the-window", test_padding_is_left_out);
  add ("/dicom/window-of-no-width-is-dropped", test_width_zero_is_dropped);
  add ("/dicom/window-functions", test_window_functions);
  add ("/dicom/curved-table-is-applied", test_curved_table);
  add ("/dicom/kinds-of-spacing", test_kinds_of_spacing);
  add ("/dicom/shuffled-frames-are-sorted", test_shuffled_frames);
  add ("/dicom/icon-is-ignored", test_icon_is_ignored);
  add ("/dicom/fragments-are-joined", test_fragments_are_joined);
  add ("/dicom/character-sets", test_character_sets);
  add ("/dicom/huge-claim-is-refused", test_huge_claim);
  return g_test_run ();
}
