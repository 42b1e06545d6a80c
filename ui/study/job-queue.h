/* The jobs that the user waits for. Each has a title, such as "Saving", under which the window
 * shows its progress and a Cancel button. One job of a title runs at a time. Main thread only.
 *
 * Signals: changed (title) after a job began or ended; failed (message) before the `done` of a job
 * that failed. */
#pragma once

#include "ui/study/job.h"

G_BEGIN_DECLS

#define FSC_TYPE_JOB_QUEUE (fsc_job_queue_get_type ())
G_DECLARE_FINAL_TYPE (FscJobQueue, fsc_job_queue, FSC, JOB_QUEUE, GObject)

#define FSC_JOB_OPEN "Opening"
#define FSC_JOB_ENCODE "Encoding"
#define FSC_JOB_SAVE "Saving"
#define FSC_JOB_RESLICE "Reslicing"

/* As fsc_job_start (), in place of the job of that title. `owner` must outlive the job; disposing
 * of the queue cancels all. */
void fsc_job_queue_start (FscJobQueue *self, const char *title, const FscJobKind *kind,
                          gpointer owner, gpointer data);

/* NULL cancels every job. */
void fsc_job_queue_cancel (FscJobQueue *self, const char *title);

/* The job that runs under `title`, or NULL. */
const FscJob *fsc_job_queue_find (FscJobQueue *self, const char *title);

G_END_DECLS
