/* PGM and PPM, in text (P2, P3) and in binary (P5, P6). */
#include "codec/io/format.h"
#include "codec/io/note.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define END_OF_TEXT 0x1a /* Ctrl+Z, which DOS editors leave */
#define MAX_COMMENT_BYTES (1 << 14)

typedef struct
{
  gboolean is_text;
  int sample_bytes;
  guint64 raster_offset;
} Raster;

static gsize
measure_byte_order_mark (const guint8 *head, gsize size)
{
  gsize length = strlen (BYTE_ORDER_MARK);

  return size >= length && memcmp (head, BYTE_ORDER_MARK, length) == 0 ? length : 0;
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  gsize start = measure_byte_order_mark (head, size);
  const guint8 *magic = head + start;

  return size >= start + 3 && magic[0] == 'P' && magic[1] && strchr ("2356", magic[1])
         && (g_ascii_isspace (magic[2]) || magic[2] == '#');
}

/* The first character after any white space and comments, which go into `comments` or nowhere. */
static int
skip_gap (FILE *stream, GString *comments)
{
  gboolean in_comment = FALSE;
  int c;

  while ((c = getc_unlocked (stream)) != EOF && (in_comment || c == '#' || g_ascii_isspace (c)))
    {
      if (in_comment && comments && comments->len < MAX_COMMENT_BYTES)
        g_string_append_c (comments, c);
      in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
    }
  return c;
}

/* Leaves the stream at the character after the number. `what` names it in an error. */
static gboolean
read_number (FILE *stream, GString *comments, const char *what, int *number, GError **error)
{
  int c = skip_gap (stream, comments);
  gboolean has_digits = g_ascii_isdigit (c);
  gint64 value = 0;

  if (c == EOF)
    return fsc_fail_cut_short (error);
  for (; g_ascii_isdigit (c); c = getc_unlocked (stream))
    value = MIN (value * 10 + (c - '0'), G_MAXINT);
  if (!has_digits || !(c == EOF || c == '#' || c == END_OF_TEXT || g_ascii_isspace (c)))
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "%s is not a plain whole number, at byte %" G_GINT64_FORMAT, what,
                     (gint64)ftello (stream));
  ungetc (c, stream);
  *number = (int)value;
  return TRUE;
}

/* One white-space character ends a binary header. Windows programs write two, which the size of the
 * file tells apart from a first sample that looks like a line feed. */
static gboolean
find_binary_raster (FscInput *input, guint64 raster_bytes, Raster *raster, GError **error)
{
  int c = getc (input->stream);

  if (c == '#')
    while (c != EOF && c != '\n')
      c = getc (input->stream);
  raster->raster_offset = ftello (input->stream);
  if (c == '\r' && getc (input->stream) == '\n'
      && input->size > raster->raster_offset + raster_bytes)
    raster->raster_offset++;

  guint64 end = raster->raster_offset + raster_bytes;
  guint8 next[3];

  if (end > input->size)
    return fsc_fail_cut_short (error);
  if (fsc_input_read_at (input, end, next, sizeof next, NULL) && sniff (next, sizeof next))
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "The file holds several images; use TIFF for a stack");
  return TRUE;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  g_autoptr (GString) comments = g_string_new (NULL);
  FscShape *shape = &layout->shape;
  Raster *raster = layout->details = g_new0 (Raster, 1);

  layout->free_details = g_free;
  if (getc (input->stream) != 'P')
    fseeko (input->stream, strlen (BYTE_ORDER_MARK "P"), SEEK_SET);

  int kind = getc (input->stream);

  shape->channels = kind == '3' || kind == '6' ? 3 : 1;
  if (!read_number (input->stream, comments, "The width", &shape->width, error)
      || !read_number (input->stream, comments, "The height", &shape->height, error)
      || !read_number (input->stream, comments, "The maximum value", &shape->highest, error))
    return FALSE;
  if (shape->highest < 1 || shape->highest > G_MAXUINT16)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The maximum value is %d, not from 1 to 65535",
                     shape->highest);
  if (!fsc_file_layout_check (layout, error))
    return FALSE;

  gsize n_samples = fsc_shape_get_n_samples (shape);

  *raster = (Raster){ kind<'5', shape->highest> G_MAXUINT8 ? 2 : 1, ftello (input->stream) };
  fsc_note_read (comments->str, layout);
  if (raster->is_text)
    return input->size - raster->raster_offset >= 2 * n_samples || fsc_fail_cut_short (error);
  return find_binary_raster (input, n_samples * raster->sample_bytes, raster, error);
}

