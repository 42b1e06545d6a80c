#include "codec/volume/reslice.h"

#include "codec/volume/voxels.h"

#include <math.h>

#define BAND_ROWS 16

struct _FscReslicer
{
  GObject parent;
  FscSeries *source; /* the one volume */
  FscVolume *volume;
  FscThreadPool *threads;
  FscShape shape; /* with the next, how all planes hold their values */
  FscMeta *meta;
  double share; /* of the volume that fits the budget; at most 1 */

  GMutex lock;
  FscVoxels *whole; /* atomic */
};

G_DEFINE_FINAL_TYPE (FscReslicer, fsc_reslicer, G_TYPE_OBJECT)

typedef struct
{
  FscReslicer *reslicer;
  FscCut cut;
  FscPlaneGrid grid;
  FscShape shape;
  GPtrArray *metas;

  /* Where the whole volume does not fit: what the planes from `first` to `last` need. */
  GMutex lock;
  FscVoxels *part;
  int first, last;
} Planes;

/* Where the slices share no linear rescale or no padding, makes one that spans them all in 16 bits.
 * The lowest sample is then padding. */
static void
unify_rescale (FscReslicer *self)
{
  FscMeta *meta = self->meta;
  gboolean shared = TRUE;
  double least = INFINITY, most = -INFINITY;

  for (int i = 0; i < self->volume->n_slices; i++)
    {
      const FscMeta *own = fsc_meta_or_default (fsc_series_get_meta (self->source, i));
      double ends[] = { fsc_meta_rescale_sample (own, self->shape.lowest),
                        fsc_meta_rescale_sample (own, self->shape.highest) };

      shared &= own->slope == meta->slope && own->intercept == meta->intercept
                && !own->modality_lut.entries
                && memcmp (&own->padding, &meta->padding, sizeof own->padding) == 0;
      least = fmin (least, own->modality_lut.entries ? 0 : fmin (ends[0], ends[1]));
      most = fmax (most, own->modality_lut.entries ? G_MAXUINT16 : fmax (ends[0], ends[1]));
    }
  if (shared)
    return;
  self->shape
      = fsc_shape_make (self->shape.width, self->shape.height, self->shape.channels, 16, FALSE);
  g_clear_pointer (&meta->modality_lut.entries, g_bytes_unref);
  g_array_set_size (meta->value_mappings, 0);
  meta->quantiser = (FscQuantiser){ 0 };
  meta->slope = (most - least) / (G_MAXUINT16 - 1);
  meta->intercept = least - meta->slope;
  meta->padding = (FscPadding){ TRUE, 0, 0 };
}

/* What the source says of its pixel grid describes other pixels, and is dropped. */
static FscMeta *
make_common_meta (const FscReslicer *self)
{
  int middle = self->volume->slices[self->volume->n_slices / 2].frame;
  FscMeta *meta = fsc_meta_new_derived (fsc_series_get_meta (self->source, middle),
                                        "Resliced by linear interpolation");

  fsc_meta_forget_source (meta);
  fsc_meta_set_text (meta, FSC_TEXT_ROW_LETTERS, NULL);
  fsc_meta_set_text (meta, FSC_TEXT_COLUMN_LETTERS, NULL);
  fsc_meta_forget_grid (meta);
  meta->frame_time_ms = 0;
  meta->nifti = (FscNiftiLayout){ 0 };
  return meta;
}

static void
fsc_reslicer_finalize (GObject *object)
{
  FscReslicer *self = FSC_RESLICER (object);

  g_clear_pointer (&self->whole, fsc_voxels_free);
  g_mutex_clear (&self->lock);
  fsc_meta_unref (self->meta);
  g_free (self->volume);
  fsc_series_unref (self->source);
  G_OBJECT_CLASS (fsc_reslicer_parent_class)->finalize (object);
}

static void
fsc_reslicer_class_init (FscReslicerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_reslicer_finalize;
}

static void
fsc_reslicer_init (FscReslicer *self)
{
  g_mutex_init (&self->lock);
}

