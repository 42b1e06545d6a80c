#include "codec/archive/raster.h"

#include "codec/backend/context.h"

gboolean
fsc_raster_suits (FscRaster raster, const FscShape *shape)
{
  return (raster & FSC_RASTER_WORDS
          || (fsc_shape_get_bits (shape) <= 8 && !(raster & FSC_RASTER_BIG_ENDIAN)))
         && (shape->channels > 1 || !(raster & FSC_RASTER_PLANAR))
         && (shape->lowest < 0 || !(raster & FSC_RASTER_FROM_LOWEST));
}

gsize
fsc_raster_get_size (FscRaster raster, const FscShape *shape)
{
  return fsc_shape_get_n_samples (shape) * (raster & FSC_RASTER_WORDS ? 2 : 1);
}

/* `stride` is from one sample of the row to the next in `out`, in samples. */
static void
lay_out_row (FscRaster raster, const gint32 *row, const FscShape *shape, void *out, gssize start,
             gssize stride)
{
  int base = raster & FSC_RASTER_FROM_LOWEST ? shape->lowest : 0;

  for (int x = 0; x < shape->width; x++, start += stride)
    {
      guint16 value = row[x] - base;

      if (raster & FSC_RASTER_WORDS)
        ((guint16 *)out)[start]
            = raster & FSC_RASTER_BIG_ENDIAN ? GUINT16_TO_BE (value) : GUINT16_TO_LE (value);
      else
        ((guint8 *)out)[start] = value;
    }
}

GBytes *
fsc_raster_lay_out (FscRaster raster, const FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  gsize size = fsc_raster_get_size (raster, shape);
  gssize stride = raster & FSC_RASTER_PLANAR ? 1 : shape->channels;
  void *out = fsc_host_allocate (size, error);

  if (!out)
    return NULL;
  for (int channel = 0; channel < shape->channels; channel++)
    for (gssize y = 0; y < shape->height; y++)
      {
        gssize pixel = (raster & FSC_RASTER_BOTTOM_UP ? shape->height - 1 - y : y) * shape->width
                       + (raster & FSC_RASTER_MIRRORED ? shape->width - 1 : 0);
        gssize plane = raster & FSC_RASTER_PLANAR ? (gssize)fsc_shape_get_area (shape) : 1;

        lay_out_row (raster, fsc_image_get_plane (image, channel) + y * shape->width, shape, out,
                     pixel * stride + channel * plane,
                     raster & FSC_RASTER_MIRRORED ? -stride : stride);
      }
  return g_bytes_new_take (out, size);
}
