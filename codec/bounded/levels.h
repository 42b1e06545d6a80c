/* The values that a frame's samples take. The bounded layer codes ranks among them, so that values
 * which never occur cost nothing. */
#pragma once

#include "codec/base/coder.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef struct
{
  int lowest, highest;
  gboolean sparse; /* FALSE: every value from lowest to highest is a level */
  int count;
  gint32 *values; /* of each rank */
  guint16 *ranks; /* of the level nearest to each value from lowest to highest */
} FscLevels;

/* The levels for samples of which `counts` has a count for each value of `shape`. Gives about how
 * many bits they save over an unbroken range. */
FscLevels *fsc_levels_choose (const FscShape *shape, const guint64 *counts, int max_error,
                              gint64 *saving_bits);

void fsc_levels_write (const FscLevels *levels, FscCoder *coder, const FscShape *shape);
FscLevels *fsc_levels_read (FscCoder *coder, const FscShape *shape);

FscLevels *fsc_levels_ref (FscLevels *levels);
void fsc_levels_unref (FscLevels *levels);

/* The most that two ranks may differ by for their values to differ by at most `max_error`. */
int fsc_levels_get_tolerance (const FscLevels *levels, int max_error);

static inline int
fsc_levels_get_rank (const FscLevels *levels, int value)
{
  return levels->ranks[fsc_clamp (value, levels->lowest, levels->highest) - levels->lowest];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscLevels, fsc_levels_unref)

G_END_DECLS
