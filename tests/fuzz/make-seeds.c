/* Writes small sound files for each fuzzer, into the folders archive, exact, image and metadata. */
#include "codec/archive/exact.h"
#include "codec/file/encode.h"
#include "codec/image/meta-pack.h"
#include "codec/io/export.h"
#include "codec/io/open.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static const FscEncodeOptions modes[] = {
  { 0 },
  { .detail = TRUE },
  { .bounded = TRUE, .max_error = 2, .protect = { 2, 2, 5, 5 } },
  { .grey_bounded = TRUE, .max_grey_error = 2, .n_windows = 1, .windows = { { 40, 400 } } },
  { .bounded = TRUE },
  { .preset = FSC_PRESET_PAPER },
  { .codec = FSC_CODEC_STACK },
};

static const char *const endings[] = { "png", "pnm", "tif", "nii", "nii.gz", "dcm" };

/* Files of kinds that are read but not written. */
static const char TEXT_PGM[] = "P2\n# a comment\n2 2\n300\n1 2\n3 300\n";
static const char RLE_BMP[] = "BM\x48\0\0\0\0\0\0\0\x3e\0\0\0\x28\0\0\0\2\0\0\0\2\0\0\0\1\0\x08\0"
                              "\1\0\0\0\x0a\0\0\0\0\0\0\0\0\0\0\0\2\0\0\0\0\0\0\0"
                              "\0\0\0\0\xff\x80\0\0\2\1\0\0\1\0\1\1\0\1";

static FscMeta *
make_meta (void)
{
  FscMeta *meta = fsc_meta_new ();

  meta->padding = (FscPadding){ TRUE, -2048, -1000 };
  meta->geometry = (FscGeometry){ FSC_SPACING_PATIENT, 1, 2, 3, TRUE, { 1 }, { 0, 1 }, TRUE };
  fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, "Seed");
  fsc_meta_add_window (meta, (FscVoi){ 40, 400 });
  fsc_meta_add_lossy_step (meta, 10, FSC_LOSSY_METHOD_JPEG);
  return meta;
}

static void
write_archives (FscSeries *series, int number)
{
  for (gsize i = 0; i < G_N_ELEMENTS (modes); i++)
    {
      g_autofree char *path = g_strdup_printf ("archive/%d-%zu", number, i);
      g_autoptr (FscArchive) archive = NULL;

      fsc_report_free (
          fsc_series_encode_to_archive (series, &modes[i], fsc_test_cpu (), &archive, NULL, NULL));
      fsc_archive_save (archive, NULL, path, NULL, NULL);
    }
}

static void
write_images (FscSeries *series, int number)
{
  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    {
      g_autofree char *path = g_strdup_printf ("image/%d.%s", number, endings[i]);

      fsc_export_series (series, path, FSC_OVERWRITE_ALLOWED, NULL, NULL);
    }
}

static void
write_metadata (FscMeta *plain)
{
  g_autoptr (FscImage) dicom = fsc_open_image ("image/0.dcm", 0, NULL);
  g_autoptr (GBytes) packed = fsc_meta_pack ((FscMeta *[]){ plain, dicom->meta }, 2);
  g_autoptr (GZlibDecompressor) inflater = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW);
  char text[1 << 14];
  gsize read, length;

  g_converter_convert (G_CONVERTER (inflater), g_bytes_get_data (packed, NULL),
                       g_bytes_get_size (packed), text, sizeof text, G_CONVERTER_INPUT_AT_END,
                       &read, &length, NULL);
  g_file_set_contents ("metadata/0", text, length, NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (FscMeta) meta = make_meta ();

  if (argc != 2 || g_mkdir_with_parents (argv[1], 0777) != 0 || g_chdir (argv[1]) != 0)
    return 1;
  g_mkdir ("archive", 0777);
  g_mkdir ("exact", 0777);
  g_mkdir ("image", 0777);
  g_mkdir ("metadata", 0777);
  for (int i = 0; i < 3; i++)
    {
      FscShape shape = fsc_shape_make (20, 13, i == 1 ? 3 : 1, i ? 8 : 12, i == 0);
      g_autoptr (FscSeries) series
          = fsc_test_phantom_series (shape, i == 2 ? 3 : 1, i ? NULL : meta);

      write_archives (series, i);
      write_images (series, i);
    }
  g_file_set_contents ("image/text.pgm", TEXT_PGM, -1, NULL);
  g_file_set_contents ("image/runs.bmp", RLE_BMP, sizeof RLE_BMP - 1, NULL);
  write_metadata (meta);
  fsc_exact_report_free (fsc_exact_encode (
      (const char *[]){ "image/0.pnm", "image/1.png", "image/2.nii", "metadata", NULL }, "exact/0",
      FSC_OVERWRITE_ALLOWED, fsc_test_cpu (), NULL, NULL));

  g_autoptr (FscSeries) two_groups = fsc_test_phantom_series (fsc_shape_make (8, 8, 1, 8, FALSE),
                                                              FSC_GROUP_MAX_FRAMES + 1, NULL);

  write_archives (two_groups, 3);
  return 0;
}
