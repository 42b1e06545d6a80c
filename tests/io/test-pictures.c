/* The kinds of PNG, BMP and NIfTI that no export of ours makes. */
#include "codec/image/stored.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <png.h>

#include "codec/io/nifti.h"

/* The first row of a plane. */
static void
assert_row (const FscImage *image, int channel, const gint32 expected[2])
{
  g_assert_nonnull (image);
  g_assert_cmpmem (fsc_image_get_plane (image, channel), 2 * sizeof (gint32), expected,
                   2 * sizeof (gint32));
}

static void
test_png_with_palette_or_alpha (void)
{
  static const guint8 colours[] = { 10, 20, 30, 0, 40, 50, 60, 255 };

  for (int has_palette = 0; has_palette < 2; has_palette++)
    {
      png_image png = { .version = PNG_IMAGE_VERSION,
                        .width = 2,
                        .height = 1,
                        .colormap_entries = 2,
                        .format = has_palette ? PNG_FORMAT_RGBA_COLORMAP : PNG_FORMAT_RGBA };
      const char *path = fsc_test_get_path ("a.png");

      g_assert_true (png_image_write_to_file (
          &png, path, FALSE, has_palette ? (const guint8 *)"\0\1" : colours, 0, colours));

      g_autoptr (FscImage) image = fsc_open_image (path, 0, NULL);

      assert_row (image, 2, (gint32[]){ 30, 60 });
      g_assert_nonnull (strstr (fsc_meta_get_text (image->meta, FSC_TEXT_NOTICE), "alpha"));
    }
}

/* Asserts that `source`, of two pixels, comes back as a PNG with the indices 0 and 1. */
static void
assert_palette_comes_back (FscSeries *source)
{
  g_autoptr (FscSeries) kept = fsc_made_archive (source);
  g_autoptr (FscImage) before = fsc_series_read (source, 0, NULL);
  g_autoptr (FscImage) after = fsc_open_image (fsc_made_export (kept, "again.png"), 0, NULL);
  g_autofree char *stripped = fsc_series_warn_of_conversion (source, TRUE);

  fsc_test_assert_same_pixels (before, after);
  assert_row (after->unconverted, 0, (gint32[]){ 0, 1 });
  g_assert_true (g_bytes_equal (before->meta->header, after->meta->header));
  g_assert_null (fsc_series_warn_of_conversion (source, FALSE));
  g_assert_nonnull (strstr (stripped, "indices"));
  g_assert_false (fsc_made_mentions (fsc_export_list_notices (kept, "a.png"), "indices"));
  g_assert_true (fsc_made_mentions (fsc_export_list_notices (kept, "a.ppm"), "indices"));
}

/* Labels of one colour, or of one grey, differ only in their indices. */
static void
test_png_keeps_its_palette (void)
{
  static const guint8 palettes[][8]
      = { { 10, 20, 30, 0, 10, 20, 30, 255 }, { 7, 7, 7, 255, 7, 7, 7, 255 } };

  for (gsize i = 0; i < G_N_ELEMENTS (palettes); i++)
    {
      png_image png = { .version = PNG_IMAGE_VERSION,
                        .width = 2,
                        .height = 1,
                        .colormap_entries = 2,
                        .format = PNG_FORMAT_RGBA_COLORMAP };
      const char *path = fsc_test_get_path ("a.png");

      g_assert_true (png_image_write_to_file (&png, path, FALSE, "\0\1", 0, palettes[i]));

      g_autoptr (FscSeries) series = fsc_open_series (path, NULL);

      g_assert_cmpmem (g_bytes_get_data (fsc_series_get_meta (series, 0)->header, NULL), 8,
                       palettes[i], 8);
      assert_palette_comes_back (series);
    }
}

static void
test_png_mask_stays_one_bit (void)
{
  g_autoptr (FscImage) mask = fsc_test_noise_image (fsc_shape_make (11, 3, 1, 1, FALSE), 1);
  g_autoptr (FscSeries) series = fsc_series_new_from_images (&mask, 1);
  g_autoptr (FscSeries) again = fsc_open_series (fsc_made_export (series, "a.png"), NULL);

  fsc_test_assert_same_frames (again, series);
}

