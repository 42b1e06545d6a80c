#include "ui/study/measurement-table.h"

#include "codec/base/csv.h"
#include "ui/study/annotations.h"
#include "ui/study/encode-list.h"
#include "ui/study/series-order.h"

#include <math.h>

#define HEADER                                                                                     \
  "patient_name,patient_id,study_date,series,plane,slab,frame,name,kind,size,size_unit,"           \
  "value_unit,original_mean,original_sd,original_min,original_max,"                                \
  "reconstruction_mean,reconstruction_sd,reconstruction_min,reconstruction_max,"                   \
  "x1,y1,x2,y2,x3,y3\r\n"

static void
row_clear (gpointer data)
{
  FscMeasurementRow *row = data;

  g_free (row->series_title);
  fsc_series_pair_clear (&row->pair);
}

static void
add_item (GArray *rows, FscStore *store, FscStoreItem *item)
{
  g_autoptr (FscAnnotations) annotations = fsc_annotations_new (item->notes);
  FscSeriesPair pair = { item->pair.original, fsc_encode_list_get_finished (item) };

  for (int i = 0; i < fsc_annotations_get_length (annotations); i++)
    {
      const FscMeasurement *measurement = fsc_annotations_get (annotations, i);
      FscMeasurementRow row = { item, i, *measurement, g_strdup (item->title) };
      const FscSeries *series = NULL;

      if (measurement->volume < fsc_series_get_dimensions (fsc_store_item_get_series (item)).volumes
          && fsc_store_cut_pair (store, &pair, measurement->volume, measurement->cut, &row.pair,
                                 NULL))
        series = row.pair.original ? row.pair.original : row.pair.reconstruction;
      if (series && measurement->slice < fsc_series_get_n_frames (series))
        row.meta = fsc_series_get_meta (series, measurement->slice);
      else
        fsc_series_pair_clear (&row.pair);
      g_array_append_val (rows, row);
    }
}

GArray *
fsc_measurement_table_new (FscStore *store)
{
  g_autoptr (GPtrArray) items = fsc_series_order_sort (store->items);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (FscMeasurementRow));

  g_array_set_clear_func (rows, row_clear);
  for (guint i = 0; i < items->len; i++)
    add_item (rows, store, items->pdata[i]);
  return rows;
}

/* Both end the cell with a comma. */
static void
append_text (GString *csv, const char *text)
{
  if (text && *text)
    fsc_csv_append_text (csv, text);
  g_string_append_c (csv, ',');
}

static void
append_number (GString *csv, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (
      csv, "%s,", isfinite (number) ? g_ascii_formatd (text, sizeof text, "%.7g", number) : "");
}

static void
append_size (GString *csv, const FscMeasurementRow *row)
{
  const FscMeasurement *measurement = &row->measurement;
  FscGeometry geometry = fsc_measurement_get_geometry (measurement, row->meta);
  FscSpacing spacing = fsc_spacing_get (&geometry);
  g_autofree char *unit = g_strconcat (
      spacing.unit, fsc_measurement_is_region (measurement) ? "2" : "", spacing.where, NULL);

  append_number (csv, fsc_measurement_get_size (measurement, &geometry));
  append_text (csv, measurement->kind == FSC_MEASUREMENT_ANGLE ? "degrees" : unit);
}

static void
append_statistics (GString *csv, const FscMeasurement *measurement, const FscImage *image)
{
  FscRoi roi = fsc_measurement_to_roi (measurement);
  FscRoiStatistics all = image ? fsc_roi_measure (&roi, image) : (FscRoiStatistics){ 0 };
  const double values[] = { all.mean, all.deviation, all.min, all.max };

  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    append_number (csv, all.count ? values[i] : NAN);
}

static gboolean
append_row (GString *csv, const FscMeasurementRow *row, gboolean personal, GError **error)
{
  static const FscText identity[]
      = { FSC_TEXT_PATIENT_NAME, FSC_TEXT_PATIENT_ID, FSC_TEXT_STUDY_DATE };
  const FscMeasurement *measurement = &row->measurement;
  gboolean is_region = fsc_measurement_is_region (measurement);
  g_autofree char *title = fsc_measurement_get_title (measurement, row->index);
  g_autoptr (FscImage) original = NULL;
  g_autoptr (FscImage) reconstruction = NULL;

  if (is_region
      && !fsc_series_pair_read (&row->pair, measurement->slice, &original, &reconstruction, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (identity); i++)
    append_text (csv, personal ? fsc_meta_get_text (row->meta, identity[i]) : NULL);
  append_text (csv, row->series_title);
  append_text (csv, fsc_anatomical_plane_get_name (measurement->cut.plane));
  append_number (csv, measurement->cut.thickness > 0 ? measurement->cut.thickness : NAN);
  append_number (csv, measurement->slice + 1);
  append_text (csv, title);
  append_text (csv, fsc_measurement_kind_to_name (measurement->kind));
  append_size (csv, row);
  append_text (csv, is_region ? fsc_measurement_get_value_unit (row->meta) : NULL);
  append_statistics (csv, measurement, original);
  append_statistics (csv, measurement, reconstruction);
  for (int i = 0; i < FSC_MEASUREMENT_POINTS; i++)
    {
      gboolean is_used = i < fsc_measurement_get_n_points (measurement);

      append_number (csv, is_used ? measurement->points[i].x : NAN);
      append_number (csv, is_used ? measurement->points[i].y : NAN);
    }
  g_string_append (g_string_truncate (csv, csv->len - 1), "\r\n");
  return TRUE;
}

char *
fsc_measurement_table_format_csv (const GArray *rows, gboolean personal,
                                  const FscProgress *progress, GError **error)
{
  g_autoptr (GString) csv = g_string_new (HEADER);

  for (guint i = 0; i < rows->len; i++)
    if (!fsc_progress_report (progress, (double)i / rows->len, error)
        || !append_row (csv, &g_array_index (rows, FscMeasurementRow, i), personal, error))
      return NULL;
  return g_string_free (g_steal_pointer (&csv), FALSE);
}
