#define _GNU_SOURCE
#include "app/cli/slices.h"

#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/io/open.h"

#include <string.h>

static FscImage *
read_slice (gpointer data, int index, GError **error)
{
  GPtrArray *slices = data;

  return fsc_series_read (slices->pdata[index], 0, error);
}

static FscMeta *
get_slice_meta (gpointer data, int index)
{
  GPtrArray *slices = data;

  return fsc_series_get_meta (slices->pdata[index], 0);
}

static gboolean
are_slices (const GPtrArray *all)
{
  for (guint i = 0; i < all->len; i++)
    {
      const FscSeries *series = all->pdata[i];
      const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, 0));

      if (meta->attributes || meta->quantiser.present || fsc_series_get_n_frames (series) > 1
          || !fsc_shape_equal (fsc_series_get_shape (series), fsc_series_get_shape (all->pdata[0])))
        return FALSE;
    }
  return all->len <= FSC_MAX_FRAMES;
}

static int
compare_slices (gconstpointer a, gconstpointer b, gpointer inputs)
{
  const char *first = fsc_series_get_paths (*(FscSeries *const *)a)[0];
  const char *second = fsc_series_get_paths (*(FscSeries *const *)b)[0];
  int order = fsc_inputs_find (inputs, first) - fsc_inputs_find (inputs, second);

  return order ? order : strverscmp (first, second);
}

static FscSeries *
stack_slices (GPtrArray *slices, const char *const *inputs)
{
  static const FscSeriesSource source
      = { read_slice, get_slice_meta, (GDestroyNotify)g_ptr_array_unref };

  g_ptr_array_sort_with_data (slices, compare_slices, (gpointer)inputs);

  FscSeries *series = fsc_series_new (&source, g_ptr_array_ref (slices),
                                      fsc_series_get_shape (slices->pdata[0]), slices->len);

  for (guint i = 0; i < slices->len; i++)
    fsc_series_add_path (series, fsc_series_get_paths (slices->pdata[i])[0]);
  return series;
}

static gboolean
check_catalogue (const FscCatalogue *catalogue, GError **error)
{
  if (!fsc_catalogue_check_failures (catalogue, error))
    return FALSE;
  if (catalogue->series->len > 1 && !are_slices (catalogue->series))
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The input holds %u series, and an .fsc file holds one. Give -o a folder to "
                     "encode them all",
                     catalogue->series->len);
  return fsc_catalogue_check (catalogue, error);
}

FscSeries *
fsc_slices_open (FscInvocation *invocation, GError **error)
{
  const char *const *inputs = invocation->inputs;

  if (!inputs[1] && !g_file_test (inputs[0], G_FILE_TEST_IS_DIR))
    return fsc_invocation_open (invocation, 0, error);

  FscProgress scanning = fsc_progress_part (&invocation->progress, 0, 0);
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan (inputs, &scanning, error);

  if (!catalogue || !check_catalogue (catalogue, error))
    return NULL;
  if (catalogue->strays->len > 0)
    fsc_result_set_number (invocation->result, "passed_over", catalogue->strays->len);
  if (catalogue->series->len > 1)
    return stack_slices (catalogue->series, inputs);
  return fsc_series_ref (catalogue->series->pdata[0]);
}
