/* Uncompressed TIFF; BigTIFF where 32-bit offsets would not reach. Frames that came from TIFF go
 * back into its pages under its description. Other series with several axes become ImageJ
 * hyperstacks. */
#include <errno.h>
#include <glib/gstdio.h>

#include "codec/image/spacing.h"
#include "codec/image/stored.h"
#include "codec/io/note.h"
#include "codec/io/tiff-header.h"

#define MM_PER_CM 10.0
#define MM_PER_MICRON 0.001
#define STRIP_BYTES (1 << 18)
#define BIG_TIFF_FROM_BYTES (G_GUINT64_CONSTANT (3) << 30)

/* Pixels smaller than this are a microscope's, which ImageJ's users read in microns. */
#define MICROSCOPIC_MM 0.01

#define OME_NOTE_START "<!--\n"
#define OME_NOTE_END "-->"

typedef struct
{
  FscSeries *series;
  const FscShape *shape;
  const FscMeta *first;
  FscTiffHeader *header;
  gboolean is_rescaled, has_indices;
  FILE *stream;
  FscAtomicFile *file;
  const FscProgress *progress;
} Writer;

static gboolean
fail_writing (const Writer *writer, GError **error)
{
  return fsc_atomic_file_fail (writer->file, errno, error);
}

/* The source's header, if it describes these frames. */
static FscTiffHeader *
take_source_header (Writer *writer)
{
  const FscMeta *meta = writer->first;
  g_autoptr (FscTiffHeader) header
      = meta->header_format == FSC_HEADER_TIFF ? fsc_tiff_header_unpack (meta->header) : NULL;
  FscSampleType type = fsc_sample_type_choose (writer->shape, meta);
  gboolean has_indices = meta->unconverted == FSC_UNCONVERTED_INDICES;

  if (!header || writer->is_rescaled
      || header->frame_channels != (has_indices ? 1 : writer->shape->channels)
      || header->samples_per_pixel < header->frame_channels
      || (gint64)header->pages->len * fsc_tiff_header_count_page_frames (header)
             != fsc_series_get_n_frames (writer->series))
    return NULL;
  if (!fsc_sample_type_is_wide (header->type) || !fsc_sample_type_is_wide (type))
    header->type = type;
  if (header->bits != 1 || writer->shape->highest != 1 || header->samples_per_pixel > 1)
    header->bits = 8 * header->type.bytes;

  /* A palette of greys was applied when the file was read. */
  if (!has_indices && meta->colours.use != FSC_COLOURS_PSEUDO)
    g_array_set_size (header->colour_map, 0);
  writer->has_indices = has_indices;
  return g_steal_pointer (&header);
}

static void
append_imagej_number (GString *text, const char *key, double number)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (number > 0)
    g_string_append_printf (text, "%s=%s\n", key,
                            g_ascii_formatd (digits, sizeof digits, "%.9g", number));
}

static void
describe_as_imagej (const Writer *writer, FscTiffHeader *header)
{
  const FscGeometry *geometry = &writer->first->geometry;
  FscDimensions dimensions = fsc_series_get_dimensions (writer->series);
  double unit_mm = geometry->spacing_x < MICROSCOPIC_MM ? MM_PER_MICRON : 1;
  GString *text = g_string_new ("ImageJ=1.11a\n");
  int times = dimensions.volumes / dimensions.channels;

  fsc_tiff_header_order_as_imagej (header, dimensions);
  g_string_append_printf (
      text, "images=%u\nchannels=%d\nslices=%d\nframes=%d\nhyperstack=true\nmode=grayscale\n",
      header->pages->len, dimensions.channels, dimensions.slices, times);
  append_imagej_number (text, "finterval", writer->first->nifti.volume_interval_s);
  if (geometry->spacing_kind == FSC_SPACING_PATIENT)
    {
      FscSliceSpacing spacing;
      gboolean is_placed = fsc_series_measure_spacing (writer->series, &spacing);
      double gap_mm = is_placed ? fsc_vector_get_length (spacing.step) : geometry->thickness;

      g_string_append (text, unit_mm == 1 ? "unit=mm\n" : "unit=micron\n");
      append_imagej_number (text, "spacing", !is_placed || spacing.is_even ? gap_mm / unit_mm : 0);
      header->resolution_unit = RESUNIT_NONE;
      header->resolution[0] = unit_mm / geometry->spacing_x;
      header->resolution[1] = unit_mm / geometry->spacing_y;
    }
  header->description = g_string_free (text, FALSE);
}

