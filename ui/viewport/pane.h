/* A part of the viewport that shows the slice: the whole of it, or one half side by side. */
#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

#define FSC_MAX_PANES 2

typedef struct
{
  cairo_rectangle_t area; /* in widget coordinates */
  /* Between image coordinates, where pixel (i, j) covers the square from (i, j) to (i + 1, j + 1),
   * and widget coordinates; with zoom, pixel aspect, rotation and flips. */
  cairo_matrix_t to_widget, to_image;
  /* A wipe, flicker or difference shows both. */
  gboolean shows_original, shows_reconstruction;
  int index, count;
} FscPane;

/* Where a rectangle goes under a matrix of scales, quarter turns and flips. */
cairo_rectangle_t fsc_rectangle_transform (cairo_rectangle_t rectangle,
                                           const cairo_matrix_t *matrix);

/* Its width or height is 0 where they do not meet. */
cairo_rectangle_t fsc_rectangle_intersect (cairo_rectangle_t a, cairo_rectangle_t b);

gboolean fsc_rectangle_contains (cairo_rectangle_t rectangle, double x, double y);

G_END_DECLS
