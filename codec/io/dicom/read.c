/* DICOM as a format: with or without a preamble, of one frame or many. */
#include "codec/io/dicom/describe.h"
#include "codec/io/dicom/dicom.h"

#define PREAMBLE_BYTES 128
#define MAGIC "DICM"
#define FILE_META_GROUP 0x0002
#define IDENTIFYING_GROUP 0x0008
#define LAST_OPENING_ELEMENT 0x0020
#define LONGEST_OPENING_VALUE 256

typedef struct
{
  FscDicomPixels pixels;
  int instance_number;

  /* A file of many frames stays parsed. One of a single frame is parsed again for its pixels, which
   * keeps a large series small. */
  FscDicom *parsed;
  GMutex lock;
} Details;

/* Without a preamble, a data set begins with one of its first few elements: then comes a VR, or in
 * the implicit syntax a short length. */
static gboolean
begins_with_element (const guint8 *head, guint16 (*load) (const guint8 *))
{
  return (load (head) == FILE_META_GROUP || load (head) == IDENTIFYING_GROUP)
         && load (head + 2) <= LAST_OPENING_ELEMENT
         && ((g_ascii_isupper (head[4]) && g_ascii_isupper (head[5]))
             || fsc_load_le32 (head + 4) <= LONGEST_OPENING_VALUE);
}

static gboolean
sniff (const guint8 *head, gsize size)
{
  if (size >= PREAMBLE_BYTES + strlen (MAGIC)
      && memcmp (head + PREAMBLE_BYTES, MAGIC, strlen (MAGIC)) == 0)
    return TRUE;
  return size >= PREAMBLE_BYTES
         && (begins_with_element (head, fsc_load_le16)
             || begins_with_element (head, fsc_load_be16));
}

static void
details_free (gpointer data)
{
  Details *details = data;

  fsc_dicom_pixels_clear (&details->pixels);
  g_clear_pointer (&details->parsed, fsc_dicom_free);
  g_mutex_clear (&details->lock);
  g_free (details);
}

static void
describe_shape (const FscDicomPixels *pixels, FscFileLayout *layout)
{
  int channels = pixels->model == FSC_MODEL_GREY ? 1 : 3;
  gboolean is_palette = pixels->model == FSC_MODEL_PALETTE;

  layout->n_frames = pixels->n_frames;
  if (pixels->bits_allocated > 16)
    fsc_file_layout_set_shape (layout, pixels->width, pixels->height, channels,
                               (FscSampleType){ pixels->kind, pixels->bits_allocated / 8 });
  else
    layout->shape = fsc_shape_make (pixels->width, pixels->height, channels,
                                    is_palette ? 8 : pixels->bits_stored,
                                    pixels->kind == FSC_SAMPLE_SIGNED && !is_palette);
}

/* The frames of an enhanced file may be stored in any order. */
static void
sort_frames (FscDataset *dataset, GPtrArray *metas)
{
  g_autofree FscDataset **groups
      = fsc_dataset_get_items (dataset, FSC_DCM_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (FscSlicePlace));

  for (guint i = 0; i < metas->len; i++)
    {
      if (!groups[i])
        return;

      FscDataset *content = fsc_dataset_get_item (groups[i], FSC_DCM_FRAME_CONTENT_SEQUENCE);
      FscMeta *meta = metas->pdata[i];
      FscSlicePlace place = {
        .geometry = &meta->geometry,
        .stack = fsc_dataset_get_int (content, FSC_DCM_STACK_ID, 0),
        .time = fsc_dataset_get_int (content, FSC_DCM_TEMPORAL_POSITION_INDEX, 0),
        .number = fsc_dataset_get_int (content, FSC_DCM_IN_STACK_POSITION_NUMBER, 0),
        .data = meta,
      };

      g_array_append_val (places, place);
    }
  fsc_dicom_sort_slices (places);
  for (guint i = 0; i < metas->len; i++)
    metas->pdata[i] = g_array_index (places, FscSlicePlace, i).data;
}

static gboolean
read_header (FscInput *input, FscFileLayout *layout, GError **error)
{
  g_autoptr (FscDicom) dicom = fsc_dicom_load (input->path, input->bytes, error);
  Details *details = layout->details = g_new0 (Details, 1);

  layout->free_details = details_free;
  g_mutex_init (&details->lock);
  if (!dicom || !fsc_dicom_pixels_describe (dicom, &details->pixels, error))
    return FALSE;
  describe_shape (&details->pixels, layout);
  if (!fsc_file_layout_check (layout, error))
    return FALSE;

  FscDataset *dataset = fsc_dicom_get_dataset (dicom);

  details->instance_number = fsc_dataset_get_int (dataset, FSC_DCM_INSTANCE_NUMBER, G_MAXINT);
  fsc_dicom_describe_frames (dataset, &details->pixels, layout->metas);
  sort_frames (dataset, layout->metas);
  if (layout->n_frames > 1)
    details->parsed = g_steal_pointer (&dicom);
  return TRUE;
}

static GBytes *
fetch_frame (FscInput *input, Details *details, int index, GError **error)
{
  if (details->parsed)
    {
      g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&details->lock);

      return fsc_dicom_pixels_fetch (details->parsed, &details->pixels, index, error);
    }

  g_autoptr (FscDicom) dicom = fsc_dicom_load (input->path, input->bytes, error);

  return dicom ? fsc_dicom_pixels_fetch (dicom, &details->pixels, index, error) : NULL;
}

static gboolean
read_frame (FscInput *input, const FscFileLayout *layout, int index, FscImage *image,
            GError **error)
{
  Details *details = layout->details;
  const FscMeta *meta = layout->metas->pdata[index];
  g_autoptr (GBytes) coded = fetch_frame (input, details, meta->source_frame, error);

  return coded
         && fsc_dicom_pixels_decode (&details->pixels, meta->source_frame, coded, image, error);
}

const FscFormat fsc_format_dicom = { sniff, read_header, read_frame };

int
fsc_dicom_get_instance_number (const FscImageFile *file)
{
  const Details *details = file->layout.details;

  return details->instance_number;
}
