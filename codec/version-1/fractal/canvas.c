#include "codec/version-1/fractal/canvas.h"

#include "codec/image/colour.h"

typedef struct
{
  const FscV1Canvases *canvases;
  const FscImage *image;
  const FscV1Layout *layout;
} Conversion;

gint32 *
fsc_v1_canvas_new (const FscV1Layout *layout, GError **error)
{
  return fsc_host_allocate (fsc_v1_layout_get_area (layout) * sizeof (gint32), error);
}

FSC_INLINE void
convert_row (gint32 *const rows[3], int width, void (*convert) (gint32 values[3]))
{
  for (int x = 0; x < width; x++)
    {
      gint32 values[3] = { rows[0][x], rows[1][x], rows[2][x] };

      convert (values);
      for (int channel = 0; channel < 3; channel++)
        rows[channel][x] = values[channel];
    }
}

FSC_VECTORISED static void
fill_band (int band, gpointer data)
{
  const Conversion *job = data;
  FscShape shape = job->image->shape;
  int width = job->layout->width, bits = fsc_colour_get_fraction_bits (&shape);

  for (int y = band * FSC_V1_BAND_ROWS;
       y < MIN ((band + 1) * FSC_V1_BAND_ROWS, job->layout->height); y++)
    {
      gint32 *rows[3] = { 0 };

      for (int channel = 0; channel < shape.channels; channel++)
        {
          const gint32 *samples = fsc_image_get_plane (job->image, channel)
                                  + (gsize)MIN (y, shape.height - 1) * shape.width;
          gint32 *row = rows[channel] = job->canvases->planes[channel] + (gsize)y * width;

          for (int x = 0; x < shape.width; x++)
            row[x] = (fsc_clamp (samples[x], shape.lowest, shape.highest) - shape.lowest) << bits;
          for (int x = shape.width; x < width; x++)
            row[x] = row[x - 1];
        }
      if (shape.channels == 3)
        convert_row (rows, width, fsc_colour_from_rgb);
    }
}

gboolean
fsc_v1_canvases_init (FscV1Canvases *canvases, const FscImage *image, const FscV1Layout *layout,
                      FscContext *context, GError **error)
{
  Conversion job = { canvases, image, layout };

  *canvases = (FscV1Canvases){ 0 };
  for (int channel = 0; channel < image->shape.channels; channel++)
    {
      canvases->planes[channel] = fsc_v1_canvas_new (layout, error);
      if (!canvases->planes[channel])
        return FALSE;
    }
  fsc_context_for_each (context, fsc_v1_layout_count_bands (layout), fill_band, &job);
  return TRUE;
}

void
fsc_v1_canvases_clear (FscV1Canvases *canvases)
{
  for (gsize channel = 0; channel < G_N_ELEMENTS (canvases->planes); channel++)
    g_clear_pointer (&canvases->planes[channel], g_free);
}

FSC_VECTORISED static void
round_band (int band, gpointer data)
{
  const Conversion *job = data;
  FscShape shape = job->image->shape;
  int bits = fsc_colour_get_fraction_bits (&shape);

  for (int y = band * FSC_V1_BAND_ROWS; y < MIN ((band + 1) * FSC_V1_BAND_ROWS, shape.height); y++)
    {
      gint32 *rows[3] = { 0 };

      for (int channel = 0; channel < shape.channels; channel++)
        {
          rows[channel] = fsc_image_get_plane (job->image, channel) + (gsize)y * shape.width;
          memcpy (rows[channel], job->canvases->planes[channel] + (gsize)y * job->layout->width,
                  shape.width * sizeof (gint32));
        }
      if (shape.channels == 3)
        convert_row (rows, shape.width, fsc_colour_to_rgb);
      for (int channel = 0; channel < shape.channels; channel++)
        for (int x = 0; x < shape.width; x++)
          rows[channel][x]
              = fsc_clamp (((rows[channel][x] + (1 << (bits - 1))) >> bits) + shape.lowest,
                           shape.lowest, shape.highest);
    }
}

FscImage *
fsc_v1_canvases_to_image (const FscV1Canvases *canvases, const FscShape *shape,
                          const FscV1Layout *layout, FscContext *context, GError **error)
{
  FscImage *image = fsc_image_new (shape, error);
  Conversion job = { canvases, image, layout };

  if (image)
    fsc_context_for_each (context, fsc_divide_up (shape->height, FSC_V1_BAND_ROWS), round_band,
                          &job);
  return image;
}
