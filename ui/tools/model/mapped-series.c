#include "ui/tools/model/mapped-series.h"

#include "codec/analysis/grey.h"

typedef struct
{
  FscSeries *source;
  GPtrArray *metas;
  FscContext *grey_backend; /* NULL where the pixels stay as they are */
} Mapping;

static FscMeta *
mapping_get_meta (gpointer data, int index)
{
  return g_ptr_array_index (((Mapping *)data)->metas, index);
}

static FscImage *
mapping_read (gpointer data, int index, GError **error)
{
  const Mapping *self = data;
  g_autoptr (FscImage) image = fsc_series_read (self->source, index, error);

  if (!image)
    return NULL;
  return self->grey_backend ? fsc_grey_convert (image, self->grey_backend, error)
                            : fsc_image_new_with_meta (image, mapping_get_meta (data, index));
}

static void
mapping_free (gpointer data)
{
  Mapping *self = data;

  fsc_series_unref (self->source);
  g_ptr_array_unref (self->metas);
  g_free (self);
}

static const FscSeriesSource mapping_source = { mapping_read, mapping_get_meta, mapping_free };

static FscSeries *
map_series (FscSeries *source, FscMeta *(*map_meta) (const FscMeta *), FscContext *grey_backend)
{
  Mapping *self = g_new (Mapping, 1);
  FscShape shape = *fsc_series_get_shape (source);
  int count = fsc_series_get_n_frames (source);

  *self = (Mapping){ fsc_series_ref (source),
                     g_ptr_array_new_full (count, (GDestroyNotify)fsc_meta_unref), grey_backend };
  for (int i = 0; i < count; i++)
    g_ptr_array_add (self->metas, map_meta (fsc_series_get_meta (source, i)));
  if (grey_backend)
    shape.channels = 1;
  return fsc_series_new (&mapping_source, self, &shape, count);
}

FscSeries *
fsc_series_new_grey (FscSeries *source, FscContext *context)
{
  return map_series (source, fsc_grey_make_meta, context);
}

FscSeries *
fsc_series_new_stripped (FscSeries *source)
{
  return map_series (source, fsc_meta_new_stripped, NULL);
}
