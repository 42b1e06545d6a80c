#include "codec/io/orientation.h"

#include "codec/io/format.h"

FscOrientation
fsc_orientation_from_tag (int orientation)
{
  static const FscOrientation turns[] = {
    [2] = { .mirror_x = TRUE },
    [3] = { .mirror_x = TRUE, .mirror_y = TRUE },
    [4] = { .mirror_y = TRUE },
    [5] = { .transpose = TRUE },
    [6] = { .mirror_y = TRUE, .transpose = TRUE },
    [7] = { .mirror_x = TRUE, .mirror_y = TRUE, .transpose = TRUE },
    [8] = { .mirror_x = TRUE, .transpose = TRUE },
  };

  return turns[(guint)orientation < G_N_ELEMENTS (turns) ? orientation : 0];
}

FscShape
fsc_orientation_get_shape (FscOrientation turn, const FscShape *shape)
{
  FscShape turned = *shape;

  turned.width = turn.transpose ? shape->height : shape->width;
  turned.height = turn.transpose ? shape->width : shape->height;
  return turned;
}

/* Copies planes of items of `size` bytes. */
static inline void
turn_planes (FscOrientation turn, const FscShape *shape, int planes, const void *items, gsize size,
             void *turned)
{
  const guint8 *source = items;
  gsize width = shape->width, height = shape->height;

  for (gsize plane = 0; plane < (gsize)planes; plane++)
    for (gsize y = 0; y < height; y++)
      for (gsize x = 0; x < width; x++, source += size)
        {
          gsize to_x = turn.mirror_x ? width - 1 - x : x;
          gsize to_y = turn.mirror_y ? height - 1 - y : y;
          gsize index = turn.transpose ? to_x * height + to_y : to_y * width + to_x;

          memcpy ((guint8 *)turned + (plane * width * height + index) * size, source, size);
        }
}

FscImage *
fsc_orientation_apply (FscOrientation turn, FscImage *image, GError **error)
{
  if (!turn.mirror_x && !turn.mirror_y && !turn.transpose)
    return fsc_image_ref (image);

  const FscShape *stored = &image->shape;
  FscShape shape = fsc_orientation_get_shape (turn, stored);
  g_autoptr (FscImage) turned = fsc_image_new (&shape, error);

  if (!turned)
    return NULL;
  turn_planes (turn, stored, shape.channels, image->samples, sizeof (gint32), turned->samples);
  if (image->values)
    {
      turned->values = fsc_allocate (fsc_shape_get_n_samples (&shape) * sizeof (double), error);
      if (!turned->values)
        return NULL;
      turn_planes (turn, stored, shape.channels, image->values, sizeof (double), turned->values);
    }
  if (image->palette)
    {
      turned->palette = g_malloc (sizeof (FscPalette) + fsc_shape_get_area (&shape));
      *turned->palette = *image->palette;
      turn_planes (turn, stored, 1, image->palette->indices, 1, turned->palette->indices);
    }
  fsc_image_set_meta (turned, image->meta);
  return g_steal_pointer (&turned);
}
