#include "app/cli/batch.h"

#include "app/cli/batch-plan.h"
#include "app/cli/meter.h"
#include "app/cli/report.h"
#include "codec/archive/verify.h"
#include "codec/base/error.h"
#include "codec/file/checksum.h"
#include "codec/file/settings.h"
#include "codec/host/backends.h"

#include <errno.h>

/* A series up to this size cannot keep every core busy, so several are encoded at once. */
#define SMALL_SERIES_SAMPLES (1 << 19)

typedef enum
{
  STATUS_ENCODED,
  STATUS_SKIPPED,
  STATUS_FAILED,
  N_STATUSES,
} Status;

static const char *const status_names[N_STATUSES] = { "encoded", "skipped", "failed" };

typedef struct
{
  FscInvocation *invocation;
  const FscEncodeOptions *options;
  gboolean allow_incomplete;
  GPtrArray *tasks;
  JsonArray *rows;
  int counts[N_STATUSES];

  GMutex mutex; /* guards these two */
  double total_samples, done_samples;
} Batch;

gboolean
fsc_encode_to_file (const FscInvocation *invocation, FscSeries *series, FscSources *sources,
                    const FscEncodeOptions *options, const char *path, const FscProgress *progress,
                    JsonObject *row, GError **error)
{
  if (!fsc_output_check (path, invocation->overwrite, fsc_series_get_paths (series), error))
    return FALSE;

  g_autoptr (FscAtomicFile) file = fsc_atomic_file_new (path, invocation->overwrite, error);
  g_autoptr (FscReport) report
      = file ? fsc_series_encode_with_sources (series, sources, options, invocation->context,
                                               fsc_atomic_file_get_stream (file), progress, error)
             : NULL;

  if (!report || !fsc_atomic_file_commit (file, error))
    return FALSE;
  fsc_report_tell (row, report);
  return TRUE;
}

static double
count_samples (const FscTask *task)
{
  return task->series ? fsc_count_samples (task->series) : 0;
}

/* What release 1 recorded of the options, and of the first, middle and last frames. */
static gboolean
make_stamp (FscSeries *series, const FscEncodeOptions *options, guint32 *stamp, GError **error)
{
  const FscEncodeOptions *settings = options;
  const FscRect *protect = &settings->protect;
  int frames = fsc_series_get_n_frames (series);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "%u %u %.17g %d %d %d %d %d,%d,%d,%d %u %u %d %d %d %d %d", options->codec,
                   options->target.kind, options->target.value, settings->detail,
                   settings->without_maps, settings->bounded, settings->max_error, protect->x,
                   protect->y, protect->width, protect->height, settings->effort, settings->preset,
                   settings->range, settings->domain, settings->step, options->strip_metadata,
                   frames);
  for (int frame = 0; frame < frames; frame += MAX ((frames - 1) / 2, 1))
    {
      g_autoptr (FscImage) image = fsc_series_read (series, frame, error);

      if (!image)
        return FALSE;
      g_string_append_printf (text, " %d:%x", image->shape.width, fsc_checksum_pixels (image));
    }
  *stamp = fsc_checksum_add (0, text->str, text->len);
  return TRUE;
}

/* A file of release 1 has no digests, so it is decoded and compared with the series. */
static gboolean
compare_with_release_1 (FscArchive *archive, FscSeries *series, const FscEncodeOptions *options,
                        gboolean *same, const FscProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (FscSeries) kept = options->strip_metadata ? fsc_series_new_without_identity (series)
                                                       : fsc_series_ref (series);
  guint32 stamp;

  if (!make_stamp (series, options, &stamp, error))
    return FALSE;
  *same = stamp == fsc_archive_get_info (archive)->stamp && !options->grey_bounded;
  if (*same && !fsc_archive_verify (archive, kept, faults, notices, progress, error))
    return FALSE;
  *same &= faults->len == 0;
  return TRUE;
}

