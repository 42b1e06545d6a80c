/* TIFF and BigTIFF, in strips or tiles. A page is a frame, or one for each of its channels. */
#include "codec/base/limits.h"
#include "codec/image/stored.h"
#include "codec/io/note.h"
#include "codec/io/tiff-header.h"

#define MM_PER_CM 10.0

/* The largest step between neighbouring entries of a table that colours intensities. */
#define SMOOTH_STEP (32 << 8)

/* Without padding, so that pages compare as memory. */
typedef struct
{
  guint32 width, height;
  guint16 bits, samples_per_pixel, sample_format, photometric;
} Page;

typedef struct
{
  Page page;       /* what all pages are */
  GArray *offsets; /* guint64, of each page */
  FscTiffHeader *header;
  gboolean has_intensities; /* under its colour map */
  gboolean keeps_indices;
} Details;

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

/* ImageJ always maps intensities, and so does a table that changes gradually. Its ends may mark
 * what is out of range. */
static gboolean
maps_intensities (const FscTiffHeader *header)
{
  const guint16 *map = (const guint16 *)header->colour_map->data;

  if (header->colour_map->len != 3 * FSC_PALETTE_SIZE)
    return FALSE;
  for (int i = 0; i < 3 * FSC_PALETTE_SIZE && !fsc_tiff_is_imagej (header->description); i++)
    if (i % FSC_PALETTE_SIZE > 1 && i % FSC_PALETTE_SIZE < FSC_PALETTE_SIZE - 1
        && abs (map[i] - map[i - 1]) > SMOOTH_STEP)
      return FALSE;
  return TRUE;
}

static void
keep_private_tag (TIFF *tiff, ttag_t tag, TIFFDataType type, GArray *values)
{
  const TIFFField *field = TIFFFindField (tiff, tag, type);
  guint32 count = 0;
  const void *data = NULL;

  if (field && TIFFFieldReadCount (field) == TIFF_VARIABLE2
      && TIFFGetField (tiff, tag, &count, &data))
    g_array_append_vals (values, data, count);
}

static FscTiffHeader *
read_tags (TIFF *tiff, const Page *page)
{
  FscTiffHeader *header = fsc_tiff_header_new ();
  const char *description = "";
  float across = 0, down = 0;
  guint16 n_extra = 0, *extra = NULL, *map[3];

  header->samples_per_pixel = page->samples_per_pixel;
  header->bits = page->bits;
  header->photometric = page->photometric;
  header->type = get_sample_type (page);
  header->is_planar = get_short (tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
  TIFFGetField (tiff, TIFFTAG_IMAGEDESCRIPTION, &description);
  header->description = g_strdup (description);
  if (TIFFGetField (tiff, TIFFTAG_XRESOLUTION, &across)
      && TIFFGetField (tiff, TIFFTAG_YRESOLUTION, &down) && across > 0 && down > 0)
    header->resolution_unit = get_short (tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
  header->resolution[0] = across;
  header->resolution[1] = down;
  if (TIFFGetField (tiff, TIFFTAG_EXTRASAMPLES, &n_extra, &extra))
    g_array_append_vals (header->extra_samples, extra, n_extra);
  if (page->photometric == PHOTOMETRIC_PALETTE && !needs_conversion (page)
      && TIFFGetField (tiff, TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]))
    for (int channel = 0; channel < 3; channel++)
      g_array_append_vals (header->colour_map, map[channel], 1 << page->bits);
  keep_private_tag (tiff, FSC_TIFFTAG_IMAGEJ_COUNTS, TIFF_LONG, header->imagej_counts);
  keep_private_tag (tiff, FSC_TIFFTAG_IMAGEJ_DATA, TIFF_BYTE, header->imagej_data);
  header->is_big_endian = header->imagej_data->len > 0 && TIFFIsBigEndian (tiff);
  return header;
}

static gboolean
has_alpha (const FscTiffHeader *header)
{
  return header->extra_samples->len == 1
         && g_array_index (header->extra_samples, guint16, 0) != EXTRASAMPLE_UNSPECIFIED;
}

/* Three samples a pixel are colour, also where a writer has called them grey, and so are three with
 * alpha. Any other number are channels of their own. */
static gboolean
describe_samples (TIFF *tiff, Details *details, FscFileLayout *layout, GError **error)
{
  static const FscSampleType byte = { FSC_SAMPLE_UNSIGNED, 1 };
  const Page *page = &details->page;
  FscTiffHeader *header = details->header;
  FscColours colours;
  char cause[1024];

  if (needs_conversion (page) && !TIFFRGBAImageOK (tiff, cause))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "This kind of TIFF is not supported: %s", cause);
  if (!has_supported_samples (page))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "A TIFF pixel of %d samples of %d bits in format %d is not supported",
                     page->samples_per_pixel, page->bits, page->sample_format);
  if (page->photometric == PHOTOMETRIC_PALETTE && page->samples_per_pixel > 1)
    {
      fsc_meta_add_notice (fsc_file_layout_get_meta (layout), FSC_ALPHA_NOTICE);
      header->samples_per_pixel = 1;
      g_array_set_size (header->extra_samples, 0);
    }
  details->has_intensities = maps_intensities (header);
  header->frame_channels = header->samples_per_pixel == 3 + has_alpha (header) ? 3 : 1;
  if (needs_conversion (page))
    {
      header->samples_per_pixel = header->frame_channels = 3;
      g_array_set_size (header->extra_samples, 0);
      fsc_file_layout_set_shape (layout, page->width, page->height, 3, byte);
    }
  else if (!details->has_intensities && get_colours (tiff, page, &colours))
    fsc_file_layout_set_shape (layout, page->width, page->height,
                               fsc_colours_count_channels (&colours), byte);
  else
    {
      fsc_file_layout_set_shape (layout, page->width, page->height, header->frame_channels,
                                 header->type);
      if (is_packed (page))
        layout->shape.highest = (1 << page->bits) - 1;
    }
  return fsc_file_layout_check (layout, error);
}

