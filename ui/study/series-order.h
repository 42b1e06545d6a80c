/* How open series are grouped: by patient, and then by study, the latest first. */
#pragma once

#include "ui/study/store-item.h"

G_BEGIN_DECLS

/* A text of the item's first frame; empty where it has none. Lent. */
const char *fsc_series_order_get_text (const FscStoreItem *item, FscText which);

/* Both are 0 for items of one group. Series without a patient come last. */
int fsc_series_order_compare_patients (const FscStoreItem *a, const FscStoreItem *b);
int fsc_series_order_compare_studies (const FscStoreItem *a, const FscStoreItem *b);

/* `items` in that order, and within a study by series number. The array lends them. */
GPtrArray *fsc_series_order_sort (const GPtrArray *items);

G_END_DECLS
