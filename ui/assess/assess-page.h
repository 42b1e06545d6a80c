/* The side panel's page with the choices for the tests, and the result of the lesion test. It gives
 * the window the actions "lesion-test", "blind-test" and "assess". */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_ASSESS_PAGE (fsc_assess_page_get_type ())
G_DECLARE_FINAL_TYPE (FscAssessPage, fsc_assess_page, FSC, ASSESS_PAGE, GtkScrolledWindow)

/* The viewports have their FscLesionTool. */
GtkWidget *fsc_assess_page_new (FscWorkspace *workspace);

G_END_DECLS
