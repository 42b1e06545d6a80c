/* The progress of one kind of job, with its Cancel button. It shows only while the job runs. */
#pragma once

#include "ui/study/job-queue.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_ACTIVITY_BAR (fsc_activity_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscActivityBar, fsc_activity_bar, FSC, ACTIVITY_BAR, GtkBox)

/* `title` must be a constant. The bar shows once a job has run for `patience_ms`. */
void fsc_activity_bar_bind (FscActivityBar *self, FscJobQueue *jobs, const char *title,
                            int patience_ms);

G_END_DECLS
