#include "codec/image/spacing.h"

#include <math.h>

#include "codec/base/error.h"
#include "codec/base/limits.h"

/* How far a slice may lie from its place on the grid, as a share of one gap. */
#define GAP_TOLERANCE 0.05

/* A new slice nearer than this to an old one, as a share of the gap, is that one. */
#define SAME_PLACE 1e-4

static const FscGeometry *
get_geometry (const FscSeries *series, int index)
{
  return &fsc_meta_or_default (fsc_series_get_meta (series, index))->geometry;
}

static double
get_distance (const double a[3], const double b[3])
{
  return fsc_vector_get_length ((double[]){ a[0] - b[0], a[1] - b[1], a[2] - b[2] });
}

/* How far the corners of `frame` lie from those of `first`, moved by `steps` times `step`. */
static double
measure_displacement (const FscShape *shape, const FscGeometry *frame, const FscGeometry *first,
                      const double step[3], double steps)
{
  double largest = 0;

  for (int corner = 0; corner < 4; corner++)
    {
      int x = corner & 1 ? shape->width - 1 : 0, y = corner & 2 ? shape->height - 1 : 0;
      double offset[3];

      for (int axis = 0; axis < 3; axis++)
        offset[axis] = frame->position[axis] - first->position[axis] - steps * step[axis]
                       + x
                             * (frame->along_row[axis] * frame->spacing_x
                                - first->along_row[axis] * first->spacing_x)
                       + y
                             * (frame->along_column[axis] * frame->spacing_y
                                - first->along_column[axis] * first->spacing_y);
      largest = fmax (largest, fsc_vector_get_length (offset));
    }
  return largest;
}

gboolean
fsc_series_measure_spacing (const FscSeries *series, FscSliceSpacing *spacing)
{
  int slices = fsc_series_get_dimensions (series).slices;
  const FscGeometry *first = get_geometry (series, 0), *last = get_geometry (series, slices - 1);

  *spacing = (FscSliceSpacing){ .least_gap_mm = slices > 1 ? INFINITY : 0 };
  for (int axis = 0; axis < 3; axis++)
    spacing->step[axis] = (last->position[axis] - first->position[axis]) / MAX (slices - 1, 1);
  if (fsc_vector_get_length (spacing->step) == 0)
    {
      fsc_geometry_get_normal (first, spacing->step);
      for (int axis = 0; axis < 3; axis++)
        spacing->step[axis] *= first->thickness > 0 ? first->thickness : 1;
    }
  for (int i = 0; i < fsc_series_get_n_frames (series); i++)
    {
      const FscGeometry *frame = get_geometry (series, i);

      if (!frame->has_position || !frame->has_orientation)
        return FALSE;
      spacing->displacement_mm = fmax (spacing->displacement_mm,
                                       measure_displacement (fsc_series_get_shape (series), frame,
                                                             first, spacing->step, i % slices));
      if (i % slices == 0)
        continue;

      double gap = get_distance (frame->position, get_geometry (series, i - 1)->position);

      spacing->least_gap_mm = fmin (spacing->least_gap_mm, gap);
      spacing->greatest_gap_mm = fmax (spacing->greatest_gap_mm, gap);
    }
  spacing->is_even
      = spacing->displacement_mm <= GAP_TOLERANCE * fsc_vector_get_length (spacing->step);
  return TRUE;
}

/* A new frame: `share` of the way from the source's frame `before` to the next. */
typedef struct
{
  int before;
  double share;
  FscMeta *meta;
} Blend;

typedef struct
{
  FscSeries *source;
  Blend *blends;
  int count;
} Resampling;

static void
resampling_free (gpointer data)
{
  Resampling *self = data;

  for (int i = 0; i < self->count; i++)
    fsc_meta_unref (self->blends[i].meta);
  fsc_series_unref (self->source);
  g_free (self->blends);
  g_free (self);
}

static FscMeta *
resampling_get_meta (gpointer data, int index)
{
  return ((Resampling *)data)->blends[index].meta;
}

/* A sample of `image` on the scale of `meta`. */
static double
convert_sample (const FscImage *image, gsize index, const FscMeta *meta)
{
  if (meta->modality_lut.entries)
    return image->samples[index];

  double zero = fsc_meta_rescale_sample (meta, 0);

  return (fsc_meta_rescale_sample (image->meta, image->samples[index]) - zero)
         / (fsc_meta_rescale_sample (meta, 1) - zero);
}

