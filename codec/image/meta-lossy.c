/* The record of lossy compression, and its label. */
#include <math.h>

#include "codec/image/meta.h"

#define LABEL_START "Lossy "
#define NEXT_STEP ", then "

/* A name comes before any that it begins with. */
static const struct
{
  const char *code, *name;
} methods[] = {
  { FSC_LOSSY_METHOD_JPEG_LS, "JPEG-LS" }, { FSC_LOSSY_METHOD_JPEG_2000, "JPEG 2000" },
  { FSC_LOSSY_METHOD_JPEG, "JPEG" },       { FSC_LOSSY_METHOD_HTJ2K, "HTJ2K" },
  { FSC_LOSSY_METHOD_FRACTAL, "fractal" }, { FSC_LOSSY_METHOD_STACK, "stack VQ" },
  { "", "by an unknown method" },
};

static const char *
name_lossy_method (const char *method)
{
  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    if (g_str_equal (method, methods[i].code))
      return methods[i].name;
  return method;
}

void
fsc_meta_add_lossy_step (FscMeta *meta, double ratio, const char *method)
{
  FscLossyStep step = { .ratio = isfinite (ratio) && ratio > 0 ? ratio : 0 };

  g_strlcpy (step.method, method ? method : "", sizeof step.method);
  g_strcanon (step.method, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_ ", '_');
  g_array_append_val (meta->lossy_steps, step);
}

FscMeta *
fsc_meta_new_lossy (const FscMeta *meta, double ratio, const char *method)
{
  g_autofree char *how = g_strdup_printf ("Lossy %s compression", name_lossy_method (method));
  FscMeta *lossy = fsc_meta_new_derived (meta, how);

  fsc_meta_add_lossy_step (lossy, ratio, method);
  return lossy;
}

char *
fsc_meta_describe_lossy (const FscMeta *meta)
{
  if (!meta || meta->lossy_steps->len == 0)
    return NULL;

  GString *label = g_string_new (LABEL_START);

  for (guint i = 0; i < meta->lossy_steps->len; i++)
    {
      const FscLossyStep *step = &g_array_index (meta->lossy_steps, FscLossyStep, i);
      char ratio[G_ASCII_DTOSTR_BUF_SIZE];

      g_ascii_formatd (ratio, sizeof ratio, "%.6g", round (step->ratio * 10) / 10);
      g_string_append (label, i > 0 ? NEXT_STEP : "");
      if (step->ratio > 0)
        g_string_append_printf (label, "%s:1 ", ratio);
      g_string_append (label, name_lossy_method (step->method));
    }
  return g_string_free (label, FALSE);
}

static const char *
parse_step (FscMeta *meta, const char *text)
{
  char *end;
  double ratio = g_ascii_strtod (text, &end);
  gboolean has_ratio = end > text && g_str_has_prefix (end, ":1 ");

  if (has_ratio)
    text = end + strlen (":1 ");
  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    if (g_str_has_prefix (text, methods[i].name))
      {
        fsc_meta_add_lossy_step (meta, has_ratio ? ratio : 0, methods[i].code);
        return text + strlen (methods[i].name);
      }
  fsc_meta_add_lossy_step (meta, has_ratio ? ratio : 0, NULL);
  return text + strcspn (text, ",.");
}

const char *
fsc_meta_parse_lossy (FscMeta *meta, const char *text)
{
  for (const char *start = LABEL_START; g_str_has_prefix (text, start); start = NEXT_STEP)
    text = parse_step (meta, text + strlen (start));
  return text;
}
