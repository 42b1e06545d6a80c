/* The figures that compare the slice on screen, and a region of it, with the original. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_FIGURES_PAGE (fsc_figures_page_get_type ())
G_DECLARE_FINAL_TYPE (FscFiguresPage, fsc_figures_page, FSC, FIGURES_PAGE, GtkBox)

/* The viewports have their FscMeasurer. */
GtkWidget *fsc_figures_page_new (FscWorkspace *workspace);

G_END_DECLS
