#include "codec/analysis/worst.h"

#include "codec/analysis/difference.h"
#include "codec/base/portable.h"

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const FscPlace *a = first, *b = second;

  if (a->error != b->error)
    return b->error - a->error;
  if (a->frame != b->frame)
    return a->frame - b->frame;
  return a->y != b->y ? a->y - b->y : a->x - b->x;
}

/* The worst pixel of each square of FSC_WORST_SEPARATION, which can hold only one place. */
static GArray *
find_candidates (const FscImage *original, const FscImage *other, int frame)
{
  const FscShape *shape = &original->shape;
  int columns = fsc_divide_up (shape->width, FSC_WORST_SEPARATION);
  GArray *candidates = g_array_new (FALSE, TRUE, sizeof (FscPlace));

  g_array_set_size (candidates, columns * fsc_divide_up (shape->height, FSC_WORST_SEPARATION));
  for (int y = 0; y < shape->height; y++)
    for (int channel = 0; channel < shape->channels; channel++)
      {
        const gint32 *a = fsc_image_get_plane (original, channel) + (gsize)y * shape->width;
        const gint32 *b = fsc_image_get_plane (other, channel) + (gsize)y * shape->width;
        FscPlace *row
            = &g_array_index (candidates, FscPlace, (gsize)y / FSC_WORST_SEPARATION * columns);

        for (int x = 0; x < shape->width; x++)
          if (abs (a[x] - b[x]) > row[x / FSC_WORST_SEPARATION].error)
            row[x / FSC_WORST_SEPARATION] = (FscPlace){ frame, x, y, abs (a[x] - b[x]) };
      }
  return candidates;
}

static gboolean
has_place_near (const FscWorst *worst, const FscPlace *place)
{
  for (const FscPlace *known = worst->places; known < worst->places + worst->count; known++)
    if (known->frame == place->frame && abs (known->x - place->x) < FSC_WORST_SEPARATION
        && abs (known->y - place->y) < FSC_WORST_SEPARATION)
      return TRUE;
  return FALSE;
}

void
fsc_worst_add_pair (FscWorst *worst, const FscImage *original, const FscImage *other, int frame)
{
  g_return_if_fail (fsc_pair_check (&original->shape, &other->shape, NULL));

  g_autoptr (GArray) candidates = find_candidates (original, other, frame);

  g_array_append_vals (candidates, worst->places, worst->count);
  g_array_sort (candidates, compare_places);
  worst->count = 0;
  for (guint i = 0; i < candidates->len && worst->count < FSC_WORST_PLACES; i++)
    {
      const FscPlace *place = &g_array_index (candidates, FscPlace, i);

      if (place->error > 0 && !has_place_near (worst, place))
        worst->places[worst->count++] = *place;
    }
}
