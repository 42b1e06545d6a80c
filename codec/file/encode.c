/* A lone group meets the target itself. A longer series is encoded at one quantiser step, so that
 * its quality is even: a sample of its groups finds the step, and a pass that misses the target
 * all the same is repeated at a better one. */
#include "codec/file/encode.h"

#include "codec/base/error.h"
#include "codec/file/guidance.h"
#include "codec/file/pass.h"
#include "codec/file/rate.h"
#include "codec/file/target.h"
#include "codec/file/writer.h"
#include "codec/image/meta-pack.h"

#include <math.h>

/* One group in this many is sampled, within the two bounds. */
#define SAMPLE_SPACING 6
#define LEAST_SAMPLED 3
#define MOST_SAMPLED 16
#define MOST_SAMPLE_PASSES 6
#define MOST_PASSES 10

/* Of the progress that is left, what a pass takes when another may follow. */
#define PASS_SHARE 0.9

typedef struct
{
  FscEncoding encoding;
  GBytes *metadata;
  GOutputStream *stream;
  FscWriter *writer; /* lent, during a pass */
  FscReport *report;
  int frames_written;
  FscProgress progress; /* the part that is left */
} Job;

typedef struct
{
  double step;
  double chunk_bytes;
  int frames;
  FscDifference difference;
} Sample;

static gboolean
check_stack_settings (const FscEncodeOptions *settings, GError **error)
{
  if (settings->bounded || settings->protect.width > 0)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The stack codec keeps no error bound and no protected region");
  if (settings->detail || settings->without_maps || settings->preset != FSC_PRESET_NONE
      || settings->range || settings->domain || settings->step)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The stack codec has no maps, cosine terms or presets");
  return TRUE;
}

gboolean
fsc_encode_options_check (const FscEncodeOptions *options, GError **error)
{
  FscEncodeOptions settings = *options;
  gboolean has_target = options->target.kind != FSC_TARGET_NONE;

  if (has_target && !(isfinite (options->target.value) && options->target.value > 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "A size, ratio or PSNR must be above zero");
  if (options->codec == FSC_CODEC_STACK)
    return check_stack_settings (&settings, error);
  settings.target = (FscTarget){ has_target ? FSC_TARGET_STEP : FSC_TARGET_NONE, has_target };
  return fsc_settings_check (&settings, error);
}

/* What the options ask of this series in particular. */
static gboolean
check_series (FscSeries *series, const FscEncodeOptions *settings, GError **error)
{
  const FscShape *shape = fsc_series_get_shape (series);
  const FscQuantiser *quantiser = &fsc_meta_or_default (fsc_series_get_meta (series, 0))->quantiser;
  const FscRect *protect = &settings->protect;

  if ((settings->bounded || protect->width > 0) && quantiser->present && !quantiser->exact)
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
  return TRUE;
}

static GBytes *
pack_metadata (FscSeries *series, gboolean strip)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      FscMeta *meta = fsc_series_get_meta (series, i);

      g_ptr_array_add (metas, strip ? fsc_meta_new_stripped (meta) : fsc_meta_ref (meta));
    }
  return fsc_meta_pack ((FscMeta **)metas->pdata, metas->len);
}

static gboolean
run_pass (Job *job, int count, FscTarget goal, FscGroupFunc func, gpointer data, double share,
          GError **error)
{
  FscProgress part = fsc_progress_part (&job->progress, 0, share);

  job->progress = fsc_progress_part (&job->progress, share, 1);
  return fsc_pass_run (&job->encoding, count, goal, func, data, &part, error);
}

static gboolean
write_group (const FscGroup *group, gpointer data, GError **error)
{
  Job *job = data;
  FscReport *report = job->report;

  fsc_code_summary_add (&report->summary, job->frames_written, &group->summary);
  for (int i = 0; i < group->frames; i++)
    {
      report->frame_differences[job->frames_written++] = group->differences[i];
      fsc_difference_add (&report->difference, &group->differences[i]);
    }
  return fsc_writer_add (job->writer, FSC_CHUNK_GROUP, group->chunk, error);
}

