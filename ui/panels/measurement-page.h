/* The measurements of all open series. Selecting one shows it in the active viewport. It gives the
 * window the action "rename-measurement". */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_MEASUREMENT_PAGE (fsc_measurement_page_get_type ())
G_DECLARE_FINAL_TYPE (FscMeasurementPage, fsc_measurement_page, FSC, MEASUREMENT_PAGE, GtkBox)

/* The name under which the window must add the page. */
#define FSC_MEASUREMENT_PAGE_NAME "measurements"

GtkWidget *fsc_measurement_page_new (FscWorkspace *workspace);

G_END_DECLS
