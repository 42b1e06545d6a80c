#include "codec/volume/slab.h"

#include "codec/base/parallel.h"

#include <math.h>

/* The pixels of one row that are kept. */
typedef struct
{
  int first, end;
  gsize offset; /* of the first, in pixels */
} Span;

/* What is kept of one slice. */
typedef struct
{
  Span *spans;
  guint16 *samples; /* counted from the lowest value, with the channels of a pixel together */
  FscPadding padding;
  GError *error;
} Strip;

struct FscVolumeSlab
{
  FscSeries *series;
  const FscVolume *volume;
  const FscPlaneGrid *grid;
  FscShape shape;
  int first, last;
  Strip *strips;

  /* While it is being read. */
  const FscProgress *progress;
  int slices_done;
};

/* How far from a plane a pixel of a slice may lie and still take part: as far as its neighbours
 * within the slice, and as the slices before and after it. */
static double
get_reach (const FscVolumeSlab *slab, int index)
{
  const FscVolume *volume = slab->volume;
  double depth = volume->slices[index].depth;
  double gap = MAX (depth - volume->slices[MAX (index - 1, 0)].depth,
                    volume->slices[MIN (index + 1, volume->n_slices - 1)].depth - depth);

  return volume->spacing_x + volume->spacing_y
         + gap * fabs (fsc_vector_project (volume->normal, slab->grid->through));
}

/* Gives the number of pixels in them. */
static gsize
find_spans (const FscVolumeSlab *slab, int index, Span *spans)
{
  const FscVolume *volume = slab->volume;
  const FscPlaneGrid *grid = slab->grid;
  double reach = get_reach (slab, index);
  double near = slab->first * grid->spacing - reach, far = slab->last * grid->spacing + reach;
  double per_x = fsc_vector_project (volume->along_row, grid->through) * volume->spacing_x;
  double per_y = fsc_vector_project (volume->along_column, grid->through) * volume->spacing_y;
  double corner = fsc_vector_project (
      fsc_vector_step (volume->slices[index].position, grid->origin, -1), grid->through);
  gsize total = 0;

  for (int y = 0; y < volume->height; y++)
    {
      /* A row that is parallel to the planes gives infinities, and so all of it or nothing. */
      double a = (near - corner - y * per_y) / per_x, b = (far - corner - y * per_y) / per_x;
      int first = fmin (fmax (ceil (fmin (a, b)), 0), volume->width);
      int end = fmin (fmax (floor (fmax (a, b)) + 1, first), volume->width);

      spans[y] = (Span){ first, end, total };
      total += end - first;
    }
  return total;
}

static void
read_strip (int index, gpointer data)
{
  FscVolumeSlab *slab = data;
  const FscShape *shape = &slab->shape;
  Strip *strip = &slab->strips[index];
  double done = (double)g_atomic_int_add (&slab->slices_done, 1) / slab->volume->n_slices;

  strip->spans = g_new (Span, shape->height);

  gsize pixels = find_spans (slab, index, strip->spans);

  if (pixels == 0 || !fsc_progress_report (slab->progress, done, &strip->error))
    return;

  g_autoptr (FscImage) image
      = fsc_series_read (slab->series, slab->volume->slices[index].frame, &strip->error);

  if (!image)
    return;

  guint16 *to = strip->samples = g_new (guint16, pixels * shape->channels);

  strip->padding = image->padding;
  for (int y = 0; y < shape->height; y++)
    for (int x = strip->spans[y].first; x < strip->spans[y].end; x++)
      for (int channel = 0; channel < shape->channels; channel++)
        *to++ = fsc_image_get_plane (image, channel)[(gsize)y * shape->width + x] - shape->lowest;
}

FscVolumeSlab *
fsc_volume_slab_new (FscSeries *series, const FscVolume *volume, const FscPlaneGrid *grid,
                     int first, int last, const FscProgress *progress, GError **error)
{
  FscVolumeSlab *slab = g_new (FscVolumeSlab, 1);

  *slab = (FscVolumeSlab){ series, volume, grid, *fsc_series_get_shape (series), first, last };
  slab->strips = g_new0 (Strip, volume->n_slices);
  slab->progress = progress;

  g_autoptr (FscThreadPool) threads = fsc_thread_pool_new (0);

  fsc_thread_pool_for_each (threads, volume->n_slices, read_strip, slab);
  for (int i = 0; i < volume->n_slices; i++)
    if (slab->strips[i].error)
      {
        g_propagate_error (error, g_steal_pointer (&slab->strips[i].error));
        fsc_volume_slab_free (slab);
        return NULL;
      }
  return slab;
}

