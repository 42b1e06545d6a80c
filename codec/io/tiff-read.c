/* TIFF and BigTIFF, a page a frame, in strips or tiles. */
#include "codec/base/limits.h"
#include "codec/io/format.h"
#include "codec/io/note.h"
#include "codec/io/tiff-stream.h"

#define MM_PER_CM 10.0
#define MM_PER_MICRON 0.001

/* Without padding, so that pages compare as memory. */
typedef struct
{
  guint32 width, height;
  guint16 bits, samples_per_pixel, sample_format, photometric;
} Page;

/* A strip or a tile of one plane, or of all. */
typedef struct
{
  guint32 x, y, width, height;
  int plane; /* -1 where the samples of a pixel lie together */
  gsize row_bytes;
  guint8 *data;
} Block;

static gboolean
sniff (const guint8 *head, gsize size)
{
  if (size < 4 || head[0] != head[1] || (head[0] != 'I' && head[0] != 'M'))
    return FALSE;

  int version = head[0] == 'I' ? fsc_load_le16 (head + 2) : fsc_load_be16 (head + 2);

  return version == TIFF_VERSION_CLASSIC || version == TIFF_VERSION_BIG;
}

static gboolean
fail_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The TIFF file is cut short or damaged: %s",
                   fsc_tiff_get_error ());
}

static guint16
get_short (TIFF *tiff, ttag_t tag, guint16 fallback)
{
  TIFFGetField (tiff, tag, &fallback);
  return fallback;
}

