/* Between a frame's samples and its canvases, a pixel at a time. */
#pragma once

#include "codec/fractal/stages/batch.h"
#include "codec/fractal/stages/warp.h"
#include "codec/image/colour.h"

/* The frame's last column and row repeat to the edge of the canvas. */
FSC_STAGE void
fsc_samples_load_row (const FscFrames *frames, int frame, int y)
{
  FscShape shape = frames->shape;
  gsize area = (gsize)shape.width * shape.height,
        canvas_area = (gsize)frames->width * frames->height;
  const guint16 *from = frames->samples + (gsize)frame * shape.channels * area
                        + (gsize)MIN (y, shape.height - 1) * shape.width;
  gint32 *to
      = frames->canvases + (gsize)frame * shape.channels * canvas_area + (gsize)y * frames->width;
  int bits = fsc_colour_get_fraction_bits (&shape), width = frames->width;

  if (shape.channels == 1)
    FSC_EACH (x, width)
      to[x] = from[MIN (x, shape.width - 1)] << bits;
  else
    FSC_EACH (x, width)
      {
        gint32 values[3];

        for (gsize channel = 0; channel < 3; channel++)
          values[channel] = from[channel * area + MIN (x, shape.width - 1)] << bits;
        fsc_colour_from_rgb (values);
        for (gsize channel = 0; channel < 3; channel++)
          to[channel * canvas_area + x] = values[channel];
      }
}

/* As fsc_padding_mask_apply (). Each thread takes the samples that it has stored. */
FSC_STAGE void
fsc_samples_pad_row (FscPaddingMask mask, FscShape shape, guint16 *row, int y)
{
  gsize first = (gsize)y * shape.width;

  FSC_EACH (x, shape.width)
    {
      int value = fsc_padding_avoid (mask.padding, shape, row[x] + shape.lowest);

      if (mask.skip[first + x])
        value = mask.values ? mask.values[first + x] : mask.padding.lowest;
      row[x] = value - shape.lowest;
    }
}

FSC_STAGE void
fsc_samples_store_row (const FscFrames *frames, int frame, int y)
{
  FscShape shape = frames->shape;
  gsize area = (gsize)shape.width * shape.height,
        canvas_area = (gsize)frames->width * frames->height;
  guint16 *to = frames->samples + (gsize)frame * shape.channels * area + (gsize)y * shape.width;
  const gint32 *from
      = frames->canvases + (gsize)frame * shape.channels * canvas_area + (gsize)y * frames->width;
  int bits = fsc_colour_get_fraction_bits (&shape), half = 1 << (bits - 1);
  int highest = shape.highest - shape.lowest;

  if (shape.channels == 1)
    FSC_EACH (x, shape.width)
      to[x] = fsc_clamp ((from[x] + half) >> bits, 0, highest);
  else
    FSC_EACH (x, shape.width)
      {
        gint32 values[3] = { from[x], from[canvas_area + x], from[2 * canvas_area + x] };

        fsc_colour_to_rgb (values);
        for (gsize channel = 0; channel < 3; channel++)
          to[channel * area + x] = fsc_clamp ((values[channel] + half) >> bits, 0, highest);
      }
  if (frames->masks[frame].skip)
    fsc_samples_pad_row (frames->masks[frame], shape, to, y);
}