void
fsc_volume_slab_free (FscVolumeSlab *slab)
{
  for (int i = 0; i < slab->volume->n_slices; i++)
    {
      g_free (slab->strips[i].spans);
      g_free (slab->strips[i].samples);
      g_clear_error (&slab->strips[i].error);
    }
  g_free (slab->strips);
  g_free (slab);
}

gboolean
fsc_volume_slab_has_plane (const FscVolumeSlab *slab, int plane)
{
  return plane >= slab->first && plane <= slab->last;
}

/* A weighted sum of rescaled values. */
typedef struct
{
  double weight, channels[3];
} Blend;

/* Adds the four pixels of a slice that lie round the foot of the perpendicular from `point`. */
static void
blend_slice (Blend *blend, const FscVolumeSlab *slab, int index, FscVector point, double share)
{
  const FscVolume *volume = slab->volume;
  const Strip *strip = &slab->strips[index];
  const FscMeta *meta = fsc_series_get_meta (slab->series, volume->slices[index].frame);
  FscVector offset = fsc_vector_step (point, volume->slices[index].position, -1);
  double u = fsc_vector_project (offset, volume->along_row) / volume->spacing_x;
  double v = fsc_vector_project (offset, volume->along_column) / volume->spacing_y;
  Blend own = { 0 };

  if (!(u > -1 && u < volume->width && v > -1 && v < volume->height))
    return;

  int left = floor (u), top = floor (v), channels = slab->shape.channels;

  for (int y = MAX (top, 0); y < MIN (top + 2, volume->height); y++)
    for (int x = MAX (left, strip->spans[y].first); x < MIN (left + 2, strip->spans[y].end); x++)
      {
        const Span *span = &strip->spans[y];
        const guint16 *pixel = strip->samples + (span->offset + x - span->first) * channels;
        double weight = share * (1 - fabs (u - x)) * (1 - fabs (v - y));

        if (fsc_padding_contains (&strip->padding, pixel[0] + slab->shape.lowest))
          continue;
        own.weight += weight;
        for (int channel = 0; channel < channels; channel++)
          own.channels[channel] += weight * (pixel[channel] + slab->shape.lowest);
      }
  blend->weight += own.weight;
  for (int channel = 0; own.weight > 0 && channel < channels; channel++)
    blend->channels[channel]
        += own.weight * fsc_meta_rescale_sample (meta, own.channels[channel] / own.weight);
}

/* The values at a point of the patient. `below` is a guess at the slice before it, and is mended.
 */
static Blend
blend_point (const FscVolumeSlab *slab, FscVector point, int *below)
{
  const FscVolumeSlice *slices = slab->volume->slices;
  double depth = fsc_vector_project (point, slab->volume->normal);
  Blend blend = { 0 };

  while (*below > 0 && depth < slices[*below].depth)
    (*below)--;
  while (*below < slab->volume->n_slices - 2 && depth > slices[*below + 1].depth)
    (*below)++;

  double gap = slices[*below + 1].depth - slices[*below].depth;
  double way = (depth - slices[*below].depth) / gap;
  double rim = slab->grid->spacing / 2 / gap;

  if (way > -rim && way < 1 + rim)
    {
      way = CLAMP (way, 0, 1);
      blend_slice (&blend, slab, *below, point, 1 - way);
      blend_slice (&blend, slab, *below + 1, point, way);
    }
  return blend;
}

void
fsc_volume_slab_draw (const FscVolumeSlab *slab, int plane, FscImage *image)
{
  const FscPlaneGrid *grid = slab->grid;
  const FscShape *shape = &image->shape;
  FscVector corner = fsc_vector_step (grid->origin, grid->through, plane * grid->spacing);
  double zero = fsc_meta_rescale_sample (image->meta, 0);
  double unit = fsc_meta_rescale_sample (image->meta, 1) - zero;
  int below = 0;

  for (int y = 0; y < grid->height; y++)
    for (int x = 0; x < grid->width; x++)
      {
        FscVector row = fsc_vector_step (corner, grid->down, y * grid->spacing);
        Blend blend
            = blend_point (slab, fsc_vector_step (row, grid->across, x * grid->spacing), &below);

        for (int channel = 0; blend.weight >= 0.5 && channel < shape->channels; channel++)
          {
            double sample = (blend.channels[channel] / blend.weight - zero) / unit;

            fsc_image_get_plane (image, channel)[(gsize)y * shape->width + x]
                = lrint (fmin (fmax (sample, shape->lowest), shape->highest));
          }
      }
}