FscReslicer *
fsc_reslicer_new (FscSeries *source, int volume, gsize budget_bytes, FscThreadPool *threads,
                  GError **error)
{
  g_autoptr (FscReslicer) self = g_object_new (FSC_TYPE_RESLICER, NULL);

  self->source = fsc_series_get_dimensions (source).volumes > 1
                     ? fsc_series_new_volume (source, volume)
                     : fsc_series_ref (source);
  self->volume = fsc_volume_new_from_series (self->source, error);
  if (!self->volume)
    return NULL;
  self->threads = threads;
  self->shape = *fsc_series_get_shape (source);
  self->share = fmin (1, (double)budget_bytes / sizeof (guint16)
                             / fsc_shape_get_n_samples (&self->shape) / self->volume->n_slices);
  self->meta = make_common_meta (self);
  unify_rescale (self);
  /* Outside the volume a signed sample of 0 would look like tissue. */
  if (!self->meta->padding.present && self->shape.lowest < 0)
    self->meta->padding = (FscPadding){ TRUE, self->shape.lowest, self->shape.lowest };
  return g_steal_pointer (&self);
}

static FscVoxels *
read_box (FscReslicer *self, const FscVoxelBox *box, const FscProgress *progress, GError **error)
{
  return fsc_voxels_read (self->source, self->volume, box, &self->shape, self->meta, self->threads,
                          progress, error);
}

gboolean
fsc_reslicer_load (FscReslicer *self, const FscProgress *progress, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&self->lock);
  FscVoxelBox box = { { 0, 0, self->shape.width, self->shape.height }, 0, self->volume->n_slices };

  if (!fsc_reslicer_is_loaded (self))
    g_atomic_pointer_set (&self->whole, read_box (self, &box, progress, error));
  return fsc_reslicer_is_loaded (self);
}

gboolean
fsc_reslicer_is_loaded (FscReslicer *self)
{
  return self->share < 1 || g_atomic_pointer_get (&self->whole);
}

/* The box round the pixels that take part in the planes from `first` to `last`: each as far as its
 * neighbours within the slice, and as the slices before and after it. */
static FscVoxelBox
find_box (const Planes *planes)
{
  const FscVolume *volume = planes->reslicer->volume;
  const FscPlaneGrid *grid = &planes->grid;
  double per_x = fsc_vector_project (volume->along_row, grid->through) * volume->spacing_x;
  double per_y = fsc_vector_project (volume->along_column, grid->through) * volume->spacing_y;
  int left = volume->width - 1, top = volume->height - 1, first = volume->n_slices - 2;
  int right = 0, bottom = 0, last = 1;

  for (int i = 0; i < volume->n_slices; i++)
    {
      const FscVolumeSlice *slices = volume->slices;
      double gap = MAX (slices[i].depth - slices[MAX (i - 1, 0)].depth,
                        slices[MIN (i + 1, volume->n_slices - 1)].depth - slices[i].depth);
      double reach = volume->spacing_x + volume->spacing_y + planes->cut.thickness / 2
                     + gap * fabs (fsc_vector_project (volume->normal, grid->through));
      double corner = fsc_vector_project (fsc_vector_step (slices[i].position, grid->origin, -1),
                                          grid->through);

      for (int y = 0; y < volume->height; y++)
        {
          /* A row that is parallel to the planes gives infinities, and so all of it or nothing. */
          double a = (planes->first * grid->spacing - reach - corner - y * per_y) / per_x;
          double b = (planes->last * grid->spacing + reach - corner - y * per_y) / per_x;
          double from = fmax (ceil (fmin (a, b)), 0),
                 to = fmin (floor (fmax (a, b)), volume->width - 1);

          if (from > to)
            continue;
          left = MIN (left, (int)from);
          right = MAX (right, (int)to);
          top = MIN (top, y);
          bottom = MAX (bottom, y);
          first = MIN (first, i);
          last = MAX (last, i);
        }
    }
  return (FscVoxelBox){ { left, top, MAX (right - left, 0) + 1, MAX (bottom - top, 0) + 1 },
                        first,
                        MAX (last - first, 1) + 1 };
}

