/* The series that are open, under their patients and studies. A click shows one in the active
 * viewport, and a drag takes it to any. Thumbnails are made only for the rows in view. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_SERIES_LIST (fsc_series_list_get_type ())
G_DECLARE_FINAL_TYPE (FscSeriesList, fsc_series_list, FSC, SERIES_LIST, GtkTreeView)

/* The columns of its model. */
enum
{
  FSC_SERIES_LIST_KIND, /* FscSeriesRowKind */
  FSC_SERIES_LIST_ITEM, /* of a heading, the first item under it */
};

void fsc_series_list_bind (FscSeriesList *self, FscWorkspace *workspace);

G_END_DECLS
