#include "codec/io/file-group.h"

#include "codec/base/limits.h"

FscMeta *
fsc_file_frame_edit_meta (FscFileFrame *frame)
{
  g_autoptr (FscMeta) shared = frame->meta;

  frame->meta = fsc_meta_copy (shared);
  return frame->meta;
}

FscFileGroup *
fsc_file_group_new (FscImageFile *first)
{
  FscFileGroup *group = g_new (FscFileGroup, 1);

  *group = (FscFileGroup){ g_ptr_array_new (), g_ptr_array_new (),
                           g_ptr_array_new_with_free_func (g_free) };
  g_ptr_array_add (group->files, first);
  return group;
}

void
fsc_file_group_free (FscFileGroup *group)
{
  g_ptr_array_unref (group->files);
  g_ptr_array_unref (group->failures);
  g_ptr_array_unref (group->notices);
  g_free (group);
}

char *
fsc_file_group_make_shape_key (const FscImageFile *file)
{
  const FscFileLayout *layout = &file->layout;
  FscShape shape = fsc_orientation_get_shape (layout->turn, &layout->shape);

  return g_strdup_printf ("%dx%dx%d %d %d %d", shape.width, shape.height, shape.channels,
                          shape.lowest < 0, layout->is_wide, layout->is_float);
}

char *
fsc_path_make_pattern (const char *path)
{
  const char *slash = strrchr (path, G_DIR_SEPARATOR);
  const char *name = slash ? slash + 1 : path;

  if (!strpbrk (name, G_CSET_DIGITS))
    return NULL;

  GString *pattern = g_string_new_len (path, name - path);

  for (const char *c = name; *c; c += MAX (strspn (c, G_CSET_DIGITS), 1))
    g_string_append_c (pattern, g_ascii_isdigit (*c) ? '#' : *c);
  return g_string_free (pattern, FALSE);
}

/* Each file is one slice, of any number of channels. A picture that was scaled from floating point
 * has a scale of its own, which a series cannot. */
static gboolean
are_slices (const GPtrArray *files)
{
  const FscImageFile *first = files->pdata[0];
  g_autofree char *first_key = fsc_file_group_make_shape_key (first);

  for (guint i = 0; i < files->len; i++)
    {
      const FscImageFile *file = files->pdata[i];
      const FscMeta *meta = fsc_meta_or_default (fsc_image_file_get_meta (file, 0));
      g_autofree char *key = fsc_file_group_make_shape_key (file);

      if (file->layout.n_frames != first->layout.n_frames
          || file->layout.n_frames != MAX (meta->dimensions.channels, 1)
          || !g_str_equal (key, first_key)
          || (file->layout.shape.lowest < 0
              && !fsc_shape_equal (&file->layout.shape, &first->layout.shape))
          || meta->quantiser.present)
        return FALSE;
    }
  return files->len <= FSC_MAX_FRAMES;
}

/* The last number in a path that has one. */
static double
get_last_number (const char *path)
{
  const char *start = path + strlen (path);

  while (!g_ascii_isdigit (start[-1]))
    start--;
  while (start > path && g_ascii_isdigit (start[-1]))
    start--;
  return (double)g_ascii_strtoull (start, NULL, 10);
}

/* Pictures have no positions, so only their names can show that a slice is missing: they rise, at
 * least half of them by the least step, and not all. */
static void
note_skipped_numbers (FscFileGroup *group)
{
  FscImageFile **files = (FscImageFile **)group->files->pdata;
  g_autofree char *pattern = fsc_path_make_pattern (files[0]->path);
  g_autofree double *steps = g_new (double, group->files->len);
  double least = G_MAXDOUBLE;
  guint first = 0, n_gaps = 0;

  for (guint i = 1; i < group->files->len; i++)
    {
      g_autofree char *own = fsc_path_make_pattern (files[i]->path);

      if (!pattern || g_strcmp0 (own, pattern) != 0)
        return;
      steps[i] = get_last_number (files[i]->path) - get_last_number (files[i - 1]->path);
      least = MIN (least, steps[i]);
    }
  for (guint i = 1; i < group->files->len; i++)
    if (steps[i] > least && n_gaps++ == 0)
      first = i;
  if (n_gaps == 0 || least <= 0 || 2 * n_gaps >= group->files->len)
    return;

  g_autofree char *name = g_filename_display_basename (files[first]->path);

  g_ptr_array_add (
      group->notices,
      g_strdup_printf ("Slices may be missing: the files' numbers have %u %s, the first before %s.",
                       n_gaps, n_gaps == 1 ? "gap" : "gaps", name));
}

gboolean
fsc_group_as_stack (const GPtrArray *files, GPtrArray *groups)
{
  if (files->len == 0 || !are_slices (files))
    return FALSE;

  FscFileGroup *group = fsc_file_group_new (files->pdata[0]);

  for (guint i = 1; i < files->len; i++)
    g_ptr_array_add (group->files, files->pdata[i]);
  note_skipped_numbers (group);
  g_ptr_array_add (groups, group);
  return TRUE;
}

void
fsc_group_numbered_images (const GPtrArray *files, GHashTable *named, GPtrArray *groups)
{
  g_autoptr (GHashTable) by_pattern = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);

  for (guint i = 0; i < files->len; i++)
    {
      const FscImageFile *file = files->pdata[i];
      g_autofree char *pattern
          = g_hash_table_contains (named, file->path) ? NULL : fsc_path_make_pattern (file->path);
      GPtrArray *set = pattern ? g_hash_table_lookup (by_pattern, pattern) : NULL;

      if (!set)
        {
          set = g_ptr_array_new ();
          g_ptr_array_add (sets, set);
          if (pattern)
            g_hash_table_insert (by_pattern, g_steal_pointer (&pattern), set);
        }
      g_ptr_array_add (set, files->pdata[i]);
    }
  for (guint i = 0; i < sets->len; i++)
    {
      const GPtrArray *set = sets->pdata[i];

      if (!fsc_group_as_stack (set, groups))
        for (guint k = 0; k < set->len; k++)
          g_ptr_array_add (groups, fsc_file_group_new (set->pdata[k]));
    }
}
