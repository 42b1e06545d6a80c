#include "codec/file/ratio-limits.h"

#include "codec/image/meta.h"

/* The German Roentgen Society's consensus of 2009. The first row that fits applies. */
static const struct
{
  const char *modality, *body_part;
  const char *name;
  int ratio;
} limits[] = {
  { "CT", "BRAIN", "CT of the brain", 5 },
  { "CT", "HEAD", "CT of the brain", 5 },
  { "CT", "SKULL", "CT of the brain", 5 },
  { "CT", NULL, "CT", 8 },
  { "MR", NULL, "MR", 7 },
  { "CR", NULL, "radiography", 10 },
  { "DX", NULL, "radiography", 10 },
  { "RG", NULL, "radiography", 10 },
  { "MG", NULL, "mammography", 15 },
  { "XA", NULL, "angiography", 6 },
};

int
fsc_ratio_limit_find (const FscMeta *meta, const char **name)
{
  const char *modality = fsc_meta_get_text (meta, FSC_TEXT_MODALITY);
  const char *body_part = fsc_meta_get_text (meta, FSC_TEXT_BODY_PART);

  for (gsize i = 0; i < G_N_ELEMENTS (limits); i++)
    if (g_strcmp0 (modality, limits[i].modality) == 0
        && (!limits[i].body_part || g_strcmp0 (body_part, limits[i].body_part) == 0))
      {
        *name = limits[i].name;
        return limits[i].ratio;
      }
  return 0;
}

char *
fsc_ratio_limit_warn (const FscMeta *meta, double ratio)
{
  g_autoptr (GString) warning = g_string_new (NULL);
  const char *name = NULL;
  int limit = fsc_ratio_limit_find (meta, &name);

  if (g_strcmp0 (fsc_meta_get_text (meta, FSC_TEXT_MODALITY), "MG") == 0)
    g_string_append (warning,
                     "The FDA allows no lossy mammogram for final reading or for storage. ");
  if (limit > 0 && ratio > limit)
    g_string_append_printf (warning,
                            "%.1f:1 is past the published limit of %d:1 for %s (German Roentgen "
                            "Society, 2009; drawn up for JPEG and JPEG 2000).",
                            ratio, limit, name);
  return warning->len > 0 ? g_strchomp (g_strdup (warning->str)) : NULL;
}

char *
fsc_ratio_limit_warn_of_file (const FscMeta *meta, const FscArchiveInfo *info)
{
  return info->largest_error > 0 ? fsc_ratio_limit_warn (meta, info->ratio) : NULL;
}
