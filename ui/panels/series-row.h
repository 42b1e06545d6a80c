/* The words of a row of the series list. */
#pragma once

#include "ui/study/store-item.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_SERIES_ROW_PATIENT,
  FSC_SERIES_ROW_STUDY,
  FSC_SERIES_ROW_SERIES,
} FscSeriesRowKind;

/* Pango markup. Without `personal` it names no patient and no date. */
char *fsc_series_row_format (FscSeriesRowKind kind, const FscStoreItem *item, gboolean personal);

G_END_DECLS
