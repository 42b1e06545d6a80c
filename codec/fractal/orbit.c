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
make_base (const FscPlane *plane, const FscLayout *layout, const FscBackend *backend,
           GError **error)
{
  g_autofree gint32 *base = fsc_canvas_new (layout, error);
  Synthesis job = { plane, base, layout->width };

  if (!base)
    return NULL;
  fsc_plane_for_each_leaf (plane, backend, synthesise_leaf, &job);
  if (!backend->memory->on_device)
    return g_steal_pointer (&base);
  return fsc_memory_copy_in (backend->memory, base, fsc_layout_get_area (layout) * sizeof *base,
                             error);
}

gboolean
fsc_orbit_init (FscOrbit *orbit, const FscLayout *layout, const FscPlane *plane,
                const gint32 *start, const FscBackend *backend, GError **error)
{
  const FscMemoryOps *memory = backend->memory;
  FscOperator *op = &orbit->op;

  *orbit = (FscOrbit){
    .backend = backend,
    .op = { layout->width, layout->height, plane->low, plane->high, layout->shrink_bits,
            layout->contrast_bits, layout->classic, plane->n_leaves },
    .start = start,
    .iteration = -1,
  };
  op->leaves = fsc_memory_copy_in (memory, plane->leaves, op->n_leaves * sizeof (FscLeaf), error);
  if (!op->leaves)
    return FALSE;
  op->base = layout->detail ? make_base (plane, layout, backend, error) : NULL;
  if (layout->detail && !op->base)
    return FALSE;
  return fsc_memory_ensure (memory, &orbit->current, get_canvas_bytes (op), error)
         && fsc_memory_ensure (memory, &orbit->spare, get_canvas_bytes (op), error)
         && fsc_memory_ensure (memory, &orbit->domain_means, op->n_leaves * sizeof (gint32), error);
}

void
fsc_orbit_clear (FscOrbit *orbit)
{
  gconstpointer owned[]
      = { orbit->op.leaves, orbit->op.base, orbit->current, orbit->spare, orbit->domain_means };

  for (gsize i = 0; orbit->backend && i < G_N_ELEMENTS (owned); i++)
    orbit->backend->memory->release ((gpointer)owned[i]);
  *orbit = (FscOrbit){ 0 };
}

static gboolean
restart (FscOrbit *orbit, GError **error)
{
  const FscOperator *op = &orbit->op;

  if (orbit->start)
    return orbit->backend->memory->upload (orbit->current, orbit->start, get_canvas_bytes (op),
                                           error);
  return orbit->backend->fractal->fill (orbit->current, (gsize)op->width * op->height,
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
          || !orbit->backend->fractal->iterate (&orbit->op, orbit->current, next,
                                                orbit->domain_means, error))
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
  g_autofree gint32 *canvas = fsc_backend_cpu.memory->allocate (size, error);

  if (!canvas || !orbit->backend->memory->download (canvas, orbit->current, size, error))
    return NULL;
  return g_steal_pointer (&canvas);
}

gint32 *
fsc_plane_iterate (const FscPlane *plane, const FscLayout *layout, int iterations,
                   const FscBackend *backend, const FscProgress *progress, GError **error)
{
  g_auto (FscOrbit) orbit = { 0 };

  if (!fsc_orbit_init (&orbit, layout, plane, NULL, backend, error)
      || !fsc_orbit_seek (&orbit, iterations, progress, error))
    return NULL;
  return backend->memory->on_device ? fsc_orbit_download (&orbit, error)
                                    : g_steal_pointer (&orbit.current);
}
