#include "codec/bounded/regions.h"

#include "codec/base/error.h"

#define MAX_LENGTH_BITS 23

static void
add_region (FscRegions *regions, FscRegion region, gboolean reading)
{
  region.job = (FscRankJob){ reading, region.area.width, region.area.height,
                             regions->shape.channels, regions->count };
  region.job.streams = g_new0 (GBytes *, fsc_rank_job_count_streams (&region.job));
  regions->regions[regions->n_regions++] = region;
}

void
fsc_regions_init (FscRegions *regions, const FscBoundedGroup *group, gboolean bounded,
                  FscRect protect, gboolean reading)
{
  FscRect whole = { 0, 0, group->shape.width, group->shape.height };

  *regions = (FscRegions){ group->shape, group->count, group->attractors != NULL };
  for (int i = 0; group->masks && i < group->count; i++)
    regions->masks[i] = group->masks[i];
  if (bounded)
    add_region (regions, (FscRegion){ whole, protect }, reading);
  if (protect.width > 0 && protect.height > 0)
    add_region (regions, (FscRegion){ protect, .is_protected = TRUE }, reading);
}

void
fsc_regions_clear (FscRegions *regions)
{
  for (int r = 0; r < regions->n_regions; r++)
    {
      FscRankJob *job = &regions->regions[r].job;

      for (int i = 0; i < job->count; i++)
        {
          g_clear_pointer (&regions->regions[r].levels[i], fsc_levels_unref);
          g_free (job->frames[i].ranks);
          g_free (job->frames[i].attractor);
          g_free (job->frames[i].skip);
        }
      for (int i = 0; i < fsc_rank_job_count_streams (job); i++)
        g_bytes_unref (job->streams[i]);
      g_free (job->streams);
    }
  regions->n_regions = 0;
}

static void
code_extent (FscCoder *coder, const FscShape *shape, gboolean *bounded, FscRect *protect)
{
  *bounded = fsc_coder_bits (coder, 1, *bounded);
  if (!fsc_coder_bits (coder, 1, protect->width > 0))
    return;
  protect->x = fsc_coder_uniform (coder, shape->width, protect->x);
  protect->y = fsc_coder_uniform (coder, shape->height, protect->y);
  protect->width = 1 + fsc_coder_uniform (coder, shape->width - protect->x, protect->width - 1);
  protect->height = 1 + fsc_coder_uniform (coder, shape->height - protect->y, protect->height - 1);
}

static void
code_frames (FscCoder *coder, const FscRegions *regions, FscRegion *region)
{
  for (int i = 0; i < regions->count; i++)
    {
      FscLevels **levels = &region->levels[i];
      FscRankCoding *coding = &region->job.frames[i].coding;

      if (i > 0 && fsc_coder_bits (coder, 1, levels[0] == levels[-1]))
        {
          if (coder->reading)
            *levels = fsc_levels_ref (levels[-1]);
          coding->tolerance = region->job.frames[i - 1].coding.tolerance;
        }
      else
        {
          if (coder->reading)
            *levels = fsc_levels_read (coder, &regions->shape);
          else
            fsc_levels_write (*levels, coder, &regions->shape);
          if (!region->is_protected)
            coding->tolerance = fsc_coder_uniform (coder, (*levels)->count, coding->tolerance);
        }
      if (regions->has_attractors)
        coding->anchored = fsc_coder_bits (coder, 1, coding->anchored);
    }
}

