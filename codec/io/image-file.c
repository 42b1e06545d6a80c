#include "codec/io/image-file.h"

#include <errno.h>

#include "codec/io/zip.h"

#define EMPTY_MESSAGE "The file is empty"
#define UNKNOWN_MESSAGE "This is not a DICOM, NIfTI, TIFF, PNG, JPEG, BMP, PGM or PPM image"

/* DICOM comes first because its preamble may hold another format's header. */
static const FscFormat *const formats[] = {
  &fsc_format_dicom, &fsc_format_png, &fsc_format_tiff,  &fsc_format_jpeg,
  &fsc_format_bmp,   &fsc_format_pnm, &fsc_format_nifti,
};

static gboolean
fail_with_errno (GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (errno), g_strerror (errno));
  return FALSE;
}

static void
input_close (FscInput *input)
{
  g_clear_pointer (&input->stream, fclose);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscInput, input_close)

gboolean
fsc_error_is_unrecognised (const GError *error)
{
  return g_error_matches (error, FSC_ERROR, FSC_ERROR_NO_IMAGE)
         && (g_str_has_suffix (error->message, EMPTY_MESSAGE)
             || g_str_has_suffix (error->message, UNKNOWN_MESSAGE));
}

static gboolean
check_unchanged (const FscImageFile *file, GError **error)
{
  const GStatBuf *was = &file->status;
  GStatBuf now;

  if (file->bytes)
    return TRUE;
  if (g_stat (file->path, &now) != 0)
    return fail_with_errno (error);
  return (now.st_size == was->st_size && now.st_mtim.tv_sec == was->st_mtim.tv_sec
          && now.st_mtim.tv_nsec == was->st_mtim.tv_nsec && now.st_ino == was->st_ino)
         || fsc_fail_changed (error);
}

static gboolean
input_open (FscInput *input, const FscImageFile *file, GError **error)
{
  *input = (FscInput){ .path = file->bytes ? NULL : file->path, .bytes = file->bytes };
  if (input->path && !S_ISREG (file->status.st_mode))
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "This is not a regular file");
  input->size = input->path ? (guint64)file->status.st_size : g_bytes_get_size (file->bytes);
  if (input->size == 0)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, EMPTY_MESSAGE);
  input->stream = input->path
                      ? g_fopen (input->path, "rbe")
                      : fmemopen ((void *)g_bytes_get_data (file->bytes, NULL), input->size, "rb");
  return input->stream || fail_with_errno (error);
}

static gboolean
read_header (FscImageFile *file, GError **error)
{
  g_auto (FscInput) input = { 0 };
  guint8 head[FSC_HEAD_BYTES];

  if (!file->bytes && g_stat (file->path, &file->status) != 0)
    return fail_with_errno (error);
  if (!input_open (&input, file, error))
    return FALSE;

  gsize head_size = MIN (input.size, sizeof head);

  if (!fsc_input_read_at (&input, 0, head, head_size, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (formats) && !file->format; i++)
    if (formats[i]->sniff (head, head_size))
      file->format = formats[i];
  if (!file->format && fsc_zip_sniff (head, head_size))
    return fsc_fail (error, FSC_ERROR_NO_IMAGE,
                     "This is a zip, which opens only where it is named by itself");
  if (!file->format)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, UNKNOWN_MESSAGE);
  rewind (input.stream);
  if (!file->format->read_header (&input, &file->layout, error))
    return FALSE;
  return fsc_file_layout_check (&file->layout, error);
}

FscImageFile *
fsc_image_file_open (const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (FscImageFile) file = g_atomic_rc_box_new0 (FscImageFile);

  file->path = g_strdup (path);
  file->bytes = bytes ? g_bytes_ref (bytes) : NULL;
  file->layout.n_frames = 1;
  file->layout.metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);
  if (read_header (file, error))
    return g_steal_pointer (&file);
  fsc_error_name_file (error, path);
  return NULL;
}

FscImageFile *
fsc_image_file_ref (FscImageFile *file)
{
  return g_atomic_rc_box_acquire (file);
}

static void
image_file_clear (gpointer data)
{
  FscImageFile *file = data;

  if (file->layout.details)
    file->layout.free_details (file->layout.details);
  g_ptr_array_unref (file->layout.metas);
  g_bytes_unref (file->bytes);
  g_free (file->path);
  g_free (file->zip_path);
}

void
fsc_image_file_unref (FscImageFile *file)
{
  g_atomic_rc_box_release_full (file, image_file_clear);
}

FscMeta *
fsc_image_file_get_meta (const FscImageFile *file, int index)
{
  const GPtrArray *metas = file->layout.metas;

  return metas->len > 0 ? metas->pdata[MIN ((guint)index, metas->len - 1)] : NULL;
}

static gboolean
check_samples (const FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  int lowest = shape->lowest, highest = shape->highest;

  for (gsize i = 0, n = fsc_shape_get_n_samples (shape); i < n; i++)
    {
      lowest = MIN (lowest, image->samples[i]);
      highest = MAX (highest, image->samples[i]);
    }
  if (lowest == shape->lowest && highest == shape->highest)
    return TRUE;
  return fsc_fail (error, FSC_ERROR_DAMAGED,
                   "A sample of %d is outside the range of %d to %d that the header gives",
                   highest > shape->highest ? highest : lowest, shape->lowest, shape->highest);
}

static FscImage *
read_frame (const FscImageFile *file, int index, GError **error)
{
  const FscFileLayout *layout = &file->layout;
  g_autoptr (FscImage) image = fsc_allocate_frame (&layout->shape, layout->is_wide, error);
  g_auto (FscInput) input = { 0 };

  if (!image || !input_open (&input, file, error))
    return NULL;
  if (!file->format->read_frame (&input, layout, index, image, error)
      || !check_samples (image, error))
    return NULL;
  return fsc_orientation_apply (layout->turn, image, error);
}

FscImage *
fsc_image_file_read (const FscImageFile *file, int index, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscImage) image = read_frame (file, index, &cause);

  /* Checked last, so that a change during the read shows too. It explains any other failure. */
  if (!check_unchanged (file, error))
    g_clear_pointer (&image, fsc_image_unref);
  else if (!image)
    g_propagate_error (error, g_steal_pointer (&cause));
  if (!image)
    fsc_error_name_file (error, file->path);
  return g_steal_pointer (&image);
}
