#include "codec/image/series.h"

#include "codec/base/error.h"

struct FscSeries
{
  const FscSeriesSource *source;
  gpointer data;
  FscShape shape;
  int n_frames;
  GArray *paths; /* of strings; ends with NULL */
  int group_frames;
  GPtrArray *notices, *faults; /* of strings */
};

static void
clear_path (gpointer data)
{
  g_free (*(char **)data);
}

FscSeries *
fsc_series_new (const FscSeriesSource *source, gpointer data, const FscShape *shape, int n_frames)
{
  FscSeries *series = g_atomic_rc_box_new (FscSeries);

  *series
      = (FscSeries){ source, data, *shape, n_frames, g_array_new (TRUE, TRUE, sizeof (char *)), 1 };
  g_array_set_clear_func (series->paths, clear_path);
  series->notices = g_ptr_array_new_with_free_func (g_free);
  series->faults = g_ptr_array_new_with_free_func (g_free);
  return series;
}

static FscImage *
images_read (gpointer data, int index, GError **error)
{
  return fsc_image_ref (g_ptr_array_index ((GPtrArray *)data, index));
}

static FscMeta *
images_get_meta (gpointer data, int index)
{
  const FscImage *image = g_ptr_array_index ((GPtrArray *)data, index);

  return image->meta;
}

FscSeries *
fsc_series_new_from_images (FscImage *const *images, int n_frames)
{
  static const FscSeriesSource source
      = { images_read, images_get_meta, (GDestroyNotify)g_ptr_array_unref };

  g_return_val_if_fail (n_frames > 0, NULL);

  GPtrArray *held = g_ptr_array_new_full (n_frames, (GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < n_frames; i++)
    g_ptr_array_add (held, fsc_image_ref (images[i]));
  return fsc_series_new (&source, held, &images[0]->shape, n_frames);
}

void
fsc_series_add_path (FscSeries *series, const char *path)
{
  char *copy = g_strdup (path);

  g_array_append_val (series->paths, copy);
}

void
fsc_series_add_notice (FscSeries *series, const char *notice)
{
  g_ptr_array_add (series->notices, g_strdup (notice));
}

void
fsc_series_add_fault (FscSeries *series, const char *message)
{
  g_ptr_array_add (series->faults, g_strdup (message));
}

void
fsc_series_inherit (FscSeries *series, const FscSeries *source)
{
  for (const char *const *path = fsc_series_get_paths (source); *path; path++)
    fsc_series_add_path (series, *path);
  for (guint i = 0; i < source->notices->len; i++)
    fsc_series_add_notice (series, source->notices->pdata[i]);
  for (guint i = 0; i < source->faults->len; i++)
    fsc_series_add_fault (series, source->faults->pdata[i]);
}

void
fsc_series_set_group_frames (FscSeries *series, int frames)
{
  series->group_frames = frames;
}

int
fsc_series_get_group_frames (const FscSeries *series)
{
  return series->group_frames;
}

FscSeries *
fsc_series_ref (FscSeries *series)
{
  return g_atomic_rc_box_acquire (series);
}

static void
series_clear (gpointer data)
{
  FscSeries *series = data;

  if (series->source->free)
    series->source->free (series->data);
  g_array_unref (series->paths);
  g_ptr_array_unref (series->notices);
  g_ptr_array_unref (series->faults);
}

void
fsc_series_unref (FscSeries *series)
{
  g_atomic_rc_box_release_full (series, series_clear);
}

int
fsc_series_get_n_frames (const FscSeries *series)
{
  return series->n_frames;
}

const FscShape *
fsc_series_get_shape (const FscSeries *series)
{
  return &series->shape;
}

const char *const *
fsc_series_get_paths (const FscSeries *series)
{
  return (const char *const *)series->paths->data;
}

char *
fsc_series_describe (const FscSeries *series)
{
  const char *const *paths = fsc_series_get_paths (series);
  const char *description
      = fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_SERIES_DESCRIPTION);

  if (description || !paths[0])
    return g_strdup (description ? description : "Untitled");
  if (!paths[1])
    return g_filename_display_basename (paths[0]);

  g_autofree char *absolute = g_canonicalize_filename (paths[0], NULL);
  g_autofree char *folder = g_path_get_dirname (absolute);

  return g_filename_display_basename (folder);
}

FscMeta *
fsc_series_get_meta (const FscSeries *series, int index)
{
  g_return_val_if_fail (index >= 0 && index < series->n_frames, NULL);

  return series->source->get_meta ? series->source->get_meta (series->data, index) : NULL;
}

FscImage *
fsc_series_read (FscSeries *series, int index, GError **error)
{
  if (index < 0 || index >= series->n_frames)
    {
      fsc_fail (error, FSC_ERROR_REQUEST, "There is no frame %" G_GINT64_FORMAT ": the last is %d",
                (gint64)index + 1, series->n_frames);
      return NULL;
    }
  return series->source->read (series->data, index, error);
}

gpointer
fsc_series_get_data (const FscSeries *series, const FscSeriesSource *source)
{
  return series->source == source ? series->data : NULL;
}

void
fsc_meta_add_missing (FscMeta *meta, const char *name)
{
  const char *earlier = meta->texts[FSC_TEXT_MISSING_FILES];
  g_autofree char *names = earlier ? g_strjoin (", ", earlier, name, NULL) : g_strdup (name);

  fsc_meta_set_text (meta, FSC_TEXT_MISSING_FILES, names);
  meta->n_missing_files++;
}

GStrv
fsc_series_list_notices (const FscSeries *series)
{
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (series, 0));
  const char *names = meta->texts[FSC_TEXT_MISSING_FILES], *kept = meta->texts[FSC_TEXT_NOTICE];
  g_auto (GStrv) lines = g_strsplit (kept ? kept : "", "\n", -1);
  g_autoptr (GStrvBuilder) notices = g_strv_builder_new ();

  if (meta->n_missing_files > 0)
    {
      g_autofree char *notice = g_strdup_printf (
          "The series is incomplete: %d of its files or frames could not be read%s%s.",
          meta->n_missing_files, names ? ": " : "", names ? names : "");

      g_strv_builder_add (notices, notice);
    }
  g_strv_builder_addv (notices, (const char **)lines);
  for (guint i = 0; i < series->notices->len; i++)
    g_strv_builder_add (notices, series->notices->pdata[i]);
  return g_strv_builder_end (notices);
}

gboolean
fsc_series_check_complete (const FscSeries *series, GError **error)
{
  g_autoptr (GString) message = g_string_new (NULL);

  for (guint i = 0; i < series->faults->len; i++)
    g_string_append_printf (message, "%s%s", i > 0 ? "; " : "", (char *)series->faults->pdata[i]);
  return series->faults->len == 0 || fsc_fail (error, FSC_ERROR_DAMAGED, "%s", message->str);
}