GBytes *
fsc_regions_write (FscRegions *regions)
{
  gboolean bounded = FALSE;
  FscRect protect = { 0 };
  gsize total = 0;
  g_auto (FscCoder) coder;

  for (int r = 0; r < regions->n_regions; r++)
    if (regions->regions[r].is_protected)
      protect = regions->regions[r].area;
    else
      bounded = TRUE;
  fsc_coder_init_writer (&coder);
  code_extent (&coder, &regions->shape, &bounded, &protect);
  for (int r = 0; r < regions->n_regions; r++)
    {
      FscRankJob *job = &regions->regions[r].job;
      int count = fsc_rank_job_count_streams (job);
      gsize longest = 0;

      code_frames (&coder, regions, &regions->regions[r]);
      for (int i = 0; i < count; i++)
        longest = MAX (longest, g_bytes_get_size (job->streams[i]));

      int bits = fsc_coder_uniform (&coder, MAX_LENGTH_BITS + 1, g_bit_storage (longest));

      for (int i = 0; i < count; i++)
        total += fsc_coder_bits (&coder, bits, g_bytes_get_size (job->streams[i]));
    }

  g_autoptr (GBytes) header = fsc_coder_finish (&coder);
  gsize header_size = g_bytes_get_size (header), at = sizeof (guint32) + header_size;
  guint32 length = GUINT32_TO_LE (header_size);
  guint8 *out = g_malloc (at + total);

  memcpy (out, &length, sizeof length);
  memcpy (out + sizeof length, g_bytes_get_data (header, NULL), header_size);
  for (int r = 0; r < regions->n_regions; r++)
    for (int i = 0; i < fsc_rank_job_count_streams (&regions->regions[r].job); i++)
      {
        GBytes *stream = regions->regions[r].job.streams[i];

        memcpy (out + at, g_bytes_get_data (stream, NULL), g_bytes_get_size (stream));
        at += g_bytes_get_size (stream);
      }
  return g_bytes_new_take (out, at);
}

static gboolean
fail_framing (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The streams of the bounded layer do not fill it");
}

gboolean
fsc_regions_read (FscRegions *regions, GBytes *bytes, const FscBoundedGroup *group, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  gboolean bounded = FALSE;
  FscRect protect = { 0 };
  guint32 length;
  FscCoder coder;

  if (size < sizeof length)
    return fail_framing (error);
  memcpy (&length, data, sizeof length);

  gsize at = sizeof length + GUINT32_FROM_LE (length);

  if (at > size)
    return fail_framing (error);
  fsc_coder_init_reader (&coder, data + sizeof length, at - sizeof length);
  code_extent (&coder, &group->shape, &bounded, &protect);
  if (!bounded && !group->attractors)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The bounded layer lacks the fractal code that it builds on");
  fsc_regions_init (regions, group, bounded, protect, TRUE);
  for (int r = 0; r < regions->n_regions; r++)
    {
      FscRankJob *job = &regions->regions[r].job;

      code_frames (&coder, regions, &regions->regions[r]);

      int bits = fsc_coder_uniform (&coder, MAX_LENGTH_BITS + 1, 0);

      for (int i = 0; i < fsc_rank_job_count_streams (job); i++)
        {
          length = fsc_coder_bits (&coder, bits, 0);
          if (length == 0 || length > size - at)
            return fail_framing (error);
          job->streams[i] = g_bytes_new_from_bytes (bytes, at, length);
          at += length;
        }
    }
  return (at == size && !fsc_coder_has_overrun (&coder)) || fail_framing (error);
}

gint32 *
fsc_region_get_row (const FscRegion *region, const FscImage *image, int channel, int y)
{
  int plane = image->shape.channels == 3 && channel < 2 ? 1 - channel : channel;

  return fsc_image_get_plane (image, plane) + (gsize)(region->area.y + y) * image->shape.width
         + region->area.x;
}

static gboolean
allocate_ranks (guint16 **ranks, const FscRankJob *job, GError **error)
{
  if (!*ranks)
    *ranks = fsc_host_allocate (sizeof (guint16) * job->width * job->height * job->channels, error);
  return *ranks != NULL;
}

