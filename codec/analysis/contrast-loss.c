/* A spot's contrast is the mean of a square less that of the ring round it, which is half as wide
 * as the square. The eye finds a spot by contrast times size (Rose), so that ranks what is lost;
 * the share lost counts once more, so that a softened edge does not outrank a vanished spot. */
#include "codec/analysis/contrast-loss.h"

#include "codec/analysis/body.h"
#include "codec/analysis/difference.h"
#include "codec/analysis/rescale.h"
#include "codec/base/portable.h"

#include <math.h>

#define MOST_KEPT 0.75
#define LEAST_LOST_LEVELS 3
/* A cell of this many pixels a side puts forward one place. */
#define CELL 8
/* Keeps the sum of a square of three channels within 32 bits. */
#define MOST_RADIUS 256

static const struct
{
  double mm;
  int radius;
} sizes[] = { { 2.5, 2 }, { 4, 4 }, { 7, 7 } };

/* A summed-area table of all channels. It wraps, which differences undo. */
static guint32 *
integrate (const FscImage *image)
{
  gsize width = image->shape.width, stride = width + 1;
  guint32 *table = g_new0 (guint32, stride * (image->shape.height + 1));

  for (gsize y = 0; y < (gsize)image->shape.height; y++)
    {
      guint32 row = 0;

      for (gsize x = 0; x < width; x++)
        {
          for (int channel = 0; channel < image->shape.channels; channel++)
            row += fsc_image_get_plane (image, channel)[y * width + x];
          table[(y + 1) * stride + x + 1] = table[y * stride + x + 1] + row;
        }
    }
  return table;
}

static inline guint32
sum_rect (const guint32 *table, gsize stride, int x, int y, int width, int height)
{
  const guint32 *top = table + y * stride, *bottom = top + height * stride;

  return bottom[x + width] - bottom[x] - top[x + width] + top[x];
}

static inline guint32
sum_square (const guint32 *table, gsize stride, int x, int y, int radius)
{
  return sum_rect (table, stride, x - radius, y - radius, 2 * radius + 1, 2 * radius + 1);
}

/* Whether the square stands out from its ring on all four sides. At an edge it does not, though
 * the ring's mean may give it some contrast. */
static gboolean
is_spot (const guint32 *table, gsize stride, int x, int y, int radius, double contrast)
{
  int side = 2 * radius + 1, band = radius + 1, left = x - radius, top = y - radius;
  double mean = (double)sum_square (table, stride, x, y, radius) / side;
  const guint32 sums[] = {
    sum_rect (table, stride, left, top - band, side, band),
    sum_rect (table, stride, left, top + side, side, band),
    sum_rect (table, stride, left - band, top, band, side),
    sum_rect (table, stride, left + side, top, band, side),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sums); i++)
    if ((mean - (double)sums[i] / band) * contrast <= 0)
      return FALSE;
  return TRUE;
}

static inline double
get_contrast (const guint32 *table, const FscShape *shape, int x, int y, int radius, int reach)
{
  double inner = sum_square (table, shape->width + 1, x, y, radius);
  double outer = sum_square (table, shape->width + 1, x, y, reach);
  int inner_area = (2 * radius + 1) * (2 * radius + 1) * shape->channels;
  int ring_area = (2 * reach + 1) * (2 * reach + 1) * shape->channels - inner_area;

  return inner * (1.0 / inner_area) - (outer - inner) * (1.0 / ring_area);
}

static int
get_radius (const FscMeta *meta, gsize size)
{
  const FscGeometry *geometry = &fsc_meta_or_default (meta)->geometry;
  double pixels = sizes[size].mm / sqrt (geometry->spacing_x * geometry->spacing_y);

  if (geometry->spacing_kind < FSC_SPACING_DETECTOR || pixels > 2 * MOST_RADIUS)
    return sizes[size].radius;
  return MAX ((int)(pixels / 2), 1);
}

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const FscContrastLoss *a = first, *b = second;

  if (a->score != b->score)
    return a->score < b->score ? 1 : -1;
  if (a->frame != b->frame)
    return a->frame - b->frame;
  return a->y != b->y ? a->y - b->y : a->x - b->x;
}

static gboolean
overlaps_any (const FscContrastLosses *losses, const FscContrastLoss *place)
{
  for (int i = 0; i < losses->count; i++)
    {
      const FscContrastLoss *known = &losses->places[i];

      if (known->frame == place->frame
          && MAX (abs (known->x - place->x), abs (known->y - place->y)) < known->side + place->side)
        return TRUE;
    }
  return FALSE;
}

static void
merge (FscContrastLosses *losses, GArray *candidates)
{
  g_array_append_vals (candidates, losses->places, losses->count);
  g_array_sort (candidates, compare_places);
  losses->count = 0;
  for (guint i = 0; i < candidates->len && losses->count < FSC_CONTRAST_LOSSES; i++)
    {
      const FscContrastLoss *place = &g_array_index (candidates, FscContrastLoss, i);

      if (place->score > 0 && !overlaps_any (losses, place))
        losses->places[losses->count++] = *place;
    }
}

gboolean
fsc_contrast_losses_add_pair (FscContrastLosses *losses, const FscImage *original,
                              const FscImage *other, const FscDisplay *display, int frame,
                              GError **error)
{
  const FscShape shape = original->shape;

  if (!fsc_pair_check (&shape, &other->shape, error))
    return FALSE;

  g_autofree guint8 *levels = fsc_display_make_table (display, &shape, original->meta);
  g_autoptr (FscImage) a = fsc_rescale_to_screen (original, original, levels, error);
  g_autoptr (FscImage) b = a ? fsc_rescale_to_screen (original, other, levels, error) : NULL;

  if (!b)
    return FALSE;

  g_autofree guint8 *body = fsc_body_find (original);
  g_autofree guint32 *before = integrate (a), *after = integrate (b);
  g_autoptr (GArray) cells = g_array_new (FALSE, TRUE, sizeof (FscContrastLoss));
  int columns = fsc_divide_up (shape.width, CELL);

  g_array_set_size (cells, columns * fsc_divide_up (shape.height, CELL));
  for (gsize size = 0; size < G_N_ELEMENTS (sizes); size++)
    {
      int radius = get_radius (original->meta, size), reach = 2 * radius + 1, side = reach;

      for (int y = reach; y < shape.height - reach; y++)
        for (int x = reach; x < shape.width - reach; x++)
          {
            if (!body[(gsize)y * shape.width + x])
              continue;

            double contrast = get_contrast (before, &shape, x, y, radius, reach);

            if (fabs (contrast) < LEAST_LOST_LEVELS)
              continue;

            double kept = MAX (get_contrast (after, &shape, x, y, radius, reach) / contrast, 0);
            double lost = fabs (contrast) * (1 - kept), score = lost * (1 - kept) * side;
            FscContrastLoss *best
                = &g_array_index (cells, FscContrastLoss, y / CELL * columns + x / CELL);

            if (kept <= MOST_KEPT && lost >= LEAST_LOST_LEVELS && score > best->score
                && is_spot (before, shape.width + 1, x, y, radius, contrast))
              *best = (FscContrastLoss){ frame, x, y, side, contrast, kept, score };
          }
    }
  merge (losses, cells);
  return TRUE;
}

void
fsc_contrast_losses_add (FscContrastLosses *total, const FscContrastLosses *part)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (FscContrastLoss));

  g_array_append_vals (candidates, part->places, part->count);
  merge (total, candidates);
}
