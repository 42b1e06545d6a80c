#include "codec/version-1/fractal/plane.h"

#include "codec/version-1/fractal/canvas.h"

/* Work is handed out in about this many pieces a core, since leaves differ so much in size. */
#define PIECES_PER_CORE 4

typedef struct
{
  const FscV1Plane *plane;
  FscV1LeafFunc func;
  gpointer data;
  int pieces;
} LeafLoop;

gboolean
fsc_v1_plane_allocate (FscV1Plane *plane, const FscV1Layout *layout, GError **error)
{
  gsize room = fsc_v1_layout_get_area (layout) >> 2 * layout->min_level;

  plane->leaves = fsc_host_allocate (room * sizeof (FscV1Leaf), error);
  if (!plane->leaves || !layout->detail)
    return plane->leaves != NULL;
  plane->terms = fsc_v1_canvas_new (layout, error);
  return plane->terms != NULL;
}

void
fsc_v1_plane_clear (FscV1Plane *plane)
{
  g_clear_pointer (&plane->leaves, g_free);
  g_clear_pointer (&plane->terms, g_free);
}

FscV1Leaf *
fsc_v1_plane_get_room (const FscV1Plane *plane, const FscV1Layout *layout, int x, int y)
{
  gsize rows = MIN (1 << layout->root_level, layout->height - y);

  return plane->leaves + (((gsize)y * layout->width + x * rows) >> 2 * layout->min_level);
}

void
fsc_v1_plane_append (FscV1Plane *plane, const FscV1Leaf *leaves, gsize count)
{
  memmove (plane->leaves + plane->n_leaves, leaves, count * sizeof *leaves);
  plane->n_leaves += count;
}

static void
visit_task (int task, gpointer data)
{
  const LeafLoop *loop = data;
  gsize count = loop->plane->n_leaves;

  for (gsize i = count * task / loop->pieces; i < count * (task + 1) / loop->pieces; i++)
    loop->func (&loop->plane->leaves[i], i, loop->data);
}

void
fsc_v1_plane_for_each_leaf (const FscV1Plane *plane, FscContext *context, FscV1LeafFunc func,
                            gpointer data)
{
  LeafLoop loop = { plane, func, data, PIECES_PER_CORE * fsc_context_get_width (context) };

  fsc_context_for_each (context, loop.pieces, visit_task, &loop);
}
