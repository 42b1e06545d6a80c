/* One preset in a list. One of the user's own has a button that deletes it from `settings`. */
#pragma once

#include "ui/study/presets.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_PRESET_ROW (fsc_preset_row_get_type ())
G_DECLARE_FINAL_TYPE (FscPresetRow, fsc_preset_row, FSC, PRESET_ROW, GtkListBoxRow)

GtkWidget *fsc_preset_row_new (const FscWindowPreset *preset, GSettings *settings);

const FscDisplay *fsc_preset_row_get_display (FscPresetRow *self);

G_END_DECLS
