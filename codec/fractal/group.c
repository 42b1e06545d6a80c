#include "codec/fractal/group-private.h"

#include "codec/base/error.h"
#include "codec/fractal/stages/frames.h"

#define MAX_SAMPLES (1 << 24)

/* After this many, what is left of any start image is too faint to see. */
#define ITERATIONS 12

int
fsc_group_get_max_length (const FscShape *shape)
{
  return CLAMP (MAX_SAMPLES / fsc_shape_get_n_samples (shape), 1, FSC_GROUP_MAX_SLICES);
}

FscGroup *
fsc_group_parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context,
                 GError **error)
{
  if (!fsc_shape_check (shape, error))
    return NULL;
  if (count < 1 || count > fsc_group_get_max_length (shape))
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "A group of this size cannot have %d slices", count);
      return NULL;
    }

  g_autoptr (FscGroup) group = g_atomic_rc_box_new0 (FscGroup);

  g_mutex_init (&group->lock);
  fsc_group_header_init (&group->header, shape, count);
  group->size = g_bytes_get_size (bytes);
  group->decoder.header = &group->header;
  group->decoder.context = fsc_context_ref (context);
  if (!fsc_group_header_read (&group->header, bytes, error))
    return NULL;
  if (group->header.classic)
    group->classic = fsc_v1_code_parse (group->header.classic, shape, context, error);
  return group->classic || !group->header.classic ? g_steal_pointer (&group) : NULL;
}

FscGroup *
fsc_group_ref (FscGroup *group)
{
  return g_atomic_rc_box_acquire (group);
}

static void
group_clear (gpointer data)
{
  FscGroup *group = data;

  g_clear_pointer (&group->bounded, fsc_bounded_decoder_free);
  for (int slice = 0; slice < FSC_GROUP_MAX_SLICES; slice++)
    {
      g_clear_pointer (&group->masks[slice], fsc_padding_mask_free);
      g_clear_pointer (&group->bounded_frames[slice], fsc_image_unref);
    }
  g_clear_pointer (&group->classic, fsc_v1_code_unref);
  fsc_decoder_clear (&group->decoder);
  fsc_context_unref (group->decoder.context);
  fsc_group_header_clear (&group->header);
  g_mutex_clear (&group->lock);
}

void
fsc_group_unref (FscGroup *group)
{
  g_atomic_rc_box_release_full (group, group_clear);
}

static gboolean
read_masks (FscGroup *group, int first, int count, GError **error)
{
  for (int slice = first; slice < first + count; slice++)
    if (group->header.padding[slice] && !group->masks[slice])
      {
        group->masks[slice]
            = fsc_padding_mask_decode (group->header.padding[slice], &group->header.shape, error);
        if (!group->masks[slice])
          return FALSE;
      }
  return TRUE;
}

gboolean
fsc_group_get_mask (FscGroup *group, int slice, const FscPaddingMask **mask, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&group->lock);
  gboolean read = read_masks (group, slice, 1, error);

  *mask = group->masks[slice];
  return read;
}