static Page
get_page (TIFF *tiff)
{
  Page page = {
    .bits = get_short (tiff, TIFFTAG_BITSPERSAMPLE, 1),
    .samples_per_pixel = get_short (tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
    .sample_format = get_short (tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
    .photometric = get_short (tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
  };

  TIFFGetField (tiff, TIFFTAG_IMAGEWIDTH, &page.width);
  TIFFGetField (tiff, TIFFTAG_IMAGELENGTH, &page.height);
  return page;
}

/* Colour models other than grey, RGB and a small palette are left to libtiff, which gives RGB. */
static gboolean
needs_conversion (const Page *page)
{
  return page->photometric > PHOTOMETRIC_PALETTE
         || (page->photometric == PHOTOMETRIC_PALETTE && page->bits > 8);
}

static gboolean
is_packed (const Page *page)
{
  return page->bits % 8 != 0;
}

static FscSampleType
get_sample_type (const Page *page)
{
  FscSampleType type = { FSC_SAMPLE_UNSIGNED, (page->bits + 7) / 8 };

  if (page->sample_format == SAMPLEFORMAT_INT)
    type.kind = FSC_SAMPLE_SIGNED;
  else if (page->sample_format == SAMPLEFORMAT_IEEEFP)
    type.kind = FSC_SAMPLE_FLOAT;
  return type;
}

static gboolean
has_supported_samples (const Page *page)
{
  gboolean is_wide = page->bits == 32 || page->bits == 64;

  if (page->sample_format == SAMPLEFORMAT_IEEEFP)
    return is_wide;
  if (page->sample_format == SAMPLEFORMAT_INT)
    return is_wide || page->bits == 8 || page->bits == 16;
  return page->sample_format <= SAMPLEFORMAT_VOID
         && (is_wide || (page->bits >= 1 && page->bits <= 16));
}

static gboolean
get_colours (TIFF *tiff, const Page *page, FscColours *colours)
{
  guint16 *map[3];

  if (page->photometric != PHOTOMETRIC_PALETTE || needs_conversion (page)
      || !TIFFGetField (tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
    return FALSE;
  *colours = (FscColours){ 0 };
  for (int i = 0; i < 1 << page->bits; i++)
    for (int channel = 0; channel < 3; channel++)
      colours->rgb[i][channel] = map[channel][i] >> 8;
  return TRUE;
}

/* Several samples a pixel are colour, also where a writer has called them grey, unless the second
 * is transparency. */
static gboolean
describe_samples (TIFF *tiff, const Page *page, FscFileLayout *layout, GError **error)
{
  static const FscSampleType byte = { FSC_SAMPLE_UNSIGNED, 1 };
  int channels = page->samples_per_pixel >= 3 ? 3 : 1;
  FscColours colours;
  char cause[1024];

  if (needs_conversion (page) && !TIFFRGBAImageOK (tiff, cause))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "This kind of TIFF is not supported: %s", cause);
  if (!has_supported_samples (page) || page->samples_per_pixel > 4)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "A TIFF pixel of %d samples of %d bits in format %d is not supported",
                     page->samples_per_pixel, page->bits, page->sample_format);
  if (needs_conversion (page))
    fsc_file_layout_set_shape (layout, page->width, page->height, 3, byte);
  else if (get_colours (tiff, page, &colours))
    fsc_file_layout_set_shape (layout, page->width, page->height,
                               fsc_colours_count_channels (&colours), byte);
  else
    {
      fsc_file_layout_set_shape (layout, page->width, page->height, channels,
                                 get_sample_type (page));
      if (is_packed (page))
        layout->shape.highest = (1 << page->bits) - 1;
    }
  return fsc_file_layout_check (layout, error);
}

/* A resolution in inches is a printer's. Instruments give centimetres, and ImageJ names its unit in
 * the description. */
static void
describe_spacing (TIFF *tiff, const char *description, FscFileLayout *layout)
{
  float across = 0, down = 0;
  double unit_mm = 0;

  if (get_short (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE) == RESUNIT_CENTIMETER)
    unit_mm = MM_PER_CM;
  else if (strstr (description, "\nunit=micron") || strstr (description, "\nunit=um")
           || strstr (description, "\nunit=\\u00B5m"))
    unit_mm = MM_PER_MICRON;
  else if (strstr (description, "\nunit=mm"))
    unit_mm = 1;
  TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &across);
  TIFFGetField (tiff, TIFFTAG_YRESOLUTION, &down);
  if (unit_mm > 0 && across > 0 && down > 0)
    fsc_geometry_set_spacing (&fsc_file_layout_get_meta (layout)->geometry, FSC_SPACING_PATIENT,
                              unit_mm / (layout->turn.transpose ? down : across),
                              unit_mm / (layout->turn.transpose ? across : down));
}

static gboolean
check_extent (TIFF *tiff, const FscInput *input, GError **error)
{
  guint32 n_blocks = TIFFIsTiled (tiff) ? TIFFNumberOfTiles (tiff) : TIFFNumberOfStrips (tiff);

  for (guint32 i = 0; i < n_blocks; i++)
    {
      guint64 offset = TIFFGetStrileOffset (tiff, i);

      if (offset > input->size || TIFFGetStrileByteCount (tiff, i) > input->size - offset)
        return fsc_fail_cut_short (error);
    }
  return TRUE;
}

/* Thumbnails and the smaller levels of a slide are no frames. */
static gboolean
list_pages (TIFF *tiff, const FscInput *input, GArray *offsets, GError **error)
{
  Page first = get_page (tiff);
  gboolean is_slide = TIFFIsTiled (tiff);

  for (;;)
    {
      Page page = get_page (tiff);
      guint64 offset = TIFFCurrentDirOffset (tiff);
      guint32 role = 0;

      TIFFGetField (tiff, TIFFTAG_SUBFILETYPE, &role);
      if (memcmp (&page, &first, sizeof page) == 0)
        g_array_append_val (offsets, offset);
      else if (!(role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK))
               && !(is_slide && page.width < first.width))
        return fsc_fail (
            error, FSC_ERROR_UNSUPPORTED,
            "The pages differ in size or kind: %ux%u of %d bits, then %ux%u of %d bits",
            first.width, first.height, first.bits * first.samples_per_pixel, page.width,
            page.height, page.bits * page.samples_per_pixel);
      if (!check_extent (tiff, input, error))
        return FALSE;
      if (TIFFLastDirectory (tiff) || offsets->len > FSC_MAX_FRAMES)
        return TRUE;
      if (!TIFFReadDirectory (tiff))
        return fail_damaged (error);
    }
}

/* The number of images that ImageJ says a stack has, or 0. */
static gint64
count_imagej_images (const char *description)
{
  static const char key[] = "\nimages=";
  const char *line = g_str_has_prefix (description, "ImageJ=") ? strstr (description, key) : NULL;

  return line ? g_ascii_strtoll (line + strlen (key), NULL, 10) : 0;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  g_autoptr (TIFF) tiff = fsc_tiff_open_stream (input->stream, "r");
  const char *text = "";

  if (!tiff)
    return fail_damaged (error);
  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &text);

  g_autofree char *description = g_strdup (text);
  Page page = get_page (tiff);
  int compression = get_short (tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  GArray *offsets = layout->details = g_array_new (FALSE, FALSE, sizeof (guint64));

  layout->free_details = (GDestroyNotify)g_array_unref;
  if (!TIFFIsCODECConfigured (compression))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "TIFF compression %d is not supported",
                     compression);
  if (!describe_samples (tiff, &page, layout, error))
    return FALSE;
  layout->turn = fsc_orientation_from_tag (get_short (tiff, TIFFTAG_ORIENTATION, 0));
  describe_spacing (tiff, description, layout);
  fsc_note_read (description, layout);
  if (page.photometric == PHOTOMETRIC_MINISWHITE)
    fsc_file_layout_get_meta (layout)->inverted = TRUE;
  if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG)
    fsc_meta_add_lossy_step (fsc_file_layout_get_meta (layout), 0, FSC_LOSSY_METHOD_JPEG);
  if (!list_pages (tiff, input, offsets, error))
    return FALSE;
  layout->n_frames = offsets->len;
  if (layout->n_frames == 1 && count_imagej_images (description) > 1
      && input->size / 2
             >= fsc_shape_get_area (&layout->shape) * page.samples_per_pixel * page.bits / 8)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "This ImageJ stack lists only its first page; save it as BigTIFF");
  return TRUE;
}

