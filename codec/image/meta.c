#include "codec/image/meta.h"

#include <math.h>

/* Longer than any text that DICOM allows in the attributes that are kept. */
#define MAX_TEXT_BYTES 1024

static void
lut_clear (gpointer data)
{
  FscLut *lut = data;

  g_clear_pointer (&lut->entries, g_bytes_unref);
}

static FscLut
lut_copy (const FscLut *lut)
{
  return (FscLut){ lut->first, lut->bits, lut->entries ? g_bytes_ref (lut->entries) : NULL };
}

int
fsc_lut_look_up (const FscLut *lut, double input)
{
  gsize size;
  const guint16 *entries = g_bytes_get_data (lut->entries, &size);
  gsize last = size / sizeof *entries - 1;

  return entries[(gsize)fmin (fmax (round (input) - lut->first, 0), last)];
}

FscMeta *
fsc_meta_new (void)
{
  FscMeta *meta = g_atomic_rc_box_new0 (FscMeta);

  meta->slope = 1;
  meta->geometry.spacing_x = meta->geometry.spacing_y = 1;
  meta->windows = g_array_new (FALSE, TRUE, sizeof (FscVoi));
  meta->voi_luts = g_array_new (FALSE, TRUE, sizeof (FscLut));
  meta->lossy_steps = g_array_new (FALSE, TRUE, sizeof (FscLossyStep));
  g_array_set_clear_func (meta->voi_luts, lut_clear);
  return meta;
}

FscMeta *
fsc_meta_copy (const FscMeta *meta)
{
  if (!meta)
    return fsc_meta_new ();

  FscMeta *copy = g_atomic_rc_box_new (FscMeta);

  *copy = *meta;
  for (int i = 0; i < FSC_N_TEXTS; i++)
    copy->texts[i] = g_strdup (meta->texts[i]);
  copy->modality_lut = lut_copy (&meta->modality_lut);
  copy->windows = g_array_copy (meta->windows);
  copy->lossy_steps = g_array_copy (meta->lossy_steps);
  copy->voi_luts = g_array_copy (meta->voi_luts);
  g_array_set_clear_func (copy->voi_luts, lut_clear);
  for (guint i = 0; i < copy->voi_luts->len; i++)
    g_bytes_ref (g_array_index (copy->voi_luts, FscLut, i).entries);
  if (copy->attributes)
    g_ptr_array_ref (copy->attributes);
  return copy;
}

FscMeta *
fsc_meta_ref (FscMeta *meta)
{
  return meta ? g_atomic_rc_box_acquire (meta) : NULL;
}

static void
meta_clear (gpointer data)
{
  FscMeta *meta = data;

  for (int i = 0; i < FSC_N_TEXTS; i++)
    g_free (meta->texts[i]);
  lut_clear (&meta->modality_lut);
  g_array_unref (meta->windows);
  g_array_unref (meta->voi_luts);
  g_array_unref (meta->lossy_steps);
  g_clear_pointer (&meta->attributes, g_ptr_array_unref);
}

void
fsc_meta_unref (FscMeta *meta)
{
  if (meta)
    g_atomic_rc_box_release_full (meta, meta_clear);
}

const FscMeta *
fsc_meta_or_default (const FscMeta *meta)
{
  static FscMeta *silent;

  if (meta)
    return meta;
  if (g_once_init_enter (&silent))
    g_once_init_leave (&silent, fsc_meta_new ());
  return silent;
}

const char *
fsc_meta_get_text (const FscMeta *meta, FscText which)
{
  return meta ? meta->texts[which] : NULL;
}

void
fsc_meta_set_text (FscMeta *meta, FscText which, const char *text)
{
  char *kept = text ? g_strstrip (g_utf8_make_valid (text, strnlen (text, MAX_TEXT_BYTES))) : NULL;

  if (kept && !*kept)
    g_clear_pointer (&kept, g_free);
  g_free (meta->texts[which]);
  meta->texts[which] = kept;
}

void
fsc_meta_add_window (FscMeta *meta, FscVoi window)
{
  if (!isfinite (window.centre) || !isfinite (window.width) || window.width <= 0)
    return;
  /* DICOM's linear function is undefined below a width of 1, which fine data has all the same. */
  if (window.function == FSC_VOI_LINEAR && window.width < 1)
    window.function = FSC_VOI_LINEAR_EXACT;
  g_array_append_val (meta->windows, window);
}

