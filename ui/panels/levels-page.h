/* The histogram, the window in numbers, and its presets. Adds the action "preset", which takes a
 * digit. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_LEVELS_PAGE (fsc_levels_page_get_type ())
G_DECLARE_FINAL_TYPE (FscLevelsPage, fsc_levels_page, FSC, LEVELS_PAGE, GtkBox)

GtkWidget *fsc_levels_page_new (FscWorkspace *workspace);

G_END_DECLS
