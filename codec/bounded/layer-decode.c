#include "codec/bounded/regions.h"

struct FscBoundedDecoder
{
  FscContext *context;
  FscRegions regions;
  FscHostRankCoder *coders[2]; /* for reading a few frames at a time */
  int position;

  /* Of the call in hand. */
  FscImage *const *attractors;
  FscImage **frames;
};

FscBoundedDecoder *
fsc_bounded_decoder_new (GBytes *bytes, const FscBoundedGroup *group, FscContext *context,
                         GError **error)
{
  g_return_val_if_fail (group->count >= 1 && group->count <= FSC_BOUNDED_MAX_FRAMES, NULL);

  g_autoptr (FscBoundedDecoder) decoder = g_new0 (FscBoundedDecoder, 1);

  decoder->context = context;
  return fsc_regions_read (&decoder->regions, bytes, group, error) ? g_steal_pointer (&decoder)
                                                                   : NULL;
}

void
fsc_bounded_decoder_free (FscBoundedDecoder *decoder)
{
  for (gsize r = 0; r < G_N_ELEMENTS (decoder->coders); r++)
    g_clear_pointer (&decoder->coders[r], fsc_host_rank_coder_free);
  fsc_regions_clear (&decoder->regions);
  g_free (decoder);
}

static gboolean
prepare_frame (int index, gpointer data, GError **error)
{
  FscBoundedDecoder *decoder = data;
  int frame = decoder->position + index;
  const FscPaddingMask *mask = decoder->regions.masks[frame];

  for (int r = 0; r < decoder->regions.n_regions; r++)
    if (!fsc_region_allocate (&decoder->regions.regions[r], frame, mask, error)
        || !fsc_region_prepare (&decoder->regions.regions[r], frame, mask,
                                decoder->attractors ? decoder->attractors[index] : NULL, error))
      return FALSE;
  return TRUE;
}

static gboolean
finish_frame (int index, gpointer data, GError **error)
{
  FscBoundedDecoder *decoder = data;

  decoder->frames[index]
      = fsc_regions_make_frame (&decoder->regions, decoder->position + index,
                                decoder->attractors ? decoder->attractors[index] : NULL, error);
  return decoder->frames[index] != NULL;
}

static gboolean
decode_region (FscBoundedDecoder *decoder, int r, int count, const FscProgress *progress,
               GError **error)
{
  FscContext *context = decoder->context;
  FscRankJob *job = &decoder->regions.regions[r].job;

  if (count == job->count)
    return context->backend->bounded->code (job, context, progress, error);
  if (!decoder->coders[r])
    decoder->coders[r] = fsc_host_rank_coder_new (job);
  return fsc_host_rank_coder_advance (decoder->coders[r], decoder->position + count, context, NULL,
                                      error);
}

gboolean
fsc_bounded_decoder_read (FscBoundedDecoder *decoder, int count, FscImage *const *attractors,
                          FscImage **frames, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (count >= 1 && count <= decoder->regions.count - decoder->position, FALSE);
  g_return_val_if_fail (!attractors == !decoder->regions.has_attractors, FALSE);

  decoder->attractors = attractors;
  decoder->frames = frames;
  for (int i = 0; i < count; i++)
    frames[i] = NULL;
  if (!fsc_progress_check (progress, error)
      || !fsc_regions_for_each_frame (decoder->context, count, prepare_frame, decoder, error))
    return FALSE;
  for (int r = 0, n = decoder->regions.n_regions; r < n; r++)
    {
      FscProgress part = fsc_progress_part (progress, (double)r / n, (r + 1.0) / n);

      if (!decode_region (decoder, r, count, &part, error))
        return FALSE;
    }
  if (!fsc_regions_for_each_frame (decoder->context, count, finish_frame, decoder, error))
    {
      for (int i = 0; i < count; i++)
        g_clear_pointer (&frames[i], fsc_image_unref);
      return FALSE;
    }
  decoder->position += count;
  return TRUE;
}

int
fsc_bounded_decoder_get_position (const FscBoundedDecoder *decoder)
{
  return decoder->position;
}
