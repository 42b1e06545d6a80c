#include "codec/bounded/bound.h"
#include "codec/bounded/regions.h"

/* A frame is anchored where at most one sample in this many lies too far from the attractor. */
#define ANCHORED_MISSES 8

/* Frames take levels of their own only to save a bit in this many samples: ranks that mean the same
 * in every frame predict better. */
#define OWN_LEVELS_SAMPLES 8

typedef struct
{
  const FscBoundedGroup *group;
  FscImage *const *originals;
  FscImage **decoded;
  FscEncodeOptions options;
  FscRegions regions;

  /* Of the region in hand. */
  FscRegion *region;
  int max_error;
  guint64 *counts[FSC_BOUNDED_MAX_FRAMES];
  gint64 savings_bits[FSC_BOUNDED_MAX_FRAMES];
} Encoder;

static const FscImage *
get_attractor (const Encoder *encoder, int frame)
{
  return encoder->group->attractors ? encoder->group->attractors[frame] : NULL;
}

/* Leaves each sample, less the lowest value, in the place of its rank. Under a grey bound it is
 * quantised here, and then coded exactly. */
static gboolean
count_values (int frame, gpointer data, GError **error)
{
  Encoder *encoder = data;
  FscRegion *region = encoder->region;
  const FscImage *original = encoder->originals[frame];
  int lowest = original->shape.lowest, highest = original->shape.highest,
      width = region->area.width;

  if (!fsc_region_allocate (region, frame, encoder->regions.masks[frame], error))
    return FALSE;

  g_autofree gint32 *quantiser = encoder->options.grey_bounded && !region->is_protected
                                     ? fsc_bound_make_grey_quantiser (&encoder->options, original)
                                     : NULL;
  guint64 *counts = encoder->counts[frame] = g_new0 (guint64, highest - lowest + 1);
  guint16 *values = region->job.frames[frame].ranks;
  const guint8 *skip = region->job.frames[frame].skip;

  for (int channel = 0; channel < region->job.channels; channel++)
    for (int y = 0; y < region->area.height; y++)
      {
        const gint32 *row = fsc_region_get_row (region, original, channel, y);

        for (int x = 0; x < width; x++)
          {
            int value = fsc_clamp (row[x], lowest, highest) - lowest;

            *values++ = value = quantiser ? quantiser[value] - lowest : value;
            counts[value] += !skip || !skip[(gsize)y * width + x];
          }
      }
  region->levels[frame] = fsc_levels_choose (&original->shape, counts, encoder->max_error,
                                             &encoder->savings_bits[frame]);
  return TRUE;
}

static void
share_levels (Encoder *encoder)
{
  const FscShape *shape = &encoder->group->shape;
  FscRankJob *job = &encoder->region->job;
  gint64 samples = (gint64)job->width * job->height * job->channels * job->count;
  gint64 own_bits = encoder->savings_bits[0], shared_bits;

  for (int frame = 1; frame < job->count; frame++)
    {
      own_bits += encoder->savings_bits[frame];
      for (int i = 0; i <= shape->highest - shape->lowest; i++)
        encoder->counts[0][i] += encoder->counts[frame][i];
    }

  g_autoptr (FscLevels) shared
      = fsc_levels_choose (shape, encoder->counts[0], encoder->max_error, &shared_bits);

  for (int frame = 0; frame < job->count && own_bits - shared_bits <= samples / OWN_LEVELS_SAMPLES;
       frame++)
    {
      fsc_levels_unref (encoder->region->levels[frame]);
      encoder->region->levels[frame] = fsc_levels_ref (shared);
    }
}

static gboolean
is_near_attractor (const FscRankJob *job, const FscRankFrame *frame)
{
  gsize area = (gsize)job->width * job->height, coded = 0, misses = 0;

  for (int channel = 0; channel < job->channels; channel++)
    for (gsize i = 0, at = channel * area; i < area; i++, at++)
      if (!frame->skip || !frame->skip[i])
        {
          coded++;
          misses += ABS (frame->ranks[at] - frame->attractor[at]) > frame->coding.tolerance;
        }
  return misses * ANCHORED_MISSES <= coded;
}

