#include "ui/study/presets.h"

#include <math.h>

#define FIRST_OWN_DIGIT 6
#define DIGITS 10

static void
preset_clear (gpointer data)
{
  g_free (((FscWindowPreset *)data)->name);
}

static int
limit_digit (int digit, int end)
{
  return digit < end ? digit : -1;
}

/* Digits are given from `digit` on. */
static void
add_file_presets (GArray *presets, const FscMeta *meta, FscVoi automatic, int digit)
{
  guint n_windows = meta->windows ? meta->windows->len : 0;
  guint n_luts = meta->voi_luts ? meta->voi_luts->len : 0;

  for (guint i = 0; i < n_windows + n_luts; i++)
    {
      FscWindowPreset preset = { .digit = limit_digit (digit++, FIRST_OWN_DIGIT) };

      if (i < n_windows)
        {
          preset.name = g_strdup_printf ("File’s window %u", i + 1);
          preset.display.window = g_array_index (meta->windows, FscVoi, i);
        }
      else
        {
          preset.display = (FscDisplay){ automatic, i - n_windows + 1 };
          preset.name = g_strdup_printf ("File’s VOI LUT %d", preset.display.voi_lut);
        }
      g_array_append_val (presets, preset);
    }
}

static void
add_own_presets (GArray *presets, const FscMeta *meta, GVariant *own)
{
  int digit = FIRST_OWN_DIGIT;
  const char *name;
  double centre, width;
  GVariantIter iter;

  g_variant_iter_init (&iter, own);
  while (g_variant_iter_next (&iter, "(&sdd)", &name, &centre, &width))
    if (isfinite (centre) && isfinite (width) && width > 0)
      {
        FscWindowPreset preset = { g_strdup (name),
                                   { fsc_voi_make (meta, centre, width) },
                                   limit_digit (digit++, DIGITS),
                                   TRUE };

        g_array_append_val (presets, preset);
      }
}

GArray *
fsc_presets_list (const FscImage *image, GVariant *own)
{
  const FscMeta *meta = fsc_meta_or_default (image->meta);
  gboolean is_ct = g_strcmp0 (meta->texts[FSC_TEXT_MODALITY], "CT") == 0
                   || g_strcmp0 (meta->texts[FSC_TEXT_UNITS], "HU") == 0;
  GArray *presets = g_array_new (FALSE, FALSE, sizeof (FscWindowPreset));
  FscWindowPreset automatic = { g_strdup ("Automatic"), { fsc_voi_automatic (image) } };

  g_array_set_clear_func (presets, preset_clear);
  g_array_append_val (presets, automatic);
  add_file_presets (presets, meta, automatic.display.window, is_ct ? FIRST_OWN_DIGIT : 1);
  for (int i = 0; is_ct && i < FSC_N_CT_PRESETS; i++)
    {
      FscWindowPreset preset
          = { g_strdup (fsc_ct_presets[i].name), { fsc_ct_presets[i].window }, i + 1 };

      g_array_append_val (presets, preset);
    }
  add_own_presets (presets, meta, own);
  return presets;
}

GVariant *
fsc_presets_set_own (GVariant *own, const char *name, const FscVoi *window)
{
  GVariantBuilder builder;
  GVariantIter iter;
  const char *old_name;
  double centre, width;

  g_variant_builder_init (&builder, G_VARIANT_TYPE ("a(sdd)"));
  g_variant_iter_init (&iter, own);
  while (g_variant_iter_next (&iter, "(&sdd)", &old_name, &centre, &width))
    if (!g_str_equal (old_name, name))
      g_variant_builder_add (&builder, "(sdd)", old_name, centre, width);
  if (window)
    g_variant_builder_add (&builder, "(sdd)", name, window->centre, window->width);
  return g_variant_builder_end (&builder);
}

gboolean
fsc_display_is_same (const FscDisplay *a, const FscDisplay *b)
{
  if (a->voi_lut || b->voi_lut)
    return a->voi_lut == b->voi_lut;
  return a->window.centre == b->window.centre && a->window.width == b->window.width
         && a->window.function == b->window.function;
}
