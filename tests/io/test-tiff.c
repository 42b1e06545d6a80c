/* TIFF's channels, axes and codings. */
#include "codec/image/display.h"
#include "codec/io/open.h"
#include "codec/io/tiff-stream.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define SIDE 16

typedef struct
{
  const char *mode, *description;
  int pages, samples, photometric, extra_kind, compression;
  gboolean is_planar, is_tiled;
  guint16 *map; /* for all three colours but blue, which is its mirror */
} Kind;

static void
describe_page (TIFF *tiff, const Kind *kind, int page)
{
  guint16 extra[8], mirror[FSC_PALETTE_SIZE];
  int n_extra = kind->samples - (kind->photometric == PHOTOMETRIC_RGB ? 3 : 1);

  for (int i = 0; i < n_extra; i++)
    extra[i] = kind->extra_kind;
  for (int i = 0; kind->map && i < FSC_PALETTE_SIZE; i++)
    mirror[i] = kind->map[FSC_PALETTE_SIZE - 1 - i];
  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, SIDE);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, SIDE);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, kind->samples);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, kind->photometric);
  TIFFSetField (tiff, TIFFTAG_COMPRESSION, MAX (kind->compression, COMPRESSION_NONE));
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG,
                kind->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
  TIFFSetField (tiff, TIFFTAG_XRESOLUTION, 4.0);
  TIFFSetField (tiff, TIFFTAG_YRESOLUTION, 4.0);
  TIFFSetField (tiff, kind->is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, SIDE);
  if (kind->is_tiled)
    TIFFSetField (tiff, TIFFTAG_TILEWIDTH, SIDE);
  if (n_extra > 0)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, n_extra, extra);
  if (kind->map)
    TIFFSetField (tiff, TIFFTAG_COLORMAP, kind->map, kind->map, mirror);
  if (kind->description && page == 0)
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, kind->description);
}

/* Sample s of pixel i of page p is 10 p + s + i mod 7. */
static FscSeries *
open_made (const Kind *kind)
{
  const char *path = fsc_test_get_path ("made.tif");
  TIFF *tiff = TIFFOpen (path, kind->mode ? kind->mode : "w");
  int together = kind->is_planar ? 1 : kind->samples, size = SIDE * SIDE * together;
  guint8 data[SIDE * SIDE * 8];

  for (int page = 0; page < kind->pages; page++)
    {
      describe_page (tiff, kind, page);
      for (int plane = 0; plane < kind->samples / together; plane++)
        {
          for (int i = 0; i < size; i++)
            data[i] = 10 * page + plane + i % together + i / together % 7;
          g_assert_cmpint ((kind->is_tiled ? TIFFWriteEncodedTile
                                           : TIFFWriteEncodedStrip) (tiff, plane, data, size),
                           ==, size);
        }
      g_assert_true (TIFFWriteDirectory (tiff));
    }
  TIFFClose (tiff);
  return fsc_open_series (path, NULL);
}

/* Through a lossless archive, into the same samples and description. */
static FscSeries *
round_trip (FscSeries *series, const Kind *kind)
{
  g_autoptr (FscSeries) kept = fsc_made_archive (series);
  const char *path = fsc_made_export (kept, "out.tif");
  g_autoptr (TIFF) tiff = TIFFOpen (path, "r");
  FscSeries *again = fsc_open_series (path, NULL);
  const char *description = NULL;
  guint16 samples = 0, photometric = 0;

  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
  TIFFGetField (tiff, TIFFTAG_SAMPLESPERPIXEL, &samples);
  TIFFGetField (tiff, TIFFTAG_PHOTOMETRIC, &photometric);
  g_assert_cmpstr (description, ==, kind->description);
  g_assert_cmpint (samples, ==, kind->samples);
  g_assert_cmpint (photometric, ==, kind->photometric);
  fsc_test_assert_same_frames (again, series);
  return again;
}

static void
test_every_channel_is_kept (void)
{
  static const int codings[]
      = { COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_PACKBITS };
  static const char *const modes[] = { "wl", "wb", "w8" };

  for (int i = 0; i < 12; i++)
    {
      Kind kind = { modes[i % 3],
                    .pages = 2,
                    .samples = 5,
                    .photometric = i < 6 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB,
                    .compression = codings[i % 4],
                    .is_planar = i / 2 % 2,
                    .is_tiled = i / 4 % 2 };
      g_autoptr (FscSeries) series = open_made (&kind);
      g_autoptr (FscSeries) again = round_trip (series, &kind);

      fsc_made_assert_firsts (again, (int[]){ 0, 10, 1, 11, 2, 12, 3, 13, 4, 14, -1 });
      fsc_made_assert_dimensions (again, 2, 5, 5);
    }
}

static void
test_alpha_is_a_channel_beside_the_colour (void)
{
  Kind kind = {
    .pages = 1, .samples = 4, .photometric = PHOTOMETRIC_RGB, .extra_kind = EXTRASAMPLE_UNASSALPHA
  };
  g_autoptr (FscSeries) series = open_made (&kind);
  g_autoptr (FscSeries) again = round_trip (series, &kind);
  g_autofree char *label = fsc_series_describe_volume (again, 1);

  fsc_made_assert_firsts (again, (int[]){ 0, 3, -1 });
  g_assert_cmpint (fsc_series_get_shape (again)->channels, ==, 3);
  g_assert_cmpstr (label, ==, "Channel 2 of 2: alpha");
}

