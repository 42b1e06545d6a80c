#include "codec/file/encode.h"

#include "codec/base/error.h"
#include "codec/bounded/bound.h"
#include "codec/file/checksum.h"
#include "codec/file/rate.h"
#include "codec/file/ratio-limits.h"
#include "codec/file/target.h"
#include "codec/image/meta-pack.h"
#include "codec/image/stored.h"

#include <math.h>

#define NEGLIGIBLE_SHARE 0.01

gboolean
fsc_encode_options_check (const FscEncodeOptions *options, GError **error)
{
  gboolean has_target = options->target.kind != FSC_TARGET_NONE;

  if (has_target && !(isfinite (options->target.value) && options->target.value > 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "A size, ratio or PSNR must be above zero");
  if (options->n_windows > 0 && !options->grey_bounded)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A window belongs to a bound on grey levels, and none is given");
  return fsc_codec_find_newest (options->codec)->check_options (options, error);
}

gboolean
fsc_encode_options_resolve (FscEncodeOptions *settings, FscSeries *series, GError **error)
{
  const FscShape *shape = fsc_series_get_shape (series);
  const FscQuantiser *quantiser = &fsc_meta_or_default (fsc_series_get_meta (series, 0))->quantiser;
  const FscRect *protect = &settings->protect;

  if (fsc_bound_is_wanted (settings) && quantiser->present && !quantiser->exact)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "No error bound can be promised: these %s values are scaled to 16 bits to be "
                     "encoded, which itself changes them",
                     quantiser->is_float ? "floating-point" : "32-bit");
  if (protect->width > 0
      && (protect->x > shape->width - protect->width
          || protect->y > shape->height - protect->height))
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The protected region reaches outside the image, which is %dx%d", shape->width,
                     shape->height);
  if (!settings->grey_bounded)
    return TRUE;

  g_autoptr (FscImage) first = fsc_series_read (series, 0, error);

  return first && fsc_bound_resolve (settings, first, error);
}

static GBytes *
pack_metadata (FscSeries *series, gboolean strip, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      FscMeta *meta = fsc_series_get_meta (series, i);

      g_ptr_array_add (metas, strip ? fsc_meta_new_stripped (meta) : fsc_meta_ref (meta));
    }
  return fsc_meta_pack_checked ((FscMeta **)metas->pdata, metas->len, error);
}

static void
add_notices (FscReport *report, const FscSeries *series)
{
  const FscMeta *meta = fsc_series_get_meta (series, 0);
  g_auto (GStrv) left_in
      = report->info.settings.strip_metadata ? fsc_series_list_strip_notices (series) : NULL;
  const FscQuantiser *quantiser = &fsc_meta_or_default (meta)->quantiser;
  char *warning = fsc_ratio_limit_warn_of_file (meta, &report->info);
  const FscEncodeOptions *settings = &report->info.settings;
  char *conversion = settings->bounded && settings->max_error == 0
                         ? fsc_series_warn_of_conversion (series, settings->strip_metadata)
                         : NULL;

  if (quantiser->present && !quantiser->exact)
    g_ptr_array_add (report->notices,
                     g_strdup_printf ("The %s values were scaled to 16 bits, in steps of %g. The "
                                      "file keeps the scale, and errors are counted in steps.",
                                      quantiser->is_float ? "floating-point" : "32-bit",
                                      quantiser->step));
  for (int i = 0; left_in && left_in[i]; i++)
    g_ptr_array_add (report->notices, g_strdup (left_in[i]));
  if (conversion)
    g_ptr_array_add (report->notices, conversion);
  if (warning)
    g_ptr_array_add (report->notices, warning);
}

static void
add_up (FscReport *report, const FscScheduler *scheduler, int frames)
{
  double log_step = 0;

  for (int i = 0; i < scheduler->n_groups; i++)
    {
      const FscGroupTask *group = &scheduler->groups[i];

      fsc_code_summary_add (&report->summary, group->first, &group->summary, group->count);
      log_step += log (group->step / scheduler->groups->step) * group->count / frames;
    }
  for (int i = 0; i < frames; i++)
    fsc_difference_add (&report->difference, &report->frame_differences[i]);
  report->step = scheduler->groups->step > 0 ? scheduler->groups->step * exp (log_step) : 0;
  report->context = scheduler->context;
}

/* A lone image without metadata keeps its whole file within a size, where that costs next to
 * nothing. */
static double
count_spare_bytes (const FscHeader *header, GBytes *metadata, double limit)
{
  double bytes = FSC_DIGEST_BYTES + 2 + FSC_CHECKSUM_BYTES;

  return header->frames == 1 && g_bytes_get_size (metadata) == 0 && bytes < NEGLIGIBLE_SHARE * limit
             ? bytes
             : 0;
}

