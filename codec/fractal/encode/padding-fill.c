#include "codec/fractal/encode/padding-fill.h"

#include "codec/fractal/bitstream/leaf.h"

/* Some rows of a frame, from a root's first on. */
typedef struct
{
  const gint32 *samples;
  const guint8 *hidden;
  int width, height;
} Band;

typedef struct
{
  int sum, visible, area;
} Block;

static Band
make_band (const FscImage *image, const FscPaddingMask *mask, int top, int rows)
{
  gsize first = (gsize)top * mask->width;

  return (Band){ image->samples + first, mask->skip + first, mask->width, rows };
}

static inline Block
measure_block (const Band *band, int left, int top, int size)
{
  int width = MIN (size, band->width - left), height = MIN (size, band->height - top);
  int sum = 0, visible = 0;

  for (int y = top; y < top + height; y++)
    for (gsize first = (gsize)y * band->width + left, i = first; i < first + width; i++)
      {
        sum += band->samples[i] & -!band->hidden[i];
        visible += !band->hidden[i];
      }
  return (Block){ sum, visible, width * height };
}

static gboolean
root_has_padding (const Band *band, int left, int top)
{
  for (int y = top; y < MIN (top + FSC_ROOT_SIZE, band->height); y++)
    if (memchr (band->hidden + (gsize)y * band->width + left, TRUE,
                MIN (band->width - left, FSC_ROOT_SIZE)))
      return TRUE;
  return FALSE;
}

/* `around` stands in where the block has no visible pixel. */
static void
fill_block (const Band *band, gint32 *filled, int left, int top, int size, int around)
{
  if (left >= band->width || top >= band->height)
    return;

  Block block = measure_block (band, left, top, size);

  if (block.visible == 0)
    for (int y = top; y < MIN (top + size, band->height); y++)
      for (int x = left; x < MIN (left + size, band->width); x++)
        filled[(gsize)y * band->width + x] = around;
  else if (block.visible < block.area)
    for (int quarter = 0, half = size / 2; quarter < 4; quarter++)
      fill_block (band, filled, left + quarter % 2 * half, top + quarter / 2 * half, half,
                  block.sum / block.visible);
}

int
fsc_padding_find_ground (const FscImage *image, const FscPaddingMask *mask)
{
  Band whole = make_band (image, mask, 0, mask->height);

  for (int y = 0; y < whole.height; y += FSC_ROOT_SIZE)
    for (int x = 0; x < whole.width; x += FSC_ROOT_SIZE)
      {
        Block root = measure_block (&whole, x, y, FSC_ROOT_SIZE);

        if (root.visible > 0)
          return root.sum / root.visible;
      }
  return image->shape.lowest;
}

void
fsc_padding_fill_rows (const FscImage *image, const FscPaddingMask *mask, int ground, int top,
                       int rows, gint32 *filled)
{
  Band band = make_band (image, mask, top, rows);

  memcpy (filled, band.samples, (gsize)rows * band.width * sizeof *filled);
  for (int y = 0; y < rows; y += FSC_ROOT_SIZE)
    for (int x = 0; x < band.width; x += FSC_ROOT_SIZE)
      if (root_has_padding (&band, x, y))
        fill_block (&band, filled, x, y, FSC_ROOT_SIZE, ground);
}

FscImage *
fsc_padding_fill (const FscImage *image, const FscPaddingMask *mask, GError **error)
{
  FscImage *filled = fsc_image_new (&image->shape, error);

  if (filled)
    fsc_padding_fill_rows (image, mask, fsc_padding_find_ground (image, mask), 0, mask->height,
                           filled->samples);
  return filled;
}
