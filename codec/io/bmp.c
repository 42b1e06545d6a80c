/* Windows bitmaps: 1, 4 and 8 bits with a palette, plain or run-length coded, and 16, 24 and 32. */
#include "codec/io/palette.h"

#define FILE_HEADER_BYTES 14
#define CORE_HEADER_BYTES 12 /* OS/2's, with 16-bit sizes */
#define INFO_HEADER_BYTES 40
#define LONGEST_HEADER_BYTES 124
#define MASKS_OFFSET (FILE_HEADER_BYTES + INFO_HEADER_BYTES)

typedef enum
{
  PLAIN = 0,
  RLE8 = 1,
  RLE4 = 2,
  BIT_FIELDS = 3,
  ALPHA_BIT_FIELDS = 6,
} Compression;

/* What follows a count of zero in run-length data; anything higher counts literal pixels. */
enum
{
  END_OF_ROW,
  END_OF_IMAGE,
  MOVE,
};

typedef struct
{
  int bits;
  Compression compression;
  gboolean top_down;
  guint32 raster_offset;
  guint32 masks[3];
  FscColours colours;
} Bitmap;

static gboolean
sniff (const guint8 *head, gsize size)
{
  if (size < FILE_HEADER_BYTES + 4 || memcmp (head, "BM", 2) != 0)
    return FALSE;

  guint32 header_bytes = fsc_load_le32 (head + FILE_HEADER_BYTES);

  return header_bytes == CORE_HEADER_BYTES
         || (header_bytes >= INFO_HEADER_BYTES && header_bytes <= LONGEST_HEADER_BYTES);
}

static gboolean
is_run_length_coded (const Bitmap *bitmap)
{
  return bitmap->compression == RLE8 || bitmap->compression == RLE4;
}

static gboolean
is_supported (const Bitmap *bitmap)
{
  int bits = bitmap->bits;

  switch (bitmap->compression)
    {
    case PLAIN:
      return bits == 1 || bits == 4 || bits == 8 || bits == 16 || bits == 24 || bits == 32;
    case RLE8:
      return bits == 8;
    case RLE4:
      return bits == 4;
    case BIT_FIELDS:
    case ALPHA_BIT_FIELDS:
      return bits == 16 || bits == 32;
    default:
      return FALSE;
    }
}

static gsize
get_row_bytes (const Bitmap *bitmap, int width)
{
  return ((gsize)width * bitmap->bits + 31) / 32 * 4;
}

/* The table lies between the header and the raster, and may be shorter than the depth allows. */
static gboolean
read_colours (FscInput *input, Bitmap *bitmap, guint32 header_bytes, FscFileLayout *layout,
              GError **error)
{
  gsize start = FILE_HEADER_BYTES + header_bytes;
  gsize entry_bytes = header_bytes == CORE_HEADER_BYTES ? 3 : 4;
  gsize room = bitmap->raster_offset > start ? bitmap->raster_offset - start : 0;
  gsize n_colours = MIN (room / entry_bytes, (gsize)1 << bitmap->bits);
  guint8 table[FSC_PALETTE_SIZE * 4];

  if (n_colours == 0)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The bitmap has no palette");
  if (!fsc_input_read_at (input, start, table, n_colours * entry_bytes, error))
    return FALSE;
  for (gsize i = 0; i < n_colours; i++)
    for (int channel = 0; channel < 3; channel++)
      bitmap->colours.rgb[i][channel] = table[i * entry_bytes + 2 - channel];
  fsc_palette_describe (layout, &bitmap->colours, n_colours, NULL, 0);
  return TRUE;
}