static gboolean
read_text_raster (FILE *stream, FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  gsize area = fsc_shape_get_area (shape);

  for (gsize i = 0; i < area; i++)
    for (int channel = 0; channel < shape->channels; channel++)
      {
        int value = 0;

        if (!read_number (stream, NULL, "A sample", &value, error))
          return FALSE;
        image->samples[channel * area + i] = shape->lowest + value;
      }

  int next = skip_gap (stream, NULL);

  return next == EOF || next == END_OF_TEXT
         || fsc_fail (error, FSC_ERROR_DAMAGED, "The file goes on after its %dx%d pixels",
                      shape->width, shape->height);
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  const Raster *raster = layout->details;

  if (raster->is_text)
    {
      fseeko (input->stream, raster->raster_offset, SEEK_SET);
      return read_text_raster (input->stream, image, error);
    }

  gsize row_bytes = (gsize)image->shape.width * image->shape.channels * raster->sample_bytes;
  g_autofree guint8 *row = g_malloc (row_bytes);

  for (int y = 0; y < image->shape.height; y++)
    {
      if (!fsc_input_read_at (input, raster->raster_offset + y * row_bytes, row, row_bytes, error))
        return FALSE;
      fsc_samples_unpack_offset_row (row, raster->sample_bytes, image, y);
    }
  return TRUE;
}

const FscFormat fsc_format_pnm = { sniff, read_header, read_frame };

static GString *
make_header (const FscImage *image, int channels)
{
  const FscShape *shape = &image->shape;
  FscShape held = { .highest = shape->highest - shape->lowest };
  g_autofree char *note = fsc_note_write (shape, image->meta, &held);
  g_auto (GStrv) lines = g_strsplit (note, "\n", -1);
  GString *header = g_string_new (channels == 1 ? "P5\n" : "P6\n");

  for (char **line = lines; *line && **line; line++)
    g_string_append_printf (header, "# %s\n", *line);
  g_string_append_printf (header, "%d %d\n%d\n", shape->width, shape->height, held.highest);
  return header;
}

static gboolean
write_channels (FscSeries *series, int channels, FscAtomicFile *file, const FscProgress *progress,
                GError **error)
{
  g_autoptr (FscImage) image = fsc_read_for_export (series, 0, progress, error);

  if (!image)
    return FALSE;

  const FscShape *shape = &image->shape;
  g_autoptr (GString) header = make_header (image, channels);
  int sample_bytes = shape->highest - shape->lowest > G_MAXUINT8 ? 2 : 1;
  gsize row_bytes = (gsize)shape->width * channels * sample_bytes;
  g_autofree guint8 *raster = fsc_allocate (row_bytes * shape->height, error);

  if (!raster)
    return FALSE;
  for (int y = 0; y < shape->height; y++)
    fsc_samples_pack_offset_row (image, y, channels, sample_bytes, raster + y * row_bytes);
  return fsc_atomic_file_write (file, header->str, header->len, error)
         && fsc_atomic_file_write (file, raster, row_bytes * shape->height, error);
}

gboolean
fsc_write_pgm (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  if (fsc_series_get_shape (series)->channels != 1)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A PGM file cannot hold colour; use .ppm, or make the image grey first");
  return write_channels (series, 1, file, progress, error);
}

gboolean
fsc_write_ppm (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  return write_channels (series, 3, file, progress, error);
}

gboolean
fsc_write_pnm (FscSeries *series, FscAtomicFile *file, const FscProgress *progress, GError **error)
{
  return write_channels (series, fsc_series_get_shape (series)->channels, file, progress, error);
}
