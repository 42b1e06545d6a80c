/* One pixel of a drawing, for C and CUDA alike. */
#pragma once

#include "codec/image/colour.h"
#include "codec/version-1/fractal/operator.h"

#include <math.h>

/* A place on the canvas, in pixels with 16 bits of fraction. Following a map doubles any error in
 * it, so floats would not do. */
#define FSC_V1_PLACE_BITS 16

typedef struct
{
  guint32 x, y;
} FscV1Place;

FSC_INLINE gint32
fsc_v1_drawing_fetch (const gint32 *canvas, int stride, FscRect within, int x, int y)
{
  return canvas[(gsize)fsc_clamp (y, within.y, within.y + within.height - 1) * stride
                + fsc_clamp (x, within.x, within.x + within.width - 1)];
}

/* Splits a coordinate into the pixel whose centre comes before it, and the way to the next. */
FSC_INLINE int
fsc_v1_drawing_split (guint32 coordinate, float *fraction)
{
  gint64 centred = (gint64)coordinate - (1 << (FSC_V1_PLACE_BITS - 1));

  *fraction = (float)(int)(centred & ((1 << FSC_V1_PLACE_BITS) - 1)) / (1 << FSC_V1_PLACE_BITS);
  return (int)(centred >> FSC_V1_PLACE_BITS);
}

FSC_INLINE float
fsc_v1_drawing_sample (const FscV1Operator *op, const gint32 *canvas, FscV1Place place)
{
  FscRect all = { 0, 0, op->width, op->height };
  float across, down, rows[2];
  int x = fsc_v1_drawing_split (place.x, &across), y = fsc_v1_drawing_split (place.y, &down);

  for (int i = 0; i < 2; i++)
    {
      float left = fsc_v1_drawing_fetch (canvas, op->width, all, x, y + i);

      rows[i]
          = left + across * (fsc_v1_drawing_fetch (canvas, op->width, all, x + 1, y + i) - left);
    }
  return rows[0] + down * (rows[1] - rows[0]);
}

FSC_INLINE float
fsc_v1_drawing_cubic (const float *p, float t)
{
  float bend = 2 * p[0] - 5 * p[1] + 4 * p[2] - p[3] + t * (3 * (p[1] - p[2]) + p[3] - p[0]);

  return p[1] + t * (p[2] - p[0] + t * bend) / 2;
}

/* The leaf's mean and cosine terms between pixels, by a Catmull-Rom spline inside the leaf. */
FSC_INLINE float
fsc_v1_drawing_sample_base (const FscV1Operator *op, const FscV1Leaf *leaf, FscV1Place place)
{
  if (!leaf->columns)
    return leaf->mean;

  FscRect range = { leaf->x, leaf->y, 1 << leaf->level, 1 << leaf->level };
  float across, down, row[4], column[4];
  int x = fsc_v1_drawing_split (place.x, &across), y = fsc_v1_drawing_split (place.y, &down);

  for (int j = 0; j < 4; j++)
    {
      for (int i = 0; i < 4; i++)
        row[i] = fsc_v1_drawing_fetch (op->base, op->width, range, x + i - 1, y + j - 1);
      column[j] = fsc_v1_drawing_cubic (row, across);
    }
  return fsc_v1_drawing_cubic (column, down);
}

/* The place in the leaf's domain that a place in its range copies. */
FSC_INLINE FscV1Place
fsc_v1_drawing_follow (const FscV1Operator *op, const FscV1Leaf *leaf, FscV1Place place)
{
  int u = (int)(place.x - ((guint32)leaf->x << FSC_V1_PLACE_BITS));
  int v = (int)(place.y - ((guint32)leaf->y << FSC_V1_PLACE_BITS));

  fsc_isometry_apply (leaf->isometry, 1 << (leaf->level + FSC_V1_PLACE_BITS), &u, &v);
  place.x = ((guint32)leaf->domain_x << FSC_V1_PLACE_BITS) + ((guint32)u << op->shrink_bits);
  place.y = ((guint32)leaf->domain_y << FSC_V1_PLACE_BITS) + ((guint32)v << op->shrink_bits);
  return place;
}

/* Each step back is an affine map and a clamp, so the steps so far compose into one of each. */
FSC_INLINE float
fsc_v1_drawing_trace (const FscV1DrawnPlane *plane, FscV1Place place)
{
  const FscV1Operator *op = &plane->op;
  float offset = 0, gain = 1, low = op->low, high = op->high;

  for (int back = plane->depth - 1; back >= 0 && gain != 0; back--)
    {
      guint32 index = plane->owners[(gsize)(place.y >> (FSC_V1_PLACE_BITS + 1)) * (op->width / 2)
                                    + (place.x >> (FSC_V1_PLACE_BITS + 1))];
      FscV1Leaf leaf = op->leaves[index];
      float contrast = (float)leaf.contrast / (1 << op->contrast_bits);
      float at_low = CLAMP (offset + gain * op->low, low, high);
      float at_high = CLAMP (offset + gain * op->high, low, high);

      low = MIN (at_low, at_high);
      high = MAX (at_low, at_high);
      offset += gain
                * (fsc_v1_drawing_sample_base (op, &leaf, place)
                   - contrast * plane->domain_means[back][index]);
      gain *= contrast;
      place = fsc_v1_drawing_follow (op, &leaf, place);
    }
  if (gain != 0)
    offset += gain * fsc_v1_drawing_sample (op, plane->source, place);
  return CLAMP (offset, low, high);
}

