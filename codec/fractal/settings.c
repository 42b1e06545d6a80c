/* What a user's settings mean for the layout of a frame. */
#include "codec/base/error.h"
#include "codec/fractal/layout.h"

#define PRESET_RANGE 4
#define PAPER_STEP 4

static gboolean
is_power_of_two (int value)
{
  return value > 0 && (value & (value - 1)) == 0;
}

static FscEncodeOptions
fill_in_preset (FscEncodeOptions settings)
{
  if (!settings.range)
    settings.range = PRESET_RANGE;
  if (!settings.domain)
    settings.domain = 2 * MIN (settings.range, FSC_MAX_SIZE);
  if (!settings.step)
    settings.step = settings.preset == FSC_PRESET_CMU ? settings.domain : PAPER_STEP;
  return settings;
}

static gboolean
check_preset (FscEncodeOptions settings, GError **error)
{
  if (settings.target.kind != FSC_TARGET_NONE)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A preset has one quality: it takes no size, ratio or PSNR");
  if (settings.detail)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A preset has no cosine terms");
  if (!is_power_of_two (settings.range) || settings.range < 1 << FSC_MIN_LEVEL
      || settings.range > FSC_MAX_SIZE)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A range is 2, 4, 8, 16 or 32 pixels, not %d",
                     settings.range);
  if (!is_power_of_two (settings.domain) || settings.domain <= settings.range
      || settings.domain > settings.range << FSC_MAX_SHRINK_BITS)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A domain is a power of two from %d to %d pixels for this range, not %d",
                     2 * settings.range, settings.range << FSC_MAX_SHRINK_BITS, settings.domain);
  if (settings.step < 1 || settings.step > FSC_MAX_DOMAIN_STEP)
    return fsc_fail (error, FSC_ERROR_REQUEST, "The domain step is from 1 to %d pixels, not %d",
                     FSC_MAX_DOMAIN_STEP, settings.step);
  return TRUE;
}

gboolean
fsc_settings_check (const FscEncodeOptions *settings, GError **error)
{
  if (settings->bounded && (settings->max_error < 0 || settings->max_error > G_MAXUINT16))
    return fsc_fail (error, FSC_ERROR_REQUEST, "The largest error is from 0 to %d, not %d",
                     G_MAXUINT16, settings->max_error);
  if (settings->target.kind != FSC_TARGET_NONE && !(settings->target.value >= 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "A size, error or step cannot be negative");
  if (settings->preset != FSC_PRESET_NONE)
    return check_preset (fill_in_preset (*settings), error);
  if (settings->range || settings->domain || settings->step)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "Range, domain and step belong to the presets: choose paper or cmu");
  return TRUE;
}

void
fsc_layout_init (FscLayout *layout, const FscShape *shape, const FscEncodeOptions *settings)
{
  FscEncodeOptions preset = fill_in_preset (*settings);

  if (settings->preset == FSC_PRESET_NONE)
    fsc_layout_init_quadtree (layout, shape, settings->detail, settings->effort);
  else
    fsc_layout_init_classic (layout, shape, g_bit_nth_lsf (preset.range, -1),
                             g_bit_nth_lsf (preset.domain / preset.range, -1), preset.step);
}
