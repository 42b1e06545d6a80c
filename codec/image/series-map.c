#include "codec/image/series.h"

#include "codec/base/error.h"

typedef struct
{
  FscSeries *source;
  FscSeriesMap map;
  GPtrArray *metas;
  int *frames; /* of the source */
} Mapped;

static FscMeta *
mapped_get_meta (gpointer data, int index)
{
  return ((Mapped *)data)->metas->pdata[index];
}

static FscImage *
mapped_read (gpointer data, int index, GError **error)
{
  const Mapped *self = data;
  const FscSeriesMap *map = &self->map;
  g_autoptr (FscImage) image = map->read
                                   ? map->read (self->source, self->frames[index], map->data, error)
                                   : fsc_series_read (self->source, self->frames[index], error);

  if (!image || image->meta == self->metas->pdata[index])
    return g_steal_pointer (&image);
  return fsc_image_new_with_meta (image, self->metas->pdata[index]);
}

static void
mapped_free (gpointer data)
{
  Mapped *self = data;

  if (self->map.free)
    self->map.free (self->map.data);
  fsc_series_unref (self->source);
  g_ptr_array_unref (self->metas);
  g_free (self->frames);
  g_free (self);
}

FscSeries *
fsc_series_new_mapped (FscSeries *source, const FscSeriesMap *map)
{
  static const FscSeriesSource kind = { mapped_read, mapped_get_meta, mapped_free };
  int count = map->count > 0 ? map->count : fsc_series_get_n_frames (source) - map->first;
  Mapped *self = g_new (Mapped, 1);

  *self = (Mapped){ fsc_series_ref (source), *map,
                    g_ptr_array_new_full (count, (GDestroyNotify)fsc_meta_unref),
                    g_new (int, count) };
  for (int i = 0; i < count; i++)
    {
      self->frames[i] = map->frames ? map->frames[i] : map->first + i;

      FscMeta *meta = map->metas ? map->metas[i] : fsc_series_get_meta (source, self->frames[i]);

      g_ptr_array_add (self->metas,
                       map->derive_meta ? map->derive_meta (meta, map->data) : fsc_meta_ref (meta));
    }

  FscSeries *series = fsc_series_new (
      &kind, self, map->shape ? map->shape : fsc_series_get_shape (source), count);

  fsc_series_set_group_frames (series, fsc_series_get_group_frames (source));
  fsc_series_inherit (series, source);
  return series;
}

static FscMeta *
strip (FscMeta *meta, gpointer data)
{
  return fsc_meta_new_stripped (meta);
}

FscSeries *
fsc_series_new_without_identity (FscSeries *source)
{
  return fsc_series_new_mapped (source, &(FscSeriesMap){ .derive_meta = strip });
}

GStrv
fsc_series_list_strip_notices (const FscSeries *series)
{
  g_autoptr (GStrvBuilder) notices = g_strv_builder_new ();
  gboolean is_burned_in = FALSE, has_overlays = FALSE;

  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      const FscMeta *meta = fsc_series_get_meta (series, i);

      is_burned_in |= g_strcmp0 (fsc_meta_get_text (meta, FSC_TEXT_BURNED_IN), "YES") == 0;
      has_overlays |= fsc_meta_has_overlays (meta);
    }
  if (is_burned_in)
    g_strv_builder_add (notices, "The source says Burned In Annotation YES: text in the pixels may "
                                 "still identify the patient.");
  if (has_overlays)
    g_strv_builder_add (notices,
                        "Overlay planes may hold names, and were left out with the metadata.");
  return g_strv_builder_end (notices);
}

static FscMeta *
record_missing (FscMeta *meta, gpointer data)
{
  const GPtrArray *names = data;
  FscMeta *copy = fsc_meta_copy (meta);

  for (guint i = 0; i < names->len; i++)
    fsc_meta_add_missing (copy, names->pdata[i]);
  return copy;
}

static char *
name_frame (const FscSeries *series, int index)
{
  const char *const *paths = fsc_series_get_paths (series);

  if ((int)g_strv_length ((char **)paths) == fsc_series_get_n_frames (series))
    return g_filename_display_basename (paths[index]);
  return g_strdup_printf ("frame %d", index + 1);
}

FscSeries *
fsc_series_new_readable (FscSeries *source, const FscProgress *progress, GError **error)
{
  int n_frames = fsc_series_get_n_frames (source), count = 0;
  g_autofree int *frames = g_new0 (int, n_frames);
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);

  for (int i = 0; i < n_frames; i++)
    {
      if (!fsc_progress_report (progress, (double)i / n_frames, error))
        return NULL;

      g_autoptr (GError) cause = NULL;
      g_autoptr (FscImage) image = fsc_series_read (source, i, &cause);

      /* A lack of memory is no fault of the frame's. */
      if (!image
          && (g_error_matches (cause, FSC_ERROR, FSC_ERROR_LIMIT)
              || (int)names->len == n_frames - 1))
        {
          g_propagate_error (error, g_steal_pointer (&cause));
          return NULL;
        }
      if (image)
        frames[count++] = i;
      else
        g_ptr_array_add (names, name_frame (source, i));
    }
  if (names->len == 0)
    return fsc_series_ref (source);
  return fsc_series_new_mapped (
      source, &(FscSeriesMap){
                  .count = count, .frames = frames, .derive_meta = record_missing, .data = names });
}
