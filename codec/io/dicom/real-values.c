/* The units of a probe: Real World Value Mapping, and PET's standardised uptake value by body
 * weight. */
#include <math.h>

#include "codec/io/dicom/describe.h"

#define GRAMS_PER_KG 1000
#define PHILIPS_PET "Philips PET Private Group"
#define PHILIPS_SUV_FACTOR 0x70530000

/* A dose below this was entered in MBq, against the standard. */
#define LEAST_DOSE_BQ 1e4

/* A UCUM code reads well unless it has brackets, and "1" is a pure number. */
static void
describe_units (FscDataset *item, FscValueMapping *mapping)
{
  FscDataset *units = fsc_dataset_get_item (item, FSC_DCM_MEASUREMENT_UNITS_CODE_SEQUENCE);
  g_autofree char *code = fsc_dataset_get_string (units, FSC_DCM_CODE_VALUE);
  g_autofree char *meaning = fsc_dataset_get_string (units, FSC_DCM_CODE_MEANING);
  const char *text = code;

  if (g_strcmp0 (code, "[hnsf'U]") == 0)
    text = "HU";
  else if (!code || (strpbrk (code, "[{") && meaning && strlen (meaning) < sizeof mapping->units))
    text = meaning;
  if (text && g_str_is_ascii (text) && !g_str_equal (text, "1"))
    g_strlcpy (mapping->units, text, sizeof mapping->units);
}

/* Writers give these as US or SS at will, so only the 16 bits count. */
static double
get_limit (FscDataset *item, guint32 tag, guint32 float_tag, const FscDicomPixels *pixels,
           double fallback)
{
  int word = fsc_dataset_get_int (item, tag, G_MAXINT);

  if (word == G_MAXINT)
    return fsc_dataset_get_number (item, float_tag, fallback);
  return pixels->kind == FSC_SAMPLE_SIGNED ? (gint16)word : (guint16)word;
}

static gboolean
read_mapping (FscDataset *item, const FscDicomPixels *pixels, FscValueMapping *mapping)
{
  g_autoptr (GBytes) table = fsc_dataset_get_words (item, FSC_DCM_REAL_WORLD_VALUE_LUT_DATA);

  mapping->first
      = get_limit (item, FSC_DCM_REAL_WORLD_VALUE_FIRST_VALUE_MAPPED,
                   FSC_DCM_DOUBLE_FLOAT_REAL_WORLD_VALUE_FIRST_VALUE_MAPPED, pixels, -G_MAXDOUBLE);
  mapping->last
      = get_limit (item, FSC_DCM_REAL_WORLD_VALUE_LAST_VALUE_MAPPED,
                   FSC_DCM_DOUBLE_FLOAT_REAL_WORLD_VALUE_LAST_VALUE_MAPPED, pixels, G_MAXDOUBLE);
  mapping->intercept = fsc_dataset_get_number (item, FSC_DCM_REAL_WORLD_VALUE_INTERCEPT, 0);
  describe_units (item, mapping);

  /* Unsigned 65535 in a signed image means "to the top". */
  if (mapping->last < mapping->first)
    mapping->last = G_MAXDOUBLE;
  if (fsc_dataset_get_vector (item, FSC_DCM_REAL_WORLD_VALUE_SLOPE, &mapping->slope, 1))
    return TRUE;
  if (!table || g_bytes_get_size (table) != (mapping->last - mapping->first + 1) * sizeof (double)
      || g_bytes_get_size (table) % sizeof (double) != 0)
    return FALSE;
  mapping->table = g_steal_pointer (&table);
  return TRUE;
}

void
fsc_dicom_describe_value_mappings (const FscFrameAttributes *frame, const FscDicomPixels *pixels,
                                   FscMeta *meta)
{
  const guint32 tag = FSC_DCM_REAL_WORLD_VALUE_MAPPING_SEQUENCE;
  FscDataset *outer = fsc_dataset_has (frame->shared, tag) ? frame->shared : frame->top;
  g_autofree FscDataset **items
      = fsc_dataset_get_items (fsc_dataset_has (frame->own, tag) ? frame->own : outer, tag);

  for (int i = 0; i < FSC_MAX_ALTERNATIVES && items[i]; i++)
    {
      FscValueMapping mapping = { 0 };

      if (read_mapping (items[i], pixels, &mapping))
        g_array_append_val (meta->value_mappings, mapping);
    }
}

