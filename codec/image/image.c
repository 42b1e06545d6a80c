#include "codec/image/image.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/base/pages.h"
#include "codec/image/meta.h"

FscShape
fsc_shape_make (int width, int height, int channels, int bits, gboolean is_signed)
{
  int lowest = is_signed ? -(1 << (bits - 1)) : 0;

  return (FscShape){ width, height, channels, lowest, lowest + (1 << bits) - 1 };
}

gboolean
fsc_shape_check (const FscShape *shape, GError **error)
{
  if (shape->width < 1 || shape->height < 1)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "An image of %dx%d has no pixels", shape->width,
                     shape->height);
  if (MAX (shape->width, shape->height) > FSC_MAX_SIDE
      || fsc_shape_get_area (shape) > FSC_MAX_PIXELS)
    return fsc_fail (error, FSC_ERROR_LIMIT,
                     "An image of %dx%d is beyond the limit of %d pixels a side and %d in all",
                     shape->width, shape->height, FSC_MAX_SIDE, FSC_MAX_PIXELS);
  if (shape->channels != 1 && shape->channels != 3)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED, "An image has 1 or 3 channels, not %d",
                     shape->channels);
  if (shape->lowest < G_MININT16 || shape->lowest > 0 || shape->highest <= shape->lowest
      || shape->highest > shape->lowest + G_MAXUINT16)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "Samples from %d to %d do not fit 16 bits",
                     shape->lowest, shape->highest);
  return TRUE;
}

gboolean
fsc_shape_equal (const FscShape *a, const FscShape *b)
{
  return memcmp (a, b, sizeof *a) == 0;
}

gboolean
fsc_shape_has_size (const FscShape *shape, const FscShape *other)
{
  return shape->width == other->width && shape->height == other->height
         && shape->channels == other->channels;
}

int
fsc_shape_get_bits (const FscShape *shape)
{
  return g_bit_storage (shape->highest - shape->lowest);
}

int
fsc_shape_get_peak (const FscShape *shape)
{
  return (1 << fsc_shape_get_bits (shape)) - 1;
}

FscImage *
fsc_image_new (const FscShape *shape, GError **error)
{
  if (!fsc_shape_check (shape, error))
    return NULL;

  gsize size = fsc_shape_get_n_samples (shape) * sizeof (gint32);
  gint32 *samples = fsc_pages_prefer_huge (g_try_malloc0 (size), size);

  if (!samples)
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for an image of %dx%d", shape->width,
                shape->height);
      return NULL;
    }

  FscImage *image = g_atomic_rc_box_new0 (FscImage);

  image->shape = *shape;
  image->samples = samples;
  return image;
}

FscImage *
fsc_image_ref (FscImage *image)
{
  return g_atomic_rc_box_acquire (image);
}

static void
image_clear (gpointer data)
{
  FscImage *image = data;

  fsc_meta_unref (image->meta);
  if (image->owner)
    {
      fsc_image_unref (image->owner);
      return;
    }
  g_free (image->samples);
  g_free (image->values);
  g_free (image->palette);
  g_clear_pointer (&image->unconverted, fsc_image_unref);
}

void
fsc_image_unref (FscImage *image)
{
  g_atomic_rc_box_release_full (image, image_clear);
}

void
fsc_image_set_meta (FscImage *image, FscMeta *meta)
{
  FscMeta *old = image->meta;

  image->meta = fsc_meta_ref (meta);
  image->padding = fsc_meta_or_default (meta)->padding;
  fsc_meta_unref (old);
}

FscImage *
fsc_image_new_with_meta (FscImage *image, FscMeta *meta)
{
  FscImage *view = g_atomic_rc_box_dup (sizeof *image, image);

  view->owner = fsc_image_ref (image->owner ? image->owner : image);
  view->meta = NULL;
  fsc_image_set_meta (view, meta);
  return view;
}

double
fsc_image_get_stored (const FscImage *image, gsize index)
{
  if (image->values)
    return image->values[index];
  if (!image->meta)
    return image->samples[index];
  return fsc_quantiser_restore (&image->meta->quantiser, image->samples[index]);
}
