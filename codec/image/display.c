#include "codec/image/display.h"

#include <math.h>

#include "codec/base/error.h"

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

static gboolean
is_supplemental (const FscMeta *meta, int sample)
{
  return meta && meta->colours.use == FSC_COLOURS_SUPPLEMENTAL
         && sample >= meta->colours.tables[0].first;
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

      if (!isfinite (value) || fsc_padding_contains (&image->padding, image->samples[i])
          || is_supplemental (image->meta, image->samples[i]))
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

gboolean
fsc_display_has_layer (const FscDisplay *display, const FscMeta *meta)
{
  meta = fsc_meta_or_default (meta);
  for (guint i = 0; i < meta->overlays->len; i++)
    if (!display->hide_overlays || g_array_index (meta->overlays, FscOverlayPlane, i).is_shutter)
      return TRUE;
  return meta->colours.use != FSC_COLOURS_NONE || fsc_shutter_is_present (&meta->shutter);
}

static void
draw_colours (const FscDisplay *display, const FscImage *image, guint8 *layer)
{
  const FscMeta *meta = image->meta;
  const FscShape *shape = &image->shape;
  gboolean is_pseudo = meta->colours.use == FSC_COLOURS_PSEUDO;
  g_autofree guint8 *levels = is_pseudo ? fsc_display_make_table (display, shape, meta) : NULL;

  for (gsize i = 0; i < fsc_shape_get_area (shape); i++)
    {
      int sample = CLAMP (image->samples[i], shape->lowest, shape->highest);

      if (!is_pseudo && !is_supplemental (meta, sample))
        continue;
      for (int channel = 0; channel < 3; channel++)
        {
          const FscLut *table = &meta->colours.tables[channel];

          layer[4 * i + channel]
              = fsc_lut_look_up (table, is_pseudo ? levels[sample - shape->lowest] : sample)
                >> (table->bits > 8 ? 8 : 0);
        }
      layer[4 * i + 3] = WHITE;
    }
}

/* The level that covers a pixel of the source, or -1. */
static int
find_cover (const FscDisplay *display, const FscMeta *meta, int x, int y)
{
  gboolean is_hidden = fsc_shutter_hides (&meta->shutter, x, y);

  for (guint i = 0; i < meta->overlays->len; i++)
    {
      const FscOverlayPlane *plane = &g_array_index (meta->overlays, FscOverlayPlane, i);

      if (!fsc_overlay_plane_marks (plane, x, y))
        continue;
      if (!plane->is_shutter && !display->hide_overlays)
        return WHITE;
      is_hidden |= plane->is_shutter;
    }
  return is_hidden ? meta->shutter.level : -1;
}

static void
draw_graphics (const FscDisplay *display, const FscImage *image, guint8 *pixel)
{
  const FscSourceGrid *grid = &image->meta->grid;

  for (int y = 0; y < image->shape.height; y++)
    for (int x = 0, row = fsc_source_grid_get_row (grid, y); x < image->shape.width;
         x++, pixel += 4)
      {
        int level = find_cover (display, image->meta, fsc_source_grid_get_column (grid, x), row);

        if (level >= 0)
          memcpy (pixel, (guint8[]){ level, level, level, WHITE }, 4);
      }
}

guint8 *
fsc_display_make_layer (const FscDisplay *display, const FscImage *image)
{
  const FscMeta *meta = image->meta;
  guint8 *layer = fsc_display_has_layer (display, meta)
                      ? g_try_malloc0 (4 * fsc_shape_get_area (&image->shape))
                      : NULL;

  if (layer && meta->colours.use != FSC_COLOURS_NONE)
    draw_colours (display, image, layer);
  if (layer && (meta->overlays->len > 0 || fsc_shutter_is_present (&meta->shutter)))
    draw_graphics (display, image, layer);
  return layer;
}

int
fsc_display_count_channels (const FscShape *shape, const FscMeta *meta)
{
  return meta && meta->colours.use != FSC_COLOURS_NONE ? 3 : shape->channels;
}

FscMeta *
fsc_display_make_meta (const FscMeta *meta)
{
  if (!meta)
    return NULL;

  FscMeta *picture = fsc_meta_new ();

  g_array_append_vals (picture->lossy_steps, meta->lossy_steps->data, meta->lossy_steps->len);
  fsc_meta_set_text (picture, FSC_TEXT_BURNED_IN, meta->texts[FSC_TEXT_BURNED_IN]);
  fsc_meta_set_text (picture, FSC_TEXT_DERIVATION, meta->texts[FSC_TEXT_DERIVATION]);
  picture->n_missing_files = meta->n_missing_files;
  picture->dimensions = meta->dimensions;
  return picture;
}

/* A grey frame fills each plane of `rendered`. */
static void
draw_levels (const FscDisplay *display, const FscImage *image, FscImage *rendered)
{
  const FscShape *shape = &image->shape;
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  g_autofree guint8 *table = fsc_display_make_table (display, shape, meta);
  gsize n_samples = fsc_shape_get_n_samples (shape);

  for (gsize i = 0; i < n_samples; i++)
    rendered->samples[i]
        = image->values
              ? get_level (display, meta, image->values[i])
              : table[CLAMP (image->samples[i], shape->lowest, shape->highest) - shape->lowest];
  for (int channel = shape->channels; channel < rendered->shape.channels; channel++)
    memcpy (fsc_image_get_plane (rendered, channel), rendered->samples,
            n_samples * sizeof (gint32));
}

FscImage *
fsc_display_render (const FscDisplay *display, const FscImage *image, GError **error)
{
  const FscShape *shape = &image->shape;
  FscShape screen = fsc_shape_make (shape->width, shape->height,
                                    fsc_display_count_channels (shape, image->meta), 8, FALSE);
  g_autofree guint8 *layer = fsc_display_make_layer (display, image);

  if (!layer && fsc_display_has_layer (display, image->meta))
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory to draw an image of %dx%d", shape->width,
                shape->height);
      return NULL;
    }

  FscImage *rendered = fsc_image_new (&screen, error);

  if (!rendered)
    return NULL;
  draw_levels (display, image, rendered);
  for (gsize i = 0; layer && i < fsc_shape_get_area (shape); i++)
    for (int channel = 0; channel < screen.channels && layer[4 * i + 3]; channel++)
      fsc_image_get_plane (rendered, channel)[i] = layer[4 * i + channel];
  return rendered;
}
