#include "ui/viewport/residency.h"

typedef struct
{
  FscArchive *archive;
  int frame;
} Request;

static gboolean
work (gpointer data, const FscProgress *progress, GError **error)
{
  const Request *request = data;

  fsc_archive_make_resident (request->archive, request->frame, progress);
  return TRUE;
}

static void
request_free (gpointer data)
{
  fsc_archive_release (((Request *)data)->archive);
  g_free (data);
}

void
fsc_residency_set (FscResidency *residency, FscArchive *archive, int frame)
{
  static const FscJobKind kind = { work, NULL, request_free };

  if (archive == residency->archive)
    return;
  fsc_job_cancel (&residency->job);
  g_clear_pointer (&residency->archive, fsc_archive_release);
  if (!archive)
    return;

  Request request = { fsc_archive_hold (archive),
                      CLAMP (frame, 0, fsc_archive_get_info (archive)->frames - 1) };

  residency->archive = fsc_archive_hold (archive);
  fsc_job_start (&residency->job, &kind, residency, g_memdup2 (&request, sizeof request));
}
