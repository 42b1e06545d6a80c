#include "ui/export/request.h"

#include "ui/export/animation.h"

void
fsc_export_request_free (FscExportRequest *request)
{
  g_free (request->path);
  g_strfreev (request->inputs);
  g_clear_pointer (&request->image, fsc_image_unref);
  g_clear_pointer (&request->series, fsc_series_unref);
  g_clear_pointer (&request->code, fsc_code_unref);
  g_clear_pointer (&request->start, fsc_image_unref);
  g_clear_pointer (&request->iterations, g_array_unref);
  g_clear_pointer (&request->view, cairo_surface_destroy);
  g_free (request);
}

static gboolean
write_series (const FscExportRequest *request, FscSeries *series, const FscProgress *progress,
              GError **error)
{
  g_autoptr (FscSeries) chosen
      = request->personal ? fsc_series_ref (series) : fsc_series_new_without_identity (series);

  return fsc_export_series (chosen, request->path, request->overwrite, progress, error);
}

static gboolean
write_image (const FscExportRequest *request, const FscProgress *progress, GError **error)
{
  if (!fsc_export_check (request->path, 1, error))
    return FALSE;

  g_autoptr (FscImage) image = request->subject == FSC_SUBJECT_MAGNIFIED
                                   ? fsc_export_request_magnify (request, progress, error)
                                   : fsc_image_ref (request->image);
  g_autoptr (FscSeries) series = image ? fsc_series_new_from_images (&image, 1) : NULL;

  return series && write_series (request, series, progress, error);
}

static gboolean
write_view (const FscExportRequest *request, GError **error)
{
  g_autoptr (GBytes) png = fsc_animation_encode_still (request->view);

  return fsc_atomic_file_save (request->path, g_bytes_get_data (png, NULL), g_bytes_get_size (png),
                               request->overwrite, error);
}

gboolean
fsc_export_request_run (FscExportRequest *request, const FscProgress *progress, GError **error)
{
  if (!fsc_output_check (request->path, request->overwrite, (const char *const *)request->inputs,
                         error))
    return FALSE;

  switch (request->subject)
    {
    case FSC_SUBJECT_SERIES:
      return write_series (request, request->series, progress, error);
    case FSC_SUBJECT_CONVERGENCE:
      return fsc_export_request_animation (request, progress, error);
    case FSC_SUBJECT_VIEW:
      return write_view (request, error);
    default:
      return write_image (request, progress, error);
    }
}
