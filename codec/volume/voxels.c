#include "codec/volume/voxels.h"

#include "codec/backend/context.h"

#include <math.h>

/* A line that strays less than this many pixels from a row or column of the volume runs along it.
 */
#define ALIGNED_PIXELS 0.01

/* A tap of less weight cannot change a 16-bit sample. */
#define LEAST_WEIGHT 4e-6F

/* Above every sample. */
#define NO_PADDING (1 << 16)

struct FscVoxels
{
  const FscVolume *volume;
  FscVoxelBox box;
  int lowest;
  guint16 *samples; /* from `lowest`; by channel, slice, row and column */
  guint first_padding, padding_span;
  FscVector *corners; /* of the box in each slice, in the volume's own coordinates */
};

typedef struct
{
  FscVoxels *voxels;
  FscSeries *series;
  const FscShape *shape;
  const FscMeta *meta;
  const FscProgress *progress;
  int run;         /* the slices that one worker reads in turn */
  int slices_done; /* atomic */
  GError *error;   /* atomic; the first */
} Reading;

/* Columns, rows, and mm along the normal. */
static FscVector
to_own_coordinates (const FscVolume *volume, FscVector point)
{
  return (FscVector){ fsc_vector_project (point, volume->along_row) / volume->spacing_x,
                      fsc_vector_project (point, volume->along_column) / volume->spacing_y,
                      fsc_vector_project (point, volume->normal) };
}

static guint16 *
get_slice (const FscVoxels *voxels, int channel, int slice)
{
  const FscVoxelBox *box = &voxels->box;

  return voxels->samples
         + ((gsize)channel * box->n_slices + slice) * box->area.width * box->area.height;
}

static void
copy_row (const Reading *reading, const FscImage *image, const gint32 *from, guint16 *to)
{
  const FscShape *shape = reading->shape;
  int width = reading->voxels->box.area.width;

  if (fsc_meta_has_rescale_of (image->meta, reading->meta))
    {
      for (int x = 0; x < width; x++)
        to[x] = from[x] - shape->lowest;
      return;
    }

  double zero = fsc_meta_rescale_sample (reading->meta, 0);
  double unit = fsc_meta_rescale_sample (reading->meta, 1) - zero;

  for (int x = 0; x < width; x++)
    {
      double sample = (fsc_meta_rescale_sample (image->meta, from[x]) - zero) / unit;

      to[x] = fsc_padding_contains (&image->padding, from[x])
                  ? reading->voxels->first_padding
                  : lrint (fmin (fmax (sample, shape->lowest), shape->highest)) - shape->lowest;
    }
}

static gboolean
read_slice (Reading *reading, int slice, GError **error)
{
  const FscVoxels *voxels = reading->voxels;
  const FscRect *area = &voxels->box.area;
  double done = (double)g_atomic_int_add (&reading->slices_done, 1) / voxels->box.n_slices;
  int frame = voxels->volume->slices[voxels->box.first + slice].frame;
  g_autoptr (FscImage) image = fsc_progress_report (reading->progress, done, error)
                                   ? fsc_series_read (reading->series, frame, error)
                                   : NULL;

  for (int channel = 0; image && channel < image->shape.channels; channel++)
    for (gsize y = 0; y < (gsize)area->height; y++)
      copy_row (reading, image,
                fsc_image_get_plane (image, channel) + (area->y + y) * image->shape.width + area->x,
                get_slice (voxels, channel, slice) + y * area->width);
  return image != NULL;
}

static void
read_run (int run, gpointer data)
{
  Reading *reading = data;
  int end = MIN ((run + 1) * reading->run, reading->voxels->box.n_slices);
  GError *error = NULL;

  for (int slice = run * reading->run; slice < end && !g_atomic_pointer_get (&reading->error);
       slice++)
    if (!read_slice (reading, slice, &error))
      {
        if (!g_atomic_pointer_compare_and_exchange (&reading->error, NULL, error))
          g_error_free (error);
        return;
      }
}

FscVoxels *
fsc_voxels_read (FscSeries *series, const FscVolume *volume, const FscVoxelBox *box,
                 const FscShape *shape, const FscMeta *meta, FscThreadPool *threads,
                 const FscProgress *progress, GError **error)
{
  gsize count = (gsize)box->area.width * box->area.height * box->n_slices * shape->channels;
  guint16 *samples = fsc_host_allocate (count * sizeof *samples, error);

  if (!samples)
    return NULL;

  FscVoxels *voxels = g_new (FscVoxels, 1);
  Reading reading = { voxels, series, shape, meta, progress, fsc_series_get_group_frames (series) };
  const FscPadding *padding = &meta->padding;
  int first_padding = MAX (padding->lowest, shape->lowest);

  *voxels = (FscVoxels){ volume, *box, shape->lowest, samples, NO_PADDING };
  if (padding->present && padding->highest >= first_padding)
    {
      voxels->first_padding = first_padding - shape->lowest;
      voxels->padding_span = padding->highest - first_padding;
    }
  voxels->corners = g_new (FscVector, box->n_slices);
  for (int i = 0; i < box->n_slices; i++)
    voxels->corners[i]
        = fsc_vector_step (to_own_coordinates (volume, volume->slices[box->first + i].position),
                           (FscVector){ box->area.x, box->area.y }, 1);
  fsc_thread_pool_for_each (threads, fsc_divide_up (box->n_slices, reading.run), read_run,
                            &reading);
  if (!reading.error)
    return voxels;
  g_propagate_error (error, reading.error);
  fsc_voxels_free (voxels);
  return NULL;
}