/* Two pixels, of blue 10 and then of blue 40. */
static void
test_bmp (void)
{
  static const struct
  {
    int bits, compression, height;
    guint8 raster[8];
  } kinds[] = {
    { 1, 0, 1, { 0x40 } },
    { 4, 0, 1, { 0x01 } },
    { 8, 0, -1, { 0, 1 } },
    { 8, 1, 1, { 1, 0, 1, 1, 0, 1 } },
    { 4, 2, 1, { 2, 0x01, 0, 1 } },
    { 24, 0, 1, { 10, 20, 30, 40, 50, 60 } },
    { 32, 0, 1, { 10, 20, 30, 0, 40, 50, 60 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      const gint32 header[] = {
        70, 0, 62, 40, 2,        kinds[i].height, 1 | kinds[i].bits << 16, kinds[i].compression, 8,
        0,  0, 2,  0,  0x1e140a, 0x3c3228
      };
      GByteArray *file = g_byte_array_append (g_byte_array_new (), (const guint8 *)"BM", 2);

      g_byte_array_append (file, (const guint8 *)header, sizeof header);
      g_byte_array_append (file, kinds[i].raster, sizeof kinds[i].raster);

      g_autoptr (FscSeries) series = fsc_made_open (g_byte_array_free_to_bytes (file));
      g_autoptr (FscImage) image = fsc_series_read (series, 0, NULL);

      assert_row (image, 2, (gint32[]){ 10, 40 });
      if (kinds[i].bits <= 8)
        assert_palette_comes_back (series);
    }
}

static void
test_bmp_tells_of_alpha_and_deep_colour (void)
{
  static const guint32 header[]
      = { 74, 0, 70, 56, 1,          1,       1 | 32 << 16, 3,          4,
          0,  0, 0,  0,  0x3ff00000, 0xffc00, 0x3ff,        0xc0000000, 0 };
  GByteArray *file = g_byte_array_append (g_byte_array_new (), (const guint8 *)"BM", 2);
  g_autoptr (FscSeries) series = fsc_made_open (g_byte_array_free_to_bytes (
      g_byte_array_append (file, (const guint8 *)header, sizeof header)));

  g_assert_true (fsc_made_mentions (fsc_series_list_notices (series), "alpha"));
  g_assert_true (fsc_made_mentions (fsc_series_list_notices (series), "8-bit"));
}

/* 2x1x1x2 doubles, with a qform and an sform that differ, and an extension. */
static GBytes *
make_nifti (int version, gboolean is_swapped)
{
  FscNiftiHeader header = { .one = { .sizeof_hdr = sizeof header.one,
                                     .dim = { 4, 2, 1, 1, 2 },
                                     .datatype = DT_FLOAT64,
                                     .bitpix = 64,
                                     .pixdim = { 1, 1, 1, 1, 2 },
                                     .qform_code = 1,
                                     .quatern_d = 1,
                                     .qoffset_x = 9,
                                     .sform_code = 4,
                                     .srow_x = { 2 },
                                     .srow_y = { 0, 3 },
                                     .srow_z = { 0, 0, 4 },
                                     .vox_offset = sizeof header.one + 20,
                                     .magic = "n+1" } };
  gint32 extension[] = { 1, 16, NIFTI_ECODE_COMMENT, 0x21212121, 0 };
  double voxels[] = { 5, 6, 7, 8 };
  GByteArray *file = g_byte_array_new ();

  if (version == 2)
    {
      header.two = fsc_nifti_widen_header (&header.one);
      header.two.sizeof_hdr = sizeof header.two;
      header.two.vox_offset = sizeof header.two + sizeof extension;
      header.two.magic[2] = '2';
    }
  if (is_swapped)
    {
      swap_nifti_header (&header, version);
      fsc_samples_swap (extension + 1, 4, 2);
      fsc_samples_swap (voxels, sizeof *voxels, G_N_ELEMENTS (voxels));
    }
  g_byte_array_append (file, (const guint8 *)&header,
                       version == 1 ? sizeof header.one : sizeof header.two);
  g_byte_array_append (file, (const guint8 *)extension, sizeof extension);
  return g_byte_array_free_to_bytes (
      g_byte_array_append (file, (const guint8 *)voxels, sizeof voxels));
}

static void
test_nifti_comes_back_with_its_header (void)
{
  for (int i = 0; i < 4; i++)
    {
      g_autoptr (FscSeries) series = fsc_made_open (make_nifti (1 + i / 2, i % 2));
      g_autoptr (FscSeries) kept = fsc_made_archive (series);
      g_autoptr (GBytes) expected = make_nifti (1 + i / 2, FALSE);
      g_autoptr (GBytes) written = fsc_test_read_file (fsc_made_export (kept, "a.nii"));

      fsc_made_assert_dimensions (kept, 1, 2, 1);
      g_assert_true (g_bytes_equal (written, expected));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pictures/png-with-palette-or-alpha", test_png_with_palette_or_alpha);
  g_test_add_func ("/pictures/png-mask-stays-one-bit", test_png_mask_stays_one_bit);
  g_test_add_func ("/pictures/png-keeps-its-palette", test_png_keeps_its_palette);
  g_test_add_func ("/pictures/bmp", test_bmp);
  g_test_add_func ("/pictures/bmp-tells-of-alpha-and-deep-colour",
                   test_bmp_tells_of_alpha_and_deep_colour);
  g_test_add_func ("/pictures/nifti-comes-back-with-its-header",
                   test_nifti_comes_back_with_its_header);
  return g_test_run ();
}