static FscTiffHeader *
make_header (const Writer *writer)
{
  const FscMeta *meta = writer->first;
  FscTiffHeader *header = fsc_tiff_header_new ();
  FscDimensions dimensions = fsc_series_get_dimensions (writer->series);
  gboolean is_microscope_stack
      = meta->geometry.thickness > 0 && meta->geometry.spacing_x < MICROSCOPIC_MM;

  header->samples_per_pixel = header->frame_channels = writer->shape->channels;
  header->type = (writer->is_rescaled ? fsc_sample_type_choose_rescaled
                                      : fsc_sample_type_choose) (writer->shape, meta);
  header->bits = 8 * header->type.bytes;
  header->photometric = writer->shape->channels == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK;
  for (int i = 0;
       meta->colours.use == FSC_COLOURS_PSEUDO && header->bits == 8 && i < 3 * FSC_PALETTE_SIZE;
       i++)
    g_array_append_vals (header->colour_map,
                         &(guint16){ fsc_lut_look_up (&meta->colours.tables[i / FSC_PALETTE_SIZE],
                                                      i % FSC_PALETTE_SIZE) },
                         1);
  if (dimensions.volumes > 1 || is_microscope_stack)
    {
      describe_as_imagej (writer, header);
      return header;
    }
  fsc_tiff_header_order_as_imagej (header, dimensions);
  header->description = g_strdup ("");
  if (meta->geometry.spacing_kind == FSC_SPACING_PATIENT)
    {
      header->resolution_unit = RESUNIT_CENTIMETER;
      header->resolution[0] = MM_PER_CM / meta->geometry.spacing_x;
      header->resolution[1] = MM_PER_CM / meta->geometry.spacing_y;
    }
  return header;
}

static char *
write_note (const Writer *writer)
{
  const FscTiffHeader *header = writer->header;
  FscShape held = fsc_shape_make (1, 1, 1, MIN (header->bits, 16), writer->shape->lowest < 0);
  g_autoptr (FscMeta) meta = fsc_meta_copy (writer->first);

  if (writer->is_rescaled)
    {
      meta->slope = 1;
      meta->intercept = 0;
    }
  return fsc_note_write (writer->shape, meta,
                         fsc_sample_type_is_wide (header->type) || writer->has_indices ? NULL
                                                                                       : &held);
}

/* ImageJ's description must come first, and OME's must stay XML. */
static void
add_note (const Writer *writer)
{
  FscTiffHeader *header = writer->header;
  g_autofree char *rest = fsc_note_remove (header->description);
  g_autofree char *lines = write_note (writer);
  g_autoptr (GString) note = g_string_new (lines);
  GString *text = g_string_new (rest);

  if (fsc_tiff_is_ome (rest))
    {
      g_string_replace (text, OME_NOTE_START OME_NOTE_END, "", 1);
      g_string_replace (note, "--", "- ", 0);
      g_string_append (g_string_prepend (note, OME_NOTE_START), OME_NOTE_END);
    }

  const char *declaration_end
      = fsc_tiff_is_ome (rest) && g_str_has_prefix (rest, "<?") ? strchr (text->str, '>') : NULL;

  if (*lines && fsc_tiff_is_imagej (rest))
    g_string_append_printf (text, "%s%s", g_str_has_suffix (rest, "\n") ? "" : "\n", lines);
  else if (*lines)
    g_string_insert (text, declaration_end ? declaration_end + 1 - text->str : 0, note->str);
  g_free (header->description);
  header->description = g_string_free (text, FALSE);
}

static void
set_private_tag (TIFF *tiff, ttag_t tag, TIFFDataType type, const GArray *values)
{
  TIFFFieldInfo field
      = { tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, TRUE, TRUE, "ImageJ" };

  if (values->len > 0 && !TIFFFindField (tiff, tag, TIFF_ANY)
      && TIFFMergeFieldInfo (tiff, &field, 1) == 0)
    TIFFSetField (tiff, tag, (guint32)values->len, values->data);
}

/* libtiff reads an entry for every value of a sample. */
static void
set_colour_map (TIFF *tiff, const GArray *map)
{
  guint16 tables[3][FSC_PALETTE_SIZE] = { 0 };
  gsize count = map->len / 3;

  for (gsize channel = 0; channel < 3; channel++)
    memcpy (tables[channel], &g_array_index (map, guint16, channel * count),
            MIN (count, FSC_PALETTE_SIZE) * sizeof (guint16));
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
  TIFFSetField (tiff, TIFFTAG_COLORMAP, tables[0], tables[1], tables[2]);
}

