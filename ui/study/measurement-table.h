/* The measurements of all open series, for their list and for a CSV file. */
#pragma once

#include "ui/study/measurement.h"
#include "ui/study/store.h"

G_BEGIN_DECLS

typedef struct
{
  FscStoreItem *item; /* lent, and not for a worker */
  int index;          /* among the item's measurements */
  FscMeasurement measurement;
  char *series_title;
  FscSeriesPair pair;  /* in the measurement's cut; empty where the series has no such slice */
  const FscMeta *meta; /* of its slice, lent by the pair */
} FscMeasurementRow;

/* FscMeasurementRow, in the order of the series list. It reads no pixels. */
GArray *fsc_measurement_table_new (FscStore *store);

/* A line for each, with the statistics of regions, for which it decodes their slices: a worker's
 * job. Without `personal` the cells of the patient and the date stay empty. */
char *fsc_measurement_table_format_csv (const GArray *rows, gboolean personal,
                                        const FscProgress *progress, GError **error);

G_END_DECLS
