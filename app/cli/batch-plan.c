#include "app/cli/batch-plan.h"

#include "app/cli/invocation.h"
#include "codec/base/error.h"
#include "codec/file/checksum.h"
#include "codec/file/reader.h"

#include <glib/gstdio.h>

/* Leaves room within a file name's 255 bytes for a suffix, the ending and the temporary file's
 * name. */
#define MAX_STEM_BYTES 200

/* Longer, and what follows a dot is part of the name, as in a DICOM UID. */
#define MAX_ENDING_BYTES 5

#define KEY_DIGITS 8

static void
task_free (gpointer data)
{
  FscTask *task = data;

  g_free (task->input);
  g_free (task->stem);
  g_clear_pointer (&task->series, fsc_series_unref);
  g_clear_error (&task->failure);
  g_free (task);
}

/* `path` as seen from inside the only input, or else from beside its own. */
static char *
make_relative (const char *const *inputs, const char *path)
{
  int index = fsc_inputs_find (inputs, path);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFile) input = g_file_new_for_path (index < 0 ? path : inputs[index]);
  g_autoptr (GFile) parent = g_file_get_parent (input);
  char *relative = g_file_get_relative_path (inputs[1] && parent ? parent : input, file);

  return relative ? relative : g_file_get_basename (file);
}

/* The same on every machine, and spread evenly. */
static int
make_key (const char *place, const char *uid)
{
  g_autofree char *text = g_strjoin ("\n", place, uid, NULL);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, text, -1);

  digest[KEY_DIGITS] = '\0';
  return MAX (g_ascii_strtoll (digest, NULL, 16) / 2, 1);
}

static void
add_failure (GPtrArray *tasks, const char *const *inputs, const char *path, GError *failure)
{
  FscTask *task = g_new0 (FscTask, 1);
  g_autofree char *place = make_relative (inputs, path);

  task->input = g_strdup (path);
  task->shard_key = make_key (place, NULL);
  task->failure = failure;
  g_ptr_array_add (tasks, task);
}

static void
remove_ending (char *name)
{
  char *dot = strrchr (name, '.');

  if (dot && dot > name && dot[-1] != '/' && g_ascii_isalpha (dot[1]) && !strchr (dot, '/')
      && strlen (dot + 1) <= MAX_ENDING_BYTES)
    *dot = '\0';
}

/* Gives the task a name without an ending, which others may share. */
static FscTask *
task_new (FscSeries *series, const char *const *inputs)
{
  const char *const *paths = fsc_series_get_paths (series);
  FscTask *task = g_new0 (FscTask, 1);

  task->series = fsc_series_ref (series);
  task->input = paths[1] ? g_path_get_dirname (paths[0]) : g_strdup (paths[0]);
  task->stem = make_relative (inputs, task->input);
  task->key = task->shard_key = make_key (
      task->stem, fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_SERIES_UID));
  if (!paths[1])
    {
      if (g_str_has_suffix (task->stem, ".nii.gz"))
        remove_ending (task->stem);
      remove_ending (task->stem);
    }

  char *slash = strrchr (task->stem, '/');
  char *stem = slash ? slash + 1 : task->stem;

  if (strlen (stem) > MAX_STEM_BYTES)
    *g_utf8_prev_char (stem + MAX_STEM_BYTES) = '\0';
  return task;
}

/* When the first of its files came to be where it is. Copying a file with its times does not hide
 * that. */
static gint64
get_arrival_ns (const FscTask *task)
{
  gint64 earliest = G_MAXINT64;
  GStatBuf status;

  for (const char *const *path = fsc_series_get_paths (task->series); *path; path++)
    if (g_stat (*path, &status) == 0)
      earliest = MIN (earliest, status.st_ctim.tv_sec * G_GINT64_CONSTANT (1000000000)
                                    + status.st_ctim.tv_nsec);
  return earliest;
}

/* `rivals` share a stem. Those with one key too, such as a localiser under its series' UID, are
 * told apart by their first files. */
