#include "codec/fractal/encode/padding-fill.h"

#include "codec/fractal/bitstream/leaf.h"

#define UNKNOWN G_MININT

/* Returns the mean of the block's visible pixels, or `around` where it has none. */
static int
fill_block (FscImage *image, const guint8 *hidden, int left, int top, int size, int around)
{
  int right = MIN (left + size, image->shape.width), bottom = MIN (top + size, image->shape.height);
  gsize stride = image->shape.width;
  int sum = 0, visible = 0;

  for (int y = top; y < bottom; y++)
    for (gsize i = y * stride + left; i < y * stride + right; i++)
      {
        sum += hidden[i] ? 0 : image->samples[i];
        visible += !hidden[i];
      }
  if (visible == 0)
    {
      for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
          image->samples[y * stride + x] = around;
      return around;
    }
  if (visible < (right - left) * (bottom - top))
    for (int quarter = 0, half = size / 2; quarter < 4; quarter++)
      fill_block (image, hidden, left + quarter % 2 * half, top + quarter / 2 * half, half,
                  sum / visible);
  return sum / visible;
}

FscImage *
fsc_padding_fill (const FscImage *image, const FscPaddingMask *mask, GError **error)
{
  FscImage *filled = fsc_image_new (&image->shape, error);
  gsize area = fsc_shape_get_area (&image->shape);
  int first = UNKNOWN;

  if (!filled)
    return NULL;
  memcpy (filled->samples, image->samples, area * sizeof *image->samples);

  /* A root without a visible pixel takes the mean of the first root that has any. */
  for (int y = 0; y < image->shape.height; y += FSC_ROOT_SIZE)
    for (int x = 0; x < image->shape.width; x += FSC_ROOT_SIZE)
      {
        int mean = fill_block (filled, mask->skip, x, y, FSC_ROOT_SIZE, first);

        first = first == UNKNOWN ? mean : first;
      }
  first = first == UNKNOWN ? image->shape.lowest : first;
  for (gsize i = 0; i < area; i++)
    filled->samples[i] = filled->samples[i] == UNKNOWN ? first : filled->samples[i];
  return filled;
}