static FscImage *
resampling_read (gpointer data, int index, GError **error)
{
  const Resampling *self = data;
  const Blend *blend = &self->blends[index];
  g_autoptr (FscImage) before = fsc_series_read (self->source, blend->before, error);

  if (!before || blend->share == 0)
    return before ? fsc_image_new_with_meta (before, blend->meta) : NULL;

  const FscShape *shape = &before->shape;
  g_autoptr (FscImage) after = fsc_series_read (self->source, blend->before + 1, error);
  FscImage *image = after ? fsc_image_new (shape, error) : NULL;

  if (!image)
    return NULL;
  fsc_image_set_meta (image, blend->meta);
  for (gsize i = 0; i < fsc_shape_get_n_samples (shape); i++)
    {
      double value = (1 - blend->share) * convert_sample (before, i, blend->meta)
                     + blend->share * convert_sample (after, i, blend->meta);

      /* Padding is no value, and is never mixed with one. */
      if (fsc_padding_contains (&before->padding, before->samples[i])
          || fsc_padding_contains (&after->padding, after->samples[i]))
        value = (blend->share < 0.5 ? before : after)->samples[i];
      image->samples[i] = (gint32)fmin (fmax (round (value), shape->lowest), shape->highest);
    }
  return image;
}

/* How many of the grid's steps frame `index` lies from the first. */
static double
count_steps (const FscSeries *series, const double step[3], int index)
{
  return (fsc_vector_dot (get_geometry (series, index)->position, step)
          - fsc_vector_dot (get_geometry (series, 0)->position, step))
         / fsc_vector_dot (step, step);
}

static int
compare_gaps (gconstpointer a, gconstpointer b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* In steps of the grid; 0 where the slices are not one stack. */
static double
find_median_gap (const FscSeries *series, const double step[3])
{
  int slices = fsc_series_get_dimensions (series).slices;
  g_autofree double *gaps = g_new0 (double, slices);

  for (int i = 1; i < fsc_series_get_n_frames (series); i++)
    if (measure_displacement (fsc_series_get_shape (series), get_geometry (series, i),
                              get_geometry (series, 0), step,
                              count_steps (series, step, i % slices))
        > GAP_TOLERANCE * fsc_vector_get_length (step))
      return 0;
  for (int i = 0; i < slices - 1; i++)
    gaps[i] = count_steps (series, step, i + 1) - count_steps (series, step, i);
  qsort (gaps, slices - 1, sizeof *gaps, compare_gaps);
  return gaps[0] > 0 ? gaps[(slices - 2) / 2] : 0;
}

/* Of two scales the coarser holds the values of both. */
static FscMeta *
make_blend_meta (const FscSeries *series, const Blend *blend)
{
  const FscMeta *meta = fsc_series_get_meta (series, blend->before);
  const FscMeta *next = blend->share > 0 ? fsc_series_get_meta (series, blend->before + 1) : meta;
  FscMeta *derived = fsc_meta_new_derived (fabs (next->slope) > fabs (meta->slope) ? next : meta,
                                           "Resampled to even slice gaps");

  fsc_meta_forget_source (derived);
  return derived;
}

static void
plan_volume (Resampling *self, const double step[3], FscDimensions even, int volume)
{
  int slices = fsc_series_get_dimensions (self->source).slices;

  for (int slice = 0, before = 0; slice < even.slices; slice++)
    {
      double steps = (slices - 1.0) * slice / (even.slices - 1);
      Blend *blend = &self->blends[volume * even.slices + slice];

      while (before < slices - 2 && count_steps (self->source, step, before + 1) <= steps)
        before++;

      double start = count_steps (self->source, step, before);
      double share = (steps - start) / (count_steps (self->source, step, before + 1) - start);

      blend->before = volume * slices + before + (share > 1 - SAME_PLACE);
      blend->share = share < SAME_PLACE || share > 1 - SAME_PLACE ? 0 : share;
      blend->meta = make_blend_meta (self->source, blend);
      blend->meta->dimensions = even;
      for (int axis = 0; axis < 3; axis++)
        blend->meta->geometry.position[axis]
            = get_geometry (self->source, 0)->position[axis] + steps * step[axis];
    }
}

FscSeries *
fsc_series_new_evenly_spaced (FscSeries *series, GError **error)
{
  static const FscSeriesSource source = { resampling_read, resampling_get_meta, resampling_free };
  FscDimensions even = fsc_series_get_dimensions (series);
  FscSliceSpacing spacing;

  if (!fsc_series_measure_spacing (series, &spacing) || spacing.is_even)
    return fsc_series_ref (series);

  double gap = find_median_gap (series, spacing.step);
  double slices = gap > 0 ? round ((even.slices - 1) / gap) + 1 : 0;

  if (slices < 2 || slices * even.volumes > FSC_MAX_FRAMES)
    {
      fsc_fail (error, FSC_ERROR_REQUEST,
                "These slices cannot be resampled to even gaps: they are not one stack of parallel "
                "slices, each in a place of its own");
      return NULL;
    }
  even.slices = (int)slices;

  Resampling *self = g_new (Resampling, 1);
  int count = even.slices * even.volumes;

  *self = (Resampling){ fsc_series_ref (series), g_new0 (Blend, count), count };
  for (int volume = 0; volume < even.volumes; volume++)
    plan_volume (self, spacing.step, even, volume);

  FscSeries *resampled = fsc_series_new (&source, self, fsc_series_get_shape (series), count);

  fsc_series_inherit (resampled, series);
  fsc_series_set_group_frames (resampled, fsc_series_get_group_frames (series));
  return resampled;
}