static void
settle_rivals (gpointer stem, gpointer value, gpointer unused)
{
  GPtrArray *rivals = value;
  g_autoptr (GHashTable) keys = g_hash_table_new (NULL, NULL);
  guint senior = 0;
  gint64 earliest = G_MAXINT64;

  for (guint i = 0; rivals->len > 1 && i < rivals->len; i++)
    {
      gint64 arrival = get_arrival_ns (rivals->pdata[i]);

      senior = arrival < earliest ? i : senior;
      earliest = MIN (earliest, arrival);
    }
  g_hash_table_add (keys, GINT_TO_POINTER (((FscTask *)rivals->pdata[senior])->key));
  for (guint i = 0; i < rivals->len; i++)
    {
      FscTask *task = rivals->pdata[i];

      task->is_senior = i == senior;
      while (!task->is_senior && !g_hash_table_add (keys, GINT_TO_POINTER (task->key)))
        {
          g_autofree char *first = g_path_get_basename (fsc_series_get_paths (task->series)[0]);
          g_autofree char *key = g_strdup_printf ("%x", task->key);

          task->key = make_key (key, first);
        }
    }
}

/* Stems that differ only in case are one name on some file systems. */
static void
find_rivals (GPtrArray *tasks)
{
  g_autoptr (GHashTable) by_stem
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);

  for (guint i = 0; i < tasks->len; i++)
    {
      g_autofree char *stem = g_ascii_strdown (((FscTask *)tasks->pdata[i])->stem, -1);

      if (!g_hash_table_contains (by_stem, stem))
        g_hash_table_insert (by_stem, g_strdup (stem), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_stem, stem), tasks->pdata[i]);
    }
  g_hash_table_foreach (by_stem, settle_rivals, NULL);
}

char *
fsc_task_get_output (const FscTask *task, const char *folder)
{
  const char *first = fsc_series_get_paths (task->series)[0];
  g_autofree char *stem = g_build_filename (folder, task->stem, NULL);
  g_autofree char *plain = g_strconcat (stem, ".fsc", NULL);
  g_autofree char *keyed = g_strdup_printf ("%s-%08x.fsc", stem, task->key);
  g_autofree char *of_release_1
      = g_strdup_printf ("%s-%08x.fsc", stem, fsc_checksum_add (0, first, strlen (first)));

  if (g_file_test (keyed, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&keyed);
  if (g_file_test (of_release_1, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&of_release_1);

  g_autoptr (FscReader) holder
      = g_file_test (plain, G_FILE_TEST_IS_REGULAR) ? fsc_reader_open (plain, NULL) : NULL;
  int key = holder ? holder->header.settings.batch_key : 0;

  return (key ? key == task->key : task->is_senior) ? g_steal_pointer (&plain)
                                                    : g_steal_pointer (&keyed);
}

static void
add_failures (GPtrArray *tasks, const FscCatalogue *catalogue, const char *const *inputs)
{
  for (guint i = 0; i < catalogue->failures->len; i++)
    {
      const FscFailure *failure = catalogue->failures->pdata[i];

      if (!failure->in_series)
        add_failure (tasks, inputs, failure->path, g_error_copy (failure->error));
    }

  /* A file that was named, and not merely found, was meant to be an image. */
  for (guint i = 0; i < catalogue->strays->len; i++)
    {
      const char *path = catalogue->strays->pdata[i];
      g_autofree char *name = g_filename_display_name (path);

      if (g_strv_contains (inputs, path))
        add_failure (
            tasks, inputs, path,
            g_error_new (FSC_ERROR, FSC_ERROR_NO_IMAGE, "%s holds no image to encode", name));
    }
}

GPtrArray *
fsc_batch_plan (const FscCatalogue *catalogue, const char *const *inputs, int shard, int shards)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  GPtrArray *tasks = g_ptr_array_new_with_free_func (task_free);

  for (guint i = 0; i < catalogue->series->len; i++)
    g_ptr_array_add (all, task_new (catalogue->series->pdata[i], inputs));
  find_rivals (all);
  add_failures (all, catalogue, inputs);
  for (guint i = 0; i < all->len; i++)
    if (((FscTask *)all->pdata[i])->shard_key % shards == shard - 1)
      g_ptr_array_add (tasks, all->pdata[i]);
    else
      task_free (all->pdata[i]);
  return tasks;
}
