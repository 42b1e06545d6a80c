/* Uncompressed TIFF, a page a frame; BigTIFF where 32-bit offsets would not reach. */
#include <errno.h>
#include <glib/gstdio.h>

#include "codec/io/format.h"
#include "codec/io/note.h"
#include "codec/io/tiff-stream.h"

#define MM_PER_CM 10.0
#define STRIP_BYTES (1 << 18)
#define BIG_TIFF_FROM_BYTES (G_GUINT64_CONSTANT (3) << 30)

static void
describe_page (TIFF *tiff, const FscImage *image, FscSampleType type)
{
  static const int sample_formats[] = {
    [FSC_SAMPLE_UNSIGNED] = SAMPLEFORMAT_UINT,
    [FSC_SAMPLE_SIGNED] = SAMPLEFORMAT_INT,
    [FSC_SAMPLE_FLOAT] = SAMPLEFORMAT_IEEEFP,
  };
  const FscShape *shape = &image->shape;
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  FscShape held = fsc_shape_make (1, 1, 1, 8 * MIN (type.bytes, 2), shape->lowest < 0);
  g_autofree char *note = fsc_note_write (shape, meta, meta->quantiser.present ? NULL : &held);
  int grey = meta->inverted ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, shape->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, shape->height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, 8 * type.bytes);
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, sample_formats[type.kind]);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, shape->channels == 3 ? PHOTOMETRIC_RGB : grey);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, (guint32)(1 + STRIP_BYTES / TIFFScanlineSize (tiff)));
  if (*note)
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, note);
  if (meta->geometry.spacing_kind == FSC_SPACING_PATIENT)
    {
      TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_CENTIMETER);
      TIFFSetField (tiff, TIFFTAG_XRESOLUTION, MM_PER_CM / meta->geometry.spacing_x);
      TIFFSetField (tiff, TIFFTAG_YRESOLUTION, MM_PER_CM / meta->geometry.spacing_y);
    }
}

static gboolean
write_page (TIFF *tiff, const FscImage *image, FscSampleType type)
{
  describe_page (tiff, image, type);

  g_autofree guint8 *row = g_malloc (TIFFScanlineSize (tiff));

  for (int y = 0; y < image->shape.height; y++)
    {
      fsc_samples_pack_row (type, image, y, row);
      if (TIFFWriteScanline (tiff, row, y, 0) < 0)
        return FALSE;
    }
  return TIFFWriteDirectory (tiff);
}

static gboolean
write_pages (FscSeries *series, FILE *stream, FscAtomicFile *file, const FscProgress *progress,
             GError **error)
{
  const FscShape *shape = fsc_series_get_shape (series);
  int n_frames = fsc_series_get_n_frames (series);
  FscSampleType type = fsc_sample_type_choose (shape, fsc_series_get_meta (series, 0));
  guint64 total_bytes = (guint64)fsc_shape_get_n_samples (shape) * type.bytes * n_frames;
  g_autoptr (TIFF) tiff
      = fsc_tiff_open_stream (stream, total_bytes >= BIG_TIFF_FROM_BYTES ? "w8" : "w");

  if (!tiff)
    return fsc_atomic_file_fail (file, errno, error);
  for (int i = 0; i < n_frames; i++)
    {
      g_autoptr (FscImage) image = fsc_read_for_export (series, i, progress, error);

      if (!image)
        return FALSE;
      if (!write_page (tiff, image, type))
        return fsc_atomic_file_fail (file, errno, error);
    }
  return TRUE;
}

gboolean
fsc_write_tiff (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  /* libtiff reads back what it wrote, to link the pages. */
  FILE *stream = g_fopen (fsc_atomic_file_get_draft_path (file), "r+be");

  if (!stream)
    return fsc_atomic_file_fail (file, errno, error);

  gboolean written = write_pages (series, stream, file, progress, error);

  if (fclose (stream) != 0 && written)
    return fsc_atomic_file_fail (file, errno, error);
  return written;
}
