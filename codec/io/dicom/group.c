/* Which DICOM files make a series. */
#include <math.h>

#include "codec/io/dicom.h"
#include "codec/io/dicom/facts.h"

/* More images than this, each in a plane of its own, are one series, such as a rotating MIP. */
#define MAX_LOCALISERS 3

/* A file with more planes than this is one sweep or rotation. */
#define MAX_PLANES 32

#define SPACING_TOLERANCE 0.01 /* as a share */
#define MAX_NAMED_COPIES 8

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static const FscGeometry *
get_geometry (const FscImageFile *file, int frame)
{
  return &fsc_image_file_get_meta (file, frame)->geometry;
}

/* Files with different keys are never one series. Those that name no series go by their folder. */
static char *
make_series_key (const FscImageFile *file)
{
  const FscDicomFacts *facts = fsc_dicom_get_facts (file);
  char *const *texts = fsc_image_file_get_meta (file, 0)->texts;
  const char *id = texts[FSC_TEXT_PATIENT_ID], *name = texts[FSC_TEXT_PATIENT_NAME];
  g_autofree char *folder = g_path_get_dirname (file->path);
  g_autofree char *shape = fsc_file_group_make_shape_key (file);
  g_autofree char *folded_name = g_utf8_casefold (name ? name : "", -1);

  return g_strdup_printf ("%s\n%s\n%s\n%s %d",
                          texts[FSC_TEXT_SERIES_UID] ? texts[FSC_TEXT_SERIES_UID] : folder,
                          id ? id : "", folded_name, shape, facts->is_localiser);
}

/* A checksum of the places, scales and pixels of all frames; NULL where one cannot be read. */
static char *
summarise (const FscImageFile *file)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  for (int i = 0; i < file->layout.n_frames; i++)
    {
      const FscMeta *meta = fsc_image_file_get_meta (file, i);
      const FscAcquisition *acquisition
          = &g_array_index (fsc_dicom_get_facts (file)->acquisitions, FscAcquisition, i);
      g_autoptr (FscImage) image = fsc_image_file_read (file, i, NULL);

      if (!image)
        return NULL;

      gsize count = fsc_shape_get_n_samples (&image->shape);

      g_checksum_update (checksum, (const guchar *)meta->geometry.position,
                         sizeof meta->geometry.position);
      g_checksum_update (checksum, (const guchar *)(double[]){ meta->slope, meta->intercept },
                         2 * sizeof (double));
      g_checksum_update (checksum, (const guchar *)acquisition, sizeof *acquisition);
      if (image->values)
        g_checksum_update (checksum, (const guchar *)image->values, count * sizeof *image->values);
      else
        g_checksum_update (checksum, (const guchar *)image->samples,
                           count * sizeof *image->samples);
    }
  return g_strdup (g_checksum_get_string (checksum));
}

/* Takes the copies out of `files`, and returns a table from each to its original. Anonymisers give
 * one UID to different images too, so files that share a UID are told apart by their content. */
static GHashTable *
remove_copies (GPtrArray *files)
{
  g_autoptr (GHashTable) first_of_uid = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) shared_uids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_content = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTable *originals = g_hash_table_new (NULL, NULL);
  guint n_kept = 0;

  for (guint i = 0; i < files->len; i++)
    {
      char *uid = fsc_dicom_get_facts (files->pdata[i])->instance_uid;

      if (uid && !g_hash_table_add (first_of_uid, uid))
        g_hash_table_add (shared_uids, uid);
    }
  for (guint i = 0; i < files->len; i++)
    {
      FscImageFile *file = files->pdata[i];
      const char *uid = fsc_dicom_get_facts (file)->instance_uid;
      g_autofree char *content
          = uid && g_hash_table_contains (shared_uids, uid) ? summarise (file) : NULL;
      g_autofree char *key = content ? g_strconcat (uid, content, NULL) : NULL;
      FscImageFile *original = key ? g_hash_table_lookup (by_content, key) : NULL;

      if (original)
        g_hash_table_insert (originals, file, original);
      else
        files->pdata[n_kept++] = file;
      if (key && !original)
        g_hash_table_insert (by_content, g_steal_pointer (&key), file);
    }
  g_ptr_array_set_size (files, n_kept);
  return originals;
}

/* `files` holds the copies, in order. */
static void
note_copies (FscFileGroup *group, const GPtrArray *files, GHashTable *originals)
{
  g_autoptr (GString) names = g_string_new (NULL);
  int count = 0;

  for (guint i = 0; i < files->len; i++)
    {
      const FscImageFile *file = files->pdata[i], *original = g_hash_table_lookup (originals, file);

      if (!original || !g_ptr_array_find (group->files, original, NULL)
          || ++count > MAX_NAMED_COPIES)
        continue;

      g_autofree char *name = g_filename_display_basename (file->path);

      g_string_append_printf (names, "%s%s", count > 1 ? ", " : "", name);
    }
  if (count > 0)
    g_ptr_array_add (group->notices,
                     g_strdup_printf ("%d %s of the series, and counted once: %s%s.", count,
                                      count == 1 ? "file is a duplicate copy of an instance"
                                                 : "files are duplicate copies of instances",
                                      names->str, count > MAX_NAMED_COPIES ? " and more" : ""));
}

/* A cine loop or a dose grid is a series by itself. */
static gboolean
stands_alone (const FscImageFile *file)
{
  return file->layout.n_frames > 1 && !file->layout.is_part_of_volume;
}

