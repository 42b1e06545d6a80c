#include "codec/io/note.h"

#include <math.h>

#define RANGE_KEY "Fractoscope range:"
#define SCALE_KEY "Fractoscope scale:"
#define LOSSY_KEY "Fractoscope lossy:"
#define RESCALE_KEY "Fractoscope rescale:"
#define BURNED_IN_LINE "Fractoscope burned in annotation: YES"
#define DERIVED_KEY "Fractoscope derived:"

static void
append_number (GString *note, const char *format, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (note, " %s", g_ascii_formatd (text, sizeof text, format, number));
}

char *
fsc_note_write (const FscShape *shape, const FscMeta *meta, const FscShape *held)
{
  GString *note = g_string_new (NULL);

  meta = fsc_meta_or_default (meta);
  if (held && (held->lowest != shape->lowest || held->highest != shape->highest))
    g_string_append_printf (note, RANGE_KEY " %d %d\n", shape->lowest, shape->highest);
  if (held && meta->quantiser.present)
    {
      g_string_append (note, SCALE_KEY);
      append_number (note, "%.17g", meta->quantiser.offset);
      append_number (note, "%.17g", meta->quantiser.step);
      g_string_append (note, meta->quantiser.is_float ? " float\n" : " integer\n");
    }
  if (meta->slope != 1 || meta->intercept != 0)
    {
      const char *units = meta->texts[FSC_TEXT_UNITS];
      g_autofree char *word = g_strcanon (g_strdup (units ? units : ""),
                                          G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "/%^", '_');

      g_string_append (note, RESCALE_KEY);
      append_number (note, "%.17g", meta->slope);
      append_number (note, "%.17g", meta->intercept);
      g_string_append_printf (note, " %s\n", word);
    }
  if (g_strcmp0 (meta->texts[FSC_TEXT_BURNED_IN], "YES") == 0)
    g_string_append (note, BURNED_IN_LINE "\n");
  for (guint i = 0; i < meta->lossy_steps->len; i++)
    {
      const FscLossyStep *step = &g_array_index (meta->lossy_steps, FscLossyStep, i);

      g_string_append (note, LOSSY_KEY);
      append_number (note, "%.4g", step->ratio);
      g_string_append_printf (note, " %s\n", step->method);
    }
  if (meta->texts[FSC_TEXT_DERIVATION])
    {
      g_autofree char *line = g_str_to_ascii (meta->texts[FSC_TEXT_DERIVATION], "C");

      g_string_append_printf (note, DERIVED_KEY " %s\n", g_strdelimit (line, "\r\n", ' '));
    }
  return g_string_free (note, FALSE);
}

static void
read_range (char *text, FscFileLayout *layout)
{
  FscShape *shape = &layout->shape;
  double lowest = g_ascii_strtod (text, &text);
  double highest = g_ascii_strtod (text, NULL);

  if (lowest >= G_MININT16 && lowest <= 0 && highest >= lowest + 1
      && highest - lowest <= shape->highest - shape->lowest)
    {
      shape->lowest = (int)lowest;
      shape->highest = (int)highest;
    }
}

static void
read_scale (char *text, FscFileLayout *layout)
{
  double offset = g_ascii_strtod (text, &text);
  double step = g_ascii_strtod (text, &text);

  if (isfinite (offset) && isfinite (step) && step > 0)
    fsc_file_layout_get_meta (layout)->quantiser = (FscQuantiser){
      .present = TRUE,
      .is_float = !g_str_equal (text, " integer"),
      .exact = step == 1,
      .offset = offset,
      .step = step,
    };
}

static void
read_rescale (char *text, FscFileLayout *layout)
{
  double slope = g_ascii_strtod (text, &text);
  double intercept = g_ascii_strtod (text, &text);

  if (!isnormal (slope) || !isfinite (intercept) || layout->shape.channels > 1)
    return;

  FscMeta *meta = fsc_file_layout_get_meta (layout);

  meta->slope = slope;
  meta->intercept = intercept;
  fsc_meta_set_text (meta, FSC_TEXT_UNITS, text);
}

static void
read_lossy (char *text, FscFileLayout *layout)
{
  FscMeta *meta = fsc_file_layout_get_meta (layout);
  double ratio = g_ascii_strtod (text, &text);

  if (meta->lossy_steps->len < FSC_MAX_ALTERNATIVES)
    fsc_meta_add_lossy_step (meta, ratio, g_strchug (text));
}

void
fsc_note_read (const char *comment, FscFileLayout *layout)
{
  g_auto (GStrv) lines = g_strsplit_set (comment, "\r\n", -1);

  for (char **each = lines; *each; each++)
    {
      char *line = g_strstrip (*each);

      if (g_str_has_prefix (line, RANGE_KEY) && !layout->is_wide)
        read_range (line + strlen (RANGE_KEY), layout);
      else if (g_str_has_prefix (line, SCALE_KEY) && !layout->is_wide)
        read_scale (line + strlen (SCALE_KEY), layout);
      else if (g_str_has_prefix (line, RESCALE_KEY))
        read_rescale (line + strlen (RESCALE_KEY), layout);
      else if (g_str_equal (line, BURNED_IN_LINE))
        fsc_meta_set_text (fsc_file_layout_get_meta (layout), FSC_TEXT_BURNED_IN, "YES");
      else if (g_str_has_prefix (line, LOSSY_KEY))
        read_lossy (line + strlen (LOSSY_KEY), layout);
      else if (g_str_has_prefix (line, DERIVED_KEY))
        fsc_meta_set_text (fsc_file_layout_get_meta (layout), FSC_TEXT_DERIVATION,
                           line + strlen (DERIVED_KEY));
    }
}

char *
fsc_note_remove (const char *comment)
{
  g_auto (GStrv) lines = g_strsplit (comment, "\n", -1);
  GString *rest = g_string_new (NULL);

  for (char **line = lines; *line; line++)
    if (!g_str_has_prefix (*line, "Fractoscope "))
      g_string_append_printf (rest, "%s%s", *line, line[1] ? "\n" : "");
  return g_string_free (rest, FALSE);
}