/* A resolution in inches is a printer's. Instruments give centimetres, and ImageJ and OME name
 * their units in the description. */
static void
describe_spacing (const FscTiffHeader *header, const FscTiffAxes *axes, FscFileLayout *layout)
{
  double unit_mm = header->resolution_unit == RESUNIT_CENTIMETER ? MM_PER_CM : axes->unit_mm;
  FscGeometry *geometry = &fsc_file_layout_get_meta (layout)->geometry;
  int x = layout->turn.transpose, y = !x;

  if (!fsc_geometry_set_spacing (geometry, FSC_SPACING_PATIENT, axes->spacing_mm[x],
                                 axes->spacing_mm[y])
      && header->resolution_unit != 0)
    fsc_geometry_set_spacing (geometry, FSC_SPACING_PATIENT, unit_mm / header->resolution[x],
                              unit_mm / header->resolution[y]);
  geometry->thickness = MAX (axes->spacing_mm[2], 0);
}

static void
describe_colours (Details *details, gboolean is_turned, FscFileLayout *layout)
{
  const Page *page = &details->page;
  const guint16 *map = (const guint16 *)details->header->colour_map->data;
  FscMeta *meta = fsc_file_layout_get_meta (layout);
  gboolean is_plain_grey = TRUE;

  meta->inverted = page->photometric == PHOTOMETRIC_MINISWHITE;
  if (needs_conversion (page) && page->photometric != PHOTOMETRIC_YCBCR)
    fsc_meta_add_notice (meta, FSC_8_BIT_NOTICE);
  details->keeps_indices
      = map && !details->has_intensities && layout->shape.channels == 3 && !is_turned;
  if (details->keeps_indices)
    meta->unconverted = FSC_UNCONVERTED_INDICES;
  if (page->photometric == PHOTOMETRIC_YCBCR)
    meta->colour_model = "YCbCr";
  else if (map && !details->has_intensities)
    meta->colour_model = "palette";
  for (int i = 0; map && details->has_intensities && i < 3 * FSC_PALETTE_SIZE; i++)
    is_plain_grey &= map[i] >> 8 == i % FSC_PALETTE_SIZE;
  if (is_plain_grey)
    return;
  meta->colours.use = FSC_COLOURS_PSEUDO;
  for (gsize channel = 0; channel < 3; channel++)
    meta->colours.tables[channel] = (FscLut){
      0, 16, g_bytes_new (map + channel * FSC_PALETTE_SIZE, FSC_PALETTE_SIZE * sizeof *map)
    };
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

static void
unpack_block (const Page *page, const Block *block, int sample, int channel, FscImage *image)
{
  gsize width = MIN (block->width, page->width - block->x);
  gsize stride = block->plane < 0 ? page->samples_per_pixel : 1,
        skip = block->plane < 0 ? sample : 0;
  FscSampleType type = get_sample_type (page);

  for (gsize y = 0; y < MIN (block->height, page->height - block->y); y++)
    {
      const guint8 *row = block->data + y * block->row_bytes;
      gsize first = ((gsize)channel * page->height + block->y + y) * page->width + block->x;

      if (!is_packed (page))
        fsc_samples_unpack (type, row + skip * type.bytes, stride, width, image, first);
      else
        for (gsize x = 0; x < width; x++)
          image->samples[first + x] = fsc_samples_get_packed (row, x * stride + skip, page->bits);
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
read_blocks (TIFF *tiff, const Page *page, FscTiffSamples samples, int channels, FscImage *image,
             GError **error)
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
  for (block.y = 0; block.y < page->height; block.y += block.height)
    for (block.x = 0; block.x < page->width; block.x += block.width)
      for (int channel = 0; channel < channels; channel++)
        {
          int sample = samples.first_sample + channel * samples.sample_step;

          block.plane = is_planar ? sample : -1;
          if ((is_planar || channel == 0) && !read_block (tiff, page, &block))
            return fail_damaged (error);
          unpack_block (page, &block, sample, channel, image);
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
turn_to_page (TIFF *tiff, const Details *details, guint32 index, GError **error)
{
  if (!tiff || !TIFFSetSubDirectory (tiff, g_array_index (details->offsets, guint64, index)))
    return fail_damaged (error);

  Page page = get_page (tiff);

  return memcmp (&page, &details->page, sizeof page) == 0 || fsc_fail_changed (error);
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  g_autoptr (TIFF) tiff = fsc_tiff_open_stream (input->stream, "r");
  const Details *details = layout->details;
  const Page *page = &details->page;
  FscTiffSamples samples = fsc_tiff_header_find_frame (details->header, index);
  FscColours colours;

  if (!turn_to_page (tiff, details, samples.page, error))
    return FALSE;
  if (needs_conversion (page))
    return read_converted (tiff, page, image, error);
  if (details->has_intensities || !get_colours (tiff, page, &colours))
    return read_blocks (tiff, page, samples, MIN (image->shape.channels, page->samples_per_pixel),
                        image, error);
  if (!read_blocks (tiff, page, samples, 1, image, error))
    return FALSE;
  if (details->keeps_indices && !fsc_image_keep_unconverted (image, 1, 8, FALSE, error))
    return FALSE;
  fsc_colours_apply (&colours, image);
  return TRUE;
}

/* Alpha that is full everywhere says nothing, and is no channel. */
static gboolean
is_opaque (TIFF *tiff, const Details *details, const FscFileLayout *layout)
{
  const Page *page = &details->page;
  FscShape shape = fsc_shape_make (page->width, page->height, 1, 16, FALSE);
  g_autoptr (FscImage) alpha = layout->is_wide ? NULL : fsc_image_new (&shape, NULL);

  for (guint i = 0; alpha && i < details->offsets->len; i++)
    {
      if (!turn_to_page (tiff, details, i, NULL)
          || !read_blocks (tiff, page, (FscTiffSamples){ i, page->samples_per_pixel - 1 }, 1, alpha,
                           NULL))
        return FALSE;
      for (gsize k = 0; k < fsc_shape_get_area (&shape); k++)
        if (alpha->samples[k] != layout->shape.highest)
          return FALSE;
    }
  return alpha != NULL;
}

static void
name_channels (const FscTiffHeader *header, const FscTiffAxes *axes, FscFileLayout *layout)
{
  g_autoptr (FscMeta) common = fsc_meta_ref (fsc_file_layout_get_meta (layout));
  int channels = common->dimensions.channels, per_page = fsc_tiff_header_count_page_frames (header);

  g_ptr_array_set_size (layout->metas, 0);
  for (int channel = 0; channel < channels; channel++)
    {
      g_autoptr (FscMeta) meta = fsc_meta_copy (common);

      if (has_alpha (header) && channel % per_page == per_page - 1)
        fsc_meta_set_text (meta, FSC_TEXT_VOLUME, "alpha");
      else if ((guint)(channel / per_page) < axes->channel_names->len)
        fsc_meta_set_text (meta, FSC_TEXT_VOLUME, axes->channel_names->pdata[channel / per_page]);
      for (int i = 0; i < layout->n_frames / channels; i++)
        g_ptr_array_add (layout->metas, fsc_meta_ref (meta));
    }
}

static gboolean
describe_frames (Details *details, FscFileLayout *layout, GError **error)
{
  FscTiffHeader *header = details->header;
  gint64 per_page = fsc_tiff_header_count_page_frames (header);
  gboolean is_turned = layout->turn.mirror_x || layout->turn.mirror_y || layout->turn.transpose;

  layout->n_frames = MIN (per_page * details->offsets->len, FSC_MAX_FRAMES + 1);
  if (!fsc_file_layout_check (layout, error))
    return FALSE;

  FscTiffAxes axes = fsc_tiff_header_read_axes (header, details->offsets->len);
  FscMeta *meta = fsc_file_layout_get_meta (layout);
  int channels = header->n_channels * per_page;

  describe_spacing (header, &axes, layout);
  describe_colours (details, is_turned, layout);
  meta->dimensions = (FscDimensions){ axes.slices, axes.times * channels, channels };
  meta->nifti.volume_interval_s = axes.interval_s;
  if (axes.notice)
    fsc_meta_add_notice (meta, axes.notice);
  if (!is_turned && !needs_conversion (&details->page))
    {
      meta->header_format = FSC_HEADER_TIFF;
      meta->header = fsc_tiff_header_pack (header);
    }
  if (channels > 1)
    name_channels (header, &axes, layout);
  g_ptr_array_unref (axes.channel_names);
  return TRUE;
}

static void
details_free (gpointer data)
{
  Details *details = data;

  g_array_unref (details->offsets);
  fsc_tiff_header_free (details->header);
  g_free (details);
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  g_autoptr (TIFF) tiff = fsc_tiff_open_stream (input->stream, "r");

  if (!tiff)
    return fail_damaged (error);

  Page page = get_page (tiff);
  int compression = get_short (tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  Details *details = layout->details = g_new (Details, 1);
  FscTiffHeader *header = read_tags (tiff, &page);

  *details = (Details){ page, g_array_new (FALSE, FALSE, sizeof (guint64)), header };
  layout->free_details = details_free;
  if (!TIFFIsCODECConfigured (compression))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "TIFF compression %d is not supported",
                     compression);
  if (!describe_samples (tiff, details, layout, error))
    return FALSE;
  layout->turn = fsc_orientation_from_tag (get_short (tiff, TIFFTAG_ORIENTATION, 0));
  fsc_note_read (header->description, layout);
  if (compression == COMPRESSION_JPEG || compression == COMPRESSION_OJPEG)
    fsc_meta_add_lossy_step (fsc_file_layout_get_meta (layout), 0, FSC_LOSSY_METHOD_JPEG);
  if (!list_pages (tiff, input, details->offsets, error))
    return FALSE;
  if (details->offsets->len == 1
      && fsc_tiff_get_imagej_number (header->description, "images", 0) > 1
      && input->size / 2
             >= fsc_shape_get_area (&layout->shape) * page.samples_per_pixel * page.bits / 8)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "This ImageJ stack lists only its first page; save it as BigTIFF");
  if (has_alpha (header) && !fsc_tiff_is_ome (header->description)
      && is_opaque (tiff, details, layout))
    {
      header->samples_per_pixel--;
      g_array_set_size (header->extra_samples, 0);
    }
  return describe_frames (details, layout, error);
}

const FscFormat fsc_format_tiff = { sniff, read_header, read_frame };