static void
describe_page (TIFF *tiff, const Writer *writer, guint page)
{
  static const int sample_formats[] = {
    [FSC_SAMPLE_UNSIGNED] = SAMPLEFORMAT_UINT,
    [FSC_SAMPLE_SIGNED] = SAMPLEFORMAT_INT,
    [FSC_SAMPLE_FLOAT] = SAMPLEFORMAT_IEEEFP,
  };
  const FscTiffHeader *header = writer->header;
  int grey = writer->first->inverted ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;

  TIFFSetField (tiff, TIFFTAG_IMAGEWIDTH, writer->shape->width);
  TIFFSetField (tiff, TIFFTAG_IMAGELENGTH, writer->shape->height);
  TIFFSetField (tiff, TIFFTAG_SAMPLESPERPIXEL, header->samples_per_pixel);
  TIFFSetField (tiff, TIFFTAG_BITSPERSAMPLE, header->bits);
  TIFFSetField (tiff, TIFFTAG_SAMPLEFORMAT, sample_formats[header->type.kind]);
  TIFFSetField (tiff, TIFFTAG_PHOTOMETRIC,
                header->photometric == PHOTOMETRIC_RGB ? PHOTOMETRIC_RGB : grey);
  TIFFSetField (tiff, TIFFTAG_PLANARCONFIG,
                header->is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
  if (header->extra_samples->len > 0)
    TIFFSetField (tiff, TIFFTAG_EXTRASAMPLES, header->extra_samples->len,
                  header->extra_samples->data);
  if (header->colour_map->len >= 3 && header->bits <= 8)
    set_colour_map (tiff, header->colour_map);
  if (header->resolution_unit != 0)
    {
      TIFFSetField (tiff, TIFFTAG_RESOLUTIONUNIT, header->resolution_unit);
      TIFFSetField (tiff, TIFFTAG_XRESOLUTION, header->resolution[0]);
      TIFFSetField (tiff, TIFFTAG_YRESOLUTION, header->resolution[1]);
    }

  /* Each page of a plain stack has our note, for those who take the pages apart. */
  if (*header->description && (page == 0 || g_str_has_prefix (header->description, "Fractoscope ")))
    TIFFSetField (tiff, TIFFTAG_IMAGEDESCRIPTION, header->description);
  if (page > 0)
    return;
  set_private_tag (tiff, FSC_TIFFTAG_IMAGEJ_COUNTS, TIFF_LONG, header->imagej_counts);
  set_private_tag (tiff, FSC_TIFFTAG_IMAGEJ_DATA, TIFF_BYTE, header->imagej_data);
}

static FscImage *
read_frame (const Writer *writer, int index, GError **error)
{
  g_autoptr (FscImage) image = fsc_read_for_export (writer->series, index, writer->progress, error);

  return image && writer->has_indices ? fsc_image_restore_unconverted (image, error)
                                      : g_steal_pointer (&image);
}

/* `row` has room for a byte a sample, also where they are single bits. */
static void
pack_row (const Writer *writer, const FscImage *image, int y, guint8 *row)
{
  (writer->is_rescaled ? fsc_samples_pack_rescaled_row
                       : fsc_samples_pack_row) (writer->header->type, image, y, row);
  for (int x = 0; writer->header->bits == 1 && x < image->shape.width; x++)
    row[x / 8] = (x % 8 > 0 ? row[x / 8] : 0) | row[x] << (7 - x % 8);
}

static TIFF *
open_tiff (const Writer *writer)
{
  const FscTiffHeader *header = writer->header;
  guint64 total_bytes = (guint64)fsc_shape_get_area (writer->shape) * header->samples_per_pixel
                        * header->type.bytes * header->pages->len;
  g_autofree char *mode = g_strconcat ("wc", header->is_big_endian ? "b" : "l",
                                       total_bytes >= BIG_TIFF_FROM_BYTES ? "8" : "", NULL);

  return fsc_tiff_open_stream (writer->stream, mode);
}

static gboolean
write_in_order (const Writer *writer, guint8 *row, GError **error)
{
  g_autoptr (TIFF) tiff = open_tiff (writer);

  for (guint page = 0; tiff && page < writer->header->pages->len; page++)
    {
      g_autoptr (FscImage) image = read_frame (writer, page, error);

      if (!image)
        return FALSE;
      describe_page (tiff, writer, page);
      TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP,
                    (guint32)(1 + STRIP_BYTES / TIFFScanlineSize (tiff)));
      for (int y = 0; y < image->shape.height; y++)
        {
          pack_row (writer, image, y, row);
          if (TIFFWriteScanline (tiff, row, y, 0) < 0)
            return fail_writing (writer, error);
        }
      if (!TIFFWriteDirectory (tiff))
        return fail_writing (writer, error);
    }
  return tiff || fail_writing (writer, error);
}

/* Writes all directories and then all pages, as zeros, since ImageJ expects its pages without gaps.
 */
