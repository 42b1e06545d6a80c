/* JPEG, through libjpeg, which reports errors by longjmp. It only warns of a cut or damaged stream
 * and paints the rest grey; here those warnings are errors. */
#include "codec/io/format.h"

#include <jpeglib.h>
#include <setjmp.h>

#include <jerror.h>

#define EXIF_MARKER (JPEG_APP0 + 1)
#define EXIF_SIGNATURE "Exif\0"
#define EXIF_ENTRY_BYTES 12
#define EXIF_ORIENTATION 0x0112

typedef struct
{
  struct jpeg_decompress_struct decoder;
  struct jpeg_error_mgr errors;
  jmp_buf escape;
  GError **error;
} Session;

static void
on_error (j_common_ptr decoder)
{
  Session *session = decoder->client_data;
  char message[JMSG_LENGTH_MAX];

  decoder->err->format_message (decoder, message);
  if (decoder->err->msg_code == JWRN_JPEG_EOF)
    fsc_fail_cut_short (session->error);
  else
    fsc_fail (session->error, FSC_ERROR_DAMAGED, "Cannot decode the JPEG data: %s", message);
  longjmp (session->escape, 1);
}

static void
on_message (j_common_ptr decoder, int level)
{
  int code = decoder->err->msg_code;
  gboolean is_harmless
      = code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;

  if (level < 0 && !is_harmless)
    on_error (decoder);
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  return size >= 3 && memcmp (head, "\xff\xd8\xff", 3) == 0;
}

/* `tiff` is the TIFF structure of an Exif segment. 0 where it names no orientation. */
static int
find_orientation (const guint8 *tiff, gsize size)
{
  gboolean is_little = size > 0 && tiff[0] == 'I';
  guint16 (*load) (const guint8 *) = is_little ? fsc_load_le16 : fsc_load_be16;

  /* A segment is under 64 KiB, so the low half of the directory's offset is all of it. */
  gsize directory = size >= 8 ? load (tiff + (is_little ? 4 : 6)) : size;

  if (directory + 2 > size)
    return 0;

  gsize n_entries = MIN (load (tiff + directory), (size - directory - 2) / EXIF_ENTRY_BYTES);

  for (gsize i = 0; i < n_entries; i++)
    {
      const guint8 *entry = tiff + directory + 2 + i * EXIF_ENTRY_BYTES;

      if (load (entry) == EXIF_ORIENTATION)
        return load (entry + 8);
    }
  return 0;
}

static gboolean
describe (Session *session, const FscInput *input, FscFileLayout *layout)
{
  const struct jpeg_decompress_struct *decoder = &session->decoder;

  if (decoder->num_components != 1 && decoder->num_components != 3)
    return fsc_fail (session->error, FSC_ERROR_UNSUPPORTED,
                     "A JPEG file in CMYK is not supported; save it in RGB");
  layout->shape = fsc_shape_make (decoder->image_width, decoder->image_height,
                                  decoder->num_components, 8, FALSE);
  for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
    if (marker->data_length > sizeof EXIF_SIGNATURE
        && memcmp (marker->data, EXIF_SIGNATURE, sizeof EXIF_SIGNATURE) == 0)
      layout->turn = fsc_orientation_from_tag (find_orientation (
          marker->data + sizeof EXIF_SIGNATURE, marker->data_length - sizeof EXIF_SIGNATURE));
  if (decoder->jpeg_color_space == JCS_YCbCr)
    fsc_file_layout_get_meta (layout)->colour_model = "YCbCr";
  fsc_meta_add_lossy_step (fsc_file_layout_get_meta (layout),
                           (double)fsc_shape_get_n_samples (&layout->shape) / input->size,
                           FSC_LOSSY_METHOD_JPEG);
  return TRUE;
}

static gboolean
decode (Session *session, FscImage *image)
{
  struct jpeg_decompress_struct *decoder = &session->decoder;
  const FscShape *shape = &image->shape;

  if ((int)decoder->image_width != shape->width || (int)decoder->image_height != shape->height
      || decoder->num_components != shape->channels)
    return fsc_fail_changed (session->error);
  jpeg_start_decompress (decoder);

  JSAMPARRAY row = decoder->mem->alloc_sarray ((j_common_ptr)decoder, JPOOL_IMAGE,
                                               shape->width * shape->channels, 1);

  for (int y = 0; y < shape->height; y++)
    {
      jpeg_read_scanlines (decoder, row, 1);
      fsc_samples_unpack_offset_row (row[0], 1, image, y);
    }
  return TRUE;
}

static gboolean
read_guarded (Session *session, FscInput *input, FscFileLayout *layout, FscImage *image)
{
  if (setjmp (session->escape))
    return FALSE;
  jpeg_create_decompress (&session->decoder);
  jpeg_stdio_src (&session->decoder, input->stream);
  jpeg_save_markers (&session->decoder, EXIF_MARKER, G_MAXUINT16);
  jpeg_read_header (&session->decoder, TRUE);
  return layout ? describe (session, input, layout) : image && decode (session, image);
}

/* Fills either `layout` or `image`. */
static gboolean
read_file (FscInput *input, FscFileLayout *layout, FscImage *image, GError **error)
{
  Session session = { .error = error };

  session.decoder.err = jpeg_std_error (&session.errors);
  session.decoder.client_data = &session;
  session.errors.error_exit = on_error;
  session.errors.emit_message = on_message;

  gboolean done = read_guarded (&session, input, layout, image);

  jpeg_destroy_decompress (&session.decoder);
  return done;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  return read_file (input, layout, NULL, error);
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  return read_file (input, NULL, image, error);
}

const FscFormat fsc_format_jpeg = { sniff, read_header, read_frame };
