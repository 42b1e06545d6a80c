#include "ui/study/thumbnail.h"

#include "codec/image/display.h"

#include <math.h>

#define RGB 3

static GdkPixbuf *
to_pixbuf (const FscImage *shown)
{
  const FscShape *shape = &shown->shape;
  gsize area = fsc_shape_get_area (shape);
  guint8 *pixels = g_malloc_n (area, RGB);

  for (int channel = 0; channel < RGB; channel++)
    {
      const gint32 *plane = fsc_image_get_plane (shown, MIN (channel, shape->channels - 1));

      for (gsize i = 0; i < area; i++)
        pixels[i * RGB + channel] = plane[i];
    }

  g_autoptr (GBytes) bytes = g_bytes_new_take (pixels, area * RGB);

  return gdk_pixbuf_new_from_bytes (bytes, GDK_COLORSPACE_RGB, FALSE, 8, shape->width,
                                    shape->height, shape->width * RGB);
}

GdkPixbuf *
fsc_thumbnail_make (FscSeries *series, int side, const FscProgress *progress, GError **error)
{
  g_autoptr (FscImage) image
      = fsc_series_read (series, fsc_series_get_n_frames (series) / 2, error);

  if (!image || !fsc_progress_report (progress, 0, error))
    return NULL;

  FscDisplay display = fsc_display_default (image);
  g_autoptr (FscImage) shown = fsc_display_render (&display, image, error);

  if (!shown)
    return NULL;

  const FscGeometry *geometry = &fsc_meta_or_default (image->meta)->geometry;
  double width = image->shape.width * geometry->spacing_x;
  double height = image->shape.height * geometry->spacing_y;
  double scale = side / fmax (width, height);
  g_autoptr (GdkPixbuf) whole = to_pixbuf (shown);

  return gdk_pixbuf_scale_simple (whole, MAX (lround (width * scale), 1),
                                  MAX (lround (height * scale), 1), GDK_INTERP_BILINEAR);
}
