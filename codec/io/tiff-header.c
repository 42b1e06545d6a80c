#include "codec/io/tiff-header.h"

#define PACKED_TYPE "(iiiiibbiiddayiayayayayay)"
#define PACKED_FORMAT "(iiiiibbiidd^ayi@ay@ay@ay@ay@ay)"

FscTiffHeader *
fsc_tiff_header_new (void)
{
  FscTiffHeader *header = g_new0 (FscTiffHeader, 1);

  header->n_channels = 1;
  header->pages = g_array_new (FALSE, TRUE, sizeof (guint32));
  header->extra_samples = g_array_new (FALSE, TRUE, sizeof (guint16));
  header->colour_map = g_array_new (FALSE, TRUE, sizeof (guint16));
  header->imagej_counts = g_array_new (FALSE, TRUE, sizeof (guint32));
  header->imagej_data = g_array_new (FALSE, TRUE, sizeof (guint8));
  return header;
}

void
fsc_tiff_header_free (FscTiffHeader *header)
{
  g_free (header->description);
  g_array_unref (header->pages);
  g_array_unref (header->extra_samples);
  g_array_unref (header->colour_map);
  g_array_unref (header->imagej_counts);
  g_array_unref (header->imagej_data);
  g_free (header);
}

int
fsc_tiff_header_count_page_frames (const FscTiffHeader *header)
{
  return MAX (header->samples_per_pixel - header->frame_channels, 0) + 1;
}

FscTiffSamples
fsc_tiff_header_find_frame (const FscTiffHeader *header, int index)
{
  int per_channel = header->pages->len / header->n_channels,
      per_page = fsc_tiff_header_count_page_frames (header);
  int channel = index / per_channel, part = channel % per_page;

  return (FscTiffSamples){
    .page = g_array_index (header->pages, guint32,
                           channel / per_page * per_channel + index % per_channel),
    .first_sample = part > 0 ? part + header->frame_channels - 1 : 0,
    .sample_step = part == 0,
  };
}

static GVariant *
pack_array (GArray *array)
{
  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, array->data,
                                    (gsize)array->len * g_array_get_element_size (array), 1);
}

GBytes *
fsc_tiff_header_pack (const FscTiffHeader *header)
{
  g_autoptr (GVariant) packed = g_variant_ref_sink (g_variant_new (
      PACKED_FORMAT, header->samples_per_pixel, header->bits, header->photometric,
      header->type.kind, header->type.bytes, header->is_planar, header->is_big_endian,
      header->frame_channels, header->resolution_unit, header->resolution[0], header->resolution[1],
      header->description, header->n_channels, pack_array (header->pages),
      pack_array (header->extra_samples), pack_array (header->colour_map),
      pack_array (header->imagej_counts), pack_array (header->imagej_data)));

  return g_variant_get_data_as_bytes (packed);
}

/* Takes `packed`. */
static void
unpack_array (GVariant *packed, GArray *array)
{
  g_array_append_vals (array, g_variant_get_data (packed),
                       g_variant_get_size (packed) / g_array_get_element_size (array));
  g_variant_unref (packed);
}

static gboolean
is_consistent (const FscTiffHeader *header)
{
  g_autofree gboolean *seen = g_new0 (gboolean, header->pages->len + 1);
  int bytes = header->type.bytes;

  for (guint i = 0; i < header->pages->len; i++)
    {
      guint32 page = g_array_index (header->pages, guint32, i);

      if (page >= header->pages->len || seen[page])
        return FALSE;
      seen[page] = TRUE;
    }
  return header->pages->len > 0 && header->n_channels > 0
         && header->pages->len % header->n_channels == 0
         && (header->frame_channels == 1 || header->frame_channels == 3)
         && header->samples_per_pixel > 0 && header->samples_per_pixel <= G_MAXUINT16
         && header->extra_samples->len < (guint)header->samples_per_pixel
         && (guint)header->type.kind <= FSC_SAMPLE_FLOAT
         && (bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8);
}

FscTiffHeader *
fsc_tiff_header_unpack (GBytes *bytes)
{
  g_autoptr (GVariant) packed
      = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE (PACKED_TYPE), bytes, FALSE));
  g_autoptr (FscTiffHeader) header = fsc_tiff_header_new ();
  GArray *arrays[] = { header->pages, header->extra_samples, header->colour_map,
                       header->imagej_counts, header->imagej_data };
  GVariant *parts[G_N_ELEMENTS (arrays)];

  g_variant_get (packed, PACKED_FORMAT, &header->samples_per_pixel, &header->bits,
                 &header->photometric, &header->type.kind, &header->type.bytes, &header->is_planar,
                 &header->is_big_endian, &header->frame_channels, &header->resolution_unit,
                 &header->resolution[0], &header->resolution[1], &header->description,
                 &header->n_channels, &parts[0], &parts[1], &parts[2], &parts[3], &parts[4]);
  for (gsize i = 0; i < G_N_ELEMENTS (arrays); i++)
    unpack_array (parts[i], arrays[i]);
  return is_consistent (header) ? g_steal_pointer (&header) : NULL;
}
