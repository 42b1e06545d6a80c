#include "codec/archive/verify.h"
#include "app/cli/batch-plan.h"
#include "app/cli/command.h"
#include "app/cli/meter.h"
#include "app/cli/report.h"
#include "app/cli/slices.h"
#include "codec/archive/exact.h"
#include "codec/archive/source-tree.h"
#include "codec/base/error.h"

/* The CPU's time to decode a sample, and about the samples that a byte of a file holds. */
#define SAMPLE_NS 60
#define SAMPLES_A_BYTE 4

typedef struct
{
  FscInvocation *invocation;
  const char *const *source; /* a path and NULL, or NULL */
  GPtrArray *tasks;          /* beside a folder: the series of the source that have no file yet */
  const FscCatalogue *catalogue; /* that they are from */
  JsonArray *rows, *faults;
  int failed;
} Verification;

/* One file. */
typedef struct
{
  const char *path;
  JsonObject *row;
  GPtrArray *faults, *notices;
  FscProgress progress;
} Subject;

static void
tell_fault (Verification *verification, const char *path, const char *fault)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *line
      = g_str_has_prefix (fault, name) ? g_strdup (fault) : g_strdup_printf ("%s: %s", name, fault);
  g_autofree char *valid = g_utf8_make_valid (line, -1);

  fsc_complain (line);
  json_array_add_string_element (verification->faults, valid);
}

static gboolean
has_length_of (const FscSeries *series, FscArchive *archive)
{
  return fsc_series_get_n_frames (series) == fsc_archive_get_info (archive)->frames;
}

static gboolean
is_plane_of (const FscSeries *series, FscArchive *archive)
{
  return has_length_of (series, archive)
         && fsc_geometry_is_parallel (
             &fsc_meta_or_default (fsc_series_get_meta (series, 0))->geometry,
             &fsc_meta_or_default (fsc_archive_get_source_meta (archive, 0))->geometry);
}

/* How well a series of the source fits a file: by the name that a batch gives it, by the key that a
 * batch recorded, or by its UID. Among the planes of one file, orientation decides. */
static int
rate_match (const FscTask *task, FscArchive *archive, const char *path)
{
  const char *uid
      = fsc_meta_get_text (fsc_archive_get_source_meta (archive, 0), FSC_TEXT_SERIES_UID);
  g_autofree char *name = g_path_get_basename (task->stem);
  g_autofree char *own = g_path_get_basename (path);
  g_autofree char *ending = g_strconcat (task->stem, ".fsc", NULL);

  int rating
      = 4 * (task->key == fsc_archive_get_info (archive)->settings.batch_key)
        + 2
              * (uid
                 && g_strcmp0 (uid, fsc_meta_get_text (fsc_series_get_meta (task->series, 0),
                                                       FSC_TEXT_SERIES_UID))
                        == 0)
        + (g_str_has_suffix (path, ending) && strlen (own) == strlen (name) + strlen (".fsc"));

  return rating > 0 ? 2 * rating + is_plane_of (task->series, archive) : 0;
}

/* The series that `archive` was made of, or NULL where the source has none like it. */
static FscSeries *
take_match (Verification *verification, FscArchive *archive, const Subject *subject)
{
  guint best = 0;
  int most = 0;

  for (guint i = 0; i < verification->tasks->len; i++)
    {
      const FscTask *task = verification->tasks->pdata[i];
      int rating = task->series ? rate_match (task, archive, subject->path) : 0;

      best = rating > most ? i : best;
      most = MAX (most, rating);
    }
  if (most == 0)
    {
      g_ptr_array_add (subject->faults, g_strdup ("No series of the source is like it"));
      return NULL;
    }

  const FscTask *task = verification->tasks->pdata[best];
  FscSeries *series = fsc_series_ref (task->series);
  FscSeries *whole = g_hash_table_lookup (verification->catalogue->wholes, series);

  fsc_result_set_text (subject->row, "source", task->input);
  g_ptr_array_remove_index (verification->tasks, best);
  if (!whole || !has_length_of (whole, archive))
    return series;

  /* The file holds all planes of its source. */
  for (guint i = verification->tasks->len; i-- > 0;)
    if (g_hash_table_lookup (verification->catalogue->wholes,
                             ((FscTask *)verification->tasks->pdata[i])->series)
        == whole)
      g_ptr_array_remove_index (verification->tasks, i);
  fsc_series_unref (series);
  return fsc_series_ref (whole);
}

