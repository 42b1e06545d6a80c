/* A file that a failed copy emptied says nothing of itself, so it is judged by its name. Where that
 * leaves a choice of series, all of them answer for it. */
#include "codec/io/dicom.h"
#include "codec/io/walk.h"

/* Files in one folder whose names are alike, each with its group. */
typedef struct
{
  const char *path;
  FscFileGroup *group;
} Member;

struct FscNameIndex
{
  const GPtrArray *groups;
  GHashTable *by_pattern; /* of the numbers in a name; to an array of Member */
  GHashTable *by_ending;  /* of DICOM files alone */
};

static const char *
get_name (const char *path)
{
  const char *slash = strrchr (path, G_DIR_SEPARATOR);

  return slash ? slash + 1 : path;
}

/* The folder and the ending. A name without one counts by whether it has a number, which a README
 * or a LOCKFILE has not. The last part of a UID is no ending. */
static char *
make_ending_key (const char *path)
{
  const char *name = get_name (path), *dot = strrchr (name, '.');
  gboolean has_ending = dot && g_ascii_isalpha (dot[1]);
  g_autofree char *lower = g_ascii_strdown (has_ending ? dot : "", -1);

  if (!has_ending && !strpbrk (name, G_CSET_DIGITS))
    return g_strdup_printf ("%.*s%zu", (int)(name - path), path, strlen (name));
  return g_strdup_printf ("%.*s*%s", (int)(name - path), path, lower);
}

/* Takes `key`, which may be NULL. */
static void
add_member (GHashTable *table, char *key, Member member)
{
  GArray *members = key ? g_hash_table_lookup (table, key) : NULL;

  if (key && !members)
    {
      members = g_array_new (FALSE, FALSE, sizeof member);
      g_hash_table_insert (table, g_steal_pointer (&key), members);
    }
  if (members)
    g_array_append_val (members, member);
  g_free (key);
}

static int
compare_members (gconstpointer a, gconstpointer b)
{
  return fsc_compare_naturally (((const Member *)a)->path, ((const Member *)b)->path);
}

static void
sort_members (gpointer key, gpointer members, gpointer data)
{
  g_array_sort (members, compare_members);
}

FscNameIndex *
fsc_name_index_new (const GPtrArray *groups)
{
  FscNameIndex *self = g_new (FscNameIndex, 1);

  self->groups = groups;
  self->by_pattern
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  self->by_ending
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
  for (guint i = 0; i < groups->len; i++)
    {
      FscFileGroup *group = groups->pdata[i];

      for (guint k = 0; k < group->files->len; k++)
        {
          const FscImageFile *file = group->files->pdata[k];

          add_member (self->by_pattern, fsc_path_make_pattern (file->path),
                      (Member){ file->path, group });
          if (file->format == &fsc_format_dicom)
            add_member (self->by_ending, make_ending_key (file->path),
                        (Member){ file->path, group });
        }
    }
  g_hash_table_foreach (self->by_pattern, sort_members, NULL);
  return self;
}

void
fsc_name_index_free (FscNameIndex *names)
{
  g_hash_table_unref (names->by_pattern);
  g_hash_table_unref (names->by_ending);
  g_free (names);
}

static const GArray *
find_by_pattern (const FscNameIndex *self, const char *path)
{
  g_autofree char *key = fsc_path_make_pattern (path);

  return key ? g_hash_table_lookup (self->by_pattern, key) : NULL;
}

static const GArray *
find_by_ending (const FscNameIndex *self, const char *path)
{
  g_autofree char *key = make_ending_key (path);

  return g_hash_table_lookup (self->by_ending, key);
}

static gboolean
is_text (const char *path, GBytes *bytes)
{
  guint8 head[FSC_HEAD_BYTES];
  gsize size = bytes ? MIN (g_bytes_get_size (bytes), sizeof head) : fsc_read_head (path, head);

  return size > 0 && !memchr (bytes ? g_bytes_get_data (bytes, NULL) : head, '\0', size);
}

gboolean
fsc_name_index_suggest_image (const FscNameIndex *names, const char *path, GBytes *bytes)
{
  /* macOS leaves a "._" file beside each one that it copies. */
  if (*get_name (path) == '.')
    return FALSE;
  return find_by_pattern (names, path) || (find_by_ending (names, path) && !is_text (path, bytes));
}

static void
add_failure (FscFileGroup *group, FscFailure *failure)
{
  if (!g_ptr_array_find (group->failures, failure, NULL))
    g_ptr_array_add (group->failures, failure);
  failure->in_series = TRUE;
}

/* A radiograph or a cine loop is whole by itself; a lone slice is not. */
static gboolean
may_lack_files (const FscFileGroup *group)
{
  const FscImageFile *file = group->files->pdata[0];

  return group->files->len > 1 || file->layout.is_part_of_volume;
}

static void
assign_by_uid (const FscNameIndex *self, FscFailure *failure, const char *uid)
{
  for (guint i = 0; i < self->groups->len; i++)
    {
      FscFileGroup *group = self->groups->pdata[i];
      const FscImageFile *file = group->files->pdata[0];

      if (g_strcmp0 (fsc_meta_get_text (fsc_image_file_get_meta (file, 0), FSC_TEXT_SERIES_UID),
                     uid)
              == 0
          && (file->layout.n_frames == 1 || may_lack_files (group)))
        add_failure (group, failure);
    }
}

/* Whether each series has one run of the names, as where a scanner numbers its files. */
static gboolean
are_in_runs (const GArray *members)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  const Member *member = (const Member *)members->data;

  for (guint i = 0; i < members->len; i++)
    if ((i == 0 || member[i].group != member[i - 1].group)
        && !g_hash_table_add (seen, member[i].group))
      return FALSE;
  return TRUE;
}

static void
assign_by_pattern (const GArray *members, FscFailure *failure)
{
  const Member *member = (const Member *)members->data;
  gboolean is_next_enough = are_in_runs (members);
  guint after = 0;

  while (after < members->len && fsc_compare_naturally (member[after].path, failure->path) < 0)
    after++;
  for (guint i = 0; i < members->len; i++)
    if ((!is_next_enough || i == after || i + 1 == after) && may_lack_files (member[i].group))
      add_failure (member[i].group, failure);
}

void
fsc_name_index_assign (const FscNameIndex *names, FscFailure *failure, GBytes *bytes)
{
  g_autofree char *uid = fsc_dicom_peek_series_uid (failure->path, bytes);
  const GArray *numbered = find_by_pattern (names, failure->path);
  const GArray *alike = find_by_ending (names, failure->path);

  if (uid)
    assign_by_uid (names, failure, uid);
  else if (numbered)
    assign_by_pattern (numbered, failure);
  else
    for (guint i = 0; alike && i < alike->len; i++)
      if (g_array_index (alike, Member, i).group->files->len > 1)
        add_failure (g_array_index (alike, Member, i).group, failure);
}
