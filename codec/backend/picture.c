#include "codec/backend/picture.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"

#include <math.h>

gboolean
fsc_region_check (const FscRect *region, const FscShape *shape, GError **error)
{
  if (region->x < 0 || region->y < 0 || region->width < 1 || region->height < 1
      || region->width > shape->width - region->x || region->height > shape->height - region->y)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The region %d,%d,%d,%d does not lie inside the image of %dx%d", region->x,
                     region->y, region->width, region->height, shape->width, shape->height);
  return TRUE;
}

gboolean
fsc_view_init (FscView *view, const FscShape *shape, const FscRect *region, double scale,
               GError **error)
{
  FscRect area = region ? *region : (FscRect){ 0, 0, shape->width, shape->height };

  if (!fsc_region_check (&area, shape, error))
    return FALSE;
  if (!(scale > 0 && scale <= FSC_MAX_SCALE))
    return fsc_fail (error, FSC_ERROR_LIMIT, "The scale must be above 0 and at most %d",
                     FSC_MAX_SCALE);

  FscShape output = *shape;

  output.width = MAX (lround (area.width * scale), 1);
  output.height = MAX (lround (area.height * scale), 1);
  *view = (FscView){ area.x, area.y, scale, output.width, output.height };
  return fsc_shape_check (&output, error);
}

static gsize
count_values (const FscView *view, int channels)
{
  return (gsize)view->width * view->height * channels;
}

FscPicture *
fsc_picture_new (FscContext *context, const FscView *view, int channels, GError **error)
{
  float *values
      = fsc_context_allocate (context, count_values (view, channels) * sizeof (float), error);

  if (!values)
    return NULL;

  FscPicture *picture = g_atomic_rc_box_new (FscPicture);

  *picture = (FscPicture){ *view, channels, values, fsc_context_ref (context) };
  return picture;
}

FscPicture *
fsc_picture_ref (FscPicture *picture)
{
  return g_atomic_rc_box_acquire (picture);
}

static void
picture_clear (gpointer data)
{
  FscPicture *picture = data;

  fsc_context_release (picture->context, picture->values);
  fsc_context_unref (picture->context);
}

void
fsc_picture_unref (FscPicture *picture)
{
  g_atomic_rc_box_release_full (picture, picture_clear);
}

gsize
fsc_picture_get_size_bytes (const FscPicture *picture)
{
  return count_values (&picture->view, picture->channels) * sizeof (float);
}

FscPicture *
fsc_picture_to_host (FscPicture *picture, GError **error)
{
  if (!picture->context->device)
    return fsc_picture_ref (picture);

  g_autoptr (FscPicture) copy
      = fsc_picture_new (picture->context->host, &picture->view, picture->channels, error);

  if (!copy
      || !fsc_context_download (picture->context, copy->values, picture->values,
                                fsc_picture_get_size_bytes (picture), error))
    return NULL;
  return g_steal_pointer (&copy);
}

FscImage *
fsc_picture_to_image (FscPicture *picture, const FscShape *like, GError **error)
{
  FscShape shape = { picture->view.width, picture->view.height, picture->channels, like->lowest,
                     like->highest };
  g_autoptr (FscPicture) host = fsc_picture_to_host (picture, error);
  FscImage *image = host ? fsc_image_new (&shape, error) : NULL;

  if (!image)
    return NULL;
  for (gsize i = 0, count = count_values (&host->view, host->channels); i < count; i++)
    image->samples[i] = lrintf (CLAMP (host->values[i], shape.lowest, shape.highest));
  return image;
}
