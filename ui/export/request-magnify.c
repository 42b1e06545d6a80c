/* A magnified image says what it is twice: in its metadata, and in words on a strip below it, which
 * go wherever the pixels go and cover none of them. */
#include "ui/export/request.h"

#include "codec/zoom/magnifier.h"
#include "ui/viewport/paint.h"

#include <math.h>

/* The strip at its natural size; it grows and shrinks with the width of the image. */
#define STRIP_WIDTH 420
#define STRIP_HEIGHT 22
#define STRIP_WIDEST 900

static FscImage *
add_strip (const FscImage *image, const char *label, const FscMeta *meta, GError **error)
{
  FscShape shape = image->shape;
  double scale
      = fmax (fmin ((double)shape.width / STRIP_WIDTH, 1), (double)shape.width / STRIP_WIDEST);
  int width = MIN (shape.width, ceil (STRIP_WIDTH * scale)), height = ceil (STRIP_HEIGHT * scale);

  shape.height += height;

  FscImage *labelled = fsc_image_new (&shape, error);

  if (!labelled)
    return NULL;

  cairo_surface_t *strip = cairo_image_surface_create (CAIRO_FORMAT_RGB24, width, height);
  cairo_t *cr = cairo_create (strip);
  gboolean inverted = fsc_meta_or_default (meta)->inverted;
  int paper = inverted ? shape.highest : shape.lowest,
      ink = inverted ? shape.lowest : shape.highest;

  cairo_scale (cr, scale, scale);
  fsc_paint_text (cr, label, FSC_INK_SELECTED,
                  (FscAnchor){ FSC_PAINT_PADDING, STRIP_HEIGHT / 2.0, 0, 0.5 });
  cairo_destroy (cr);
  cairo_surface_flush (strip);

  /* Full ink or none, so that the words read under any window. */
  for (int channel = 0; channel < shape.channels; channel++)
    {
      gsize area = fsc_shape_get_area (&image->shape);
      gint32 *to = fsc_image_get_plane (labelled, channel);

      memcpy (to, fsc_image_get_plane (image, channel), area * sizeof *to);
      to += area;
      for (int y = 0; y < height; y++)
        for (int x = 0; x < shape.width; x++)
          *to++ = x < width && (fsc_paint_get_row (strip, y)[x] & 255) > 100 ? ink : paper;
    }
  cairo_surface_destroy (strip);
  return labelled;
}

FscImage *
fsc_export_request_magnify (const FscExportRequest *request, const FscProgress *progress,
                            GError **error)
{
  const FscImage *source = request->image;
  FscView view;

  if (!fsc_view_init (&view, &source->shape, &request->region, request->scale, error))
    return NULL;

  g_autofree char *label
      = g_strdup_printf ("Magnified %.0fx: detail is synthesised, not measured", request->scale);
  g_autoptr (FscMeta) meta
      = fsc_meta_new_resampled (source->meta, &request->region, view.width, view.height, label);
  g_autoptr (FscMagnifier) magnifier = fsc_magnifier_new (source, request->context, error);
  g_autoptr (FscPicture) picture
      = magnifier ? fsc_magnifier_draw (magnifier, FSC_ZOOM_FRACTAL, &view, progress, error) : NULL;
  g_autoptr (FscImage) image
      = picture ? fsc_picture_to_image (picture, &source->shape, error) : NULL;
  FscImage *labelled = image ? add_strip (image, label, meta, error) : NULL;

  if (labelled)
    fsc_image_set_meta (labelled, meta);
  return labelled;
}