static void
unpack_block (const Page *page, const Block *block, int channels, FscImage *image)
{
  gsize width = MIN (block->width, page->width - block->x);
  gsize stride = block->plane < 0 ? page->samples_per_pixel : 1;
  FscSampleType type = get_sample_type (page);

  for (int channel = 0; channel < channels; channel++)
    {
      gsize skip = block->plane < 0 ? channel : 0;

      if (block->plane >= 0 && block->plane != channel)
        continue;
      for (gsize y = 0; y < MIN (block->height, page->height - block->y); y++)
        {
          const guint8 *row = block->data + y * block->row_bytes;
          gsize first = ((gsize)channel * page->height + block->y + y) * page->width + block->x;

          if (!is_packed (page))
            fsc_samples_unpack (type, row + skip * type.bytes, stride, width, image, first);
          else
            for (gsize x = 0; x < width; x++)
              image->samples[first + x]
                  = fsc_samples_get_packed (row, x * stride + skip, page->bits);
        }
    }
}

static gboolean
read_block (TIFF *tiff, const Page *page, const Block *block)
{
  guint16 plane = MAX (block->plane, 0);
  tmsize_t needed = block->row_bytes * MIN (block->height, page->height - block->y);

  if (TIFFIsTiled (tiff))
    return TIFFReadTile (tiff, block->data, block->x, block->y, 0, plane) >= needed;
  return TIFFReadEncodedStrip (tiff, TIFFComputeStrip (tiff, block->y, plane), block->data, -1)
         >= needed;
}

static gboolean
read_blocks (TIFF *tiff, const Page *page, int channels, FscImage *image, GError **error)
{
  gboolean is_tiled = TIFFIsTiled (tiff);
  gboolean is_planar = get_short (tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
  g_autofree guint8 *data
      = fsc_allocate (is_tiled ? TIFFTileSize (tiff) : TIFFStripSize (tiff), error);
  Block block = {
    .width = page->width,
    .height = page->height,
    .row_bytes = is_tiled ? TIFFTileRowSize (tiff) : TIFFScanlineSize (tiff),
    .data = data,
  };

  if (!data)
    return FALSE;
  if (is_tiled)
    TIFFGetField (tiff, TIFFTAG_TILEWIDTH, &block.width);
  TIFFGetField (tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &block.height);
  block.width = CLAMP (block.width, 1, page->width);
  block.height = CLAMP (block.height, 1, page->height);
  for (block.plane = is_planar ? 0 : -1; block.plane < (is_planar ? channels : 0); block.plane++)
    for (block.y = 0; block.y < page->height; block.y += block.height)
      for (block.x = 0; block.x < page->width; block.x += block.width)
        {
          if (!read_block (tiff, page, &block))
            return fail_damaged (error);
          unpack_block (page, &block, channels, image);
        }
  return TRUE;
}

static gboolean
read_converted (TIFF *tiff, const Page *page, FscImage *image, GError **error)
{
  gsize area = fsc_shape_get_area (&image->shape);
  g_autofree guint32 *raster = fsc_allocate (area * sizeof *raster, error);

  if (!raster)
    return FALSE;

  /* Asking for the file's own orientation leaves the rows as they are stored. */
  if (!TIFFReadRGBAImageOriented (tiff, page->width, page->height, raster,
                                  get_short (tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT), TRUE))
    return fail_damaged (error);
  for (gsize i = 0; i < area; i++)
    {
      image->samples[i] = TIFFGetR (raster[i]);
      image->samples[area + i] = TIFFGetG (raster[i]);
      image->samples[2 * area + i] = TIFFGetB (raster[i]);
    }
  return TRUE;
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  g_autoptr (TIFF) tiff = fsc_tiff_open_stream (input->stream, "r");
  const GArray *offsets = layout->details;
  FscFileLayout found = { .n_frames = 1 };
  FscColours colours;

  if (!tiff || !TIFFSetSubDirectory (tiff, g_array_index (offsets, guint64, index)))
    return fail_damaged (error);

  Page page = get_page (tiff);

  if (!describe_samples (tiff, &page, &found, error))
    return FALSE;
  if (!fsc_shape_has_size (&found.shape, &image->shape) || found.is_wide != layout->is_wide)
    return fsc_fail_changed (error);
  if (needs_conversion (&page))
    return read_converted (tiff, &page, image, error);
  if (!get_colours (tiff, &page, &colours))
    return read_blocks (tiff, &page, image->shape.channels, image, error);
  if (!read_blocks (tiff, &page, 1, image, error))
    return FALSE;
  fsc_colours_apply (&colours, image);
  return TRUE;
}

const FscFormat fsc_format_tiff = { sniff, read_header, read_frame };