static const FscVoxels *
load_part (Planes *planes, int plane, GError **error)
{
  int count = fmax (1, planes->grid.n_planes * planes->reslicer->share);

  if (planes->part && plane >= planes->first && plane <= planes->last)
    return planes->part;
  planes->first = CLAMP (plane - count / 2, 0, planes->grid.n_planes - count);
  planes->last = planes->first + count - 1;

  FscVoxelBox box = find_box (planes);

  g_clear_pointer (&planes->part, fsc_voxels_free);
  planes->part = read_box (planes->reslicer, &box, NULL, error);
  return planes->part;
}

typedef struct
{
  const Planes *planes;
  const FscVoxels *voxels;
  FscVector corner;
  int n_layers; /* of samples through a slab */
  FscImage *image;
} Drawing;

/* Takes one more layer into a row's projection. A comparison with NAN is false, so what lies
 * outside the volume does not count. */
static void
project (FscProjection projection, const float *layer, int width, float *restrict values,
         float *restrict counts)
{
  for (int x = 0; x < width; x++)
    counts[x] += isnan (layer[x]) ? 0 : 1;
  if (projection == FSC_PROJECTION_MAXIMUM)
    for (int x = 0; x < width; x++)
      values[x] = layer[x] > values[x] ? layer[x] : values[x];
  else if (projection == FSC_PROJECTION_MINIMUM)
    for (int x = 0; x < width; x++)
      values[x] = layer[x] < values[x] ? layer[x] : values[x];
  else
    for (int x = 0; x < width; x++)
      values[x] += isnan (layer[x]) ? 0 : layer[x];
}

static void
draw_row (const Drawing *drawing, int channel, int y, float *scratch)
{
  static const float starts[] = { [FSC_PROJECTION_MAXIMUM] = -INFINITY,
                                  [FSC_PROJECTION_MINIMUM] = INFINITY,
                                  [FSC_PROJECTION_MEAN] = 0 };
  const FscPlaneGrid *grid = &drawing->planes->grid;
  const FscImage *image = drawing->image;
  FscCut cut = drawing->planes->cut;
  int width = grid->width;
  float *values = scratch, *counts = values + width, *layer = counts + width,
        *weights = layer + width;
  FscVector start = fsc_vector_step (drawing->corner, grid->down, y * grid->spacing);
  FscVector step = fsc_vector_step ((FscVector){ 0 }, grid->across, grid->spacing);
  gint32 *row = fsc_image_get_plane (image, channel) + (gsize)y * width;
  int outside = CLAMP (image->padding.present ? image->padding.lowest : 0, image->shape.lowest,
                       image->shape.highest);

  for (int x = 0; x < width; x++)
    {
      values[x] = starts[cut.projection];
      counts[x] = 0;
    }
  for (int i = 0; i < drawing->n_layers; i++)
    {
      double offset = (i - (drawing->n_layers - 1) / 2.0) * cut.thickness / drawing->n_layers;

      fsc_voxels_sample_line (drawing->voxels, channel,
                              fsc_vector_step (start, grid->through, offset), step, width, layer,
                              weights);
      project (cut.projection, layer, width, values, counts);
    }
  for (int x = 0; x < width; x++)
    row[x] = counts[x] == 0 ? outside
                            : lrintf (cut.projection == FSC_PROJECTION_MEAN ? values[x] / counts[x]
                                                                            : values[x]);
}

static void
draw_band (int band, gpointer data)
{
  const Drawing *drawing = data;
  const FscShape *shape = &drawing->image->shape;
  g_autofree float *scratch = g_new (float, 4 * (gsize)shape->width);

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = band * BAND_ROWS; y < MIN ((band + 1) * BAND_ROWS, shape->height); y++)
      draw_row (drawing, channel, y, scratch);
}

/* An odd number, so that the middle plane is among them, and close enough that no slice of the
 * source falls between two. */
