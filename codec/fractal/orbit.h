/* The iterates of one plane, in a back end's memory. */
#pragma once

#include "codec/fractal/operator.h"
#include "codec/fractal/plane.h"

G_BEGIN_DECLS

typedef struct
{
  FscContext *context;
  FscOperator op;
  const gint32 *start; /* a canvas on the host; NULL for the fixed start, a flat mid-grey */
  int iteration;       /* of `current`; -1 before the first seek */
  gint32 *current, *spare;
  gint32 *domain_means;
} FscOrbit;

/* Borrows `start`. Clear the orbit after a failure too. */
gboolean fsc_orbit_init (FscOrbit *orbit, const FscLayout *layout, const FscPlane *plane,
                         const gint32 *start, FscContext *context, GError **error);

void fsc_orbit_clear (FscOrbit *orbit);

/* Brings `current` to an iteration, from the start again where it is already past it. */
gboolean fsc_orbit_seek (FscOrbit *orbit, int iteration, const FscProgress *progress,
                         GError **error);

/* A copy of `current` on the host, to be freed with g_free (). */
gint32 *fsc_orbit_download (const FscOrbit *orbit, GError **error);

/* The iterate that is `iterations` from the fixed start, likewise. */
gint32 *fsc_plane_iterate (const FscPlane *plane, const FscLayout *layout, int iterations,
                           FscContext *context, const FscProgress *progress, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscOrbit, fsc_orbit_clear)

G_END_DECLS
