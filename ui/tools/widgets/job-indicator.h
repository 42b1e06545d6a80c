/* The progress of a job, and a button that cancels it. It shows only for a job that lasts. */
#pragma once

#include "ui/model/job.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_JOB_INDICATOR (fsc_job_indicator_get_type ())
G_DECLARE_FINAL_TYPE (FscJobIndicator, fsc_job_indicator, FSC, JOB_INDICATOR, GtkBox)

/* `slot` must last until the indicator is destroyed. */
GtkWidget *fsc_job_indicator_new (FscJob **slot);

/* Watches the job that is in the slot now. */
void fsc_job_indicator_follow (FscJobIndicator *self, const char *title);

G_END_DECLS
