#include "codec/fractal/decode/iterator.h"

void
fsc_iterator_init (FscIterator *iterator, const FscDecoder *decoder, int slice)
{
  const FscGroupHeader *header = decoder->header;

  *iterator = (FscIterator){ decoder, .iteration = -1 };
  for (; slice >= 0; slice = header->across ? fsc_hierarchy_find (header->count, slice).parent : -1)
    iterator->lineage[iterator->length++] = slice;
}

void
fsc_iterator_clear (FscIterator *iterator)
{
  fsc_buffer_clear (&iterator->start);
  fsc_buffer_clear (&iterator->deviations);
}

/* The member of the lineage that is a member's reference, or -1. */
static int
find_reference (const FscIterator *iterator, int member, int side)
{
  int slice
      = fsc_group_header_get_reference (iterator->decoder->header, iterator->lineage[member], side);

  for (int i = member + 1; i < iterator->length; i++)
    if (iterator->lineage[i] == slice)
      return i;
  return -1;
}

static gint32 *
get_deviation (const FscIterator *iterator, int iteration, int member, int channel)
{
  const FscGroupHeader *header = iterator->decoder->header;
  gsize plane
      = ((gsize)(iteration & 1) * iterator->length + member) * header->shape.channels + channel;

  return member < 0 ? NULL
                    : fsc_buffer_get (&iterator->deviations, gint32)
                          + plane * fsc_group_header_get_canvas_area (header);
}

static gboolean
advance (FscIterator *iterator, GError **error)
{
  const FscDecoder *decoder = iterator->decoder;
  int channels = decoder->header->shape.channels, from = iterator->iteration++;
  FscBatch batch = fsc_batch_make (decoder->header, &decoder->tables);

  for (; batch.count < iterator->length * channels; batch.count++)
    {
      int member = batch.count / channels, channel = batch.count % channels;
      FscPlane *plane = &batch.planes[batch.count];

      *plane = fsc_decoder_get_plane (decoder, iterator->lineage[member] * channels + channel);
      plane->source = get_deviation (iterator, from, member, channel);
      plane->canvas = get_deviation (iterator, from + 1, member, channel);
      for (int side = 0; side < 2; side++)
        plane->references[side]
            = get_deviation (iterator, from, find_reference (iterator, member, side), channel);
      if (from < 0)
        plane->surround = fsc_buffer_get (&iterator->start, gint32)
                          + channel * fsc_group_header_get_canvas_area (decoder->header);
    }
  return decoder->context->backend->get_fractal ()->iterate (decoder->context, &batch, error);
}

gboolean
fsc_iterator_seek (FscIterator *iterator, int iteration, const FscProgress *progress,
                   GError **error)
{
  FscContext *context = iterator->decoder->context;
  gboolean going = iterator->deviations.data
                   || fsc_buffer_init (&iterator->deviations, context, gint32,
                                       iterator->start.count * 2 * iterator->length, error);

  if (iterator->iteration > iteration)
    iterator->iteration = -1;
  while (going && iterator->iteration < iteration)
    going = fsc_progress_report (progress, (iterator->iteration + 1.0) / (iteration + 1), error)
            && advance (iterator, error);
  if (!going)
    iterator->iteration = -1;
  return context->backend->get_fractal ()->wait (context, going ? error : NULL) && going;
}

void
fsc_iterator_describe (const FscIterator *iterator, gboolean iterate, FscDrawing *drawing)
{
  int channels = drawing->shape.channels;

  for (int member = 0; member < iterator->length; member++)
    {
      for (int side = 0; side < 2; side++)
        drawing->references[member][side] = find_reference (iterator, member, side);
      for (int channel = 0; channel < channels; channel++)
        {
          FscPlane plane = fsc_decoder_get_plane (iterator->decoder,
                                                  iterator->lineage[member] * channels + channel);

          drawing->planes[channel][member] = (FscDrawnPlane){
            plane.restored,
            iterate ? get_deviation (iterator, iterator->iteration, member, channel) : NULL,
            plane.roots,
            plane.leaves,
            plane.contrasts,
          };
        }
    }
}