static gboolean
is_sound (FscArchive *archive, const FscProgress *progress)
{
  int frames = fsc_archive_get_info (archive)->frames;
  g_autofree gboolean *missing = g_new (gboolean, frames);
  gboolean sound = !fsc_archive_get_faults (archive)[0]
                   && fsc_archive_find_damage (archive, missing, progress, NULL);

  for (int i = 0; sound && i < frames; i++)
    sound = !missing[i];
  return sound;
}

/* Passes a sound file that an earlier run made of these very files with these options. */
static gboolean
check_finished (const Batch *batch, FscSeries *series, FscSources *sources,
                FscEncodeOptions options, const char *path, JsonObject *row, GError **error)
{
  FscProgress silent = fsc_progress_make (batch->invocation->progress.cancellable, NULL, NULL);
  g_autoptr (FscArchive) archive = fsc_archive_open (path, batch->invocation->host, error);
  g_autofree char *name = g_filename_display_name (path);

  if (!archive)
    {
      g_prefix_error (error, "Only --force overwrites ");
      return FALSE;
    }

  const FscArchiveInfo *info = fsc_archive_get_info (archive);
  GBytes *digests = fsc_sources_finish (sources, &silent, error),
         *recorded = fsc_archive_get_sources (archive);

  if (!digests || !fsc_encode_options_resolve (&options, series, error))
    return FALSE;
  options.batch_key = info->settings.batch_key;

  gboolean same = recorded && g_bytes_equal (digests, recorded)
                  && info->frames == fsc_series_get_n_frames (series)
                  && fsc_settings_equal (&info->settings, &options);

  if (!is_sound (archive, &silent))
    return fsc_fail (error, FSC_ERROR_DAMAGED, "%s is damaged; --force overwrites it", name);
  if (info->version == 1
      && !compare_with_release_1 (archive, series, &options, &same, &silent, error))
    return FALSE;
  if (!same)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "%s was made from other files or with other options; --force overwrites it",
                     name);
  fsc_result_set_size (row, &info->shape, info->frames);
  fsc_report_tell_file (row, info, NULL);
  return TRUE;
}

gboolean
fsc_make_folder (const char *path, GError **error)
{
  if (g_mkdir_with_parents (path, 0777) == 0)
    return TRUE;

  int number = errno;
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "Cannot make the folder %s: %s", name,
               g_strerror (number));
  return FALSE;
}

static Status
encode_task (const Batch *batch, const FscTask *task, const FscProgress *progress, JsonObject *row,
             GError **error)
{
  const FscInvocation *invocation = batch->invocation;
  g_autofree char *path = fsc_task_get_output (task, invocation->output);
  g_autofree char *folder = g_path_get_dirname (path);
  FscProgress silent = fsc_progress_part (progress, 0, 0);
  FscEncodeOptions options = *batch->options;

  options.batch_key = task->key;
  fsc_result_set_text (row, "output", path);
  if (!batch->allow_incomplete && !fsc_series_check_complete (task->series, error))
    return STATUS_FAILED;

  g_autoptr (FscSeries) series = batch->allow_incomplete
                                     ? fsc_series_new_readable (task->series, &silent, error)
                                     : fsc_series_ref (task->series);

  if (!series)
    return STATUS_FAILED;

  g_autoptr (FscSources) sources
      = fsc_sources_start (fsc_series_get_paths (series), invocation->host->threads);

  fsc_result_take_notices (row, fsc_series_list_notices (series));
  if (invocation->overwrite == FSC_OVERWRITE_NEVER && g_file_test (path, G_FILE_TEST_EXISTS))
    return check_finished (batch, series, sources, options, path, row, error) ? STATUS_SKIPPED
                                                                              : STATUS_FAILED;
  if (fsc_make_folder (folder, error)
      && fsc_encode_to_file (invocation, series, sources, &options, path, progress, row, error))
    return STATUS_ENCODED;
  return STATUS_FAILED;
}

static void
tell_failure (const FscTask *task, JsonObject *row, GError **error)
{
  g_autofree char *name = g_filename_display_name (task->input);

  if (!strstr ((*error)->message, name))
    g_prefix_error (error, "%s: ", name);
  fsc_result_set_text (row, "message", (*error)->message);
  fsc_complain ((*error)->message);
}