/* Writes the whole file and its figures, over those of any earlier pass. */
static gboolean
write_file (Job *job, FscTarget goal, double share, GError **error)
{
  GSeekable *seekable = G_SEEKABLE (job->stream);
  FscHeader header = job->encoding.header;
  gsize metadata_bytes = g_bytes_get_size (job->metadata);

  if (job->frames_written > 0
      && !(g_seekable_seek (seekable, 0, G_SEEK_SET, NULL, error)
           && g_seekable_truncate (seekable, 0, NULL, error)))
    return FALSE;

  g_autoptr (FscWriter) writer = fsc_writer_new (job->stream, error);

  job->writer = writer;
  job->frames_written = 0;
  job->report->difference = (FscDifference){ 0 };
  if (!writer
      || (metadata_bytes > 0 && !fsc_writer_add (writer, FSC_CHUNK_METADATA, job->metadata, error))
      || !run_pass (job, fsc_header_get_n_groups (&header), goal, write_group, job, share, error))
    return FALSE;
  header.largest_error = job->report->difference.largest_error;
  if (!fsc_writer_finish (writer, &header, error))
    return FALSE;
  job->report->info = fsc_archive_info_make (&header, fsc_writer_get_size (writer), metadata_bytes);
  return TRUE;
}

/* The limit on the code of one group, if all are alike. */
static FscTarget
share_limit (const Job *job, FscTarget limit)
{
  const FscHeader *header = &job->encoding.header;
  double share = (double)header->group_frames / header->frames;

  if (limit.kind == FSC_TARGET_BYTES)
    {
      limit.value -= fsc_writer_get_overhead (header, limit.value * share,
                                              g_bytes_get_size (job->metadata));
      limit.value = MAX (floor (limit.value * share), 1);
    }
  return limit;
}

static gboolean
sample_group (const FscGroup *group, gpointer data, GError **error)
{
  Sample *sample = data;

  sample->step = group->step;
  sample->chunk_bytes += g_bytes_get_size (group->chunk);
  sample->frames += group->frames;
  for (int i = 0; i < group->frames; i++)
    fsc_difference_add (&sample->difference, &group->differences[i]);
  return TRUE;
}

/* Starts from the step at which the middle group meets its share, and improves it on a sample. */
static gboolean
estimate_step (Job *job, FscTarget limit, FscRateSearch *search, GError **error)
{
  const FscHeader *header = &job->encoding.header;
  int groups = fsc_header_get_n_groups (header);
  int count = CLAMP (groups / SAMPLE_SPACING, LEAST_SAMPLED, MOST_SAMPLED);
  Sample middle = { 0 };

  if (!run_pass (job, 1, share_limit (job, limit), sample_group, &middle, 1.0 / (1 + groups),
                 error))
    return FALSE;
  *search = fsc_rate_search_make (limit, middle.step);

  /* A sample of half the series or more would save nothing. */
  for (int pass = 0; 2 * count < groups && pass < MOST_SAMPLE_PASSES; pass++)
    {
      FscTarget goal = { FSC_TARGET_STEP, search->step };
      Sample sample = { 0 };

      if (!run_pass (job, count, goal, sample_group, &sample, (double)count / (count + groups),
                     error))
        return FALSE;

      double cost = limit.kind == FSC_TARGET_BYTES
                        ? sample.chunk_bytes * header->frames / sample.frames
                        : sample.difference.squared_error / sample.difference.samples;

      /* Frames that are all blank say nothing of the rest. */
      if (sample.difference.largest_error == 0 && cost < limit.value / 2)
        break;
      if (!fsc_rate_search_advance (search, cost) || fsc_rate_search_is_near (search))
        break;
    }
  fsc_rate_search_restart (search);
  return TRUE;
}

