#include "ui/export/request.h"

#include "codec/image/spacing.h"
#include "ui/export/animation.h"

void
fsc_export_request_free (FscExportRequest *request)
{
  g_free (request->path);
  g_free (request->notices);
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
write_series (FscExportRequest *request, FscSeries *series, const FscProgress *progress,
              GError **error)
{
  g_autoptr (FscSeries) spaced
      = request->resample ? fsc_series_new_evenly_spaced (series, error) : fsc_series_ref (series);

  if (!spaced)
    return FALSE;

  g_autoptr (FscSeries) chosen
      = request->personal ? fsc_series_ref (spaced) : fsc_series_new_without_identity (spaced);
  g_auto (GStrv) of_format = fsc_export_list_notices (chosen, request->path);
  g_auto (GStrv) of_identity = fsc_series_list_strip_notices (series);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const char **)of_format);
  if (!request->personal)
    g_strv_builder_addv (builder, (const char **)of_identity);

  g_auto (GStrv) notices = g_strv_builder_end (builder);

  request->notices = notices[0] ? g_strjoinv (" ", notices) : NULL;
  return fsc_export_series (chosen, request->path, request->overwrite, progress, error);
}

/* Takes `image`, which may be NULL after a failure. */
static FscImage *
apply_window (FscImage *image, const FscDisplay *display, GError **error)
{
  g_autoptr (FscImage) source = image;
  g_autoptr (FscMeta) meta = source ? fsc_display_make_meta (source->meta) : NULL;
  FscImage *shown = source ? fsc_display_render (display, source, error) : NULL;

  if (shown)
    fsc_image_set_meta (shown, meta);
  return shown;
}

static gboolean
write_image (FscExportRequest *request, const FscProgress *progress, GError **error)
{
  if (!fsc_export_check (request->path, 1, error))
    return FALSE;

  g_autoptr (FscImage) image = request->subject == FSC_SUBJECT_MAGNIFIED
                                   ? fsc_export_request_magnify (request, progress, error)
                                   : fsc_image_ref (request->image);

  if (request->windowed)
    image = apply_window (image, &request->display, error);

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
