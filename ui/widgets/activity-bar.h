/* The progress of one kind of job, with its Cancel button. It shows only while the job runs. */
#pragma once

#include "ui/model/document.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_ACTIVITY_BAR (fsc_activity_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscActivityBar, fsc_activity_bar, FSC, ACTIVITY_BAR, GtkBox)

void fsc_activity_bar_bind (FscActivityBar *self, FscDocument *document, FscActivity activity);

G_END_DECLS