/* Leaves the file that comes nearest the limit from below, or else the last one tried. */
static gboolean
write_within_limit (Job *job, FscTarget limit, FscRateSearch *search, GError **error)
{
  double best_cost = -1, best_step = 0, cost = 0;
  gboolean go_on = TRUE;

  for (int pass = 0; go_on && pass < MOST_PASSES; pass++)
    {
      if (!write_file (job, (FscTarget){ FSC_TARGET_STEP, search->step }, PASS_SHARE, error))
        return FALSE;
      cost = fsc_limit_get_cost (limit, job->report);
      if (fsc_limit_is_met (limit, cost))
        return TRUE;
      if (cost <= limit.value && cost >= best_cost)
        {
          best_cost = cost;
          best_step = search->step;
        }

      gboolean at_its_best = limit.kind == FSC_TARGET_BYTES && cost <= limit.value
                             && job->report->info.largest_error == 0;

      go_on = !at_its_best && fsc_rate_search_advance (search, cost);
    }
  return best_cost < 0 || best_cost == cost
         || write_file (job, (FscTarget){ FSC_TARGET_STEP, best_step }, 1, error);
}

static gboolean
write_series (Job *job, GError **error)
{
  const FscEncodeOptions *options = job->encoding.options;
  gboolean has_target = options->target.kind != FSC_TARGET_NONE;
  FscTarget limit = fsc_target_get_limit (options->target, &job->encoding.header);
  FscTarget automatic = { FSC_TARGET_NONE };
  FscRateSearch search;

  if (fsc_header_get_n_groups (&job->encoding.header) == 1)
    return write_file (job, has_target ? share_limit (job, limit) : automatic, 1, error);
  if (options->bounded || options->preset != FSC_PRESET_NONE)
    return write_file (job, automatic, 1, error);
  if (!estimate_step (job, limit, &search, error))
    return FALSE;
  if (!has_target)
    return write_file (job, (FscTarget){ FSC_TARGET_STEP, search.step }, 1, error);
  return write_within_limit (job, limit, &search, error);
}

static void
add_notices (FscReport *report, const FscMeta *meta)
{
  const FscQuantiser *quantiser = &fsc_meta_or_default (meta)->quantiser;
  char *warning = fsc_guidance_warn_of_file (meta, &report->info);

  if (quantiser->present && !quantiser->exact)
    g_ptr_array_add (report->notices,
                     g_strdup_printf ("The %s values were scaled to 16 bits, in steps of %g. The "
                                      "file keeps the scale, and errors are counted in steps.",
                                      quantiser->is_float ? "floating-point" : "32-bit",
                                      quantiser->step));
  if (warning)
    g_ptr_array_add (report->notices, warning);
}

static FscHeader
make_header (FscSeries *series, const FscEncodeOptions *options)
{
  FscHeader header = {
    .codec = options->codec,
    .shape = *fsc_series_get_shape (series),
    .frames = fsc_series_get_n_frames (series),
    .group_frames = 1,
    .stamp = options->stamp,
  };

  if (header.codec == FSC_CODEC_STACK)
    header.group_frames = MIN (fsc_stack_get_group_length (&header.shape), header.frames);
  return header;
}

FscReport *
fsc_series_encode (FscSeries *series, const FscEncodeOptions *options, FscContext *context,
                   GOutputStream *stream, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (G_IS_SEEKABLE (stream), NULL);

  if (!fsc_encode_options_check (options, error) || !check_series (series, options, error))
    return NULL;

  gint64 start_us = g_get_monotonic_time ();
  FscHeader header = make_header (series, options);
  g_autoptr (GBytes) metadata = pack_metadata (series, options->strip_metadata);
  g_autoptr (FscReport) report = g_new0 (FscReport, 1);

  report->frame_differences = g_new0 (FscDifference, header.frames);
  report->notices = g_ptr_array_new_with_free_func (g_free);

  Job job = {
    .encoding = { series, options, header, context, report->notices },
    .metadata = metadata,
    .stream = stream,
    .report = report,
    .progress = fsc_progress_part (progress, 0, 1),
  };

  if (!write_series (&job, error) || !fsc_target_check (options, &header, report, error)
      || !fsc_progress_report (progress, 1, error))
    return NULL;
  add_notices (report, fsc_series_get_meta (series, 0));
  report->context = job.encoding.context;
  report->seconds = (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC;
  return g_steal_pointer (&report);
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