static void
test_numbered_files_stack_with_their_channels (void)
{
  g_autoptr (FscSeries) one
      = open_made (&(Kind){ .pages = 1, .samples = 2, .photometric = PHOTOMETRIC_MINISBLACK });

  g_assert_cmpint (g_mkdir (fsc_test_get_path ("stack"), 0700), ==, 0);
  fsc_made_export (one, "stack/1.tif");
  fsc_made_export (one, "stack/2.tif");

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_path ("stack"), NULL);

  fsc_made_assert_firsts (series, (int[]){ 0, 0, 1, 1, -1 });
  fsc_made_assert_dimensions (series, 2, 2, 2);
}

static FscMeta *
crop_and_mark (FscMeta *meta, gpointer is_cropped)
{
  g_autoptr (FscMeta) lossy = fsc_meta_new_lossy (meta, 5, FSC_LOSSY_METHOD_FRACTAL);

  return is_cropped
             ? fsc_meta_new_resampled (lossy, &(FscRect){ 0, 0, SIDE, SIDE }, SIDE, SIDE, "Cropped")
             : g_steal_pointer (&lossy);
}

/* Three slices of two channels, with pixels of 0.25 um, 2 um apart. */
static void
check_hyperstack (const char *description, const int *firsts)
{
  Kind kind = {
    .description = description, .pages = 6, .samples = 1, .photometric = PHOTOMETRIC_MINISBLACK
  };
  g_autoptr (FscSeries) series = open_made (&kind);
  g_autoptr (FscSeries) lossy
      = fsc_series_new_mapped (series, &(FscSeriesMap){ .derive_meta = crop_and_mark });
  g_autoptr (FscSeries) cropped = fsc_series_new_mapped (
      series, &(FscSeriesMap){ .derive_meta = crop_and_mark, .data = series });
  FscSeries *all[]
      = { round_trip (series, &kind), fsc_open_series (fsc_made_export (lossy, "lossy.tif"), NULL),
          fsc_open_series (fsc_made_export (cropped, "crop.tif"), NULL) };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    {
      g_autoptr (FscSeries) again = all[i];
      const FscMeta *meta = fsc_series_get_meta (again, 5);

      fsc_made_assert_firsts (again, firsts);
      fsc_made_assert_dimensions (again, 3, 2, 2);
      g_assert_cmpfloat_with_epsilon (meta->geometry.spacing_y, 0.00025, 1e-9);
      g_assert_cmpfloat_with_epsilon (meta->geometry.thickness, 0.002, 1e-9);
      g_assert_cmpuint (meta->lossy_steps->len, ==, i > 0);
    }
}

static void
test_imagej_hyperstack (void)
{
  check_hyperstack ("ImageJ=1.53\nimages=6\nchannels=2\nslices=3\nunit=micron\nspacing=2\n",
                    (int[]){ 0, 20, 40, 10, 30, 50, -1 });
}

#define OME(pages)                                                                                 \
  "<?xml version=\"1.0\"?><OME><Image><Pixels DimensionOrder=\"XYZCT\" SizeZ=\"3\" SizeC=\"2\" "   \
  "SizeT=\"1\" "                                                                                   \
  "PhysicalSizeX=\"0.25\" PhysicalSizeY=\"250\" PhysicalSizeYUnit=\"nm\" "                         \
  "PhysicalSizeZ=\"2\">" pages "</Pixels></Image></OME>"

static void
test_ome (void)
{
  check_hyperstack (OME ("<TiffData/>"), (int[]){ 0, 10, 20, 30, 40, 50, -1 });
  check_hyperstack (OME ("<TiffData IFD=\"3\" PlaneCount=\"3\"/><TiffData IFD=\"0\" FirstC=\"1\" "
                         "PlaneCount=\"3\"/>"),
                    (int[]){ 30, 40, 50, 0, 10, 20, -1 });
}

static void
test_intensities_under_a_table_stay_intensities (void)
{
  guint16 map[FSC_PALETTE_SIZE];
  Kind kind = { .pages = 1, .samples = 1, .photometric = PHOTOMETRIC_PALETTE, .map = map };

  for (int is_smooth = 0; is_smooth < 2; is_smooth++)
    {
      for (int i = 0; i < FSC_PALETTE_SIZE; i++)
        map[i] = is_smooth ? i * 0x101 : i / 2 % 2 * 0xffff;

      g_autoptr (FscSeries) series = open_made (&kind);
      g_autoptr (FscSeries) again = round_trip (series, &kind);
      g_autoptr (FscImage) image = fsc_series_read (again, 0, NULL);
      FscDisplay display = fsc_display_default (image);
      g_autoptr (FscImage) shown = fsc_display_render (&display, image, NULL);

      g_assert_cmpint ((is_smooth ? image : image->unconverted)->samples[3], ==, 3);
      g_assert_cmpint (fsc_image_get_plane (shown, 2)[3], ==, map[252] >> 8);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tiff/every-channel-is-kept", test_every_channel_is_kept);
  g_test_add_func ("/tiff/alpha-is-a-channel-beside-the-colour",
                   test_alpha_is_a_channel_beside_the_colour);
  g_test_add_func ("/tiff/numbered-files-stack-with-their-channels",
                   test_numbered_files_stack_with_their_channels);
  g_test_add_func ("/tiff/imagej-hyperstack", test_imagej_hyperstack);
  g_test_add_func ("/tiff/ome", test_ome);
  g_test_add_func ("/tiff/intensities-under-a-table-stay-intensities",
                   test_intensities_under_a_table_stay_intensities);
  return g_test_run ();
}
