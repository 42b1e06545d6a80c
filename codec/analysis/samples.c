#include "codec/analysis/samples.h"

#include "codec/analysis/difference.h"

FscSampleLayout
fsc_sample_layout_make (const FscShape *shape)
{
  return (FscSampleLayout){
    .width = shape->width,
    .height = shape->height,
    .channels = shape->channels,
    .stride = fsc_divide_up (shape->width, FSC_SAMPLE_RUN) * FSC_SAMPLE_RUN,
    .bytes = fsc_divide_up (fsc_shape_get_bits (shape), 8),
  };
}

gsize
fsc_sample_layout_get_size_bytes (const FscSampleLayout *layout)
{
  return (fsc_sample_layout_get_plane (layout) * layout->channels + FSC_SAMPLE_RUN) * layout->bytes;
}

FscSamples *
fsc_samples_new (const FscSampleLayout *layout, FscContext *context, GError **error)
{
  FscSamples samples = { *layout, NULL, context };

  samples.data
      = fsc_context_allocate (samples.context, fsc_sample_layout_get_size_bytes (layout), error);
  return samples.data ? g_memdup2 (&samples, sizeof samples) : NULL;
}

void
fsc_samples_free (FscSamples *samples)
{
  fsc_context_release (samples->context, samples->data);
  g_free (samples);
}

FSC_VECTORISED static void
narrow_row (guint8 *restrict to, const gint32 *restrict from, int count, int lowest, int bytes)
{
  for (int i = 0; i < count; i++)
    fsc_sample_write (to, i, bytes, from[i] - lowest);
}

FSC_VECTORISED static void
widen_row (gint32 *restrict to, const guint8 *restrict from, int count, int lowest, int bytes)
{
  for (int i = 0; i < count; i++)
    to[i] = (int)fsc_sample_read (from, i, bytes) + lowest;
}

static void
narrow_region (FscSamples *host, const FscImage *image, const FscRect *region)
{
  const FscSampleLayout *layout = &host->layout;
  gsize row_bytes = (gsize)layout->stride * layout->bytes;
  guint8 *row = host->data;

  for (int channel = 0; channel < layout->channels; channel++)
    for (int y = region->y; y < region->y + region->height; y++, row += row_bytes)
      {
        const gint32 *from = fsc_image_get_plane (image, channel) + (gsize)y * image->shape.width;
        gsize used_bytes = (gsize)region->width * layout->bytes;

        narrow_row (row, from + region->x, region->width, image->shape.lowest, layout->bytes);
        memset (row + used_bytes, 0, row_bytes - used_bytes);
      }
}

FscSamples *
fsc_samples_new_from_image (const FscImage *image, const FscRect *region, FscContext *context,
                            GError **error)
{
  FscRect area = fsc_region_resolve (region, &image->shape);
  FscShape shape = image->shape;

  shape.width = area.width;
  shape.height = area.height;

  FscSampleLayout layout = fsc_sample_layout_make (&shape);
  g_autoptr (FscSamples) host = fsc_samples_new (&layout, context->host, error);

  if (!host)
    return NULL;
  narrow_region (host, image, &area);
  if (!context->device)
    return g_steal_pointer (&host);

  g_autoptr (FscSamples) device = fsc_samples_new (&layout, context, error);

  if (!device
      || !fsc_context_upload (device->context, device->data, host->data,
                              fsc_sample_layout_get_size_bytes (&layout), error))
    return NULL;
  return g_steal_pointer (&device);
}

FscImage *
fsc_samples_to_image (const FscSamples *samples, const FscShape *shape, GError **error)
{
  const FscSampleLayout *layout = &samples->layout;
  g_autoptr (FscSamples) copy = NULL;

  if (samples->context->device)
    {
      copy = fsc_samples_new (layout, samples->context->host, error);
      if (!copy
          || !fsc_context_download (samples->context, copy->data, samples->data,
                                    fsc_sample_layout_get_size_bytes (layout), error))
        return NULL;
    }

  const guint8 *data = copy ? copy->data : samples->data;
  FscImage *image = fsc_image_new (shape, error);

  for (gsize y = 0; image && y < (gsize)shape->height; y++)
    widen_row (image->samples + y * shape->width, data + y * layout->stride * layout->bytes,
               shape->width, shape->lowest, layout->bytes);
  return image;
}
