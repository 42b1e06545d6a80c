#include "ui/study/series-order.h"

const char *
fsc_series_order_get_text (const FscStoreItem *item, FscText which)
{
  const char *text = fsc_store_item_get_text (item, which);

  return text ? text : "";
}

/* An empty text comes last. */
static int
compare_texts (const FscStoreItem *a, const FscStoreItem *b, const FscText *keys, gsize count)
{
  for (gsize i = 0; i < count; i++)
    {
      const char *first = fsc_series_order_get_text (a, keys[i]);
      const char *second = fsc_series_order_get_text (b, keys[i]);
      int order = g_ascii_strcasecmp (first, second);

      if (order != 0 && (!*first || !*second))
        return *first ? -1 : 1;
      if (order != 0)
        return keys[i] == FSC_TEXT_STUDY_DATE ? -order : order;
    }
  return 0;
}

int
fsc_series_order_compare_patients (const FscStoreItem *a, const FscStoreItem *b)
{
  static const FscText keys[]
      = { FSC_TEXT_PATIENT_NAME, FSC_TEXT_PATIENT_ID, FSC_TEXT_PATIENT_BIRTH_DATE };

  return compare_texts (a, b, keys, G_N_ELEMENTS (keys));
}

int
fsc_series_order_compare_studies (const FscStoreItem *a, const FscStoreItem *b)
{
  static const FscText keys[] = { FSC_TEXT_STUDY_DATE, FSC_TEXT_STUDY_UID };
  int order = fsc_series_order_compare_patients (a, b);

  return order ? order : compare_texts (a, b, keys, G_N_ELEMENTS (keys));
}

static int
compare_items (gconstpointer first, gconstpointer second)
{
  const FscStoreItem *a = *(FscStoreItem *const *)first, *b = *(FscStoreItem *const *)second;
  gint64 number_a
      = g_ascii_strtoll (fsc_series_order_get_text (a, FSC_TEXT_SERIES_NUMBER), NULL, 10);
  gint64 number_b
      = g_ascii_strtoll (fsc_series_order_get_text (b, FSC_TEXT_SERIES_NUMBER), NULL, 10);
  int order = fsc_series_order_compare_studies (a, b);

  return order ? order : (number_a > number_b) - (number_a < number_b);
}

GPtrArray *
fsc_series_order_sort (const GPtrArray *items)
{
  GPtrArray *sorted = g_ptr_array_sized_new (items->len);

  g_ptr_array_extend (sorted, (GPtrArray *)items, NULL, NULL);
  g_ptr_array_sort (sorted, compare_items);
  return sorted;
}
