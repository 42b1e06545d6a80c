#include "ui/model/slice.h"

static gboolean
read_reconstruction (FscSlice *slice, FscSeries *series, GError **error)
{
  FscArchive *archive = fsc_series_get_archive (series);

  slice->reconstruction = fsc_series_read (series, slice->index, error);
  if (!slice->reconstruction)
    return FALSE;
  if (!archive || fsc_archive_get_info (archive)->codec != FSC_CODEC_FRACTAL)
    return TRUE;
  slice->code = fsc_archive_read_code (archive, slice->index, error);
  return slice->code != NULL;
}

FscSlice *
fsc_slice_read (FscSeries *original, FscSeries *reconstruction, int index, GError **error)
{
  g_autoptr (FscSlice) slice = g_atomic_rc_box_new0 (FscSlice);

  g_return_val_if_fail (original || reconstruction, NULL);

  slice->index = index;
  if (original)
    {
      slice->original = fsc_series_read (original, index, error);
      if (!slice->original)
        return NULL;
    }
  if (reconstruction && !read_reconstruction (slice, reconstruction, error))
    return NULL;
  if (original && reconstruction)
    slice->difference = fsc_difference_measure (slice->original, slice->reconstruction, NULL);
  slice->display = fsc_display_default (fsc_slice_get_image (slice));
  return g_steal_pointer (&slice);
}

FscSlice *
fsc_slice_ref (FscSlice *slice)
{
  return g_atomic_rc_box_acquire (slice);
}

static void
slice_clear (gpointer data)
{
  FscSlice *slice = data;

  g_clear_pointer (&slice->original, fsc_image_unref);
  g_clear_pointer (&slice->reconstruction, fsc_image_unref);
  g_clear_pointer (&slice->code, fsc_code_unref);
}

void
fsc_slice_unref (FscSlice *slice)
{
  g_atomic_rc_box_release_full (slice, slice_clear);
}
