#include "codec/image/series.h"

typedef struct
{
  FscSeries *source;
  FscSeriesMap map;
  GPtrArray *metas;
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
                                   ? map->read (self->source, map->first + index, map->data, error)
                                   : fsc_series_read (self->source, map->first + index, error);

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
  g_free (self);
}

FscSeries *
fsc_series_new_mapped (FscSeries *source, const FscSeriesMap *map)
{
  static const FscSeriesSource kind = { mapped_read, mapped_get_meta, mapped_free };
  int count = map->count > 0 ? map->count : fsc_series_get_n_frames (source) - map->first;
  Mapped *self = g_new (Mapped, 1);

  *self = (Mapped){ fsc_series_ref (source), *map,
                    g_ptr_array_new_full (count, (GDestroyNotify)fsc_meta_unref) };
  for (int i = 0; i < count; i++)
    {
      FscMeta *meta = fsc_series_get_meta (source, map->first + i);

      g_ptr_array_add (self->metas,
                       map->derive_meta ? map->derive_meta (meta, map->data) : fsc_meta_ref (meta));
    }

  FscSeries *series = fsc_series_new (
      &kind, self, map->shape ? map->shape : fsc_series_get_shape (source), count);

  fsc_series_set_group_frames (series, fsc_series_get_group_frames (source));
  for (const char *const *path = fsc_series_get_paths (source); *path; path++)
    fsc_series_add_path (series, *path);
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
