#include "app/cli/framing.h"

#include "app/cli/arguments.h"
#include "codec/base/limits.h"

gboolean
fsc_framing_parse (FscFraming *framing, const char *region, const char *scale, GError **error)
{
  *framing = (FscFraming){ .scale = 1 };
  return fsc_parse_rect ("--region", region, &framing->region, error)
         && fsc_parse_positive ("--scale", scale, FSC_MAX_SCALE, &framing->scale, error);
}

gboolean
fsc_framing_fit (FscFraming *framing, FscShape *shape, GError **error)
{
  if (framing->region.width == 0)
    framing->region = (FscRect){ 0, 0, shape->width, shape->height };
  if (!fsc_view_init (&framing->view, shape, &framing->region, framing->scale, error))
    return FALSE;
  shape->width = framing->view.width;
  shape->height = framing->view.height;
  return TRUE;
}

FscImage *
fsc_framing_draw (const FscFraming *framing, const FscConversion *conversion, int frame,
                  FscZoomMethod method, GError **error)
{
  FscProgress progress = fsc_conversion_get_frame_progress (conversion);
  g_autoptr (FscImage) image = fsc_series_read (conversion->input, frame, error);
  g_autoptr (FscMagnifier) magnifier
      = image ? fsc_magnifier_new (image, conversion->invocation->context, error) : NULL;
  g_autoptr (FscPicture) picture
      = magnifier ? fsc_magnifier_draw (magnifier, method, &framing->view, &progress, error) : NULL;

  return picture ? fsc_picture_to_image (picture, &image->shape, error) : NULL;
}

FscMeta *
fsc_framing_derive_meta (const FscFraming *framing, const FscMeta *meta, const char *how)
{
  const char *plain = framing->scale == 1 ? "Cropped." : "Resampled.";

  return fsc_meta_new_resampled (meta, &framing->region, framing->view.width, framing->view.height,
                                 how ? how : plain);
}
