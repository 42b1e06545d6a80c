#include "ui/study/store-item.h"

G_DEFINE_FINAL_TYPE (FscStoreItem, fsc_store_item, G_TYPE_OBJECT)

FscStoreItem *
fsc_store_item_new (const char *title, const FscSeriesPair *pair)
{
  FscStoreItem *item = g_object_new (FSC_TYPE_STORE_ITEM, NULL);

  item->title = g_strdup (title);
  item->pair = fsc_series_pair_ref (pair);
  return item;
}

FscStoreItem *
fsc_store_item_new_for_series (FscSeries *series)
{
  g_autofree char *title = fsc_series_describe (series);
  FscArchive *archive = fsc_series_get_archive (series);

  if (!archive)
    return fsc_store_item_new (title, &(FscSeriesPair){ series, NULL });

  FscStoreItem *item = fsc_store_item_new (title, &(FscSeriesPair){ NULL, series });
  GBytes *notes = fsc_archive_get_notes (archive);

  item->notes = notes ? g_bytes_ref (notes) : NULL;
  item->path = g_strdup (fsc_series_get_paths (series)[0]);
  return item;
}

static void
fsc_store_item_finalize (GObject *object)
{
  FscStoreItem *item = FSC_STORE_ITEM (object);

  g_free (item->title);
  g_free (item->path);
  g_free (item->damaged);
  g_free (item->names[0]);
  g_free (item->names[1]);
  g_clear_pointer (&item->reference, fsc_series_unref);
  fsc_series_pair_clear (&item->pair);
  g_clear_pointer (&item->report, fsc_report_free);
  g_clear_pointer (&item->notes, g_bytes_unref);
  G_OBJECT_CLASS (fsc_store_item_parent_class)->finalize (object);
}

static void
fsc_store_item_class_init (FscStoreItemClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_store_item_finalize;
}

static void
fsc_store_item_init (FscStoreItem *item)
{
}

FscSeries *
fsc_store_item_get_series (const FscStoreItem *item)
{
  return item->pair.original ? item->pair.original : item->pair.reconstruction;
}

FscArchive *
fsc_store_item_get_archive (const FscStoreItem *item)
{
  return item && item->pair.reconstruction ? fsc_series_get_archive (item->pair.reconstruction)
                                           : NULL;
}

const char *
fsc_store_item_get_text (const FscStoreItem *item, FscText which)
{
  return fsc_meta_get_text (fsc_series_get_meta (fsc_store_item_get_series (item), 0), which);
}

gboolean
fsc_store_item_is_other_patient (const FscStoreItem *a, const FscStoreItem *b)
{
  static const FscText texts[]
      = { FSC_TEXT_PATIENT_ID, FSC_TEXT_PATIENT_NAME, FSC_TEXT_PATIENT_BIRTH_DATE };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      const char *first = fsc_store_item_get_text (a, texts[i]),
                 *second = fsc_store_item_get_text (b, texts[i]);

      if (first && second && g_ascii_strcasecmp (first, second) != 0)
        return TRUE;
    }
  return FALSE;
}
