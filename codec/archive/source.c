#include "codec/file/source.h"

#include "codec/archive/exact.h"
#include "codec/archive/release-1-graphics.h"
#include "codec/base/error.h"

static gboolean
add_file (FscCatalogue *catalogue, const char *path, FscContext *context,
          const FscProgress *progress, GError **error)
{
  g_autoptr (FscReader) reader = fsc_reader_open (path, error);

  if (reader && !reader->header.codec)
    {
      g_autoptr (FscExact) exact = fsc_exact_new (reader, context, error);

      return exact && fsc_exact_list_series (exact, catalogue, progress, error);
    }

  g_autoptr (FscArchive) archive
      = reader ? fsc_archive_new_from_reader (reader, context, error) : NULL;

  if (!archive)
    return FALSE;
  fsc_release_1_read_graphics (archive);
  g_ptr_array_add (catalogue->series, fsc_archive_to_series (archive));
  return TRUE;
}

FscCatalogue *
fsc_source_scan (const char *const *paths, FscContext *context, const FscProgress *progress,
                 GError **error)
{
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan (paths, progress, error);
  FscProgress at_end = fsc_progress_part (progress, 1, 1);

  for (guint i = 0; catalogue && i < catalogue->strays->len;)
    {
      if (!fsc_reader_sniff (catalogue->strays->pdata[i]))
        {
          i++;
          continue;
        }

      g_autofree char *path = g_ptr_array_steal_index (catalogue->strays, i);
      FscFailure failure = { 0 };

      if (!add_file (catalogue, path, context, &at_end, &failure.error))
        {
          failure.path = g_steal_pointer (&path);
          g_ptr_array_add (catalogue->failures, g_memdup2 (&failure, sizeof failure));
        }
      if (!fsc_progress_check (progress, error))
        return NULL;
    }
  return g_steal_pointer (&catalogue);
}

FscSeries *
fsc_source_open (const char *path, FscContext *context, GError **error)
{
  if (!fsc_reader_sniff (path))
    return fsc_open_series (path, error);

  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan ((const char *[]){ NULL }, NULL, error);

  if (!catalogue || !add_file (catalogue, path, context, NULL, error))
    return NULL;
  if (catalogue->series->len == 1)
    return fsc_series_ref (catalogue->series->pdata[0]);
  fsc_fail (error, FSC_ERROR_REQUEST,
            "The archive holds %u series, where one is needed: decode it into a folder first",
            catalogue->series->len);
  fsc_error_name_file (error, path);
  return NULL;
}
