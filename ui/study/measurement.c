#include "ui/study/measurement.h"

#include "ui/study/units.h"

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

char *
fsc_measurement_describe_size (const FscMeasurement *measurement, const FscMeta *meta)
{
  const FscGeometry *geometry = &fsc_meta_or_default (meta)->geometry;
  FscSpacing spacing = fsc_spacing_get (geometry);
  double size = fsc_measurement_get_size (measurement, geometry);

  if (measurement->kind == FSC_MEASUREMENT_ANGLE)
    return g_strdup_printf ("%.1f°", size);
  return g_strdup_printf ("%s %s%s%s", fsc_number_format (size).text, spacing.unit,
                          fsc_measurement_is_region (measurement) ? "²" : "", spacing.where);
}

char *
fsc_measurement_describe (const FscMeasurement *measurement, const FscImage *original,
                          const FscImage *reconstruction)
{
  static const char *const titles[] = { "Original", "Reconstruction" };
  static const char *const rows[] = { "Mean", "SD", "Min", "Max" };
  const FscImage *images[] = { original, reconstruction };
  const FscMeta *meta = (original ? original : reconstruction)->meta;
  g_autofree char *size = fsc_measurement_describe_size (measurement, meta);

  if (!fsc_measurement_is_region (measurement))
    return g_steal_pointer (&size);

  const char *units = fsc_meta_get_text (meta, FSC_TEXT_UNITS);
  FscRoi roi = fsc_measurement_to_roi (measurement);
  FscRoiStatistics all[G_N_ELEMENTS (images)] = { 0 };
  GString *text = g_string_new (size);

  g_string_append_printf (text, "\n%s", units ? units : "");
  for (gsize i = 0; i < G_N_ELEMENTS (images); i++)
    if (images[i])
      {
        all[i] = fsc_roi_measure (&roi, images[i]);
        g_string_append_printf (text, "\t%s", titles[i]);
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
