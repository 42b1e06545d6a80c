#include "ui/study/measurement.h"

#include <math.h>

static const char *const kind_names[] = { "ruler", "angle", "ellipse", "rectangle" };

FscSpot
fsc_spot_clamp (FscSpot spot, const FscShape *shape)
{
  return (FscSpot){ CLAMP (spot.x, 0, shape->width), CLAMP (spot.y, 0, shape->height) };
}

const char *
fsc_measurement_kind_to_name (FscMeasurementKind kind)
{
  return kind_names[kind];
}

gboolean
fsc_measurement_kind_from_name (const char *name, FscMeasurementKind *kind)
{
  for (*kind = 0; *kind < FSC_N_MEASUREMENT_KINDS; (*kind)++)
    if (g_strcmp0 (name, kind_names[*kind]) == 0)
      return TRUE;
  return FALSE;
}

gboolean
fsc_measurement_lies_in (const FscMeasurement *measurement, FscCut cut, int volume)
{
  return measurement->cut.plane == cut.plane
         && fsc_cut_is_resliced (measurement->cut) == fsc_cut_is_resliced (cut)
         && (!fsc_cut_is_resliced (cut) || measurement->volume == volume);
}

void
fsc_measurement_set_name (FscMeasurement *measurement, const char *name)
{
  g_autofree char *valid = g_utf8_make_valid (name, -1);

  g_utf8_strncpy (measurement->name, g_strstrip (g_strdelimit (valid, "\t\n\r", ' ')),
                  FSC_MEASUREMENT_NAME_LENGTH);
}

char *
fsc_measurement_get_title (const FscMeasurement *measurement, int index)
{
  const char *kind = kind_names[measurement->kind];

  if (*measurement->name)
    return g_strdup (measurement->name);
  return g_strdup_printf ("%c%s %d", g_ascii_toupper (*kind), kind + 1, index + 1);
}

FscGeometry
fsc_measurement_get_geometry (const FscMeasurement *measurement, const FscMeta *meta)
{
  FscSpot least = measurement->points[0], most = least;

  for (int i = 1; i < fsc_measurement_get_n_points (measurement); i++)
    {
      FscSpot point = measurement->points[i];

      least = (FscSpot){ MIN (least.x, point.x), MIN (least.y, point.y) };
      most = (FscSpot){ MAX (most.x, point.x), MAX (most.y, point.y) };
    }
  return fsc_meta_get_geometry_between (meta, least.x, least.y, most.x, most.y);
}

int
fsc_measurement_get_n_points (const FscMeasurement *measurement)
{
  return measurement->kind == FSC_MEASUREMENT_ANGLE ? 3 : 2;
}

gboolean
fsc_measurement_is_region (const FscMeasurement *measurement)
{
  return measurement->kind == FSC_MEASUREMENT_ELLIPSE
         || measurement->kind == FSC_MEASUREMENT_RECTANGLE;
}

FscRoi
fsc_measurement_to_roi (const FscMeasurement *measurement)
{
  FscSpot a = measurement->points[0], b = measurement->points[1];

  return (FscRoi){ MIN (a.x, b.x), MIN (a.y, b.y), MAX (a.x, b.x), MAX (a.y, b.y),
                   measurement->kind == FSC_MEASUREMENT_ELLIPSE };
}

/* From the second point to another, by physical size. */
static FscSpot
get_arm (const FscMeasurement *measurement, int point, const FscGeometry *geometry)
{
  FscSpacing spacing = fsc_spacing_get (geometry);

  return (FscSpot){ (measurement->points[point].x - measurement->points[1].x) * spacing.x,
                    (measurement->points[point].y - measurement->points[1].y) * spacing.y };
}

double
fsc_measurement_get_size (const FscMeasurement *measurement, const FscGeometry *geometry)
{
  FscSpot a = get_arm (measurement, 0, geometry), b = get_arm (measurement, 2, geometry);

  switch (measurement->kind)
    {
    case FSC_MEASUREMENT_RULER:
      return hypot (a.x, a.y);
    case FSC_MEASUREMENT_ANGLE:
      return atan2 (fabs (a.x * b.y - a.y * b.x), a.x * b.x + a.y * b.y) * 180 / G_PI;
    case FSC_MEASUREMENT_ELLIPSE:
      return fabs (a.x * a.y) * G_PI / 4;
    default:
      return fabs (a.x * a.y);
    }
}

void
fsc_measurement_move (FscMeasurement *measurement, FscSpot offset, const FscShape *shape)
{
  FscSpot *end = measurement->points + fsc_measurement_get_n_points (measurement);

  for (const FscSpot *point = measurement->points; point < end; point++)
    {
      offset.x = CLAMP (offset.x, -point->x, shape->width - point->x);
      offset.y = CLAMP (offset.y, -point->y, shape->height - point->y);
    }
  for (FscSpot *point = measurement->points; point < end; point++)
    *point = (FscSpot){ point->x + offset.x, point->y + offset.y };
}

const char *
fsc_measurement_get_value_unit (const FscMeta *meta)
{
  const GArray *mappings = fsc_meta_or_default (meta)->value_mappings;
  const char *units;

  fsc_meta_get_real_value (
      meta, mappings->len ? g_array_index (mappings, FscValueMapping, 0).first : 0, &units);
  return units;
}

char *
fsc_measurement_describe_size (const FscMeasurement *measurement, const FscMeta *meta)
{
  FscGeometry geometry = fsc_measurement_get_geometry (measurement, meta);
  FscSpacing spacing = fsc_spacing_get (&geometry);
  double size = fsc_measurement_get_size (measurement, &geometry);

  if (measurement->kind == FSC_MEASUREMENT_ANGLE)
    return g_strdup_printf ("%.1f°", size);
  return g_strdup_printf ("%s %s%s%s", fsc_number_format (size).text, spacing.unit,
                          fsc_measurement_is_region (measurement) ? "²" : "", spacing.where);
}

char *
fsc_measurement_describe (const FscMeasurement *measurement, const FscImage *original,
                          const FscImage *reconstruction, const char *const names[2])
{
  static const char *const rows[] = { "Mean", "SD", "Min", "Max" };
  const FscImage *images[] = { original, reconstruction };
  const FscMeta *meta = (original ? original : reconstruction)->meta;
  g_autofree char *size = fsc_measurement_describe_size (measurement, meta);
  GString *text = g_string_new (measurement->name);

  g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", size);
  if (!fsc_measurement_is_region (measurement))
    return g_string_free (text, FALSE);

  const char *units = fsc_measurement_get_value_unit (meta);
  FscRoi roi = fsc_measurement_to_roi (measurement);
  FscRoiStatistics all[G_N_ELEMENTS (images)] = { 0 };

  g_string_append_printf (text, "\n%s", units ? units : "");
  for (gsize i = 0; i < G_N_ELEMENTS (images); i++)
    if (images[i])
      {
        all[i] = fsc_roi_measure (&roi, images[i]);
        g_string_append_printf (text, "\t%s", names[i]);
      }
  for (gsize row = 0; row < G_N_ELEMENTS (rows); row++)
    {
      g_string_append_printf (text, "\n%s", rows[row]);
      for (gsize i = 0; i < G_N_ELEMENTS (images); i++)
        {
          const double values[] = { all[i].mean, all[i].deviation, all[i].min, all[i].max };

          if (images[i])
            g_string_append_printf (text, "\t%s",
                                    all[i].count ? fsc_number_format (values[row]).text : "–");
        }
    }
  return g_string_free (text, FALSE);
}
