#include "codec/fractal/orbit.h"

#include "codec/fractal/canvas.h"
#include "codec/fractal/cosine.h"

typedef struct
{
  const FscPlane *plane;
  gint32 *base;
  gsize stride;
} Synthesis;

static gsize
get_canvas_bytes (const FscOperator *op)
{
  return (gsize)op->width * op->height * sizeof (gint32);
}

static void
synthesise_leaf (const FscLeaf *leaf, gsize index, gpointer data)
{
  const Synthesis *job = data;
  gsize corner = leaf->y * job->stride + leaf->x;

  if (leaf->columns)
    fsc_cosine_synthesise (leaf, job->plane->terms + corner, job->plane->step, job->base + corner,
                           job->stride);
}

static gint32 *
make_base (const FscPlane *plane, const FscLayout *layout, FscContext *context, GError **error)
{
  g_autofree gint32 *base = fsc_canvas_new (layout, error);
  Synthesis job = { plane, base, layout->width };

  if (!base)
    return NULL;
  fsc_plane_for_each_leaf (plane, context, synthesise_leaf, &job);
  if (!context->device)
    return g_steal_pointer (&base);
  return fsc_context_copy_in (context, base, fsc_layout_get_area (layout) * sizeof *base, error);
}

gboolean
fsc_orbit_init (FscOrbit *orbit, const FscLayout *layout, const FscPlane *plane,
                const gint32 *start, FscContext *context, GError **error)
{
  FscOperator *op = &orbit->op;

  *orbit = (FscOrbit){
    .context = context,
    .op = { layout->width, layout->height, plane->low, plane->high, layout->shrink_bits,
            layout->contrast_bits, layout->classic, plane->n_leaves },
    .start = start,
    .iteration = -1,
  };
  op->leaves = fsc_context_copy_in (context, plane->leaves, op->n_leaves * sizeof (FscLeaf), error);
  if (!op->leaves)
    return FALSE;
  op->base = layout->detail ? make_base (plane, layout, context, error) : NULL;
  if (layout->detail && !op->base)
    return FALSE;
  return (orbit->current = fsc_context_allocate (context, get_canvas_bytes (op), error))
         && (orbit->spare = fsc_context_allocate (context, get_canvas_bytes (op), error))
         && (orbit->domain_means
             = fsc_context_allocate (context, op->n_leaves * sizeof (gint32), error));
}

void
fsc_orbit_clear (FscOrbit *orbit)
{
  gconstpointer owned[]
      = { orbit->op.leaves, orbit->op.base, orbit->current, orbit->spare, orbit->domain_means };

  for (gsize i = 0; orbit->context && i < G_N_ELEMENTS (owned); i++)
    fsc_context_release (orbit->context, (gpointer)owned[i]);
  *orbit = (FscOrbit){ 0 };
}

static gboolean
restart (FscOrbit *orbit, GError **error)
{
  const FscOperator *op = &orbit->op;

  if (orbit->start)
    return fsc_context_upload (orbit->context, orbit->current, orbit->start, get_canvas_bytes (op),
                               error);
  return orbit->context->backend->fractal->fill (orbit->context, orbit->current,
                                                 (gsize)op->width * op->height,
                                                 (op->low + op->high) / 2, error);
}

gboolean
fsc_orbit_seek (FscOrbit *orbit, int iteration, const FscProgress *progress, GError **error)
{
  if (orbit->iteration < 0 || orbit->iteration > iteration)
    {
      if (!restart (orbit, error))
        return FALSE;
      orbit->iteration = 0;
    }
  for (; orbit->iteration < iteration; orbit->iteration++)
    {
      gint32 *next = orbit->spare;

      if (!fsc_progress_report (progress, (double)orbit->iteration / iteration, error)
          || !orbit->context->backend->fractal->iterate (orbit->context, &orbit->op, orbit->current,
                                                         next, orbit->domain_means, error))
        return FALSE;
      orbit->spare = orbit->current;
      orbit->current = next;
    }
  return TRUE;
}

gint32 *
fsc_orbit_download (const FscOrbit *orbit, GError **error)
{
  gsize size = get_canvas_bytes (&orbit->op);
  g_autofree gint32 *canvas = fsc_host_allocate (size, error);

  if (!canvas || !fsc_context_download (orbit->context, canvas, orbit->current, size, error))
    return NULL;
  return g_steal_pointer (&canvas);
}

gint32 *
fsc_plane_iterate (const FscPlane *plane, const FscLayout *layout, int iterations,
                   FscContext *context, const FscProgress *progress, GError **error)
{
  g_auto (FscOrbit) orbit = { 0 };

  if (!fsc_orbit_init (&orbit, layout, plane, NULL, context, error)
      || !fsc_orbit_seek (&orbit, iterations, progress, error))
    return NULL;
  return context->device ? fsc_orbit_download (&orbit, error) : g_steal_pointer (&orbit.current);
}
