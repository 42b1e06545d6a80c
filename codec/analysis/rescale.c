#include "codec/analysis/rescale.h"

#include <math.h>

/* Far beyond any shape, and small enough for sums of squares. */
#define SAMPLE_LIMIT 0x1p22

static gboolean
has_rescale (const FscMeta *meta)
{
  return meta->slope != 1 || meta->intercept != 0 || meta->modality_lut.entries;
}

static gboolean
states_values (const FscMeta *meta)
{
  return has_rescale (meta) || meta->quantiser.present || meta->texts[FSC_TEXT_MODALITY]
         || meta->attributes || meta->nifti.slices_per_volume > 0;
}

static gboolean
luts_equal (const FscLut *a, const FscLut *b)
{
  if (!a->entries || !b->entries)
    return a->entries == b->entries;
  return a->first == b->first && g_bytes_equal (a->entries, b->entries);
}

const FscMeta *
fsc_rescale_choose (const FscMeta *original, const FscMeta *other)
{
  original = fsc_meta_or_default (original);
  other = fsc_meta_or_default (other);
  return states_values (original) && states_values (other) ? other : original;
}

FscRescaleMatch
fsc_rescale_match (const FscMeta *original, const FscMeta *other)
{
  const FscMeta *a = fsc_meta_or_default (original), *b = fsc_meta_or_default (other);
  const FscMeta *chosen = fsc_rescale_choose (a, b);

  for (int sample = 0; sample < 2; sample++)
    if (fsc_quantiser_restore (&a->quantiser, sample)
        != fsc_quantiser_restore (&b->quantiser, sample))
      return FSC_RESCALE_DIFFERS;
  if (chosen != b)
    return has_rescale (a) || has_rescale (b) ? FSC_RESCALE_UNSTATED : FSC_RESCALE_SAME;
  return a->slope == b->slope && a->intercept == b->intercept
                 && luts_equal (&a->modality_lut, &b->modality_lut)
             ? FSC_RESCALE_SAME
             : FSC_RESCALE_DIFFERS;
}

/* The sample whose value is nearest, by bisection: a Modality LUT rises or falls throughout. */
static int
invert_lut (const FscImage *image, double value)
{
  int low = image->shape.lowest, high = image->shape.highest;
  gboolean rises
      = fsc_meta_rescale_sample (image->meta, high) >= fsc_meta_rescale_sample (image->meta, low);

  while (high - low > 1)
    {
      int middle = low + (high - low) / 2;

      if ((fsc_meta_rescale_sample (image->meta, middle) < value) == rises)
        low = middle;
      else
        high = middle;
    }
  return fabs (fsc_meta_rescale_sample (image->meta, low) - value)
                 <= fabs (fsc_meta_rescale_sample (image->meta, high) - value)
             ? low
             : high;
}

FscImage *
fsc_rescale_to_original (const FscImage *original, const FscImage *other, GError **error)
{
  if (fsc_rescale_match (original->meta, other->meta) != FSC_RESCALE_DIFFERS)
    return fsc_image_ref ((FscImage *)other);

  const FscMeta *meta = fsc_rescale_choose (original->meta, other->meta);
  gboolean has_lut = fsc_meta_or_default (original->meta)->modality_lut.entries != NULL;
  double origin = fsc_meta_rescale_sample (original->meta, 0);
  double step = fsc_meta_rescale_sample (original->meta, 1) - origin;
  FscImage *converted = fsc_image_new (&original->shape, error);

  for (gsize i = 0; converted && i < fsc_shape_get_n_samples (&original->shape); i++)
    {
      double value = fsc_meta_rescale (meta, fsc_image_get_stored (other, i));
      double own = fsc_meta_rescale (original->meta, fsc_image_get_stored (original, i));

      if (value == own || (isnan (value) && isnan (own)))
        converted->samples[i] = original->samples[i];
      else if (has_lut)
        converted->samples[i] = invert_lut (original, value);
      else
        converted->samples[i]
            = lround (fmin (fmax ((value - origin) / step, -SAMPLE_LIMIT), SAMPLE_LIMIT));
    }
  return converted;
}

FscImage *
fsc_rescale_to_screen (const FscImage *original, const FscImage *other, const guint8 *levels,
                       GError **error)
{
  const FscShape shape = original->shape;
  FscShape screen = fsc_shape_make (shape.width, shape.height, shape.channels, 8, FALSE);
  g_autoptr (FscImage) converted = fsc_rescale_to_original (original, other, error);
  FscImage *shown = converted ? fsc_image_new (&screen, error) : NULL;

  for (gsize i = 0; shown && i < fsc_shape_get_n_samples (&shape); i++)
    shown->samples[i]
        = levels[CLAMP (converted->samples[i], shape.lowest, shape.highest) - shape.lowest];
  return shown;
}

const char *
fsc_rescale_get_units (const FscMeta *meta)
{
  const char *units = fsc_meta_get_text (meta, FSC_TEXT_UNITS);

  return units ? units : "levels";
}
