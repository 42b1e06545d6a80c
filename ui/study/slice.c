#include "ui/study/slice.h"

static gboolean
read_code (FscSlice *slice, FscArchive *archive, GError **error)
{
  slice->archive = fsc_archive_ref (archive);
  if (!fsc_archive_get_info (archive)->has_maps)
    return TRUE;
  slice->code = fsc_archive_read_code (archive, slice->index, error);
  return slice->code != NULL;
}

FscSlice *
fsc_slice_read (const FscSeriesPair *pair, int index, GError **error)
{
  g_autoptr (FscSlice) slice = g_atomic_rc_box_new0 (FscSlice);
  FscArchive *archive = pair->reconstruction ? fsc_series_get_archive (pair->reconstruction) : NULL;

  slice->index = index;
  if (!fsc_series_pair_read (pair, index, &slice->original, &slice->reconstruction, error)
      || (archive && !read_code (slice, archive, error)))
    return NULL;
  if (slice->original && slice->reconstruction)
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
  g_clear_pointer (&slice->archive, fsc_archive_unref);
}

void
fsc_slice_unref (FscSlice *slice)
{
  g_atomic_rc_box_release_full (slice, slice_clear);
}