static gboolean
have_same_plane (const FscGeometry *a, const FscGeometry *b)
{
  if (!a->has_orientation || !b->has_orientation)
    return a->has_orientation == b->has_orientation;
  return fsc_geometry_is_parallel (a, b)
         && fabs (a->spacing_x / b->spacing_x - 1) < SPACING_TOLERANCE
         && fabs (a->spacing_y / b->spacing_y - 1) < SPACING_TOLERANCE;
}

static gboolean
are_alike (const FscImageFile *first, const FscImageFile *second)
{
  return !stands_alone (first) && !stands_alone (second)
         && have_same_plane (get_geometry (first, 0), get_geometry (second, 0));
}

static gboolean
is_lone_image (const FscFileGroup *group)
{
  return group->files->len == 1 && ((FscImageFile *)group->files->pdata[0])->layout.n_frames == 1;
}

static void
join_lone_images (GPtrArray *groups)
{
  FscFileGroup *joined = NULL;
  guint count = 0;

  for (guint i = 0; i < groups->len; i++)
    count += is_lone_image (groups->pdata[i]);
  for (guint i = 0; count > MAX_LOCALISERS && i < groups->len; i++)
    {
      FscFileGroup *group = groups->pdata[i];

      if (!is_lone_image (group))
        continue;
      if (!joined)
        joined = group;
      else
        {
          g_ptr_array_add (joined->files, group->files->pdata[0]);
          g_ptr_array_remove_index (groups, i--);
        }
    }
}

/* `all` have one series key. */
static void
split_by_plane (GPtrArray *all, GPtrArray *result)
{
  g_autoptr (GPtrArray) files = g_ptr_array_copy (all, NULL, NULL);
  g_autoptr (GHashTable) originals = remove_copies (files);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_file_group_free);

  for (guint i = 0; i < files->len; i++)
    {
      guint k = 0;

      while (k < groups->len
             && !are_alike (((FscFileGroup *)groups->pdata[k])->files->pdata[0], files->pdata[i]))
        k++;
      if (k < groups->len)
        g_ptr_array_add (((FscFileGroup *)groups->pdata[k])->files, files->pdata[i]);
      else
        g_ptr_array_add (groups, fsc_file_group_new (files->pdata[i]));
    }
  join_lone_images (groups);
  for (guint i = 0; i < groups->len && g_hash_table_size (originals) > 0; i++)
    note_copies (groups->pdata[i], all, originals);
  g_ptr_array_extend_and_steal (result, groups);
}

GPtrArray *
fsc_dicom_divide_by_plane (const FscFileGroup *group)
{
  const FscImageFile *file = group->files->pdata[0];

  if (group->files->len > 1 || file->format != &fsc_format_dicom
      || !fsc_dicom_get_facts (file)->is_enhanced)
    return NULL;

  g_autoptr (GPtrArray) planes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_array_unref);

  for (int frame = 0; frame < file->layout.n_frames; frame++)
    {
      const FscGeometry *geometry = get_geometry (file, frame);
      guint k = 0;

      while (k < planes->len
             && !have_same_plane (
                 get_geometry (file, g_array_index ((GArray *)planes->pdata[k], int, 0)), geometry))
        k++;
      if (k == MAX_PLANES || !geometry->has_orientation)
        return NULL;
      if (k == planes->len)
        g_ptr_array_add (planes, g_array_new (FALSE, FALSE, sizeof frame));
      g_array_append_val (planes->pdata[k], frame);
    }

  gboolean is_rotation
      = planes->len > MAX_LOCALISERS && planes->len == (guint)file->layout.n_frames;

  return planes->len > 1 && !is_rotation ? g_steal_pointer (&planes) : NULL;
}

static const FscMeta *
get_group_meta (gconstpointer element)
{
  const FscFileGroup *group = *(FscFileGroup *const *)element;

  return fsc_image_file_get_meta (group->files->pdata[0], 0);
}

static gint64
get_series_number (const FscMeta *meta)
{
  const char *number = meta->texts[FSC_TEXT_SERIES_NUMBER];

  return number ? g_ascii_strtoll (number, NULL, 10) : G_MAXINT64;
}

/* By patient, date, study and series number. */
static int
compare_groups (gconstpointer first, gconstpointer second)
{
  static const FscText keys[]
      = { FSC_TEXT_PATIENT_ID, FSC_TEXT_STUDY_DATE, FSC_TEXT_STUDY_DESCRIPTION };
  const FscMeta *a = get_group_meta (first), *b = get_group_meta (second);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      int order = g_strcmp0 (a->texts[keys[i]], b->texts[keys[i]]);

      if (order != 0)
        return order;
    }
  return COMPARE (get_series_number (a), get_series_number (b));
}

GPtrArray *
fsc_dicom_group_files (const GPtrArray *files)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) sets = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_file_group_free);

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *key = make_series_key (files->pdata[i]);
      GPtrArray *set = g_hash_table_lookup (by_key, key);

      if (!set)
        {
          set = g_ptr_array_new ();
          g_ptr_array_add (sets, set);
          g_hash_table_insert (by_key, g_steal_pointer (&key), set);
        }
      g_ptr_array_add (set, files->pdata[i]);
    }
  for (guint i = 0; i < sets->len; i++)
    split_by_plane (sets->pdata[i], groups);
  g_ptr_array_sort (groups, compare_groups);
  return groups;
}
