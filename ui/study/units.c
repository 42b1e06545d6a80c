#include "ui/study/units.h"

#include <math.h>

FscSpacing
fsc_spacing_get (const FscGeometry *geometry)
{
  double x = geometry->spacing_x, y = geometry->spacing_y;

  switch (geometry->spacing_kind)
    {
    case FSC_SPACING_PATIENT:
      return (FscSpacing){ x, y, "mm", " in the patient" };
    case FSC_SPACING_DETECTOR:
      return (FscSpacing){ x, y, "mm", " at the detector" };
    default:
      return (FscSpacing){ x / MIN (x, y), y / MIN (x, y), "px", "" };
    }
}

FscNumber
fsc_number_format (double value)
{
  double size = fabs (value);
  FscNumber number;

  if (size < 1e12 && (size >= 10 || size == floor (size)))
    g_snprintf (number.text, sizeof number.text, "%.*f", size != floor (size), value + 0.0);
  else
    g_snprintf (number.text, sizeof number.text, "%.3g", value);
  return number;
}

double
fsc_number_round_down (double limit)
{
  double decade = pow (10, floor (log10 (limit)));

  return decade * (limit >= 5 * decade ? 5 : limit >= 2 * decade ? 2 : 1);
}

FscAmount
fsc_amount_make (const FscMeta *meta, double samples)
{
  const char *units = fsc_meta_get_text (meta, FSC_TEXT_UNITS);

  if (!units || meta->modality_lut.entries)
    return (FscAmount){ samples, samples == 1 ? "level" : "levels" };
  return (FscAmount){ fsc_meta_rescale_sample (meta, samples) - fsc_meta_rescale_sample (meta, 0),
                      units };
}

char *
fsc_amount_describe (const FscMeta *meta, double samples)
{
  FscAmount amount = fsc_amount_make (meta, samples);

  return g_strdup_printf ("%.5g %s", fabs (amount.value), amount.units);
}
