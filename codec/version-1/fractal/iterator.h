/* The iterates of one plane, in a back end's memory. */
#pragma once

#include "codec/version-1/fractal/operator.h"
#include "codec/version-1/fractal/plane.h"

G_BEGIN_DECLS

typedef struct
{
  FscContext *context;
  FscV1Operator op;
  const gint32 *start; /* a canvas on the host; NULL for the fixed start, a flat mid-grey */
  int iteration;       /* of `current`; -1 before the first seek */
  gint32 *current, *spare;
  gint32 *domain_means;
} FscV1Iterator;

/* Borrows `start`. Clear the iterator after a failure too. */
gboolean fsc_v1_iterator_init (FscV1Iterator *iterator, const FscV1Layout *layout,
                               const FscV1Plane *plane, const gint32 *start, FscContext *context,
                               GError **error);

void fsc_v1_iterator_clear (FscV1Iterator *iterator);

/* Brings `current` to an iteration, from the start again where it is already past it. */
gboolean fsc_v1_iterator_seek (FscV1Iterator *iterator, int iteration, const FscProgress *progress,
                               GError **error);

/* A copy of `current` on the host, to be freed with g_free (). */
gint32 *fsc_v1_iterator_download (const FscV1Iterator *iterator, GError **error);

/* The iterate that is `iterations` from the fixed start, likewise. */
gint32 *fsc_v1_plane_iterate (const FscV1Plane *plane, const FscV1Layout *layout, int iterations,
                              FscContext *context, const FscProgress *progress, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscV1Iterator, fsc_v1_iterator_clear)

G_END_DECLS
