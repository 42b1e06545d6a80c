#include "codec/fractal/plane.h"

#include "codec/fractal/canvas.h"

/* Work is handed out in about this many pieces a core, since leaves differ so much in size. */
#define PIECES_PER_CORE 4

typedef struct
{
  const FscPlane *plane;
  FscLeafFunc func;
  gpointer data;
  int pieces;
} LeafLoop;

gboolean
fsc_plane_allocate (FscPlane *plane, const FscLayout *layout, GError **error)
{
  gsize room = fsc_layout_get_area (layout) >> 2 * layout->min_level;

  plane->leaves = fsc_host_allocate (room * sizeof (FscLeaf), error);
  if (!plane->leaves || !layout->detail)
    return plane->leaves != NULL;
  plane->terms = fsc_canvas_new (layout, error);
  return plane->terms != NULL;
}

void
fsc_plane_clear (FscPlane *plane)
{
  g_clear_pointer (&plane->leaves, g_free);
  g_clear_pointer (&plane->terms, g_free);
}

FscLeaf *
fsc_plane_get_room (const FscPlane *plane, const FscLayout *layout, int x, int y)
{
  gsize rows = MIN (1 << layout->root_level, layout->height - y);

  return plane->leaves + (((gsize)y * layout->width + x * rows) >> 2 * layout->min_level);
}

void
fsc_plane_append (FscPlane *plane, const FscLeaf *leaves, gsize count)
{
  memmove (plane->leaves + plane->n_leaves, leaves, count * sizeof *leaves);
  plane->n_leaves += count;
}

static void
visit_piece (int piece, gpointer data)
{
  const LeafLoop *loop = data;
  gsize count = loop->plane->n_leaves;

  for (gsize i = count * piece / loop->pieces; i < count * (piece + 1) / loop->pieces; i++)
    loop->func (&loop->plane->leaves[i], i, loop->data);
}

void
fsc_plane_for_each_leaf (const FscPlane *plane, FscContext *context, FscLeafFunc func,
                         gpointer data)
{
  LeafLoop loop = { plane, func, data, PIECES_PER_CORE * fsc_context_get_width (context) };

  fsc_context_for_each (context, loop.pieces, visit_piece, &loop);
}
