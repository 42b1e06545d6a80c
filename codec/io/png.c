/* PNG, through libpng. Samples are taken as stored: gamma and transparency are not applied.
 *
 * libpng reports errors by longjmp, so whatever needs freeing belongs to the callers of the
 * functions that call setjmp. */
#include <png.h>

#include "codec/image/stored.h"
#include "codec/io/note.h"
#include "codec/io/palette.h"

#define SIGNATURE_BYTES 8
#define COMPRESSION_LEVEL 3 /* zlib gains little on scans above this, and is slow */

typedef struct
{
  png_structp png;
  png_infop info;
  GError **error;
  FscInput *input;
  const FscFileLayout *layout; /* of the frame that is read */
  FscAtomicFile *file;
  guint8 *raster;
} Session;

static void
on_read_error (png_structp png, const char *message)
{
  Session *session = png_get_error_ptr (png);

  if (feof (session->input->stream))
    fsc_fail_cut_short (session->error);
  else
    fsc_fail (session->error, FSC_ERROR_DAMAGED, "The PNG data is damaged: %s", message);
  png_longjmp (png, 1);
}

static void
on_warning (png_structp png, const char *message)
{
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  return size >= SIGNATURE_BYTES && png_sig_cmp (head, 0, SIGNATURE_BYTES) == 0;
}

/* Returns the number of colours; 0 where the samples are no indices. */
static int
get_palette (const Session *session, FscColours *palette)
{
  png_colorp colours = NULL;
  int n_colours = 0;

  if (png_get_color_type (session->png, session->info) != PNG_COLOR_TYPE_PALETTE)
    return 0;
  png_get_PLTE (session->png, session->info, &colours, &n_colours);
  *palette = (FscColours){ 0 };
  for (int i = 0; i < MIN (n_colours, FSC_PALETTE_SIZE); i++)
    memcpy (palette->rgb[i], &colours[i], sizeof palette->rgb[i]);
  return MIN (n_colours, FSC_PALETTE_SIZE);
}

static FscShape
get_shape (const Session *session)
{
  int width = png_get_image_width (session->png, session->info);
  int height = png_get_image_height (session->png, session->info);
  gboolean is_colour = png_get_color_type (session->png, session->info) & PNG_COLOR_MASK_COLOR;
  FscColours palette;

  if (get_palette (session, &palette))
    return fsc_shape_make (width, height, fsc_colours_count_channels (&palette), 8, FALSE);
  return fsc_shape_make (width, height, is_colour ? 3 : 1,
                         png_get_bit_depth (session->png, session->info), FALSE);
}

static void
describe_colours (const Session *session, FscFileLayout *layout)
{
  FscColours palette;
  png_bytep alphas = NULL;
  int n_alphas = 0, n_colours = get_palette (session, &palette);

  png_get_tRNS (session->png, session->info, &alphas, &n_alphas, NULL);
  if (n_colours > 0)
    fsc_palette_describe (layout, &palette, n_colours, alphas, alphas ? n_alphas : 0);
  if (n_alphas > 0 || png_get_color_type (session->png, session->info) & PNG_COLOR_MASK_ALPHA)
    fsc_meta_add_notice (fsc_file_layout_get_meta (layout),
                         n_colours > 0 ? "The palette has alpha values, which are not applied."
                                       : FSC_ALPHA_NOTICE);
}

static gboolean
describe (Session *session, FscFileLayout *layout)
{
  png_textp texts = NULL;
  int n_texts = png_get_text (session->png, session->info, &texts, NULL);

  layout->shape = get_shape (session);
  describe_colours (session, layout);
  for (int i = 0; i < n_texts; i++)
    fsc_note_read (texts[i].text, layout);
  if (!fsc_file_layout_check (layout, session->error))
    return FALSE;
  return png_get_rowbytes (session->png, session->info) * layout->shape.height
                 / FSC_MAX_DEFLATE_RATIO
             <= session->input->size
         || fsc_fail_cut_short (session->error);
}

static gboolean
decode (Session *session, FscImage *image)
{
  png_structp png = session->png;
  FscShape found = get_shape (session);
  int height = image->shape.height;

  if (!fsc_shape_has_size (&found, &image->shape))
    return fsc_fail_changed (session->error);
  png_set_packing (png);
  png_set_strip_alpha (png);

  int n_passes = png_set_interlace_handling (png);

  png_read_update_info (png, session->info);

  gsize row_bytes = png_get_rowbytes (png, session->info);
  FscColours palette;
  gboolean has_palette = get_palette (session, &palette) > 0;

  session->raster = fsc_allocate (row_bytes * height, session->error);
  if (!session->raster)
    return FALSE;
  for (int pass = 0; pass < n_passes; pass++)
    for (int y = 0; y < height; y++)
      png_read_row (png, session->raster + y * row_bytes, NULL);
  png_read_end (png, NULL);
  if (has_palette)
    {
      fsc_samples_unpack ((FscSampleType){ FSC_SAMPLE_UNSIGNED, 1 }, session->raster, 1,
                          row_bytes * height, image, 0);
      return fsc_palette_apply (session->layout, &palette, image, session->error);
    }
  for (int y = 0; y < height; y++)
    fsc_samples_unpack_offset_row (session->raster + y * row_bytes,
                                   png_get_bit_depth (png, session->info) / 8, image, y);
  return TRUE;
}

