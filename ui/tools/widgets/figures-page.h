/* The figures that compare the slice on screen, and a region of it, with the original. */
#pragma once

#include "ui/widgets/window.h"

G_BEGIN_DECLS

#define FSC_TYPE_FIGURES_PAGE (fsc_figures_page_get_type ())
G_DECLARE_FINAL_TYPE (FscFiguresPage, fsc_figures_page, FSC, FIGURES_PAGE, GtkBox)

/* The window has its FscMeasurer. */
GtkWidget *fsc_figures_page_new (FscWindow *window);

G_END_DECLS
