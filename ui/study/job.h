/* Work on a background thread. A job lives in a slot of its owner, which is NULL while nothing
 * runs there. A cancelled job never calls its owner again, so an owner may go away at any moment
 * provided that it cancels its slots. Main thread only. */
#pragma once

#include "codec/base/progress.h"

G_BEGIN_DECLS

typedef struct FscJob FscJob;

typedef struct
{
  /* On a worker, which may touch nothing but `data`. */
  gboolean (*work) (gpointer data, const FscProgress *progress, GError **error);
  /* Optional. On the main thread, with the slot already empty; `error` is NULL after success. */
  void (*done) (gpointer owner, gpointer data, const GError *error);
  /* On the main thread, however the job ends. */
  GDestroyNotify free;
} FscJobKind;

/* Takes `data`, and cancels the job that was in the slot. */
void fsc_job_start (FscJob **slot, const FscJobKind *kind, gpointer owner, gpointer data);

/* Empties the slot at once; the worker stops at its next check. */
void fsc_job_cancel (FscJob **slot);

/* From 0 to 1, never falling. */
double fsc_job_get_progress (const FscJob *job);

/* Whether any worker of this process still runs, for a cancelled job too. */
gboolean fsc_job_any_running (void);

G_END_DECLS