static gboolean
reserve_pages (const Writer *writer, guint8 *zeros, guint64 *offsets)
{
  g_autoptr (TIFF) tiff = open_tiff (writer);
  guint n_pages = writer->header->pages->len;

  for (guint page = 0; tiff && page < n_pages; page++)
    {
      describe_page (tiff, writer, page);
      TIFFSetField (tiff, TIFFTAG_ROWSPERSTRIP, writer->shape->height);
      if (!TIFFDeferStrileArrayWriting (tiff) || !TIFFWriteCheck (tiff, FALSE, "")
          || !TIFFWriteDirectory (tiff))
        return FALSE;
    }
  for (guint page = 0; tiff && page < n_pages; page++)
    {
      if (!(page == 0 ? TIFFSetDirectory (tiff, 0) : TIFFReadDirectory (tiff)))
        return FALSE;
      for (guint32 strip = 0; strip < TIFFNumberOfStrips (tiff); strip++)
        if (TIFFWriteRawStrip (tiff, strip, zeros, TIFFStripSize (tiff)) < 0)
          return FALSE;
      offsets[page] = TIFFGetStrileOffset (tiff, 0);
      if (!TIFFFlush (tiff))
        return FALSE;
    }
  return tiff != NULL;
}

static void
place_frame (const Writer *writer, const FscImage *image, FscTiffSamples samples, guint8 *row,
             guint8 *page)
{
  const FscTiffHeader *header = writer->header;
  gsize bytes = header->type.bytes, width = image->shape.width, channels = image->shape.channels;
  gsize pixel_step = header->is_planar ? 1 : header->samples_per_pixel;
  gsize sample_step = header->is_planar ? fsc_shape_get_area (&image->shape) : 1;

  for (int y = 0; y < image->shape.height; y++)
    {
      pack_row (writer, image, y, row);
      if (header->is_big_endian)
        fsc_samples_swap (row, bytes, width * channels);
      for (gsize channel = 0; channel < (samples.sample_step ? channels : 1); channel++)
        for (gsize x = 0; x < width; x++)
          memcpy (
              page
                  + ((y * width + x) * pixel_step + (samples.first_sample + channel) * sample_step)
                        * bytes,
              row + (x * channels + channel) * bytes, bytes);
    }
}

/* Frames are read in their own order, in which they decode fastest, and put into their pages. */
static gboolean
write_in_place (const Writer *writer, guint8 *row, GError **error)
{
  const FscTiffHeader *header = writer->header;
  gsize size = fsc_shape_get_area (writer->shape) * header->samples_per_pixel * header->type.bytes;
  g_autofree guint64 *offsets = g_new0 (guint64, header->pages->len);
  g_autofree guint8 *page = fsc_allocate (size, error);

  if (!page)
    return FALSE;
  if (!reserve_pages (writer, page, offsets))
    return fail_writing (writer, error);
  for (int i = 0; i < fsc_series_get_n_frames (writer->series); i++)
    {
      FscTiffSamples samples = fsc_tiff_header_find_frame (header, i);
      g_autoptr (FscImage) image = read_frame (writer, i, error);

      if (!image)
        return FALSE;
      if (samples.first_sample > 0
          && (fseeko (writer->stream, offsets[samples.page], SEEK_SET) != 0
              || fread (page, 1, size, writer->stream) != size))
        return fail_writing (writer, error);
      place_frame (writer, image, samples, row, page);
      if (fseeko (writer->stream, offsets[samples.page], SEEK_SET) != 0
          || fwrite (page, 1, size, writer->stream) != size)
        return fail_writing (writer, error);
    }
  return TRUE;
}

static gboolean
is_in_order (const FscTiffHeader *header)
{
  for (guint i = 0; i < header->pages->len; i++)
    if (g_array_index (header->pages, guint32, i) != i)
      return FALSE;
  return header->samples_per_pixel == header->frame_channels
         && (!header->is_planar || header->samples_per_pixel == 1)
         && !fsc_tiff_is_imagej (header->description);
}

static gboolean
write_pages (Writer *writer, GError **error)
{
  g_autoptr (FscTiffHeader) header = take_source_header (writer);

  if (!header)
    header = make_header (writer);
  writer->header = header;
  if (!is_in_order (header))
    header->bits = 8 * header->type.bytes;
  add_note (writer);

  g_autofree guint8 *row
      = g_malloc ((gsize)writer->shape->width * writer->shape->channels * header->type.bytes);

  return (is_in_order (header) ? write_in_order : write_in_place) (writer, row, error);
}

gboolean
fsc_write_tiff (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  Writer writer = {
    .series = series,
    .shape = fsc_series_get_shape (series),
    .first = fsc_meta_or_default (fsc_series_get_meta (series, 0)),
    .is_rescaled = fsc_export_needs_rescaled (series),
    .file = file,
    .progress = progress,

    /* libtiff reads back what it wrote, to link the pages. */
    .stream = g_fopen (fsc_atomic_file_get_temporary_path (file), "r+be"),
  };

  if (!writer.stream)
    return fail_writing (&writer, error);

  gboolean written = write_pages (&writer, error);

  if (fclose (writer.stream) != 0 && written)
    return fail_writing (&writer, error);
  return written;
}
