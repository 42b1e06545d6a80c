/* One series in the list. */
#pragma once

#include "ui/study/store-item.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_SERIES_ROW (fsc_series_row_get_type ())
G_DECLARE_FINAL_TYPE (FscSeriesRow, fsc_series_row, FSC, SERIES_ROW, GtkListBoxRow)

#define FSC_THUMBNAIL_SIDE 112

GtkWidget *fsc_series_row_new (FscStoreItem *item);
FscStoreItem *fsc_series_row_get_item (FscSeriesRow *self);

/* Shows the item as it is now. */
void fsc_series_row_update (FscSeriesRow *self);

/* `thumbnail` is in device pixels, or NULL where none can be made. */
void fsc_series_row_set_thumbnail (FscSeriesRow *self, GdkPixbuf *thumbnail);
gboolean fsc_series_row_needs_thumbnail (FscSeriesRow *self);

G_END_DECLS