static gboolean
write_file (FscScheduler *scheduler, FscHeader *header, FscSources *sources, FscReport *report,
            const FscProgress *progress, GError **error)
{
  FscWriter *writer = scheduler->writer;
  FscTarget limit = fsc_target_get_limit (header->settings.target, header);
  g_autoptr (GBytes) metadata
      = pack_metadata (scheduler->series, header->settings.strip_metadata, error);

  if (!metadata)
    return FALSE;
  fsc_scheduler_start (scheduler);
  header->group_frames = scheduler->groups->count;
  if (limit.kind == FSC_TARGET_BYTES)
    limit.value = MAX (limit.value - count_spare_bytes (header, metadata, limit.value)
                           - fsc_writer_get_overhead (header, scheduler->n_groups, limit.value),
                       1);
  if (!fsc_writer_add_unless_empty (writer, FSC_CHUNK_METADATA, metadata, error)
      || !fsc_rate_control (scheduler, limit, progress, error))
    return FALSE;
  add_up (report, scheduler, header->frames);
  header->largest_error = report->difference.largest_error;

  GBytes *digests = fsc_sources_finish (sources, progress, error);

  if (!digests || !fsc_writer_add_unless_empty (writer, FSC_CHUNK_SOURCES, digests, error)
      || (scheduler->n_groups > 1
          && !fsc_writer_add_unless_empty (writer, FSC_CHUNK_METADATA_COPY, metadata, error))
      || !fsc_writer_finish (writer, header, error))
    return FALSE;
  report->info = fsc_archive_info_make (header, fsc_writer_get_chunks (writer),
                                        fsc_writer_get_size (writer));
  return TRUE;
}

FscReport *
fsc_series_encode_with_sources (FscSeries *series, FscSources *sources,
                                const FscEncodeOptions *options, FscContext *context,
                                GOutputStream *stream, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (G_IS_SEEKABLE (stream), NULL);

  gint64 start_us = g_get_monotonic_time ();
  FscHeader header = {
    .version = FSC_FORMAT_VERSION,
    .codec = fsc_codec_find_newest (options->codec),
    .shape = *fsc_series_get_shape (series),
    .frames = fsc_series_get_n_frames (series),
    .settings = *options,
  };

  if (!fsc_encode_options_check (options, error)
      || !fsc_encode_options_resolve (&header.settings, series, error))
    return NULL;

  gboolean keeps_all
      = header.settings.bounded && header.settings.max_error == 0 && !options->strip_metadata;
  FscProgress silent = fsc_progress_part (progress, 0, 0);
  g_autoptr (FscSeries) whole
      = keeps_all ? fsc_series_new_lossless (series, &silent, error) : fsc_series_ref (series);

  if (!whole)
    return NULL;

  g_autoptr (FscReport) report = g_new0 (FscReport, 1);

  report->frame_differences = g_new0 (FscDifference, header.frames);
  report->notices = g_ptr_array_new_with_free_func (g_free);

  g_autoptr (FscWriter) writer = fsc_writer_new (stream, header.version, error);
  g_auto (FscScheduler) scheduler
      = { whole,           &header.settings,         header.codec, context, writer,
          report->notices, report->frame_differences };

  if (!writer || !write_file (&scheduler, &header, sources, report, progress, error)
      || !fsc_target_check (&header.settings, &header, report, error)
      || !fsc_progress_report (progress, 1, error))
    return NULL;
  add_notices (report, series);
  report->seconds = (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  return g_steal_pointer (&report);
}

FscReport *
fsc_series_encode (FscSeries *series, const FscEncodeOptions *options, FscContext *context,
                   GOutputStream *stream, const FscProgress *progress, GError **error)
{
  g_autoptr (FscSources) sources
      = fsc_sources_start (fsc_series_get_paths (series), context->threads);

  return fsc_series_encode_with_sources (series, sources, options, context, stream, progress,
                                         error);
}

FscReport *
fsc_series_encode_to_archive (FscSeries *series, const FscEncodeOptions *options,
                              FscContext *context, FscArchive **archive,
                              const FscProgress *progress, GError **error)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp ("fractoscope-XXXXXX", &stream, error);
  g_autoptr (GFileInputStream) input = file ? g_file_read (file, NULL, error) : NULL;

  /* Without a name, no crash can leave a patient's images behind. */
  if (!input || !g_file_delete (file, NULL, error))
    return NULL;

  g_autoptr (FscReport) report
      = fsc_series_encode (series, options, context,
                           g_io_stream_get_output_stream (G_IO_STREAM (stream)), progress, error);

  if (!report)
    return NULL;
  *archive = fsc_archive_new_from_stream (G_INPUT_STREAM (input), report->context, error);
  return *archive ? g_steal_pointer (&report) : NULL;
}

void
fsc_report_free (FscReport *report)
{
  g_ptr_array_unref (report->notices);
  g_free (report->frame_differences);
  g_free (report);
}