/* The only series of the source, or that plane of it which `archive` holds. */
static FscSeries *
open_source (const Verification *verification, FscArchive *archive, GError **error)
{
  FscInvocation other = *verification->invocation;
  g_autoptr (JsonObject) scratch = json_object_new ();

  other.result = scratch;
  other.inputs = verification->source;

  g_autoptr (FscSeries) whole = fsc_slices_open_incomplete (&other, error);
  g_autoptr (FscCatalogue) planes = whole && !has_length_of (whole, archive)
                                        ? fsc_catalogue_scan (other.inputs, NULL, NULL)
                                        : NULL;

  for (guint i = 0; planes && i < planes->series->len; i++)
    if (g_hash_table_contains (planes->wholes, planes->series->pdata[i])
        && is_plane_of (planes->series->pdata[i], archive))
      return fsc_series_ref (planes->series->pdata[i]);
  return g_steal_pointer (&whole);
}

/* The source as the encoder took it. */
static FscSeries *
prepare_source (FscSeries *source, FscArchive *archive, const Subject *subject, GError **error)
{
  g_autoptr (GError) gap = NULL;
  FscProgress silent = fsc_progress_part (&subject->progress, 0, 0);

  if (fsc_meta_or_default (fsc_archive_get_source_meta (archive, 0))->n_missing_files > 0)
    return fsc_series_new_readable (source, &silent, error);
  if (!fsc_series_check_complete (source, &gap))
    g_ptr_array_add (subject->faults, g_strdup (gap->message));
  return fsc_series_ref (source);
}

static gboolean
verify_series (Verification *verification, FscReader *reader, const Subject *subject,
               GError **error)
{
  g_autoptr (FscArchive) archive
      = fsc_archive_new_from_reader (reader, verification->invocation->context, error);

  if (!archive)
    return FALSE;

  const FscArchiveInfo *info = fsc_archive_get_info (archive);
  g_autoptr (FscSeries) decoded = fsc_archive_to_series (archive);
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscSeries) found = verification->tasks    ? take_match (verification, archive, subject)
                                : verification->source ? open_source (verification, archive, &cause)
                                                       : NULL;
  g_autoptr (FscSeries) source = found ? prepare_source (found, archive, subject, &cause) : NULL;

  if (cause)
    g_ptr_array_add (subject->faults, g_strdup (cause->message));
  fsc_result_set_number (subject->row, "frames", info->frames);
  fsc_result_set_number (subject->row, "largest_error", info->largest_error);
  fsc_result_take_notices (subject->row, fsc_series_list_notices (decoded));
  return fsc_archive_verify (archive, source, subject->faults, subject->notices, &subject->progress,
                             error);
}

static gboolean
verify_exact (const Verification *verification, FscReader *reader, const Subject *subject,
              GError **error)
{
  g_autoptr (FscExact) exact = fsc_exact_new (reader, verification->invocation->context, error);

  if (!exact)
    return FALSE;
  if (verification->tasks)
    g_ptr_array_add (
        subject->faults,
        g_strdup ("An exact archive is compared with its source only when it is named alone"));
  fsc_result_set_number (subject->row, "files", fsc_exact_get_report (exact)->files);
  return fsc_exact_verify (exact, verification->tasks ? NULL : verification->source,
                           subject->faults, &subject->progress, error);
}

/* A file that cannot be opened is a fault like any other. */
static gboolean
verify_file (Verification *verification, const char *path, FscProgress progress, GError **error)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);
  Subject subject = { path, json_object_new (), faults, notices, progress };
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscReader) reader = fsc_reader_open (path, &cause);

  json_array_add_object_element (verification->rows, subject.row);
  fsc_result_set_text (subject.row, "input", path);
  if (reader && reader->header.codec)
    verify_series (verification, reader, &subject, &cause);
  else if (reader)
    verify_exact (verification, reader, &subject, &cause);
  if (fsc_error_is_from_device (cause) || g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (cause)
    g_ptr_array_add (faults, g_strdup (cause->message));
  for (guint i = 0; i < faults->len; i++)
    tell_fault (verification, path, faults->pdata[i]);
  for (guint i = 0; i < notices->len; i++)
    fsc_result_add_notice (subject.row, notices->pdata[i]);
  fsc_result_pass_up_notices (verification->invocation->result, subject.row, path);
  fsc_result_set_text (subject.row, "status", faults->len > 0 ? "failed" : "verified");
  verification->failed += faults->len > 0;
  return TRUE;
}