/* A fourth mask is that of alpha. */
static gboolean
read_masks (FscInput *input, Bitmap *bitmap, guint32 header_bytes, FscFileLayout *layout,
            GError **error)
{
  int bits = bitmap->bits == 16 ? 5 : 8;
  guint8 masks[sizeof bitmap->masks + sizeof (guint32)] = { 0 };
  gboolean has_four
      = bitmap->compression == ALPHA_BIT_FIELDS || header_bytes >= INFO_HEADER_BYTES + sizeof masks;
  gboolean is_deep = FALSE;

  if (bitmap->compression != PLAIN
      && !fsc_input_read_at (input, MASKS_OFFSET, masks,
                             has_four ? sizeof masks : sizeof bitmap->masks, error))
    return FALSE;
  for (gsize channel = 0; channel < 3; channel++)
    bitmap->masks[channel] = bitmap->compression == PLAIN
                                 ? ((1U << bits) - 1) << (2 - channel) * bits
                                 : fsc_load_le32 (masks + 4 * channel);
  for (gsize channel = 0; channel < 3; channel++)
    is_deep |= __builtin_popcount (bitmap->masks[channel]) > 8;
  if (is_deep)
    fsc_meta_add_notice (fsc_file_layout_get_meta (layout), FSC_8_BIT_NOTICE);
  if (fsc_load_le32 (masks + sizeof bitmap->masks) != 0)
    fsc_meta_add_notice (fsc_file_layout_get_meta (layout), FSC_ALPHA_NOTICE);
  return TRUE;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  guint8 header[FILE_HEADER_BYTES + INFO_HEADER_BYTES] = { 0 };
  const guint8 *info = header + FILE_HEADER_BYTES;
  Bitmap *bitmap = layout->details = g_new0 (Bitmap, 1);

  layout->free_details = g_free;
  if (!fsc_input_read_at (input, 0, header, MIN (sizeof header, input->size), error))
    return FALSE;

  guint32 header_bytes = fsc_load_le32 (info);
  gboolean is_core = header_bytes == CORE_HEADER_BYTES;
  gint64 width = is_core ? fsc_load_le16 (info + 4) : (gint32)fsc_load_le32 (info + 4);
  gint64 height = is_core ? fsc_load_le16 (info + 6) : (gint32)fsc_load_le32 (info + 8);

  bitmap->raster_offset = fsc_load_le32 (header + 10);
  bitmap->bits = fsc_load_le16 (info + (is_core ? 10 : 14));
  bitmap->compression = is_core ? PLAIN : fsc_load_le32 (info + 16);
  bitmap->top_down = height < 0;
  if (bitmap->raster_offset >= input->size)
    return fsc_fail_cut_short (error);
  if (!is_supported (bitmap))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "A bitmap of %d bits with compression %u is not supported", bitmap->bits,
                     bitmap->compression);
  if (bitmap->bits <= 8 ? !read_colours (input, bitmap, header_bytes, layout, error)
                        : !read_masks (input, bitmap, header_bytes, layout, error))
    return FALSE;

  fsc_file_layout_set_shape (layout, width, ABS (height),
                             bitmap->bits <= 8 ? fsc_colours_count_channels (&bitmap->colours) : 3,
                             (FscSampleType){ FSC_SAMPLE_UNSIGNED, 1 });
  if (!fsc_file_layout_check (layout, error))
    return FALSE;
  return is_run_length_coded (bitmap)
         || get_row_bytes (bitmap, width) * ABS (height) <= input->size - bitmap->raster_offset
         || fsc_fail_cut_short (error);
}

/* Where the file's row number `row` begins in the first plane. */
static gint32 *
get_row (const Bitmap *bitmap, FscImage *image, int row)
{
  int y = bitmap->top_down ? row : image->shape.height - 1 - row;

  return image->samples + (gsize)y * image->shape.width;
}

static void
unpack_colours (const Bitmap *bitmap, const guint8 *raw, const FscShape *shape, gint32 *row)
{
  gsize pixel_bytes = bitmap->bits / 8;

  for (int channel = 0; channel < 3; channel++, row += fsc_shape_get_area (shape))
    {
      guint64 mask = bitmap->masks[channel];

      for (int x = 0; x < shape->width && mask; x++)
        {
          /* The row has spare bytes at its end, and the mask drops what is not this pixel's. */
          guint64 field = fsc_load_le32 (raw + x * pixel_bytes) & mask;

          row[x] = (field * G_MAXUINT8 + mask / 2) / mask;
        }
    }
}

static gboolean
read_rows (FscInput *input, const Bitmap *bitmap, FscImage *image, GError **error)
{
  gsize row_bytes = get_row_bytes (bitmap, image->shape.width);
  g_autofree guint8 *raw = g_malloc0 (row_bytes + sizeof (guint32));

  for (int i = 0; i < image->shape.height; i++)
    {
      gint32 *row = get_row (bitmap, image, i);

      if (!fsc_input_read_at (input, bitmap->raster_offset + i * row_bytes, raw, row_bytes, error))
        return FALSE;
      if (bitmap->bits > 8)
        unpack_colours (bitmap, raw, &image->shape, row);
      else
        for (int x = 0; x < image->shape.width; x++)
          row[x] = fsc_samples_get_packed (raw, x, bitmap->bits);
    }
  return TRUE;
}

static gboolean
read_runs (FscInput *input, const Bitmap *bitmap, FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  guint8 code[2], run[G_MAXUINT8 + 1];
  int x = 0, y = 0;

  fseeko (input->stream, bitmap->raster_offset, SEEK_SET);
  while (y < shape->height && !(y == shape->height - 1 && x >= shape->width))
    {
      if (fread (code, sizeof code, 1, input->stream) != 1)
        return fsc_fail_cut_short (error);
      if (code[0] == 0 && code[1] == END_OF_IMAGE)
        break;
      if (code[0] == 0 && code[1] == END_OF_ROW)
        {
          x = 0;
          y++;
          continue;
        }

      /* A move has two bytes, and literal pixels are padded to a whole word. */
      int count = code[0] ? code[0] : code[1];

      if (code[0])
        memset (run, code[1], count);
      else if (fread (run, (gsize)(count * bitmap->bits + 15) / 16 * 2, 1, input->stream) != 1)
        return fsc_fail_cut_short (error);
      if (code[0] == 0 && code[1] == MOVE)
        {
          x = MIN (x + run[0], shape->width);
          y += run[1];
          continue;
        }
      for (int i = 0; i < count && x < shape->width; i++)
        get_row (bitmap, image, y)[x++] = fsc_samples_get_packed (run, i, bitmap->bits);
    }
  return TRUE;
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  const Bitmap *bitmap = layout->details;

  if (is_run_length_coded (bitmap) ? !read_runs (input, bitmap, image, error)
                                   : !read_rows (input, bitmap, image, error))
    return FALSE;
  return bitmap->bits > 8 || fsc_palette_apply (layout, &bitmap->colours, image, error);
}

const FscFormat fsc_format_bmp = { sniff, read_header, read_frame };
