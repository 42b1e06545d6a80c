#include "codec/archive/release-1-graphics.h"

#include "codec/base/limits.h"
#include "codec/io/dicom/graphics.h"

static void
read_shutters (FscDataset *dataset, FscMeta *const *metas, int count)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  FscDataset *shared = fsc_dataset_get_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
  int n_groups = 0;

  while (groups[n_groups])
    n_groups++;
  for (int i = 0; i < count; i++)
    {
      int index = metas[i]->source_frame;
      FscFrameAttributes frame = {
        .top = dataset, .shared = shared, .own = groups[MIN (index, n_groups)], .index = index
      };

      fsc_dicom_read_shutter (&frame, metas[i]);
    }
}

/* The reader serves a data set's frames from the first on, of which the file may hold only some. */
static gboolean
read_overlays (FscDataset *dataset, FscMeta *const *metas, int count, GError **error)
{
  g_autoptr (FscMeta) absent = fsc_meta_new ();
  g_autoptr (GPtrArray) frames = g_ptr_array_new ();

  for (int i = 0; i < count; i++)
    {
      guint index = MIN (metas[i]->source_frame, FSC_MAX_FRAMES);

      while (frames->len <= index)
        g_ptr_array_add (frames, absent);
      frames->pdata[index] = metas[i];
    }
  return fsc_dicom_read_overlays (dataset, &(FscDicomPixels){ 0 }, frames, error);
}

static gboolean
had_overlay_in_pixels (FscDataset *dataset)
{
  for (int i = 0; i < FSC_N_OVERLAY_GROUPS; i++)
    {
      int group = fsc_overlay_group (i);

      if (fsc_dataset_get_int (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_BITS_ALLOCATED), 1)
              > 1
          && !fsc_dataset_has (dataset, fsc_overlay_tag (group, FSC_DCM_OVERLAY_DATA)))
        return TRUE;
    }
  return FALSE;
}

/* For frames that share their attributes. Returns a notice, or NULL. */
static const char *
read_graphics (FscMeta *const *metas, int count)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_new (metas[0]->attributes, NULL);
  FscDataset *dataset = dicom ? fsc_dicom_get_dataset (dicom) : NULL;

  if (!dataset || !read_overlays (dataset, metas, count, NULL))
    return "The kept DICOM attributes are damaged, so their overlays and shutters are not shown.";
  read_shutters (dataset, metas, count);
  return had_overlay_in_pixels (dataset)
             ? "The source had an overlay plane in the spare bits of its pixels, which a version 1 "
               "file does not keep."
             : NULL;
}

void
fsc_release_1_read_graphics (FscArchive *archive)
{
  const FscArchiveInfo *info = fsc_archive_get_info (archive);

  if (info->version != 1)
    return;

  g_autoptr (GPtrArray) all = g_ptr_array_new_full (info->frames, (GDestroyNotify)fsc_meta_unref);
  const char *notice = NULL;

  for (int i = 0; i < info->frames; i++)
    {
      FscMeta *meta = fsc_archive_get_source_meta (archive, i);

      g_ptr_array_add (all, meta && meta->attributes ? fsc_meta_copy (meta) : fsc_meta_ref (meta));
    }

  FscMeta **metas = (FscMeta **)all->pdata;

  for (int first = 0, end = 1; first < info->frames; first = end++)
    {
      if (!metas[first] || !metas[first]->attributes)
        continue;
      while (end < info->frames && metas[end] && metas[end]->attributes == metas[first]->attributes
             && metas[end]->source_frame != metas[end - 1]->source_frame)
        end++;

      const char *found = read_graphics (metas + first, end - first);

      notice = notice ? notice : found;
    }

  /* A series tells the notices of its first frame. */
  if (notice)
    {
      g_autoptr (FscMeta) plain = metas[0];

      metas[0] = fsc_meta_copy (plain);
      fsc_meta_add_notice (metas[0], notice);
    }
  fsc_archive_set_source_metas (archive, all);
}