void
fsc_voxels_free (FscVoxels *voxels)
{
  g_free (voxels->samples);
  g_free (voxels->corners);
  g_free (voxels);
}

/* Moves `below` to the slice before `depth`, and gives the share of the one after it. The volume
 * reaches half a pixel beyond its end slices; further out the share is NAN. */
static inline float
find_gap (const FscVoxels *voxels, double depth, int *below)
{
  const FscVector *corners = voxels->corners;

  while (*below > 0 && depth < corners[*below].z)
    (*below)--;
  while (*below < voxels->box.n_slices - 2 && depth > corners[*below + 1].z)
    (*below)++;

  double from = corners[*below].z, to = corners[*below + 1].z;
  double rim = MIN (voxels->volume->spacing_x, voxels->volume->spacing_y) / 2;

  if (!(depth > from - rim && depth < to + rim))
    return NAN;
  return CLAMP ((depth - from) / (to - from), 0, 1);
}

/* A line of whole steps through the pixels of one slice, which all count alike. */
typedef struct
{
  int x, y, step_x, step_y;
  float weight;
} Tap;

/* Narrows the points from `*first` to `*end` to those where start + i * step is within `size`. */
static void
clip_line (int start, int step, int size, int *first, int *end)
{
  if (step == 0 && (start < 0 || start >= size))
    *end = 0;
  if (step == 0)
    return;
  *first = MAX (*first, step > 0 ? -start : start - size + 1);
  *end = MIN (*end, step > 0 ? size - start : start + 1);
}

static inline void
add_tap (const FscVoxels *voxels, const guint16 *slice, Tap tap, int count, float *restrict sums,
         float *restrict weights)
{
  const FscRect *area = &voxels->box.area;
  gssize start = (gssize)tap.y * area->width + tap.x,
         stride = tap.step_y * area->width + tap.step_x;
  guint first_padding = voxels->first_padding, padding_span = voxels->padding_span;
  int first = 0, end = tap.weight < LEAST_WEIGHT ? 0 : count;

  clip_line (tap.x, tap.step_x, area->width, &first, &end);
  clip_line (tap.y, tap.step_y, area->height, &first, &end);
  for (int i = first; i < end; i++)
    {
      int sample = slice[start + i * stride];
      float weight = (float)(sample - first_padding > padding_span) * tap.weight;

      sums[i] += weight * (float)sample;
      weights[i] += weight;
    }
}

/* Adds the eight neighbours of `count` points that lie a whole step apart in one plane of depth. */
static inline __attribute__ ((always_inline)) void
add_neighbours (const FscVoxels *voxels, int channel, FscVector point, Tap along, int count,
                int *below, float *sums, float *weights)
{
  float share = find_gap (voxels, point.z, below);

  for (int side = 0; side < 2 && !isnan (share); side++)
    {
      const guint16 *slice = get_slice (voxels, channel, *below + side);
      double x = point.x - voxels->corners[*below + side].x;
      double y = point.y - voxels->corners[*below + side].y;

      if (!(fabs (x) < G_MAXINT16 * 4 && fabs (y) < G_MAXINT16 * 4))
        continue;

      int left = (int)x - (x < (int)x), top = (int)y - (y < (int)y);
      float across[] = { left + 1 - x, x - left }, down[] = { top + 1 - y, y - top };

      for (int corner = 0; corner < 4; corner++)
        add_tap (voxels, slice,
                 (Tap){ left + corner % 2, top + corner / 2, along.step_x, along.step_y,
                        (side ? share : 1 - share) * across[corner % 2] * down[corner / 2] },
                 count, sums, weights);
    }
}

void
fsc_voxels_sample_line (const FscVoxels *voxels, int channel, FscVector start, FscVector step,
                        int count, float *values, float *weights)
{
  FscVector from = to_own_coordinates (voxels->volume, start);
  FscVector by = to_own_coordinates (voxels->volume, step);
  Tap along = { .step_x = lrint (CLAMP (by.x, -1, 1)), .step_y = lrint (CLAMP (by.y, -1, 1)) };
  double stray = fabs (by.x - along.step_x) + fabs (by.y - along.step_y)
                 + fabs (by.z) / voxels->volume->spacing_x;
  int below = 0;

  memset (values, 0, count * sizeof *values);
  memset (weights, 0, count * sizeof *weights);
  if (stray * count < ALIGNED_PIXELS)
    add_neighbours (voxels, channel, from, along, count, &below, values, weights);
  else
    for (int i = 0; i < count; i++)
      add_neighbours (voxels, channel, fsc_vector_step (from, by, i), (Tap){ 0 }, 1, &below,
                      values + i, weights + i);
  for (int i = 0; i < count; i++)
    values[i] = weights[i] >= 0.5F ? values[i] / weights[i] + (float)voxels->lowest : NAN;
}
