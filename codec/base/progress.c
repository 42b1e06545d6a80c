#include "codec/base/progress.h"

FscProgress
fsc_progress_make (GCancellable *cancellable, FscProgressFunc func, gpointer data)
{
  return (FscProgress){ .cancellable = cancellable, .func = func, .data = data, .span = 1 };
}

FscProgress
fsc_progress_part (const FscProgress *whole, double from, double to)
{
  FscProgress part = whole ? *whole : fsc_progress_make (NULL, NULL, NULL);

  part.start += from * part.span;
  part.span *= to - from;
  return part;
}

gboolean
fsc_progress_report (const FscProgress *progress, double fraction, GError **error)
{
  if (progress && progress->func)
    progress->func (progress->start + fraction * progress->span, progress->data);
  return fsc_progress_check (progress, error);
}

gboolean
fsc_progress_check (const FscProgress *progress, GError **error)
{
  return !progress || !g_cancellable_set_error_if_cancelled (progress->cancellable, error);
}

gboolean
fsc_progress_is_cancelled (const FscProgress *progress)
{
  return progress && g_cancellable_is_cancelled (progress->cancellable);
}
