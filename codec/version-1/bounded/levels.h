/* The values that a frame's samples take. The bounded layer codes ranks among them, so that values
 * which never occur cost nothing. */
#pragma once

#include "codec/base/coder.h"
#include "codec/version-1/bounded/bounded.h"

G_BEGIN_DECLS

typedef struct
{
  int lowest, highest;
  gboolean sparse; /* FALSE: every value from lowest to highest is a level */
  int count;
  gint32 *values; /* of each rank */
  gint32 *ranks;  /* of the level nearest to each value from lowest to highest */
} FscV1Levels;

/* Writes the levels of `area` of `original`, or reads them where `original` is NULL. */
FscV1Levels *fsc_v1_levels_code (FscCoder *coder, const FscShape *shape, const FscImage *original,
                                 const FscRect *area, const FscV1Bound *bound);

void fsc_v1_levels_free (FscV1Levels *levels);

/* The most that two ranks may differ by for their values to differ by at most `max_error`. */
int fsc_v1_levels_get_tolerance (const FscV1Levels *levels, int max_error);

static inline int
fsc_v1_levels_get_rank (const FscV1Levels *levels, int value)
{
  return levels->ranks[fsc_clamp (value, levels->lowest, levels->highest) - levels->lowest];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscV1Levels, fsc_v1_levels_free)

G_END_DECLS
