/* How a decode converges, measured at each position of its animation. */
#pragma once

#include "ui/study/job.h"
#include "ui/viewport/playback.h"

G_BEGIN_DECLS

typedef struct
{
  double error; /* the root mean square from the original, or without one from the finished frame */
  double change; /* the same from the position before; 0 at first. Both are in stored values */
} FscConvergencePoint;

/* Gets an FscConvergencePoint for each position, which it may keep a reference to. */
typedef void (*FscConvergenceFunc) (gpointer owner, GArray *points);

/* Measures the animation of the slice on screen, which must have a code. After a failure `deliver`
 * is not called: the viewport meets the same failure, and reports it. */
void fsc_convergence_measure (FscJob **slot, FscViewportModel *model, FscPlayback *playback,
                              FscConvergenceFunc deliver, gpointer owner);

G_END_DECLS