static gboolean
make_ranks (int index, gpointer data, GError **error)
{
  Encoder *encoder = data;
  FscRankJob *job = &encoder->region->job;
  FscRankFrame *frame = &job->frames[index];
  const FscLevels levels = *encoder->region->levels[index];
  gsize count = (gsize)job->width * job->height * job->channels;

  for (gsize i = 0; i < count; i++)
    frame->ranks[i] = fsc_levels_get_rank (&levels, encoder->group->shape.lowest + frame->ranks[i]);
  frame->coding.tolerance = fsc_levels_get_tolerance (&levels, encoder->max_error);
  if (!fsc_region_prepare (encoder->region, index, encoder->regions.masks[index],
                           get_attractor (encoder, index), error))
    return FALSE;
  frame->coding.anchored
      = frame->attractor && frame->coding.tolerance > 0 && is_near_attractor (job, frame);
  return TRUE;
}

static gboolean
encode_region (Encoder *encoder, FscRegion *region, FscContext *context,
               const FscProgress *progress, GError **error)
{
  int count = encoder->group->count;

  encoder->region = region;
  encoder->max_error = region->is_protected || encoder->options.grey_bounded
                           ? 0
                           : MIN (encoder->options.max_error, G_MAXUINT16);

  gboolean counted = fsc_regions_for_each_frame (context, count, count_values, encoder, error);

  if (counted && count > 1)
    share_levels (encoder);
  for (int frame = 0; frame < count; frame++)
    g_clear_pointer (&encoder->counts[frame], g_free);
  return counted && fsc_regions_for_each_frame (context, count, make_ranks, encoder, error)
         && context->backend->bounded->code (&region->job, context, progress, error);
}

static gboolean
finish_frame (int frame, gpointer data, GError **error)
{
  Encoder *encoder = data;

  encoder->decoded[frame]
      = fsc_regions_make_frame (&encoder->regions, frame, get_attractor (encoder, frame), error);
  return encoder->decoded[frame]
         && fsc_bound_verify (&encoder->options, encoder->originals[frame], encoder->decoded[frame],
                              NULL, error);
}

GBytes *
fsc_bounded_encode (const FscBoundedGroup *group, FscImage *const *originals,
                    const FscEncodeOptions *options, FscImage **decoded, FscContext *context,
                    const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (group->count >= 1 && group->count <= FSC_BOUNDED_MAX_FRAMES, NULL);
  g_return_val_if_fail (options->bounded || options->grey_bounded || group->attractors, NULL);
  for (int i = 0; i < group->count; i++)
    {
      g_return_val_if_fail (fsc_shape_equal (&originals[i]->shape, &group->shape), NULL);
      decoded[i] = NULL;
    }

  Encoder encoder = { group, originals, decoded, *options };
  gboolean done = fsc_bound_resolve (&encoder.options, originals[0], error);

  if (!done)
    return NULL;

  /* Where everything is exact, the rectangle needs no region of its own. */
  gboolean exact = encoder.options.bounded && encoder.options.max_error == 0;

  fsc_regions_init (&encoder.regions, group, encoder.options.bounded,
                    exact ? (FscRect){ 0 } : options->protect, FALSE);
  for (int r = 0, n = encoder.regions.n_regions; done && r < n; r++)
    {
      FscProgress part = fsc_progress_part (progress, (double)r / n, (r + 1.0) / n);

      done = encode_region (&encoder, &encoder.regions.regions[r], context, &part, error);
    }
  done = done && fsc_regions_for_each_frame (context, group->count, finish_frame, &encoder, error);

  GBytes *bytes = done ? fsc_regions_write (&encoder.regions) : NULL;

  for (int i = 0; !done && i < group->count; i++)
    g_clear_pointer (&decoded[i], fsc_image_unref);
  fsc_regions_clear (&encoder.regions);
  return bytes;
}
