#include "codec/volume/reslice.h"

#include "codec/volume/slab.h"

#include <math.h>

typedef struct
{
  FscSeries *source;
  FscVolume *volume;
  FscPlaneGrid grid;
  FscShape shape;
  GPtrArray *metas;
  int slab_planes;

  GMutex lock;
  FscVolumeSlab *slab;
} Reslice;

static void
reslice_free (gpointer data)
{
  Reslice *self = data;

  g_clear_pointer (&self->slab, fsc_volume_slab_free);
  g_mutex_clear (&self->lock);
  g_ptr_array_unref (self->metas);
  g_free (self->volume);
  fsc_series_unref (self->source);
  g_free (self);
}

static gboolean
load_slab (Reslice *self, int plane, const FscProgress *progress, GError **error)
{
  if (self->slab && fsc_volume_slab_has_plane (self->slab, plane))
    return TRUE;

  int first = CLAMP (plane - self->slab_planes / 2, 0, self->grid.n_planes - self->slab_planes);

  g_clear_pointer (&self->slab, fsc_volume_slab_free);
  self->slab = fsc_volume_slab_new (self->source, self->volume, &self->grid, first,
                                    first + self->slab_planes - 1, progress, error);
  return self->slab != NULL;
}

static FscMeta *
reslice_get_meta (gpointer data, int index)
{
  return g_ptr_array_index (((Reslice *)data)->metas, index);
}

static FscImage *
reslice_read (gpointer data, int index, GError **error)
{
  Reslice *self = data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  FscImage *image
      = load_slab (self, index, NULL, error) ? fsc_image_new (&self->shape, error) : NULL;

  if (!image)
    return NULL;
  fsc_image_set_meta (image, reslice_get_meta (self, index));
  if (image->padding.present)
    for (gsize i = 0; i < fsc_shape_get_n_samples (&self->shape); i++)
      image->samples[i] = image->padding.lowest;
  fsc_volume_slab_draw (self->slab, index, image);
  return image;
}

static const FscSeriesSource reslice_source = { reslice_read, reslice_get_meta, reslice_free };

/* Where the slices share no linear rescale, gives `meta` one that spans them all in 16 bits. The
 * lowest sample is then padding. */
static void
unify_rescale (Reslice *self, FscMeta *meta)
{
  gboolean shared = TRUE;
  double least = INFINITY, most = -INFINITY;

  for (int i = 0; i < self->volume->n_slices; i++)
    {
      const FscMeta *own = fsc_meta_or_default (fsc_series_get_meta (self->source, i));
      double ends[] = { fsc_meta_rescale_sample (own, self->shape.lowest),
                        fsc_meta_rescale_sample (own, self->shape.highest) };

      shared &= own->slope == meta->slope && own->intercept == meta->intercept
                && !own->modality_lut.entries;
      least = fmin (least, own->modality_lut.entries ? 0 : fmin (ends[0], ends[1]));
      most = fmax (most, own->modality_lut.entries ? G_MAXUINT16 : fmax (ends[0], ends[1]));
    }
  if (shared)
    return;
  self->shape
      = fsc_shape_make (self->shape.width, self->shape.height, self->shape.channels, 16, FALSE);
  g_clear_pointer (&meta->modality_lut.entries, g_bytes_unref);
  meta->quantiser = (FscQuantiser){ 0 };
  meta->slope = (most - least) / (G_MAXUINT16 - 1);
  meta->intercept = least - meta->slope;
  meta->padding = (FscPadding){ TRUE, 0, 0 };
}

static void
copy_vector (double to[3], FscVector from)
{
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
}

/* What all planes have in common. The source's attributes describe other pixels, and are dropped.
 */
static FscMeta *
make_meta (Reslice *self)
{
  int middle = self->volume->slices[self->volume->n_slices / 2].frame;
  FscMeta *meta = fsc_meta_new_derived (fsc_series_get_meta (self->source, middle),
                                        "Resliced by linear interpolation");
  FscGeometry *geometry = &meta->geometry;

  g_clear_pointer (&meta->attributes, g_ptr_array_unref);
  fsc_meta_set_text (meta, FSC_TEXT_ROW_LETTERS, NULL);
  fsc_meta_set_text (meta, FSC_TEXT_COLUMN_LETTERS, NULL);
  meta->source_frame = 0;
  meta->frame_time_ms = 0;
  meta->nifti = (FscNiftiLayout){ 0 };
  if (!self->volume->in_patient && geometry->thickness == 0)
    geometry->spacing_kind = FSC_SPACING_NONE;
  geometry->spacing_x = geometry->spacing_y
      = geometry->spacing_kind == FSC_SPACING_NONE ? 1 : self->grid.spacing;
  geometry->thickness = 0;
  geometry->has_orientation = geometry->has_position = self->volume->in_patient;
  copy_vector (geometry->along_row, self->grid.across);
  copy_vector (geometry->along_column, self->grid.down);
  unify_rescale (self, meta);

  /* Outside the volume a signed sample of 0 would look like tissue. */
  if (!meta->padding.present && self->shape.lowest < 0)
    meta->padding = (FscPadding){ TRUE, self->shape.lowest, self->shape.lowest };
  return meta;
}

static GPtrArray *
make_metas (Reslice *self)
{
  const FscPlaneGrid *grid = &self->grid;
  g_autoptr (FscMeta) common = make_meta (self);
  GPtrArray *metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  for (int plane = 0; plane < grid->n_planes; plane++)
    {
      FscMeta *meta = fsc_meta_copy (common);

      copy_vector (meta->geometry.position,
                   fsc_vector_step (grid->origin, grid->through, plane * grid->spacing));
      g_ptr_array_add (metas, meta);
    }
  return metas;
}

FscSeries *
fsc_series_new_resliced (FscSeries *source, FscAnatomicalPlane plane, gsize budget_bytes,
                         const FscProgress *progress, GError **error)
{
  FscVolume *volume = fsc_volume_new_from_series (source, error);

  if (!volume)
    return NULL;

  Reslice *self = g_new0 (Reslice, 1);
  const FscShape *shape = fsc_series_get_shape (source);
  double volume_bytes
      = (double)fsc_shape_get_n_samples (shape) * sizeof (guint16) * volume->n_slices;

  g_mutex_init (&self->lock);
  self->source = fsc_series_ref (source);
  self->volume = volume;
  self->grid = fsc_plane_grid_make (volume, plane);
  self->shape = *shape;
  self->shape.width = self->grid.width;
  self->shape.height = self->grid.height;
  self->metas = make_metas (self);
  self->slab_planes = fmax (1, self->grid.n_planes * fmin (1, budget_bytes / volume_bytes));

  g_autoptr (FscSeries) series
      = fsc_series_new (&reslice_source, self, &self->shape, self->grid.n_planes);

  if (!load_slab (self, self->grid.n_planes / 2, progress, error))
    return NULL;
  return g_steal_pointer (&series);
}
