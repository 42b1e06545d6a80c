/* The series that are open, with thumbnails that are made while the list shows. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_SERIES_LIST (fsc_series_list_get_type ())
G_DECLARE_FINAL_TYPE (FscSeriesList, fsc_series_list, FSC, SERIES_LIST, GtkListBox)

void fsc_series_list_bind (FscSeriesList *self, FscWorkspace *workspace);

G_END_DECLS
