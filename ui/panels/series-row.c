#include "ui/panels/series-row.h"

#include "ui/study/series-order.h"

#define QUIET "<span size='small' alpha='65%%'>%s</span>"
#define WARNING "<span size='small' foreground='#f5b94a'>%s</span>"

static char *
join (const char *first, const char *second)
{
  return g_strconcat (first, *first && *second ? " · " : "", second, NULL);
}

static char *
format_patient (const FscStoreItem *item, gboolean personal)
{
  const char *name = fsc_series_order_get_text (item, FSC_TEXT_PATIENT_NAME);
  g_autofree char *details = join (fsc_series_order_get_text (item, FSC_TEXT_PATIENT_ID),
                                   fsc_series_order_get_text (item, FSC_TEXT_PATIENT_BIRTH_DATE));

  if (!*name && !*details)
    return g_strdup ("<b>No patient</b>");
  if (!personal)
    return g_strdup ("<b>Patient</b>");
  return g_markup_printf_escaped ("<b>%s</b>%s" QUIET, *name ? name : "No name",
                                  *details ? "\n" : "", details);
}

static char *
format_study (const FscStoreItem *item, gboolean personal)
{
  g_autofree char *text
      = join (personal ? fsc_series_order_get_text (item, FSC_TEXT_STUDY_DATE) : "",
              fsc_series_order_get_text (item, FSC_TEXT_STUDY_DESCRIPTION));

  return g_markup_printf_escaped ("<span size='small' foreground='#59c7cc'>%s</span>",
                                  *text ? text : "Study");
}

static char *
format_series (const FscStoreItem *item)
{
  const FscSeries *series = fsc_store_item_get_series (item);
  const FscSeries *latest = item->pair.reconstruction ? item->pair.reconstruction : series;
  int count = fsc_series_get_n_frames (series);
  g_autofree char *images = g_strdup_printf ("%d %s", count, count == 1 ? "image" : "images");
  g_autofree char *details = join (fsc_series_order_get_text (item, FSC_TEXT_MODALITY), images);
  g_autofree char *lossy = fsc_meta_describe_lossy (fsc_series_get_meta (latest, 0));

  return g_markup_printf_escaped ("%s%s\n" QUIET "%s" WARNING, item->unsaved ? "• " : "",
                                  item->title, details, lossy ? "\n" : "", lossy ? lossy : "");
}

char *
fsc_series_row_format (FscSeriesRowKind kind, const FscStoreItem *item, gboolean personal)
{
  if (kind == FSC_SERIES_ROW_SERIES)
    return format_series (item);
  return (kind == FSC_SERIES_ROW_PATIENT ? format_patient : format_study) (item, personal);
}
