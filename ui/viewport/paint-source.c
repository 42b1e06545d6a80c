#include "ui/viewport/paint-source.h"

#include <math.h>

/* Every card that runs CUDA, and Mesa's software renderer, has textures of this size. */
#define LARGEST_BASE_SIDE 16384
#define LARGEST_BASE_VALUES (1 << 25)

/* A stack is drawn for each slice of a scroll, at the level that the zoom needs. */
#define LARGEST_STACK_BASE_SIDE 1024

gboolean
fsc_paint_source_equal (const FscPaintSource *a, const FscPaintSource *b)
{
  return a->context == b->context && a->image == b->image && a->is_substitute == b->is_substitute
         && a->code == b->code && a->start == b->start && a->iteration == b->iteration
         && a->archive == b->archive && a->index == b->index;
}

void
fsc_paint_source_set (FscPaintSource *copy, const FscPaintSource *source)
{
  FscPaintSource old = *copy;

  *copy = *source;
  fsc_meta_ref (copy->meta);
  if (copy->image)
    fsc_image_ref (copy->image);
  if (copy->code)
    fsc_code_ref (copy->code);
  if (copy->start)
    fsc_image_ref (copy->start);
  if (copy->archive)
    fsc_archive_ref (copy->archive);
  fsc_paint_source_clear (&old);
}

void
fsc_paint_source_clear (FscPaintSource *copy)
{
  fsc_meta_unref (copy->meta);
  g_clear_pointer (&copy->image, fsc_image_unref);
  g_clear_pointer (&copy->code, fsc_code_unref);
  g_clear_pointer (&copy->start, fsc_image_unref);
  g_clear_pointer (&copy->archive, fsc_archive_unref);
  *copy = (FscPaintSource){ 0 };
}

FscView
fsc_paint_source_get_base_view (const FscPaintSource *source)
{
  const FscShape *shape = &source->shape;
  int largest_side
      = fsc_paint_source_is_stack (source) ? LARGEST_STACK_BASE_SIDE : LARGEST_BASE_SIDE;
  double values = (double)fsc_shape_get_n_samples (shape);
  double scale = 1;

  while (MAX (shape->width, shape->height) * scale > largest_side
         || values * scale * scale > LARGEST_BASE_VALUES)
    scale /= 2;
  return (FscView){ 0, 0, scale, ceil (shape->width * scale), ceil (shape->height * scale) };
}