static gboolean
read_guarded (Session *session, FscFileLayout *layout, FscImage *image)
{
  if (setjmp (png_jmpbuf (session->png)))
    return FALSE;
  png_init_io (session->png, session->input->stream);
  png_read_info (session->png, session->info);
  return layout ? describe (session, layout) : image && decode (session, image);
}

/* Fills either `layout` or `image`. */
static gboolean
read_file (Session session, FscFileLayout *layout, FscImage *image)
{
  session.png = png_create_read_struct (PNG_LIBPNG_VER_STRING, &session, on_read_error, on_warning);
  session.info = png_create_info_struct (session.png);

  gboolean done = read_guarded (&session, layout, image);

  png_destroy_read_struct (&session.png, &session.info, NULL);
  g_free (session.raster);
  return done;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  return read_file ((Session){ .error = error, .input = input }, layout, NULL);
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  return read_file ((Session){ .error = error, .input = input, .layout = layout }, NULL, image);
}

const FscFormat fsc_format_png = { sniff, read_header, read_frame };

static void
on_write_error (png_structp png, const char *message)
{
  Session *session = png_get_error_ptr (png);

  fsc_fail (session->error, FSC_ERROR_UNSUPPORTED, "Cannot make a PNG file: %s", message);
  png_longjmp (png, 1);
}

static void
on_write (png_structp png, png_bytep data, size_t size)
{
  Session *session = png_get_io_ptr (png);

  if (!fsc_atomic_file_write (session->file, data, size, session->error))
    png_longjmp (png, 1);
}

static void
on_flush (png_structp png)
{
}

/* An index beyond the source's palette was read as black, and gets an entry that says so. */
static void
set_palette (Session *session, const FscImage *indices, const FscPaletteEntry *entries, int count)
{
  png_color colours[FSC_PALETTE_SIZE] = { 0 };
  png_byte alphas[FSC_PALETTE_SIZE];
  int n_alphas = 0;

  for (int i = 0; i < count; i++)
    {
      memcpy (&colours[i], entries[i].rgb, sizeof entries[i].rgb);
      alphas[i] = entries[i].alpha;
      n_alphas = alphas[i] < G_MAXUINT8 ? i + 1 : n_alphas;
    }
  for (gsize i = 0; i < fsc_shape_get_area (&indices->shape); i++)
    count = MAX (count, (guint8)indices->samples[i] + 1);
  png_set_PLTE (session->png, session->info, colours, count);
  if (n_alphas > 0)
    png_set_tRNS (session->png, session->info, alphas, n_alphas, NULL);
}

/* Where `meta` has a palette, `image` holds the indices. */
static gboolean
write_guarded (Session *session, const FscImage *image, const FscMeta *meta, int bits, char *note)
{
  const FscShape *shape = &image->shape;
  const FscPaletteEntry *entries;
  int n_entries = fsc_palette_get_entries (meta, &entries);
  png_text comment = { .compression = PNG_TEXT_COMPRESSION_NONE, .key = "Comment", .text = note };

  if (setjmp (png_jmpbuf (session->png)))
    return FALSE;
  png_set_write_fn (session->png, session, on_write, on_flush);
  png_set_compression_level (session->png, COMPRESSION_LEVEL);
  png_set_IHDR (session->png, session->info, shape->width, shape->height, bits,
                n_entries > 0          ? PNG_COLOR_TYPE_PALETTE
                : shape->channels == 3 ? PNG_COLOR_TYPE_RGB
                                       : PNG_COLOR_TYPE_GRAY,
                PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (n_entries > 0)
    set_palette (session, image, entries, n_entries);
  png_set_text (session->png, session->info, &comment, *note ? 1 : 0);
  png_write_info (session->png, session->info);
  png_set_packing (session->png);
  for (int y = 0; y < shape->height; y++)
    {
      fsc_samples_pack_offset_row (image, y, shape->channels, (bits + 7) / 8, session->raster);
      png_write_row (session->png, session->raster);
    }
  png_write_end (session->png, NULL);
  return TRUE;
}

gboolean
fsc_write_png (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  g_autoptr (FscImage) image = fsc_read_for_export (series, 0, progress, error);
  const FscPaletteEntry *entries;

  if (!image)
    return FALSE;

  g_autoptr (FscImage) stored = fsc_palette_get_entries (image->meta, &entries) > 0
                                    ? fsc_image_restore_unconverted (image, error)
                                    : fsc_image_ref (image);

  if (!stored)
    return FALSE;

  const FscShape *shape = &image->shape;
  gboolean is_mask = shape->channels == 1 && fsc_shape_get_bits (shape) == 1;
  int bits = fsc_shape_get_bits (shape) > 8 ? 16 : is_mask ? 1 : 8;
  FscShape held = { .highest = (1 << bits) - 1 };
  g_autofree char *note = fsc_note_write (shape, image->meta, &held);
  g_autofree guint8 *row = g_malloc ((gsize)shape->width * shape->channels * ((bits + 7) / 8));
  Session session = { .error = error, .file = file, .raster = row };

  session.png
      = png_create_write_struct (PNG_LIBPNG_VER_STRING, &session, on_write_error, on_warning);
  session.info = png_create_info_struct (session.png);

  gboolean done = write_guarded (&session, stored, image->meta, bits, note);

  png_destroy_write_struct (&session.png, &session.info);
  return done;
}
