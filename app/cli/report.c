#include "app/cli/report.h"

#include "app/cli/arguments.h"
#include "codec/base/csv.h"

#include <math.h>

static const char *const columns[] = {
  "input", "output", "status", "width", "height",        "frames",  "channels", "mode",
  "bytes", "ratio",  "bpp",    "psnr",  "largest_error", "seconds", "backend",  "message",
};

static const char *
name_mode (const FscArchiveInfo *info, const FscCodeSummary *summary)
{
  if (!info->has_maps)
    return fsc_codec_names[info->codec];
  if (summary->max_error >= 0)
    return "bounded";
  if (summary->classic)
    return "classic";
  return summary->detail ? "detail" : "fractal";
}

static void
tell_code (JsonObject *result, const FscCodeSummary *summary)
{
  const FscRect *protect = &summary->protect;
  g_autofree char *region = protect->width > 0
                                ? g_strdup_printf ("%d,%d,%d,%d", protect->x, protect->y,
                                                   protect->width, protect->height)
                                : NULL;

  if (summary->max_error >= 0)
    fsc_result_set_number (result, "error_bound", summary->max_error);
  fsc_result_set_text (result, "protected", region);
  fsc_result_set_number (result, "iterations", summary->iterations);
  fsc_result_set_number (result, "blocks", summary->blocks);
  fsc_result_set_number (result, "map_area_share", summary->map_share);
  fsc_result_set_number (result, "tree_bytes", round (summary->frame_bytes));
  fsc_result_set_number (result, "map_bytes", round (summary->map_bytes));
  fsc_result_set_number (result, "cosine_bytes", round (summary->cosine_bytes));
  fsc_result_set_number (result, "bounded_bytes", round (summary->bounded_bytes));
}

static void
tell_grey_bound (JsonObject *result, const FscEncodeOptions *settings)
{
  g_autoptr (GString) windows = g_string_new (NULL);

  for (int i = 0; i < settings->n_windows; i++)
    g_string_append_printf (windows, "%s%.15g,%.15g", i ? " " : "", settings->windows[i].centre,
                            settings->windows[i].width);
  fsc_result_set_number (result, "grey_error_bound", settings->max_grey_error);
  fsc_result_set_text (result, "windows", windows->len > 0 ? windows->str : "the file's own");
  fsc_result_set_number (result, "error_bound", settings->max_error);
}

void
fsc_report_tell_exact (JsonObject *result, const FscExactReport *report)
{
  fsc_result_set_text (result, "mode", "exact");
  fsc_result_set_number (result, "files", report->files);
  fsc_result_set_number (result, "coded_series", report->series);
  fsc_result_set_number (result, "source_bytes", report->source_bytes);
  fsc_result_set_number (result, "bytes", report->bytes);
  fsc_result_set_number (result, "ratio", (double)report->source_bytes / report->bytes);
  fsc_result_set_number (result, "largest_error", 0);
  for (guint i = 0; i < report->notices->len; i++)
    fsc_result_add_notice (result, report->notices->pdata[i]);
}

void
fsc_report_tell_file (JsonObject *result, const FscArchiveInfo *info, const FscCodeSummary *summary)
{
  fsc_result_set_text (result, "codec", fsc_codec_names[info->codec]);
  if (summary)
    fsc_result_set_text (result, "mode", name_mode (info, summary));
  fsc_result_set_number (result, "format_version", info->version);
  fsc_result_set_number (result, "bytes", info->bytes);
  fsc_result_set_number (result, "metadata_bytes", info->metadata_bytes);
  fsc_result_set_number (result, "ratio", info->ratio);
  fsc_result_set_number (result, "bpp", info->bpp);
  fsc_result_set_number (result, "largest_error", info->largest_error);
  if (summary && info->has_maps)
    tell_code (result, summary);
  if (info->settings.grey_bounded)
    tell_grey_bound (result, &info->settings);
}

void
fsc_report_tell (JsonObject *result, const FscReport *report)
{
  fsc_result_set_size (result, &report->info.shape, report->info.frames);
  fsc_result_set_number (result, "psnr", fsc_difference_get_psnr (&report->difference));
  fsc_report_tell_file (result, &report->info, &report->summary);
  fsc_result_set_number (result, "seconds", report->seconds);
  fsc_result_set_text (result, "backend", report->context->backend->name);
  for (guint i = 0; i < report->notices->len; i++)
    fsc_result_add_notice (result, report->notices->pdata[i]);
}

gboolean
fsc_path_has_ending (const char *path, const char *ending)
{
  const char *dot = strrchr (path, '.');

  return dot && g_ascii_strcasecmp (dot, ending) == 0;
}

gboolean
fsc_report_check_name (const char *path, GError **error)
{
  if (!fsc_path_has_ending (path, ".csv") && !fsc_path_has_ending (path, ".json"))
    return fsc_fail_usage (error, "--report takes a name that ends in .csv or .json");
  return TRUE;
}

static void
append_cell (GString *csv, JsonNode *value)
{
  g_autofree char *text = fsc_result_format_value (value);

  if (json_node_get_value_type (value) == G_TYPE_STRING)
    fsc_csv_append_text (csv, json_node_get_string (value));
  else
    g_string_append (csv, text);
}

static void
append_notices (GString *csv, JsonObject *row)
{
  JsonArray *notices = fsc_result_get_notices (row);
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; notices && i < json_array_get_length (notices); i++)
    g_string_append_printf (text, "%s%s", i ? " " : "", json_array_get_string_element (notices, i));
  g_string_append_c (csv, ',');
  fsc_csv_append_text (csv, text->str);
}

static char *
format_csv (JsonArray *rows)
{
  GString *csv = g_string_new (NULL);

  for (gsize column = 0; column < G_N_ELEMENTS (columns); column++)
    g_string_append_printf (csv, "%s%s", column ? "," : "", columns[column]);
  g_string_append (csv, ",notices\r\n");
  for (guint i = 0; i < json_array_get_length (rows); i++)
    {
      JsonObject *row = json_array_get_object_element (rows, i);

      for (gsize column = 0; column < G_N_ELEMENTS (columns); column++)
        {
          if (column > 0)
            g_string_append_c (csv, ',');
          if (json_object_has_member (row, columns[column]))
            append_cell (csv, json_object_get_member (row, columns[column]));
        }
      append_notices (csv, row);
      g_string_append (csv, "\r\n");
    }
  return g_string_free (csv, FALSE);
}

static char *
format_json (JsonArray *rows)
{
  g_autoptr (JsonObject) root = json_object_new ();

  json_object_set_array_member (root, "series", json_array_ref (rows));
  return fsc_result_format_json (root);
}

gboolean
fsc_report_save (FscInvocation *invocation, JsonArray *rows, const char *path, GError **error)
{
  g_autofree char *text
      = fsc_path_has_ending (path, ".csv") ? format_csv (rows) : format_json (rows);
  g_autofree char *name = g_strdup (path);
  const char *ending = strrchr (path, '.');

  for (int number = 2;
       invocation->overwrite == FSC_OVERWRITE_NEVER && g_file_test (name, G_FILE_TEST_EXISTS);
       number++)
    {
      g_free (name);
      name = g_strdup_printf ("%.*s.%d%s", (int)(ending - path), path, number, ending);
    }
  if (!fsc_atomic_file_save (name, text, strlen (text), invocation->overwrite, error))
    return FALSE;
  fsc_result_set_text (invocation->result, "report", name);
  return TRUE;
}
