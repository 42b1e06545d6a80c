#include "codec/fractal/canvas.h"

#include "codec/fractal/colour.h"

typedef struct
{
  const FscCanvases *canvases;
  const FscImage *image;
  const FscLayout *layout;
} Conversion;

typedef struct
{
  gint32 *canvas;
  const guint8 *hidden;
  const FscShape *shape;
  const FscLayout *layout;
} Filling;

gint32 *
fsc_canvas_new (const FscLayout *layout, GError **error)
{
  return fsc_host_allocate (fsc_layout_get_area (layout) * sizeof (gint32), error);
}

FSC_INLINE void
convert_row (gint32 *const rows[3], int width, void (*convert) (gint32 values[3]))
{
  for (int x = 0; x < width; x++)
    {
      gint32 values[3] = { rows[0][x], rows[1][x], rows[2][x] };

      convert (values);
      for (int channel = 0; channel < 3; channel++)
        rows[channel][x] = values[channel];
    }
}

FSC_VECTORISED static void
fill_band (int band, gpointer data)
{
  const Conversion *job = data;
  FscShape shape = job->image->shape;
  int width = job->layout->width, bits = fsc_colour_get_fraction_bits (&shape);

  for (int y = band * FSC_BAND_ROWS; y < MIN ((band + 1) * FSC_BAND_ROWS, job->layout->height); y++)
    {
      gint32 *rows[3] = { 0 };

      for (int channel = 0; channel < shape.channels; channel++)
        {
          const gint32 *samples = fsc_image_get_plane (job->image, channel)
                                  + (gsize)MIN (y, shape.height - 1) * shape.width;
          gint32 *row = rows[channel] = job->canvases->planes[channel] + (gsize)y * width;

          for (int x = 0; x < shape.width; x++)
            row[x] = (fsc_clamp (samples[x], shape.lowest, shape.highest) - shape.lowest) << bits;
          for (int x = shape.width; x < width; x++)
            row[x] = row[x - 1];
        }
      if (shape.channels == 3)
        convert_row (rows, width, fsc_colour_from_rgb);
    }
}

gboolean
fsc_canvases_init (FscCanvases *canvases, const FscImage *image, const FscLayout *layout,
                   FscContext *context, GError **error)
{
  Conversion job = { canvases, image, layout };

  *canvases = (FscCanvases){ 0 };
  for (int channel = 0; channel < image->shape.channels; channel++)
    {
      canvases->planes[channel] = fsc_canvas_new (layout, error);
      if (!canvases->planes[channel])
        return FALSE;
    }
  fsc_context_for_each (context, fsc_layout_count_bands (layout), fill_band, &job);
  return TRUE;
}

void
fsc_canvases_clear (FscCanvases *canvases)
{
  for (gsize channel = 0; channel < G_N_ELEMENTS (canvases->planes); channel++)
    g_clear_pointer (&canvases->planes[channel], g_free);
}

FSC_VECTORISED static void
round_band (int band, gpointer data)
{
  const Conversion *job = data;
  FscShape shape = job->image->shape;
  int bits = fsc_colour_get_fraction_bits (&shape);

  for (int y = band * FSC_BAND_ROWS; y < MIN ((band + 1) * FSC_BAND_ROWS, shape.height); y++)
    {
      gint32 *rows[3] = { 0 };

      for (int channel = 0; channel < shape.channels; channel++)
        {
          rows[channel] = fsc_image_get_plane (job->image, channel) + (gsize)y * shape.width;
          memcpy (rows[channel], job->canvases->planes[channel] + (gsize)y * job->layout->width,
                  shape.width * sizeof (gint32));
        }
      if (shape.channels == 3)
        convert_row (rows, shape.width, fsc_colour_to_rgb);
      for (int channel = 0; channel < shape.channels; channel++)
        for (int x = 0; x < shape.width; x++)
          rows[channel][x]
              = fsc_clamp (((rows[channel][x] + (1 << (bits - 1))) >> bits) + shape.lowest,
                           shape.lowest, shape.highest);
    }
}

FscImage *
fsc_canvases_to_image (const FscCanvases *canvases, const FscShape *shape, const FscLayout *layout,
                       FscContext *context, GError **error)
{
  FscImage *image = fsc_image_new (shape, error);
  Conversion job = { canvases, image, layout };

  if (image)
    fsc_context_for_each (context, fsc_divide_up (shape->height, FSC_BAND_ROWS), round_band, &job);
  return image;
}

/* Returns the mean of the block's visible pixels, or `around` where it has none. */
static int
fill_block (const Filling *job, int left, int top, int size, int around)
{
  int right = MIN (left + size, job->layout->width), bottom = MIN (top + size, job->layout->height);
  gsize stride = job->layout->width;
  int sum = 0, visible = 0;

  if (left >= right || top >= bottom)
    return around;
  for (int y = top; y < bottom; y++)
    {
      const guint8 *hidden
          = job->hidden + (gsize)MIN (y, job->shape->height - 1) * job->shape->width;

      for (int x = left; x < right; x++)
        if (!hidden[MIN (x, job->shape->width - 1)])
          {
            sum += job->canvas[y * stride + x];
            visible++;
          }
    }
  if (visible == 0)
    {
      for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
          job->canvas[y * stride + x] = around;
      return around;
    }
  if (visible < (right - left) * (bottom - top))
    for (int quarter = 0, half = size / 2; quarter < 4; quarter++)
      fill_block (job, left + quarter % 2 * half, top + quarter / 2 * half, half, sum / visible);
  return sum / visible;
}

static void
fill_hidden_band (int band, gpointer data)
{
  const Filling *job = data;
  int top = band * FSC_BAND_ROWS, around = -1, first_visible = 0;

  /* A root without a visible pixel continues the one before it, or else the first that has any. */
  for (int x = 0; x < job->layout->width; x += FSC_MAX_SIZE)
    {
      gboolean first = around < 0;

      around = fill_block (job, x, top, FSC_MAX_SIZE, around);
      if (first && around >= 0)
        first_visible = around;
    }
  for (int y = top; y < MIN (top + FSC_BAND_ROWS, job->layout->height); y++)
    {
      gint32 *row = job->canvas + (gsize)y * job->layout->width;

      for (int x = 0; x < job->layout->width && row[x] < 0; x++)
        row[x] = first_visible;
    }
}

void
fsc_canvas_fill_hidden (gint32 *canvas, const guint8 *hidden, const FscShape *shape,
                        const FscLayout *layout, FscContext *context)
{
  Filling job = { canvas, hidden, shape, layout };

  fsc_context_for_each (context, fsc_layout_count_bands (layout), fill_hidden_band, &job);
}
