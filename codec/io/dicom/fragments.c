/* Where the bytes of each frame lie. */
#include "codec/io/dicom/pixels.h"

#define ITEM_HEADER_BYTES 8

struct FscFragmentIndex
{
  GPtrArray *items;
  guint *firsts; /* the first fragment of each frame, and then the end; NULL for plain pixels */
};

/* Whether a fragment begins a JPEG stream, a JPEG 2000 stream, or a JP2 file. */
static gboolean
begins_stream (gpointer fragment)
{
  guint8 head[8];

  return fsc_pixel_item_get_size (fragment) >= sizeof head
         && fsc_pixel_item_read (fragment, 0, head, sizeof head, NULL)
         && (memcmp (head, "\xff\xd8\xff", 3) == 0 || memcmp (head, "\xff\x4f\xff\x51", 4) == 0
             || memcmp (head + 4, "jP  ", 4) == 0);
}

/* Frames of several fragments are told apart by the offset table, or without one by how the
 * fragments begin. A frame that is not found has no fragments. */
static guint *
find_first_fragments (const GPtrArray *items, guint n_frames)
{
  guint *firsts = g_new (guint, n_frames + 1);
  guint32 table_bytes = fsc_pixel_item_get_size (items->pdata[0]);
  g_autofree guint8 *table
      = table_bytes / sizeof (guint32) == n_frames ? g_malloc (table_bytes) : NULL;
  gboolean has_table = table && fsc_pixel_item_read (items->pdata[0], 0, table, table_bytes, NULL);
  guint64 offset = 0;
  gsize frame = 0;

  for (guint i = 1; i < items->len && frame < n_frames; i++)
    {
      if (i == 1 || items->len == n_frames + 1
          || (has_table ? offset == fsc_load_le32 (table + frame * sizeof (guint32))
                        : begins_stream (items->pdata[i])))
        firsts[frame++] = i;
      offset += ITEM_HEADER_BYTES + fsc_pixel_item_get_size (items->pdata[i]);
    }
  while (frame <= n_frames)
    firsts[frame++] = items->len;
  return firsts;
}

FscFragmentIndex *
fsc_fragment_index_new (FscDataset *dataset, const FscDicomPixels *pixels, GError **error)
{
  FscPixelItems found = fsc_dataset_get_pixels (dataset, pixels->tag);
  g_autoptr (GPtrArray) items = found.items;

  if (items->len == 0 || found.is_encapsulated != (pixels->syntax->uid != NULL))
    {
      fsc_fail_changed (error);
      return NULL;
    }

  FscFragmentIndex *fragments = g_new (FscFragmentIndex, 1);

  fragments->firsts = found.is_encapsulated ? find_first_fragments (items, pixels->n_frames) : NULL;
  fragments->items = g_steal_pointer (&items);
  return fragments;
}

void
fsc_fragment_index_free (FscFragmentIndex *fragments)
{
  g_ptr_array_unref (fragments->items);
  g_free (fragments->firsts);
  g_free (fragments);
}

static GBytes *
join_fragments (const GPtrArray *items, guint first, guint end, GError **error)
{
  gsize size = 0;

  for (guint i = first; i < end; i++)
    size += fsc_pixel_item_get_size (items->pdata[i]);

  g_autofree guint8 *joined = fsc_allocate (size, error);

  for (gsize i = first, offset = 0; joined && i < end; i++)
    {
      guint32 item_size = fsc_pixel_item_get_size (items->pdata[i]);

      if (!fsc_pixel_item_read (items->pdata[i], 0, joined + offset, item_size, error))
        return NULL;
      offset += item_size;
    }
  return joined ? g_bytes_new_take (g_steal_pointer (&joined), size) : NULL;
}

GBytes *
fsc_dicom_pixels_fetch (const FscFragmentIndex *fragments, const FscDicomPixels *pixels, int index,
                        GError **error)
{
  const GPtrArray *items = fragments->items;

  if (fragments->firsts)
    return join_fragments (items, fragments->firsts[index], fragments->firsts[index + 1], error);

  /* Frames of single bits need not begin or end with a byte. */
  guint64 start = fsc_dicom_pixels_count_frame_bits (pixels) * index / 8;
  guint64 size = (fsc_dicom_pixels_count_frame_bits (pixels) * (index + 1) + 7) / 8 - start;
  g_autofree guint8 *plain = fsc_allocate (size, error);

  if (!plain || !fsc_pixel_item_read (items->pdata[0], start, plain, size, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&plain), size);
}