void
fsc_meta_add_lossy_step (FscMeta *meta, double ratio, const char *method)
{
  FscLossyStep step = { .ratio = isfinite (ratio) && ratio > 0 ? ratio : 0 };

  g_strlcpy (step.method, method ? method : "", sizeof step.method);
  g_strcanon (step.method, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_ ", '_');
  g_array_append_val (meta->lossy_steps, step);
}

double
fsc_meta_rescale (const FscMeta *meta, double stored)
{
  if (!meta)
    return stored;
  if (meta->modality_lut.entries)
    return fsc_lut_look_up (&meta->modality_lut, stored);
  return meta->slope * stored + meta->intercept;
}

double
fsc_meta_rescale_sample (const FscMeta *meta, double sample)
{
  return meta ? fsc_meta_rescale (meta, fsc_quantiser_restore (&meta->quantiser, sample)) : sample;
}

static const char *
name_lossy_method (const char *method)
{
  static const char *const names[][2] = {
    { FSC_LOSSY_METHOD_JPEG, "JPEG" },
    { FSC_LOSSY_METHOD_JPEG_LS, "JPEG-LS" },
    { FSC_LOSSY_METHOD_JPEG_2000, "JPEG 2000" },
    { FSC_LOSSY_METHOD_HTJ2K, "HTJ2K" },
    { FSC_LOSSY_METHOD_FRACTAL, "fractal" },
    { FSC_LOSSY_METHOD_STACK, "stack VQ" },
    { "", "by an unknown method" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (method, names[i][0]))
      return names[i][1];
  return method;
}

char *
fsc_meta_describe_lossy (const FscMeta *meta)
{
  if (!meta || meta->lossy_steps->len == 0)
    return NULL;

  GString *label = g_string_new ("Lossy");

  for (guint i = 0; i < meta->lossy_steps->len; i++)
    {
      const FscLossyStep *step = &g_array_index (meta->lossy_steps, FscLossyStep, i);
      char ratio[G_ASCII_DTOSTR_BUF_SIZE];

      g_ascii_formatd (ratio, sizeof ratio, "%.6g", round (step->ratio * 10) / 10);
      g_string_append (label, i > 0 ? ", then " : " ");
      if (step->ratio > 0)
        g_string_append_printf (label, "%s:1 ", ratio);
      g_string_append (label, name_lossy_method (step->method));
    }
  return g_string_free (label, FALSE);
}

FscMeta *
fsc_meta_new_stripped (const FscMeta *meta)
{
  if (!meta)
    return NULL;

  FscMeta *stripped = fsc_meta_copy (meta);

  for (int i = FSC_FIRST_PERSONAL_TEXT; i < FSC_N_TEXTS; i++)
    fsc_meta_set_text (stripped, i, NULL);
  g_clear_pointer (&stripped->attributes, g_ptr_array_unref);
  stripped->source_frame = 0;
  return stripped;
}

FscMeta *
fsc_meta_new_derived (const FscMeta *meta, const char *how)
{
  FscMeta *derived = fsc_meta_copy (meta);
  const char *earlier = derived->texts[FSC_TEXT_DERIVATION];
  g_autofree char *history = earlier ? g_strjoin ("; ", earlier, how, NULL) : g_strdup (how);

  fsc_meta_set_text (derived, FSC_TEXT_DERIVATION, history);
  return derived;
}

FscMeta *
fsc_meta_new_lossy (const FscMeta *meta, double ratio, const char *method)
{
  g_autofree char *how = g_strdup_printf ("Lossy %s compression", name_lossy_method (method));
  FscMeta *lossy = fsc_meta_new_derived (meta, how);

  fsc_meta_add_lossy_step (lossy, ratio, method);
  return lossy;
}

FscMeta *
fsc_meta_new_resampled (const FscMeta *meta, const FscRect *region, int width, int height,
                        const char *how)
{
  FscMeta *resampled = fsc_meta_new_derived (meta, how);
  FscGeometry *geometry = &resampled->geometry;
  double step_x = (double)region->width / width;
  double step_y = (double)region->height / height;

  /* Pixels are areas: the corner of the region stays put, and the first centre moves with it. */
  double shift_x_mm = (region->x + (step_x - 1) / 2) * geometry->spacing_x;
  double shift_y_mm = (region->y + (step_y - 1) / 2) * geometry->spacing_y;

  if (geometry->has_position && geometry->has_orientation)
    for (int axis = 0; axis < 3; axis++)
      geometry->position[axis]
          += shift_x_mm * geometry->along_row[axis] + shift_y_mm * geometry->along_column[axis];
  if (geometry->spacing_kind != FSC_SPACING_NONE)
    {
      geometry->spacing_x *= step_x;
      geometry->spacing_y *= step_y;
    }
  if (width != region->width || height != region->height)
    resampled->padding = (FscPadding){ 0 };
  return resampled;
}