/* The encoder sees only whole pixels, so nothing makes the maps contract below one. Where a trace
 * passes through several contrasts above 1 they multiply, and a block's edge grows into a speck.
 * So the traced value departs from the interpolated one only as far as the four pixels around it
 * make plausible, and the further it would, the less it counts. */
FSC_INLINE float
fsc_v1_drawing_limit_detail (const FscV1DrawnPlane *plane, FscV1Place place, float traced)
{
  FscRect all = { 0, 0, plane->op.width, plane->op.height };
  float across, down, rows[4][4], column[4];
  int x = fsc_v1_drawing_split (place.x, &across), y = fsc_v1_drawing_split (place.y, &down);

  for (int j = 0; j < 4; j++)
    {
      for (int i = 0; i < 4; i++)
        rows[j][i] = fsc_v1_drawing_fetch (plane->iterate, all.width, all, x + i - 1, y + j - 1);
      column[j] = fsc_v1_drawing_cubic (rows[j], across);
    }

  float smooth = fsc_v1_drawing_cubic (column, down), detail = traced - smooth;
  float high = MAX (MAX (rows[1][1], rows[1][2]), MAX (rows[2][1], rows[2][2]));
  float low = MIN (MIN (rows[1][1], rows[1][2]), MIN (rows[2][1], rows[2][2]));
  float excess = 3 * detail / (high - low + 1);

  return smooth + detail / (1 + excess * excess);
}

/* The mean of the frame under a picture pixel that is larger than the frame's own. */
FSC_INLINE float
fsc_v1_drawing_average (const FscV1Drawing *drawing, const FscV1DrawnPlane *plane, double x,
                        double y)
{
  const FscShape *shape = &drawing->shape;
  double reach = 0.5 / drawing->view.scale;
  float left = MAX (x - reach, 0), right = MIN (x + reach, shape->width);
  float top = MAX (y - reach, 0), bottom = MIN (y + reach, shape->height);
  float sum = 0;

  for (int j = (int)top; j < bottom; j++)
    {
      const gint32 *row = plane->source + (gsize)j * plane->op.width;
      float row_sum = 0;

      for (int i = (int)left; i < right; i++)
        row_sum += row[i] * (MIN (i + 1, right) - MAX (i, left));
      sum += row_sum * (MIN (j + 1, bottom) - MAX (j, top));
    }
  return sum / ((right - left) * (bottom - top));
}

FSC_INLINE void
fsc_v1_drawing_put_pixel (const FscV1Drawing *drawing, int u, int v, float *values)
{
  const FscView *view = &drawing->view;
  const FscShape *shape = &drawing->shape;
  double pitch = 1 / view->scale, margin = MIN (pitch, 1) / 2;
  double x = CLAMP (view->x + (u + 0.5) * pitch, margin, shape->width - margin);
  double y = CLAMP (view->y + (v + 0.5) * pitch, margin, shape->height - margin);
  FscV1Place place
      = { (guint32)(x * (1 << FSC_V1_PLACE_BITS)), (guint32)(y * (1 << FSC_V1_PLACE_BITS)) };
  float unit = 1.0F / (1 << fsc_colour_get_fraction_bits (shape));
  float work[3] = { 0 };

  for (int channel = 0; channel < 3 && channel < shape->channels; channel++)
    {
      const FscV1DrawnPlane *plane = &drawing->planes[channel];

      work[channel] = view->scale < 1 ? fsc_v1_drawing_average (drawing, plane, x, y)
                                      : fsc_v1_drawing_trace (plane, place);
      if (plane->iterate)
        work[channel] = fsc_v1_drawing_limit_detail (plane, place, work[channel]);
      if (plane->finish)
        work[channel] += fsc_v1_drawing_sample (&plane->op, plane->finish, place);
    }

  gint32 whole[3] = { (int)lrintf (work[0]), (int)lrintf (work[1]), (int)lrintf (work[2]) };

  if (shape->channels == 3)
    fsc_colour_to_rgb (whole);
  for (int channel = 0; channel < 3 && channel < shape->channels; channel++)
    values[((gsize)channel * view->height + v) * view->width + u]
        = CLAMP (whole[channel] * unit + shape->lowest, shape->lowest, shape->highest);
}
