/* One pixel of a drawing. Above scale 1 it is the interpolated slice, plus the detail that its maps
 * carry: what a domain has at twice the resolution of its range, and so on down the maps. */
#pragma once

#include "codec/fractal/stages/batch.h"
#include "codec/fractal/stages/warp.h"
#include "codec/image/colour.h"

/* Pixel (x, y) covers the square from there to (x + 1, y + 1). Following a map doubles any error in
 * a point, so it keeps its fraction apart. */
typedef struct
{
  int x, y;
  float across, down; /* from 0 up to 1 */
} FscCanvasPoint;

FSC_STAGE FscCanvasPoint
fsc_draw_move (FscCanvasPoint point, float across, float down)
{
  float x = floorf (point.across + across), y = floorf (point.down + down);
  FscCanvasPoint moved
      = { point.x + (int)x, point.y + (int)y, point.across + across - x, point.down + down - y };

  return moved;
}

FSC_STAGE float
fsc_draw_fetch (const FscDrawing *drawing, const FscDrawnPlane *plane, int x, int y)
{
  gsize at = (gsize)fsc_clamp (y, 0, drawing->height - 1) * drawing->width
             + fsc_clamp (x, 0, drawing->width - 1);

  return plane->restored[at] + (plane->deviation ? plane->deviation[at] : 0);
}

FSC_STAGE void
fsc_draw_get_spline (float t, float *weights)
{
  weights[0] = t * (t * (2 - t) - 1) / 2;
  weights[1] = (t * t * (3 * t - 5) + 2) / 2;
  weights[2] = t * (t * (4 - 3 * t) + 1) / 2;
  weights[3] = t * t * (t - 1) / 2;
}

/* Linear interpolation of what a [1 2 1] filter leaves, which is about what shrinking keeps. */
FSC_STAGE void
fsc_draw_get_blur (float t, float *weights)
{
  weights[0] = (1 - t) / 4;
  weights[1] = (2 - t) / 4;
  weights[2] = (1 + t) / 4;
  weights[3] = t / 4;
}

/* The plane at a point, by a Catmull-Rom spline. `detail` gets what shrinking would take from that.
 */
FSC_STAGE float
fsc_draw_sample (const FscDrawing *drawing, const FscDrawnPlane *plane, FscCanvasPoint point,
                 float *detail)
{
  float sharp[2][4], soft[2][4], value = 0, blurred = 0;

  point = fsc_draw_move (point, -0.5F, -0.5F);
  fsc_draw_get_spline (point.across, sharp[0]);
  fsc_draw_get_spline (point.down, sharp[1]);
  fsc_draw_get_blur (point.across, soft[0]);
  fsc_draw_get_blur (point.down, soft[1]);
  FSC_UNROLL
  for (int i = 0; i < 16; i++)
    {
      float pixel = fsc_draw_fetch (drawing, plane, point.x + i % 4 - 1, point.y + i / 4 - 1);

      value += sharp[0][i % 4] * sharp[1][i / 4] * pixel;
      blurred += soft[0][i % 4] * soft[1][i / 4] * pixel;
    }
  *detail = value - blurred;
  return value;
}

/* The point of a leaf's first domain within the slice that a point of the leaf copies. */
FSC_STAGE FscCanvasPoint
fsc_draw_follow (const FscLeaf *leaf, FscCanvasPoint point)
{
  int size = 1 << leaf->level, isometry = leaf->maps[0].domain % FSC_ISOMETRIES;
  float u = (point.x & (size - 1)) + point.across, v = (point.y & (size - 1)) + point.down;
  FscCanvasPoint corner = { 0, 0, 0, 0 };

  fsc_map_locate (leaf->maps[0], leaf->level, point.x & -FSC_ROOT_SIZE, point.y & -FSC_ROOT_SIZE,
                  &corner.x, &corner.y);
  u = isometry & 1 ? size - u : u;
  v = isometry & 2 ? size - v : v;
  return fsc_draw_move (corner, 2 * (isometry & 4 ? v : u), 2 * (isometry & 4 ? u : v));
}

