#include "codec/file/source.h"

#include "codec/file/reader.h"

static FscSeries *
open_archive (const char *path, FscContext *context, GError **error)
{
  g_autoptr (FscArchive) archive = fsc_archive_open (path, context, error);

  return archive ? fsc_archive_to_series (archive) : NULL;
}

FscCatalogue *
fsc_source_scan (const char *const *paths, FscContext *context, const FscProgress *progress,
                 GError **error)
{
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan (paths, progress, error);

  for (guint i = 0; catalogue && i < catalogue->strays->len;)
    {
      if (!fsc_reader_sniff (catalogue->strays->pdata[i]))
        {
          i++;
          continue;
        }
      if (!fsc_progress_report (progress, 1, error))
        return NULL;

      g_autofree char *path = g_ptr_array_steal_index (catalogue->strays, i);
      FscFailure failure = { 0 };
      FscSeries *series = open_archive (path, context, &failure.error);

      if (series)
        g_ptr_array_add (catalogue->series, series);
      else
        {
          failure.path = g_steal_pointer (&path);
          g_ptr_array_add (catalogue->failures, g_memdup2 (&failure, sizeof failure));
        }
    }
  return g_steal_pointer (&catalogue);
}

FscSeries *
fsc_source_open (const char *path, FscContext *context, GError **error)
{
  return fsc_reader_sniff (path) ? open_archive (path, context, error)
                                 : fsc_open_series (path, error);
}
