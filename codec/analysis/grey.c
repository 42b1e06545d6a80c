#include "codec/analysis/grey.h"

#include "codec/analysis/kernels.h"
#include "codec/image/meta.h"

/* One plane of bytes, from host rows without gaps. */
static FscSamples *
upload_bytes (const guint8 *bytes, int width, int height, FscContext *context, GError **error)
{
  FscSampleLayout layout = { width, height, 1, width, 1 };
  g_autoptr (FscSamples) samples = fsc_samples_new (&layout, context, error);

  if (!samples || !fsc_context_upload (context, samples->data, bytes, (gsize)width * height, error))
    return NULL;
  return g_steal_pointer (&samples);
}

/* Turns the palette grey once, and looks each index up. */
static FscSamples *
look_up_palette (const FscImage *image, FscContext *context, GError **error)
{
  const FscPalette *palette = image->palette;
  guint8 greys[FSC_PALETTE_SIZE];

  for (int i = 0; i < FSC_PALETTE_SIZE; i++)
    greys[i] = fsc_luma (palette->colours[i][0], palette->colours[i][1], palette->colours[i][2]);

  g_autoptr (FscSamples) table = upload_bytes (greys, FSC_PALETTE_SIZE, 1, context, error);

  if (!table)
    return NULL;

  g_autoptr (FscSamples) indices
      = upload_bytes (palette->indices, image->shape.width, image->shape.height, context, error);
  g_autoptr (FscSamples) grey = indices ? fsc_samples_new (&indices->layout, context, error) : NULL;

  if (!grey || !context->backend->analysis->look_up (context, indices, table, grey, error))
    return NULL;
  return g_steal_pointer (&grey);
}

FscSamples *
fsc_grey_to_samples (const FscImage *image, const FscRect *region, FscContext *context,
                     GError **error)
{
  g_autoptr (FscSamples) source = fsc_samples_new_from_image (image, region, context, error);

  if (!source || source->layout.channels == 1)
    return g_steal_pointer (&source);

  FscSampleLayout layout = source->layout;

  layout.channels = 1;

  g_autoptr (FscSamples) grey = fsc_samples_new (&layout, context, error);

  if (!grey || !context->backend->analysis->luma (context, source, grey, error))
    return NULL;
  return g_steal_pointer (&grey);
}

FscMeta *
fsc_grey_make_meta (const FscMeta *meta)
{
  return meta ? fsc_meta_new_derived (meta, "Converted to BT.601 luma") : NULL;
}

FscImage *
fsc_grey_convert (FscImage *image, FscContext *context, GError **error)
{
  FscShape shape = image->shape;

  if (shape.channels == 1)
    return fsc_image_ref (image);
  shape.channels = 1;

  g_autoptr (FscSamples) samples = image->palette
                                       ? look_up_palette (image, context, error)
                                       : fsc_grey_to_samples (image, NULL, context, error);
  FscImage *grey = samples ? fsc_samples_to_image (samples, &shape, error) : NULL;

  if (grey)
    {
      g_autoptr (FscMeta) meta = fsc_grey_make_meta (image->meta);

      fsc_image_set_meta (grey, meta);
    }
  return grey;
}