FSC_STAGE float
fsc_draw_get_range (const FscDrawing *drawing, const FscDrawnPlane *plane, FscCanvasPoint point)
{
  float low = FSC_WORK_MAX, high = 0;

  point = fsc_draw_move (point, -0.5F, -0.5F);
  for (int i = 0; i < 4; i++)
    {
      float pixel = fsc_draw_fetch (drawing, plane, point.x + i % 2, point.y + i / 2);

      low = MIN (low, pixel);
      high = MAX (high, pixel);
    }
  return MAX (high - low, 0);
}

FSC_STAGE float
fsc_draw_trace (const FscDrawing *drawing, const FscDrawnPlane *lineage, FscCanvasPoint point)
{
  float detail, value = fsc_draw_sample (drawing, lineage, point, &detail), gain = 1, added = 0;
  float range = fsc_draw_get_range (drawing, lineage, point);

  for (int depth = drawing->depth, member = 0; depth > 0 && fabsf (gain) > 0.02F;)
    {
      const FscDrawnPlane *plane = &lineage[member];

      point.x = fsc_clamp (point.x, 0, drawing->width - 1);
      point.y = fsc_clamp (point.y, 0, drawing->height - 1);

      gsize index = fsc_leaf_find (plane->roots, plane->leaves, drawing->width, point.x, point.y);
      const FscLeaf *leaf = &plane->leaves[index];
      int side = leaf->motion.references == 2;

      if (leaf->n_maps)
        {
          /* Detail that grew with each map would show as specks. */
          gain *= CLAMP (plane->contrasts[index * FSC_MAX_MAPS], -1, 1);
          point = fsc_draw_follow (leaf, point);
          fsc_draw_sample (drawing, plane, point, &detail);
          added += gain * detail;
          depth--;
        }
      else if (leaf->motion.references)
        {
          gain *= fsc_motion_get_contrast (&leaf->motion) / 4.0F;
          point = fsc_draw_move (point, leaf->motion.vectors[side][0] / 2.0F,
                                 leaf->motion.vectors[side][1] / 2.0F);
          member = drawing->references[member][side];
        }
      else
        break;
    }

  /* Detail counts only as far as the four pixels around the point make it plausible. */
  float excess = 3 * added / (range + 1);

  return value + added / (1 + excess * excess);
}

/* The mean of the frame under a picture pixel that is no smaller than the frame's own. */
FSC_STAGE float
fsc_draw_average (const FscDrawing *drawing, const FscDrawnPlane *plane, double x, double y)
{
  double reach = 0.5 / drawing->view.scale;
  float left = MAX (x - reach, 0), right = MIN (x + reach, drawing->shape.width);
  float top = MAX (y - reach, 0), bottom = MIN (y + reach, drawing->shape.height);
  float sum = 0;

  for (int j = (int)top; j < bottom; j++)
    for (int i = (int)left; i < right; i++)
      sum += fsc_draw_fetch (drawing, plane, i, j) * (MIN (i + 1, right) - MAX (i, left))
             * (MIN (j + 1, bottom) - MAX (j, top));
  return sum / ((right - left) * (bottom - top));
}

FSC_STAGE void
fsc_draw_pixel (const FscDrawing *drawing, int u, int v, float *values)
{
  const FscView *view = &drawing->view;
  const FscShape *shape = &drawing->shape;
  double pitch = 1 / view->scale, margin = MIN (pitch, 1) / 2;
  double x = CLAMP (view->x + (u + 0.5) * pitch, margin, shape->width - margin);
  double y = CLAMP (view->y + (v + 0.5) * pitch, margin, shape->height - margin);
  FscCanvasPoint point = { (int)x, (int)y, (float)(x - (int)x), (float)(y - (int)y) };
  float unit = 1.0F / (1 << fsc_colour_get_fraction_bits (shape));
  gint32 work[3] = { 0 };

  for (int channel = 0; channel < 3 && channel < shape->channels; channel++)
    work[channel]
        = (int)rintf (view->scale <= 1 ? fsc_draw_average (drawing, drawing->planes[channel], x, y)
                                       : fsc_draw_trace (drawing, drawing->planes[channel], point));
  if (shape->channels == 3)
    fsc_colour_to_rgb (work);
  for (int channel = 0; channel < 3 && channel < shape->channels; channel++)
    values[((gsize)channel * view->height + v) * view->width + u]
        = CLAMP (work[channel] * unit + shape->lowest, shape->lowest, shape->highest);
}