gboolean
fsc_region_allocate (FscRegion *region, int frame, const FscPaddingMask *mask, GError **error)
{
  FscRankFrame *arrays = &region->job.frames[frame];
  const FscRect *area = &region->area, *hole = &region->hole;
  gsize width = area->width;

  if (!allocate_ranks (&arrays->ranks, &region->job, error))
    return FALSE;
  if (arrays->skip || (!mask && hole->width == 0))
    return TRUE;
  arrays->skip = fsc_host_allocate (width * area->height, error);
  if (!arrays->skip)
    return FALSE;
  for (int y = 0; y < area->height; y++)
    {
      guint8 *row = arrays->skip + y * width;

      if (mask)
        memcpy (row, mask->skip + (gsize)(area->y + y) * mask->width + area->x, width);
      else
        memset (row, 0, width);
      if (y >= hole->y && y < hole->y + hole->height)
        memset (row + hole->x, 1, hole->width);
    }
  return TRUE;
}

gboolean
fsc_region_prepare (FscRegion *region, int frame, const FscPaddingMask *mask,
                    const FscImage *attractor, GError **error)
{
  FscRankJob *job = &region->job;
  FscRankCoding *coding = &job->frames[frame].coding;
  const FscLevels *levels = region->levels[frame];

  coding->top = levels->count - 1;
  coding->first_padding = levels->count;
  coding->last_padding = -1;
  for (int rank = 0; mask && coding->tolerance > 0 && rank < levels->count; rank++)
    if (fsc_padding_contains (&mask->padding, levels->values[rank]))
      {
        coding->first_padding = MIN (coding->first_padding, rank);
        coding->last_padding = rank;
      }
  if (!attractor)
    return TRUE;
  if (!allocate_ranks (&job->frames[frame].attractor, job, error))
    return FALSE;

  guint16 *ranks = job->frames[frame].attractor;

  for (int channel = 0; channel < job->channels; channel++)
    for (int y = 0; y < job->height; y++)
      {
        const gint32 *row = fsc_region_get_row (region, attractor, channel, y);

        for (int x = 0; x < job->width; x++)
          *ranks++ = fsc_levels_get_rank (levels, row[x]);
      }
  return TRUE;
}

FscImage *
fsc_regions_make_frame (const FscRegions *regions, int frame, const FscImage *attractor,
                        GError **error)
{
  FscImage *image = fsc_image_new (&regions->shape, error);

  if (!image)
    return NULL;
  if (attractor)
    memcpy (image->samples, attractor->samples,
            sizeof (gint32) * fsc_shape_get_n_samples (&image->shape));
  for (int r = 0; r < regions->n_regions; r++)
    {
      const FscRegion *region = &regions->regions[r];
      const guint16 *ranks = region->job.frames[frame].ranks;
      const gint32 *values = region->levels[frame]->values;

      for (int channel = 0; channel < image->shape.channels; channel++)
        for (int y = 0; y < region->area.height; y++)
          {
            gint32 *row = fsc_region_get_row (region, image, channel, y);

            for (int x = 0, width = region->area.width; x < width; x++)
              row[x] = values[*ranks++];
          }
    }
  if (regions->masks[frame])
    fsc_padding_mask_apply (regions->masks[frame], image);
  return image;
}

typedef struct
{
  FscFrameWorkFunc work;
  gpointer data;
  GError *errors[FSC_BOUNDED_MAX_FRAMES];
} FrameLoop;

static void
work_on_frame (int index, gpointer data)
{
  FrameLoop *loop = data;

  loop->work (index, loop->data, &loop->errors[index]);
}

gboolean
fsc_regions_for_each_frame (FscContext *context, int count, FscFrameWorkFunc work, gpointer data,
                            GError **error)
{
  FrameLoop loop = { work, data };
  gboolean done = TRUE;

  fsc_context_for_each (context, count, work_on_frame, &loop);
  for (int i = 0; i < count; i++)
    if (loop.errors[i])
      {
        g_propagate_error (done ? error : NULL, loop.errors[i]);
        done = FALSE;
      }
  return done;
}
