#include "codec/io/format.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "codec/base/limits.h"

gboolean
fsc_fail_cut_short (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The file is cut short: it ends inside the image");
}

gboolean
fsc_fail_changed (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The file has changed since it was opened");
}

gsize
fsc_read_head (const char *path, guint8 head[FSC_HEAD_BYTES])
{
  FILE *stream = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_fopen (path, "rbe") : NULL;

  if (!stream)
    return 0;

  gsize size = fread (head, 1, FSC_HEAD_BYTES, stream);

  fclose (stream);
  return size;
}

gboolean
fsc_input_read_at (FscInput *input, guint64 offset, void *data, gsize size, GError **error)
{
  if (offset > input->size || size > input->size - offset)
    return fsc_fail_cut_short (error);
  if (fseeko (input->stream, offset, SEEK_SET) == 0 && fread (data, 1, size, input->stream) == size)
    return TRUE;
  if (feof (input->stream))
    return fsc_fail_cut_short (error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strerror (errno));
  return FALSE;
}

gpointer
fsc_allocate (gsize size, GError **error)
{
  gpointer memory = g_try_malloc0 (MAX (size, 1));

  if (!memory)
    fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for an image of this size");
  return memory;
}

FscImage *
fsc_allocate_frame (const FscShape *shape, gboolean is_wide, GError **error)
{
  g_autoptr (FscImage) image = fsc_image_new (shape, error);

  if (image && is_wide)
    image->values = fsc_allocate (fsc_shape_get_n_samples (shape) * sizeof (double), error);
  return image && (!is_wide || image->values) ? g_steal_pointer (&image) : NULL;
}

void
fsc_file_layout_set_shape (FscFileLayout *layout, gint64 width, gint64 height, int channels,
                           FscSampleType type)
{
  layout->is_wide = fsc_sample_type_is_wide (type);
  layout->is_float = type.kind == FSC_SAMPLE_FLOAT || type.bytes == 8;
  layout->shape = fsc_shape_make (CLAMP (width, 0, G_MAXINT), CLAMP (height, 0, G_MAXINT), channels,
                                  8 * MIN (type.bytes, 2),
                                  type.kind == FSC_SAMPLE_SIGNED && !layout->is_wide);
}

gboolean
fsc_file_layout_check (const FscFileLayout *layout, GError **error)
{
  if (layout->n_frames < 1)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The header gives no frames");
  if (layout->n_frames > FSC_MAX_FRAMES)
    return fsc_fail (error, FSC_ERROR_LIMIT, "The file is beyond the limit of %d frames",
                     FSC_MAX_FRAMES);
  return fsc_shape_check (&layout->shape, error);
}

FscMeta *
fsc_file_layout_get_meta (FscFileLayout *layout)
{
  if (layout->metas->len == 0)
    g_ptr_array_add (layout->metas, fsc_meta_new ());
  return layout->metas->pdata[0];
}

FscImage *
fsc_read_for_export (FscSeries *series, int index, const FscProgress *progress, GError **error)
{
  if (!fsc_progress_report (progress, (double)index / fsc_series_get_n_frames (series), error))
    return NULL;
  return fsc_series_read (series, index, error);
}

gboolean
fsc_export_needs_rescaled (const FscSeries *series)
{
  for (int i = 1; i < fsc_series_get_n_frames (series); i++)
    if (!fsc_meta_has_rescale_of (fsc_series_get_meta (series, i), fsc_series_get_meta (series, 0)))
      return fsc_series_get_shape (series)->channels == 1;
  return FALSE;
}
