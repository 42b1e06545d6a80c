/* The search for each range's best domain. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/search/pool.h"

G_BEGIN_DECLS

/* With r the range and d the turned domain (each shrunk pixel the mean of those that it covers),
 * both less their means, the best match has the largest 2 s (r . d) - s^2 (d . d), where s is the
 * least-squares contrast held within the pool's limit. Ties go to the lowest domain, then to the
 * lowest isometry. All zero where there is no match, but for `offset`. */
typedef struct
{
  guint32 domain; /* row * columns + column within the range's window */
  float gain;     /* the squared error that the map saves over the mean, at the rounded contrast */
  gint32 offset : 20;  /* range mean - contrast * domain mean, rounded: for the classic form */
  gint32 contrast : 8; /* the level; 0 where there is no match */
  guint32 isometry : 3;
} FscMatch;

typedef struct
{
  FscPool pool;
  float flat_energy; /* a range with r . r at or below this is flat, and is not searched */
  int keep_percent;  /* pruning: from 1 to 100; this share of each window, the largest d . d, is
                        tried */
  FscMatch *matches; /* out: (width / size) * (height / size) of them, in rows */
} FscQuery;

typedef struct
{
  const gint32 *canvas; /* rows without gaps; values from 0 to 2^17 - 1 */
  int width, height;    /* a range that would cross the edge does not exist */
  const FscQuery *queries;
  int n_queries;
  const gint32 *domains; /* a canvas of the same size to cut the domains from; NULL for `canvas` */
} FscSearch;

struct FscSearchOps
{
  gboolean (*search) (FscContext *context, const FscSearch *search, const FscProgress *progress,
                      GError **error);
};

extern const FscSearchOps fsc_search_ops_reference, fsc_search_ops_cpu;

/* Answers every query. The reference is exact; other back ends may take a near tie. */
gboolean fsc_search_run (FscContext *context, const FscSearch *search, const FscProgress *progress,
                         GError **error);

G_END_DECLS