/* From `start` to `end`. Where either lacks its date, that is less than a day. */
static double
count_seconds (double start, double end)
{
  if (start >= FSC_SECONDS_PER_DAY && end >= FSC_SECONDS_PER_DAY)
    return end - start;

  double seconds = remainder (end - start, FSC_SECONDS_PER_DAY);

  /* A dynamic scan starts a little before its injection. */
  return seconds < -3600 ? seconds + FSC_SECONDS_PER_DAY : seconds;
}

/* The moment that the pixels' activity is that of. A series that was made after its acquisition
 * has lost that time, which the frame's own reference time then gives. */
static gboolean
find_activity_moment (FscDataset *dataset, double half_life_s, double *moment)
{
  double acquired = 0, reference_ms;
  gboolean has_acquired = fsc_dataset_get_moment (dataset, FSC_DCM_ACQUISITION_DATE,
                                                  FSC_DCM_ACQUISITION_TIME, &acquired);
  double decay = G_LN2 / half_life_s;
  double duration_s = fsc_dataset_get_number (dataset, FSC_DCM_ACTUAL_FRAME_DURATION, 0) / 1000;

  /* When in the frame the activity equals its mean. */
  double mean_s
      = duration_s > 0 ? log (decay * duration_s / -expm1 (-decay * duration_s)) / decay : 0;

  if (fsc_dataset_has_code (dataset, FSC_DCM_DECAY_CORRECTION, "NONE"))
    {
      *moment = acquired + mean_s;
      return has_acquired;
    }
  if (!fsc_dataset_has_code (dataset, FSC_DCM_DECAY_CORRECTION, "START"))
    return FALSE;
  if (fsc_dataset_get_moment (dataset, FSC_DCM_SERIES_DATE, FSC_DCM_SERIES_TIME, moment)
      && (!has_acquired || count_seconds (*moment, acquired) > -1))
    return TRUE;
  if (!has_acquired
      || !fsc_dataset_get_vector (dataset, FSC_DCM_FRAME_REFERENCE_TIME, &reference_ms, 1))
    return FALSE;
  *moment = acquired + mean_s - reference_ms / 1000;
  return TRUE;
}

/* The injected activity at that moment, or 0. */
static double
find_dose_bq (FscDataset *dataset)
{
  FscDataset *drug
      = fsc_dataset_get_item (dataset, FSC_DCM_RADIOPHARMACEUTICAL_INFORMATION_SEQUENCE);
  double dose = fsc_dataset_get_number (drug, FSC_DCM_RADIONUCLIDE_TOTAL_DOSE, 0);
  double half_life_s = fsc_dataset_get_number (drug, FSC_DCM_RADIONUCLIDE_HALF_LIFE, 0);
  double injected, moment;

  if (dose < LEAST_DOSE_BQ)
    return 0;
  if (fsc_dataset_has_code (dataset, FSC_DCM_DECAY_CORRECTION, "ADMIN"))
    return dose;
  if (half_life_s <= 0 || !find_activity_moment (dataset, half_life_s, &moment)
      || !(fsc_dataset_get_moment (drug, FSC_DCM_RADIOPHARMACEUTICAL_START_DATE_TIME, 0, &injected)
           || fsc_dataset_get_moment (drug, 0, FSC_DCM_RADIOPHARMACEUTICAL_START_TIME, &injected)))
    return 0;

  /* Beyond these the dates were shifted apart by an anonymiser. */
  double half_lives = count_seconds (injected, moment) / half_life_s;

  return half_lives > -1 && half_lives < 12 ? dose * exp2 (-half_lives) : 0;
}

double
fsc_dicom_find_suv_factor (FscDataset *dataset)
{
  g_autofree char *units = fsc_dataset_get_string (dataset, FSC_DCM_UNITS);
  g_autofree char *corrections = fsc_dataset_get_string (dataset, FSC_DCM_CORRECTED_IMAGE);
  g_autofree char *type = fsc_dataset_get_string (dataset, FSC_DCM_SUV_TYPE);

  if (!units || (corrections && !strstr (corrections, "ATTN")))
    return 0;
  if (g_str_equal (units, "GML"))
    return !type || g_str_equal (type, "BW");
  if (g_str_equal (units, "CNTS"))
    return fmax (fsc_dataset_get_private_number (dataset, PHILIPS_SUV_FACTOR, PHILIPS_PET, 0), 0);

  double dose = g_str_equal (units, "BQML") ? find_dose_bq (dataset) : 0;
  double factor
      = dose > 0 ? GRAMS_PER_KG * fsc_dataset_get_number (dataset, FSC_DCM_PATIENT_WEIGHT, 0) / dose
                 : 0;

  return isfinite (factor) && factor > 0 ? factor : 0;
}
