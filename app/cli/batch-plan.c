#include "app/cli/batch-plan.h"

#include "app/cli/invocation.h"
#include "codec/base/error.h"
#include "codec/file/checksum.h"

/* Leaves room within a file name's 255 bytes for a suffix, the ending and the draft's name. */
#define MAX_STEM_BYTES 200

/* Longer, and what follows a dot is part of the name, as in a DICOM UID. */
#define MAX_ENDING_BYTES 5

static void
task_free (gpointer data)
{
  FscTask *task = data;

  g_free (task->input);
  g_free (task->name);
  g_clear_pointer (&task->series, fsc_series_unref);
  g_clear_error (&task->failure);
  g_free (task);
}

static void
add_failure (GPtrArray *tasks, const char *path, GError *failure)
{
  FscTask *task = g_new0 (FscTask, 1);

  task->input = g_strdup (path);
  task->failure = failure;
  g_ptr_array_add (tasks, task);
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
  task->name = make_relative (inputs, task->input);
  if (!paths[1])
    {
      if (g_str_has_suffix (task->name, ".nii.gz"))
        remove_ending (task->name);
      remove_ending (task->name);
    }

  char *slash = strrchr (task->name, '/');
  char *stem = slash ? slash + 1 : task->name;

  if (strlen (stem) > MAX_STEM_BYTES)
    *g_utf8_prev_char (stem + MAX_STEM_BYTES) = '\0';
  return task;
}

/* Series that would share a name, on a file system that ignores case too, each get a suffix from
 * the path of their first file. */
static void
finish_names (GPtrArray *tasks)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) shared = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint i = 0; i < tasks->len; i++)
    {
      const FscTask *task = tasks->pdata[i];

      if (!g_hash_table_add (seen, g_ascii_strdown (task->name, -1)))
        g_hash_table_add (shared, g_ascii_strdown (task->name, -1));
    }
  for (guint i = 0; i < tasks->len; i++)
    {
      FscTask *task = tasks->pdata[i];
      g_autofree char *stem = task->name;
      g_autofree char *key = g_ascii_strdown (stem, -1);
      const char *path = fsc_series_get_paths (task->series)[0];

      task->name
          = g_hash_table_contains (shared, key)
                ? g_strdup_printf ("%s-%08x.fsc", stem, fsc_checksum_add (0, path, strlen (path)))
                : g_strconcat (stem, ".fsc", NULL);
    }
}

static void
add_failures (GPtrArray *tasks, const FscCatalogue *catalogue, const char *const *inputs)
{
  for (guint i = 0; i < catalogue->failures->len; i++)
    {
      const FscFailure *failure = catalogue->failures->pdata[i];

      add_failure (tasks, failure->path, g_error_copy (failure->error));
    }

  /* A file that was named, and not merely found, was meant to be an image. */
  for (guint i = 0; i < catalogue->strays->len; i++)
    {
      const char *path = catalogue->strays->pdata[i];
      g_autofree char *name = g_filename_display_name (path);

      if (g_strv_contains (inputs, path))
        add_failure (
            tasks, path,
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
  finish_names (all);
  add_failures (all, catalogue, inputs);
  for (guint i = 0; i < all->len; i++)
    if ((int)i % shards == shard - 1)
      g_ptr_array_add (tasks, all->pdata[i]);
    else
      task_free (all->pdata[i]);
  return tasks;
}