/* The FscMember of each .fsc file, known by its name or its start. Temporary files do not count. */
static GPtrArray *
list_files (const char *input, double *bytes, GError **error)
{
  g_autoptr (GPtrArray) all = fsc_source_tree_list ((const char *[]){ input, NULL }, NULL, error);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_member_free);

  for (guint i = 0; all && i < all->len; i++)
    {
      const FscMember *member = all->pdata[i];
      g_autofree char *name = g_path_get_basename (member->path);

      if (member->kind == FSC_MEMBER_FOLDER || fsc_atomic_file_is_temporary (name)
          || !(g_str_equal (member->path, input) || fsc_path_has_ending (name, ".fsc")
               || fsc_reader_sniff (member->path)))
        continue;
      *bytes += member->size;
      g_ptr_array_add (files, g_steal_pointer (&all->pdata[i]));
      all->pdata[i] = fsc_member_new (FSC_MEMBER_FOLDER, NULL);
    }
  if (all && files->len == 0)
    fsc_fail (error, FSC_ERROR_NO_IMAGE, "The folder holds no .fsc file");
  return files->len > 0 ? g_steal_pointer (&files) : NULL;
}

static gboolean
verify_all (Verification *verification, const GPtrArray *files, double bytes, GError **error)
{
  double done = 0;

  for (guint i = 0; i < files->len; i++)
    {
      const FscMember *file = files->pdata[i];
      FscProgress part
          = fsc_progress_part (&verification->invocation->progress, done / MAX (bytes, 1),
                               (done + file->size) / MAX (bytes, 1));

      done += file->size;
      if (!verify_file (verification, file->path, part, error))
        return FALSE;
    }
  for (guint i = 0; verification->tasks && i < verification->tasks->len; i++)
    {
      const FscTask *task = verification->tasks->pdata[i];

      tell_fault (verification, task->input,
                  task->failure ? task->failure->message : "No .fsc file holds this series");
    }
  return TRUE;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  const char *const *inputs = invocation->inputs;
  double bytes = 0;
  g_autoptr (GPtrArray) files = list_files (inputs[0], &bytes, error);
  g_autoptr (JsonArray) rows = json_array_new ();
  g_autoptr (JsonArray) faults = json_array_new ();
  g_autoptr (FscCatalogue) catalogue = NULL;
  g_autoptr (GPtrArray) tasks = NULL;

  if (!files)
    return FALSE;
  invocation->sample_ns = SAMPLE_NS;
  fsc_invocation_expect (invocation, bytes * SAMPLES_A_BYTE);
  if (inputs[1] && g_file_test (inputs[0], G_FILE_TEST_IS_DIR))
    {
      FscProgress scanning = fsc_progress_part (&invocation->progress, 0, 0);

      catalogue = fsc_catalogue_scan (inputs + 1, &scanning, error);
      if (!catalogue)
        return FALSE;
      tasks = fsc_batch_plan (catalogue, inputs + 1, 1, 1);
    }

  Verification verification
      = { invocation, inputs[1] ? inputs + 1 : NULL, tasks, catalogue, rows, faults };

  if (!fsc_invocation_start (invocation, error) || !verify_all (&verification, files, bytes, error))
    return FALSE;

  JsonObject *result = invocation->result;
  guint count = json_array_get_length (faults);

  fsc_result_set_number (result, "verified", files->len - verification.failed);
  fsc_result_set_number (result, "failed", verification.failed);
  fsc_result_set_text (result, "source", inputs[1]);
  json_object_set_array_member (result, "faults", json_array_ref (faults));
  json_object_set_array_member (result, "files", json_array_ref (rows));
  invocation->tells_of_failure = TRUE;
  return count == 0
         || fsc_fail (error, FSC_ERROR_DAMAGED, "%u %s found", count,
                      count == 1 ? "fault was" : "faults were");
}

const FscSubcommand fsc_command_verify = {
  .name = "verify",
  .synopsis = "IN.fsc|FOLDER [SOURCE]",
  .summary = "Decode everything, and compare it with its source",
  .least_inputs = 1,
  .most_inputs = 2,
  .wants_device = TRUE,
  .run = run,
};
