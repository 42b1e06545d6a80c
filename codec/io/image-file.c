#include "codec/io/image-file.h"

#include <errno.h>
#include <glib/gstdio.h>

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

static gboolean
input_open (FscInput *input, const FscImageFile *file, GError **error)
{
  GStatBuf status;

  *input = (FscInput){ .path = file->path, .bytes = file->bytes };
  if (file->path && g_stat (file->path, &status) != 0)
    return fail_with_errno (error);
  if (file->path && !S_ISREG (status.st_mode))
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "This is not a regular file");
  input->size = file->path ? (guint64)status.st_size : g_bytes_get_size (file->bytes);
  if (input->size == 0)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE, "The file is empty");
  input->stream = file->path
                      ? g_fopen (file->path, "rbe")
                      : fmemopen ((void *)g_bytes_get_data (file->bytes, NULL), input->size, "rb");
  return input->stream || fail_with_errno (error);
}

static gboolean
read_header (FscImageFile *file, GError **error)
{
  g_auto (FscInput) input = { 0 };
  guint8 head[FSC_HEAD_BYTES];

  if (!input_open (&input, file, error))
    return FALSE;

  gsize head_size = MIN (input.size, sizeof head);

  if (!fsc_input_read_at (&input, 0, head, head_size, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (formats) && !file->format; i++)
    if (formats[i]->sniff (head, head_size))
      file->format = formats[i];
  if (!file->format)
    return fsc_fail (error, FSC_ERROR_NO_IMAGE,
                     "This is not a DICOM, NIfTI, TIFF, PNG, JPEG, BMP, PGM or PPM image");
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
  g_autoptr (FscImage) image = fsc_image_new (&layout->shape, error);
  g_auto (FscInput) input = { 0 };

  if (!image || !input_open (&input, file, error))
    return NULL;
  if (layout->is_wide)
    {
      image->values
          = fsc_allocate (fsc_shape_get_n_samples (&layout->shape) * sizeof (double), error);
      if (!image->values)
        return NULL;
    }
  if (!file->format->read_frame (&input, layout, index, image, error)
      || !check_samples (image, error))
    return NULL;
  return fsc_orientation_apply (layout->turn, image, error);
}

FscImage *
fsc_image_file_read (const FscImageFile *file, int index, GError **error)
{
  FscImage *image = read_frame (file, index, error);

  if (!image)
    fsc_error_name_file (error, file->path);
  return image;
}