static int
count_layers (const Planes *planes)
{
  const FscVolume *volume = planes->reslicer->volume;
  double gap = (volume->slices[volume->n_slices - 1].depth - volume->slices[0].depth)
               / (volume->n_slices - 1);
  double lean = fabs (fsc_vector_project (volume->normal, planes->grid.through));
  double step
      = fmax (fmin (planes->grid.spacing, gap / fmax (lean, 0.01)), planes->grid.spacing / 8);

  return (int)fmin (ceil (planes->cut.thickness / step), G_MAXINT16) | 1;
}

static FscImage *
planes_read (gpointer data, int index, GError **error)
{
  Planes *planes = data;
  FscReslicer *reslicer = planes->reslicer;
  const FscPlaneGrid *grid = &planes->grid;

  if (!fsc_reslicer_load (reslicer, NULL, error))
    return NULL;

  const FscVoxels *whole = g_atomic_pointer_get (&reslicer->whole);
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = whole ? NULL : g_mutex_locker_new (&planes->lock);
  Drawing drawing = { planes, whole ? whole : load_part (planes, index, error),
                      fsc_vector_step (grid->origin, grid->through, index * grid->spacing),
                      count_layers (planes) };

  drawing.image = drawing.voxels ? fsc_image_new (&planes->shape, error) : NULL;
  if (!drawing.image)
    return NULL;
  fsc_image_set_meta (drawing.image, planes->metas->pdata[index]);
  fsc_thread_pool_for_each (reslicer->threads, fsc_divide_up (grid->height, BAND_ROWS), draw_band,
                            &drawing);
  return drawing.image;
}

static FscMeta *
planes_get_meta (gpointer data, int index)
{
  return ((Planes *)data)->metas->pdata[index];
}

static void
planes_free (gpointer data)
{
  Planes *planes = data;

  g_clear_pointer (&planes->part, fsc_voxels_free);
  g_mutex_clear (&planes->lock);
  g_ptr_array_unref (planes->metas);
  g_object_unref (planes->reslicer);
  g_free (planes);
}

static void
copy_vector (double to[3], FscVector from)
{
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
}

static GPtrArray *
make_metas (const Planes *planes)
{
  static const char *const projections[]
      = { "Maximum intensity projection", "Minimum intensity projection", "Mean of a slab" };
  const FscPlaneGrid *grid = &planes->grid;
  const FscMeta *shared = planes->reslicer->meta;
  gboolean in_patient = planes->reslicer->volume->in_patient;
  g_autoptr (FscMeta) common
      = planes->cut.thickness > 0
            ? fsc_meta_new_derived (shared, projections[planes->cut.projection])
            : fsc_meta_copy (shared);
  FscGeometry *geometry = &common->geometry;
  GPtrArray *metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);

  if (!in_patient && geometry->thickness == 0)
    geometry->spacing_kind = FSC_SPACING_NONE;
  geometry->spacing_x = geometry->spacing_y = grid->spacing;
  geometry->thickness = geometry->spacing_kind == FSC_SPACING_NONE ? 0 : planes->cut.thickness;
  geometry->has_orientation = geometry->has_position = in_patient;
  copy_vector (geometry->along_row, grid->across);
  copy_vector (geometry->along_column, grid->down);
  for (int plane = 0; plane < grid->n_planes; plane++)
    {
      copy_vector (geometry->position,
                   fsc_vector_step (grid->origin, grid->through, plane * grid->spacing));
      g_ptr_array_add (metas, fsc_meta_copy (common));
    }
  return metas;
}

FscSeries *
fsc_reslicer_cut (FscReslicer *self, FscCut cut)
{
  static const FscSeriesSource source = { planes_read, planes_get_meta, planes_free };
  Planes *planes = g_new (Planes, 1);

  *planes = (Planes){ g_object_ref (self), cut, fsc_plane_grid_make (self->volume, cut.plane),
                      self->shape };
  g_mutex_init (&planes->lock);
  planes->shape.width = planes->grid.width;
  planes->shape.height = planes->grid.height;
  planes->metas = make_metas (planes);
  return fsc_series_new (&source, planes, &planes->shape, planes->grid.n_planes);
}