/* Skipped work leaves the total instead of adding to what is done, which keeps the time left true.
 */
static void
count_task (Batch *batch, Status status, double samples)
{
  g_mutex_lock (&batch->mutex);
  batch->counts[status]++;
  if (status == STATUS_ENCODED)
    batch->done_samples += samples;
  else
    batch->total_samples -= samples;

  double fraction = batch->done_samples / MAX (batch->total_samples, 1);

  g_mutex_unlock (&batch->mutex);
  fsc_progress_report (&batch->invocation->progress, fraction, NULL);
}

static void
run_task (Batch *batch, guint index, const FscProgress *progress)
{
  const FscTask *task = batch->tasks->pdata[index];
  JsonObject *row = json_array_get_object_element (batch->rows, index);
  g_autoptr (GError) error = task->failure ? g_error_copy (task->failure) : NULL;

  if (fsc_progress_is_cancelled (progress))
    return;
  fsc_result_set_text (row, "input", task->input);

  Status status = error ? STATUS_FAILED : encode_task (batch, task, progress, row, &error);

  fsc_result_set_text (row, "status", status_names[status]);
  if (error && !fsc_progress_is_cancelled (progress))
    tell_failure (task, row, &error);
  count_task (batch, status, count_samples (task));
}

static void
run_task_if_small (int index, gpointer data)
{
  Batch *batch = data;
  FscProgress silent = fsc_progress_make (batch->invocation->progress.cancellable, NULL, NULL);

  if (count_samples (batch->tasks->pdata[index]) <= SMALL_SERIES_SAMPLES)
    run_task (batch, index, &silent);
}

static void
run_tasks (Batch *batch)
{
  g_mutex_init (&batch->mutex);
  for (guint i = 0; i < batch->tasks->len; i++)
    json_array_add_object_element (batch->rows, json_object_new ());
  fsc_context_for_each (batch->invocation->context, batch->tasks->len, run_task_if_small, batch);
  for (guint i = 0; i < batch->tasks->len; i++)
    {
      double samples = count_samples (batch->tasks->pdata[i]);

      if (samples <= SMALL_SERIES_SAMPLES)
        continue;

      FscProgress part = fsc_progress_part (&batch->invocation->progress,
                                            batch->done_samples / batch->total_samples,
                                            (batch->done_samples + samples) / batch->total_samples);

      run_task (batch, i, &part);
    }
  g_mutex_clear (&batch->mutex);
}

gboolean
fsc_batch_run (FscInvocation *invocation, const FscEncodeOptions *options,
               gboolean allow_incomplete, int shard, int shards, JsonArray *rows, int *failed,
               GError **error)
{
  FscProgress scanning = fsc_progress_part (&invocation->progress, 0, 0);
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan (invocation->inputs, &scanning, error);

  if (!catalogue || (catalogue->failures->len == 0 && !fsc_catalogue_check (catalogue, error)))
    return FALSE;

  g_autoptr (GPtrArray) tasks = fsc_batch_plan (catalogue, invocation->inputs, shard, shards);
  Batch batch = { invocation, options, allow_incomplete, tasks, rows };

  for (guint i = 0; i < tasks->len; i++)
    batch.total_samples += count_samples (tasks->pdata[i]);
  fsc_invocation_expect (invocation, batch.total_samples);
  if (!fsc_invocation_start (invocation, error))
    return FALSE;
  run_tasks (&batch);
  for (guint i = 0; i < tasks->len; i++)
    fsc_result_pass_up_notices (invocation->result, json_array_get_object_element (rows, i),
                                ((FscTask *)tasks->pdata[i])->input);
  for (int status = 0; status < N_STATUSES; status++)
    fsc_result_set_number (invocation->result, status_names[status], batch.counts[status]);
  fsc_result_set_number (invocation->result, "passed_over", catalogue->strays->len);
  fsc_result_set_list (invocation->result, "passed_over_files", catalogue->strays);
  *failed = batch.counts[STATUS_FAILED];
  return fsc_progress_report (&invocation->progress, 1, error);
}
