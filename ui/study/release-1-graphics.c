#include "ui/study/release-1-graphics.h"

#include "codec/base/limits.h"
#include "codec/io/dicom/graphics.h"

static void
read_shutter (FscDataset *dataset, FscMeta *meta)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  FscFrameAttributes frame = {
    .top = dataset,
    .shared = fsc_dataset_get_item (dataset, FSC_DCM_SHARED_FUNCTIONAL_GROUPS_SEQUENCE),
    .index = meta->source_frame,
  };

  for (int i = 0; groups[i]; i++)
    if (i == frame.index)
      frame.own = groups[i];
  fsc_dicom_read_shutter (&frame, meta);
}

/* The reader serves a file's frames from the first on. */
static gboolean
read_overlays (FscDataset *dataset, FscMeta *meta, GError **error)
{
  g_autoptr (FscMeta) earlier = fsc_meta_new ();
  g_autoptr (GPtrArray) frames = g_ptr_array_new ();

  for (int i = 0; i < MIN (meta->source_frame, FSC_MAX_FRAMES); i++)
    g_ptr_array_add (frames, earlier);
  g_ptr_array_add (frames, meta);
  return fsc_dicom_read_overlays (dataset, &(FscDicomPixels){ 0 }, frames, error);
}

gboolean
fsc_release_1_read_graphics (FscMeta *meta, GError **error)
{
  if (!meta->attributes || meta->overlays->len > 0 || fsc_shutter_is_present (&meta->shutter))
    return TRUE;

  g_autoptr (FscDicom) dicom = fsc_dicom_new (meta->attributes, error);

  if (!dicom)
    return FALSE;
  read_shutter (fsc_dicom_get_dataset (dicom), meta);
  return read_overlays (fsc_dicom_get_dataset (dicom), meta, error);
}