/* The frames before the bounded layer, with their padding. After a failure some may be set. */
static gboolean
decode_attractors (FscGroup *group, int first, int count, FscImage **frames,
                   const FscProgress *progress, GError **error)
{
  FscDecoder *decoder = &group->decoder;

  if (group->classic)
    {
      *frames = fsc_v1_code_decode (group->classic, decoder->context, progress, error);
      if (!*frames)
        return FALSE;
    }
  else if (!fsc_decoder_run (decoder, ((1U << count) - 1) << first, progress, error)
           || !fsc_frames_download (
               &group->header,
               fsc_decoder_get_plane (decoder, first * group->header.shape.channels).restored,
               count, frames, decoder->context, error))
    return FALSE;
  if (!read_masks (group, first, count, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    if (group->masks[first + i])
      fsc_padding_mask_apply (group->masks[first + i], frames[i]);
  return TRUE;
}

/* Fills `bounded_frames` up to `end`. The layer is read in order. */
static gboolean
decode_bounded (FscGroup *group, int end, const FscProgress *progress, GError **error)
{
  const FscGroupHeader *header = &group->header;
  FscImage *attractors[FSC_GROUP_MAX_SLICES] = { 0 };
  FscBoundedGroup layer = { header->shape, header->count,
                            header->form == FSC_FORM_BOUNDED ? NULL : attractors, group->masks };

  if (group->bounded_frames[end - 1])
    return TRUE;
  if (!group->bounded && read_masks (group, 0, header->count, error))
    group->bounded
        = fsc_bounded_decoder_new (header->bounded, &layer, group->decoder.context, error);
  if (!group->bounded)
    return FALSE;

  int first = fsc_bounded_decoder_get_position (group->bounded), count = end - first;
  FscProgress before = fsc_progress_part (progress, 0, layer.attractors ? 0.3 : 0);
  FscProgress rest = fsc_progress_part (progress, layer.attractors ? 0.3 : 0, 1);
  gboolean done
      = (!layer.attractors || decode_attractors (group, first, count, attractors, &before, error))
        && fsc_bounded_decoder_read (group->bounded, count, layer.attractors,
                                     group->bounded_frames + first, &rest, error);

  for (int i = 0; i < count; i++)
    g_clear_pointer (&attractors[i], fsc_image_unref);
  if (done && end == header->count)
    g_clear_pointer (&group->bounded, fsc_bounded_decoder_free);
  return done;
}

static gboolean
decode (FscGroup *group, int first, int count, FscImage **frames, const FscProgress *progress,
        GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&group->lock);

  if (!group->header.bounded)
    return decode_attractors (group, first, count, frames, progress, error);
  if (!decode_bounded (group, first + count, progress, error))
    return FALSE;
  for (int i = 0; i < count; i++)
    frames[i] = fsc_image_ref (group->bounded_frames[first + i]);
  return TRUE;
}

FscImage *
fsc_group_decode (FscGroup *group, int slice, const FscProgress *progress, GError **error)
{
  g_autoptr (FscImage) frame = NULL;

  g_return_val_if_fail (slice >= 0 && slice < group->header.count, NULL);
  return decode (group, slice, 1, &frame, progress, error) ? g_steal_pointer (&frame) : NULL;
}

gboolean
fsc_group_decode_all (FscGroup *group, FscImage **frames, const FscProgress *progress,
                      GError **error)
{
  return decode (group, 0, group->header.count, frames, progress, error);
}

gsize
fsc_group_get_bounded_size_bytes (const FscGroup *group)
{
  const FscGroupHeader *header = &group->header;
  gsize frames = header->count * fsc_shape_get_n_samples (&header->shape) * sizeof (gint32);

  if (!header->bounded)
    return 0;
  return group->size + (header->form == FSC_FORM_BOUNDED ? frames : 2 * frames);
}

FscCode *
fsc_group_get_code (FscGroup *group, int slice, GError **error)
{
  g_return_val_if_fail (slice >= 0 && slice < group->header.count, NULL);

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&group->lock);

  if (fsc_group_header_has_quadtrees (&group->header)
      && !fsc_decoder_run (&group->decoder, 1U << slice, NULL, error))
    return NULL;
  return fsc_code_new_for_slice (group, slice, error);
}

void
fsc_group_header_summarise (const FscGroupHeader *header, gsize size, int slices,
                            FscCodeSummary *summary)
{
  double share = (double)slices / header->count;
  gsize bounded = (header->bounded ? g_bytes_get_size (header->bounded) : 0)
                  + fsc_group_header_count_padding_bytes (header);
  gsize rest = size - (header->classic ? g_bytes_get_size (header->classic) : 0);

  for (int plane = 0; plane < header->count * header->shape.channels; plane++)
    for (int i = 0; i < header->planes[plane].n_strips; i++)
      rest -= g_bytes_get_size (header->planes[plane].strips[i].bytes);
  summary->detail = header->form == FSC_FORM_DETAIL;
  summary->max_error = header->max_error;
  summary->protect = header->protect;
  if (header->form != FSC_FORM_CLASSIC)
    summary->iterations = header->form == FSC_FORM_BOUNDED ? 1 : ITERATIONS;
  summary->bounded_bytes += share * bounded;
  summary->frame_bytes += share * ((double)rest - bounded);
}
