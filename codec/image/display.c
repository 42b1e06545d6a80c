#include "codec/image/display.h"

#include <math.h>

#define WHITE 255

/* DICOM's linear window is one unit narrower than its width. Below this width that would show in
 * data that is finer than whole numbers. */
#define NARROW_WIDTH 256

const FscVoiPreset fsc_ct_presets[FSC_N_CT_PRESETS] = {
  { "Soft tissue", { .centre = 40, .width = 400 } }, { "Lung", { .centre = -600, .width = 1500 } },
  { "Bone", { .centre = 480, .width = 2500 } },      { "Brain", { .centre = 40, .width = 80 } },
  { "Liver", { .centre = 90, .width = 150 } },
};

static gboolean
has_fine_values (const FscMeta *meta)
{
  return fabs (meta->slope) < 1 || (meta->quantiser.is_float && !meta->quantiser.exact);
}

FscVoi
fsc_voi_make (const FscMeta *meta, double centre, double width)
{
  gboolean exact
      = width < 1 || (width < NARROW_WIDTH && has_fine_values (fsc_meta_or_default (meta)));

  return (FscVoi){ centre, width, exact ? FSC_VOI_LINEAR_EXACT : FSC_VOI_LINEAR };
}

/* The window that makes `darkest` black and `brightest` white. */
static FscVoi
voi_spanning (const FscMeta *meta, double darkest, double brightest)
{
  double centre = darkest / 2 + brightest / 2;
  double width = brightest - darkest;
  FscVoi linear = fsc_voi_make (meta, centre + 0.5, width + 1);

  if (linear.function == FSC_VOI_LINEAR)
    return linear;
  return (FscVoi){ centre, width > 0 ? width : 1, FSC_VOI_LINEAR_EXACT };
}

FscVoi
fsc_voi_automatic (const FscImage *image)
{
  double darkest = INFINITY, brightest = -INFINITY;
  gsize n_samples = fsc_shape_get_n_samples (&image->shape);

  /* A Modality LUT need not rise, so every pixel is rescaled, not only the two extremes. */
  for (gsize i = 0; i < n_samples; i++)
    {
      double value = fsc_meta_rescale (image->meta, fsc_image_get_stored (image, i));

      if (!isfinite (value) || fsc_padding_contains (&image->padding, image->samples[i]))
        continue;
      darkest = MIN (darkest, value);
      brightest = MAX (brightest, value);
    }
  if (darkest > brightest)
    return voi_spanning (image->meta, 0, WHITE);
  return voi_spanning (image->meta, darkest, brightest);
}

/* Whether the samples are meant for a screen as they are. */
static gboolean
is_picture (const FscShape *shape, const FscMeta *meta)
{
  gboolean is_scan = meta->texts[FSC_TEXT_MODALITY] || meta->nifti.slices_per_volume > 0;

  if (meta->quantiser.present || meta->modality_lut.entries || meta->slope != 1
      || meta->intercept != 0 || shape->lowest < 0)
    return FALSE;
  return shape->channels == 3 || (shape->highest <= WHITE && !is_scan);
}

FscDisplay
fsc_display_default (const FscImage *image)
{
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  FscDisplay display = { .voi_lut = meta->voi_luts->len > 0 ? 1 : 0 };

  if (meta->windows->len > 0)
    display.window = g_array_index (meta->windows, FscVoi, 0);
  else if (is_picture (&image->shape, meta))
    display.window = voi_spanning (meta, 0, image->shape.highest);
  else
    display.window = fsc_voi_automatic (image);
  return display;
}

/* From 0 to 1 inside the window, and beyond outside it. */
static double
apply_window (const FscVoi *window, double value)
{
  switch (window->function)
    {
    case FSC_VOI_SIGMOID:
      return 1 / (1 + exp (-4 * (value - window->centre) / window->width));
    case FSC_VOI_LINEAR_EXACT:
      return (value - window->centre) / window->width + 0.5;
    case FSC_VOI_LINEAR:
    default:
      if (window->width <= 1)
        return value > window->centre - 0.5;
      return (value - (window->centre - 0.5)) / (window->width - 1) + 0.5;
    }
}

static int
get_level (const FscDisplay *display, const FscMeta *meta, double stored)
{
  double value = fsc_meta_rescale (meta, stored);
  double brightness;

  if (display->voi_lut > 0 && (guint)display->voi_lut <= meta->voi_luts->len)
    {
      const FscLut *lut = &g_array_index (meta->voi_luts, FscLut, display->voi_lut - 1);

      brightness = (double)fsc_lut_look_up (lut, value) / ((1 << lut->bits) - 1);
    }
  else
    brightness = apply_window (&display->window, value);

  /* fmax also turns "not a number" into black. */
  int level = (int)(fmin (fmax (brightness, 0), 1) * WHITE + 0.5);

  return !display->invert == !meta->inverted ? level : WHITE - level;
}

guint8 *
fsc_display_make_table (const FscDisplay *display, const FscShape *shape, const FscMeta *meta)
{
  guint8 *table = g_malloc0 (shape->highest - shape->lowest + 1);

  meta = fsc_meta_or_default (meta);
  for (int sample = shape->lowest; sample <= shape->highest; sample++)
    table[sample - shape->lowest]
        = get_level (display, meta, fsc_quantiser_restore (&meta->quantiser, sample));
  return table;
}

FscImage *
fsc_display_render (const FscDisplay *display, const FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  FscShape screen = fsc_shape_make (shape->width, shape->height, shape->channels, 8, FALSE);
  FscImage *rendered = fsc_image_new (&screen, error);

  if (!rendered)
    return NULL;

  g_autofree guint8 *table = fsc_display_make_table (display, shape, meta);
  gsize n_samples = fsc_shape_get_n_samples (shape);

  for (gsize i = 0; i < n_samples; i++)
    rendered->samples[i]
        = image->values
              ? get_level (display, meta, image->values[i])
              : table[CLAMP (image->samples[i], shape->lowest, shape->highest) - shape->lowest];
  return rendered;
}
