/* Which DICOM files make a series, and in what order. */
#include <math.h>

#include "codec/io/dicom/dicom.h"

/* Slices closer than this are in one place, and only rounding tells them apart. */
#define DEPTH_RESOLUTION_MM 1e-5

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static double
get_rounded_depth (const FscSlicePlace *place, const double *normal)
{
  return normal ? round (fsc_vector_dot (place->geometry->position, normal) / DEPTH_RESOLUTION_MM)
                : 0;
}

static int
compare_places (gconstpointer first, gconstpointer second, gpointer normal)
{
  const FscSlicePlace *a = first, *b = second;
  double depth_a = get_rounded_depth (a, normal), depth_b = get_rounded_depth (b, normal);

  if (a->stack != b->stack)
    return COMPARE (a->stack, b->stack);
  if (a->time != b->time)
    return COMPARE (a->time, b->time);
  return depth_a != depth_b ? COMPARE (depth_a, depth_b) : COMPARE (a->number, b->number);
}

void
fsc_dicom_sort_slices (GArray *places)
{
  const FscGeometry *first = g_array_index (places, FscSlicePlace, 0).geometry;
  gboolean is_volume = TRUE;
  double normal[3];

  for (guint i = 0; i < places->len; i++)
    {
      const FscGeometry *geometry = g_array_index (places, FscSlicePlace, i).geometry;

      is_volume &= geometry->has_position && fsc_geometry_is_parallel (geometry, first);
    }
  fsc_geometry_get_normal (first, normal);
  g_array_sort_with_data (places, compare_places, is_volume ? normal : NULL);
}

/* Files with equal keys are one series. One of many frames is a series by itself, and those that
 * name no series go by their folder. */
static char *
make_key (const FscImageFile *file)
{
  const FscFileLayout *layout = &file->layout;
  const char *uid = fsc_meta_get_text (fsc_image_file_get_meta (file, 0), FSC_TEXT_SERIES_UID);
  g_autofree char *folder = g_path_get_dirname (file->path);

  if (layout->n_frames > 1)
    return g_strdup (file->path);
  return g_strdup_printf ("%s %dx%dx%d %d %d %d", uid ? uid : folder, layout->shape.width,
                          layout->shape.height, layout->shape.channels, layout->shape.lowest < 0,
                          layout->is_wide, layout->is_float);
}

static void
sort_files (GPtrArray *files)
{
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (FscSlicePlace));

  for (guint i = 0; i < files->len; i++)
    {
      FscImageFile *file = files->pdata[i];
      FscSlicePlace place = {
        .geometry = &fsc_image_file_get_meta (file, 0)->geometry,
        .number = fsc_dicom_get_instance_number (file),
        .data = file,
      };

      g_array_append_val (places, place);
    }
  fsc_dicom_sort_slices (places);
  for (guint i = 0; i < files->len; i++)
    files->pdata[i] = g_array_index (places, FscSlicePlace, i).data;
}

static const FscMeta *
get_group_meta (gconstpointer element)
{
  const GPtrArray *files = *(GPtrArray *const *)element;

  return fsc_image_file_get_meta (files->pdata[0], 0);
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
  GPtrArray *groups = g_ptr_array_new_with_free_func ((GDestroyNotify)g_ptr_array_unref);

  for (guint i = 0; i < files->len; i++)
    {
      g_autofree char *key = make_key (files->pdata[i]);
      GPtrArray *group = g_hash_table_lookup (by_key, key);

      if (!group)
        {
          group = g_ptr_array_new ();
          g_ptr_array_add (groups, group);
          g_hash_table_insert (by_key, g_steal_pointer (&key), group);
        }
      g_ptr_array_add (group, files->pdata[i]);
    }
  for (guint i = 0; i < groups->len; i++)
    sort_files (groups->pdata[i]);
  g_ptr_array_sort (groups, compare_groups);
  return groups;
}
