#include "ui/model/amount.h"

#include <math.h>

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
