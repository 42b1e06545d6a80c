#include "codec/version-1/fractal/iterator.h"

#include "codec/version-1/fractal/canvas.h"
#include "codec/version-1/fractal/cosine.h"

typedef struct
{
  const FscV1Plane *plane;
  gint32 *base;
  gsize stride;
} Synthesis;

static gsize
get_canvas_bytes (const FscV1Operator *op)
{
  return (gsize)op->width * op->height * sizeof (gint32);
}

static void
synthesise_leaf (const FscV1Leaf *leaf, gsize index, gpointer data)
{
  const Synthesis *job = data;
  gsize corner = leaf->y * job->stride + leaf->x;

  if (leaf->columns)
    fsc_v1_cosine_synthesise (leaf, job->plane->terms + corner, job->plane->step,
                              job->base + corner, job->stride);
}

static gint32 *
make_base (const FscV1Plane *plane, const FscV1Layout *layout, FscContext *context, GError **error)
{
  g_autofree gint32 *base = fsc_v1_canvas_new (layout, error);
  Synthesis job = { plane, base, layout->width };

  if (!base)
    return NULL;
  fsc_v1_plane_for_each_leaf (plane, context, synthesise_leaf, &job);
  if (!context->device)
    return g_steal_pointer (&base);
  return fsc_context_copy_in (context, base, fsc_v1_layout_get_area (layout) * sizeof *base, error);
}

gboolean
fsc_v1_iterator_init (FscV1Iterator *iterator, const FscV1Layout *layout, const FscV1Plane *plane,
                      const gint32 *start, FscContext *context, GError **error)
{
  FscV1Operator *op = &iterator->op;

  *iterator = (FscV1Iterator){
    .context = context,
    .op = { layout->width, layout->height, plane->low, plane->high, layout->shrink_bits,
            layout->contrast_bits, layout->classic, plane->n_leaves },
    .start = start,
    .iteration = -1,
  };
  op->leaves
      = fsc_context_copy_in (context, plane->leaves, op->n_leaves * sizeof (FscV1Leaf), error);
  if (!op->leaves)
    return FALSE;
  op->base = layout->detail ? make_base (plane, layout, context, error) : NULL;
  if (layout->detail && !op->base)
    return FALSE;
  return (iterator->current = fsc_context_allocate (context, get_canvas_bytes (op), error))
         && (iterator->spare = fsc_context_allocate (context, get_canvas_bytes (op), error))
         && (iterator->domain_means
             = fsc_context_allocate (context, op->n_leaves * sizeof (gint32), error));
}

void
fsc_v1_iterator_clear (FscV1Iterator *iterator)
{
  gconstpointer owned[] = { iterator->op.leaves, iterator->op.base, iterator->current,
                            iterator->spare, iterator->domain_means };

  for (gsize i = 0; iterator->context && i < G_N_ELEMENTS (owned); i++)
    fsc_context_release (iterator->context, (gpointer)owned[i]);
  *iterator = (FscV1Iterator){ 0 };
}

static gboolean
restart (FscV1Iterator *iterator, GError **error)
{
  const FscV1Operator *op = &iterator->op;

  if (iterator->start)
    return fsc_context_upload (iterator->context, iterator->current, iterator->start,
                               get_canvas_bytes (op), error);
  return iterator->context->backend->version_1->fill (iterator->context, iterator->current,
                                                      (gsize)op->width * op->height,
                                                      (op->low + op->high) / 2, error);
}

gboolean
fsc_v1_iterator_seek (FscV1Iterator *iterator, int iteration, const FscProgress *progress,
                      GError **error)
{
  if (iterator->iteration < 0 || iterator->iteration > iteration)
    {
      if (!restart (iterator, error))
        return FALSE;
      iterator->iteration = 0;
    }
  for (; iterator->iteration < iteration; iterator->iteration++)
    {
      gint32 *next = iterator->spare;

      if (!fsc_progress_report (progress, (double)iterator->iteration / iteration, error)
          || !iterator->context->backend->version_1->iterate (iterator->context, &iterator->op,
                                                              iterator->current, next,
                                                              iterator->domain_means, error))
        return FALSE;
      iterator->spare = iterator->current;
      iterator->current = next;
    }
  return TRUE;
}

gint32 *
fsc_v1_iterator_download (const FscV1Iterator *iterator, GError **error)
{
  gsize size = get_canvas_bytes (&iterator->op);
  g_autofree gint32 *canvas = fsc_host_allocate (size, error);

  if (!canvas || !fsc_context_download (iterator->context, canvas, iterator->current, size, error))
    return NULL;
  return g_steal_pointer (&canvas);
}

gint32 *
fsc_v1_plane_iterate (const FscV1Plane *plane, const FscV1Layout *layout, int iterations,
                      FscContext *context, const FscProgress *progress, GError **error)
{
  g_auto (FscV1Iterator) iterator = { 0 };

  if (!fsc_v1_iterator_init (&iterator, layout, plane, NULL, context, error)
      || !fsc_v1_iterator_seek (&iterator, iterations, progress, error))
    return NULL;
  return context->device ? fsc_v1_iterator_download (&iterator, error)
                         : g_steal_pointer (&iterator.current);
}
