#include "app/cli/slices.h"

#include "codec/base/error.h"
#include "codec/file/reader.h"
#include "codec/io/open.h"

static gboolean
check_catalogue (const FscCatalogue *catalogue, gboolean allow_incomplete, GError **error)
{
  if (!allow_incomplete && catalogue->series->len == 1
      && !fsc_series_check_complete (catalogue->series->pdata[0], error))
    return FALSE;
  if (!allow_incomplete && !fsc_catalogue_check_failures (catalogue, error))
    return FALSE;
  if (catalogue->series->len > 1)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The input holds %u series, and an .fsc file holds one. Give -o a folder to "
                     "encode them all",
                     catalogue->series->len);
  return fsc_catalogue_check (catalogue, error);
}

static void
tell_strays (JsonObject *result, const GPtrArray *strays)
{
  JsonArray *names = json_array_new ();

  for (guint i = 0; i < strays->len; i++)
    {
      g_autofree char *name = g_filename_display_name (strays->pdata[i]);

      json_array_add_string_element (names, name);
    }
  fsc_result_set_number (result, "passed_over", strays->len);
  json_object_set_array_member (result, "passed_over_files", names);
}

/* With only one series, a damaged file that none claims is missing from it too. */
static FscMeta *
record_unclaimed (FscMeta *meta, gpointer data)
{
  const GPtrArray *failures = data;
  FscMeta *copy = fsc_meta_copy (meta);

  for (guint i = 0; i < failures->len; i++)
    {
      const FscFailure *failure = failures->pdata[i];
      g_autofree char *name = g_filename_display_basename (failure->path);

      if (!failure->in_series)
        fsc_meta_add_missing (copy, name);
    }
  return copy;
}

static FscSeries *
open_files (FscInvocation *invocation, gboolean allow_incomplete, const FscProgress *progress,
            GError **error)
{
  g_autoptr (FscCatalogue) catalogue
      = fsc_catalogue_scan_as_stack (invocation->inputs, progress, error);

  if (catalogue)
    fsc_catalogue_join_planes (catalogue);
  if (!catalogue || !check_catalogue (catalogue, allow_incomplete, error))
    return NULL;
  if (catalogue->strays->len > 0)
    tell_strays (invocation->result, catalogue->strays);
  if (catalogue->failures->len == 0)
    return fsc_series_ref (catalogue->series->pdata[0]);
  return fsc_series_new_mapped (
      catalogue->series->pdata[0],
      &(FscSeriesMap){ .derive_meta = record_unclaimed, .data = catalogue->failures });
}

static FscSeries *
open_slices (FscInvocation *invocation, gboolean allow_incomplete, GError **error)
{
  const char *const *inputs = invocation->inputs;
  FscProgress scanning = fsc_progress_part (&invocation->progress, 0, 0);
  g_autoptr (FscSeries) opened = !inputs[1] && fsc_reader_sniff (inputs[0])
                                     ? fsc_invocation_open (invocation, 0, error)
                                     : open_files (invocation, allow_incomplete, &scanning, error);

  if (!opened)
    return NULL;

  FscSeries *series = allow_incomplete ? fsc_series_new_readable (opened, &scanning, error)
                                       : fsc_series_ref (opened);
  g_auto (GStrv) notices = series ? fsc_series_list_notices (series) : NULL;

  for (char **notice = notices; notice && *notice; notice++)
    fsc_result_add_notice (invocation->result, *notice);
  return series;
}

FscSeries *
fsc_slices_open (FscInvocation *invocation, GError **error)
{
  return open_slices (invocation, FALSE, error);
}

FscSeries *
fsc_slices_open_incomplete (FscInvocation *invocation, GError **error)
{
  return open_slices (invocation, TRUE, error);
}
