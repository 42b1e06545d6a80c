#include "codec/fractal/decode/decoder.h"

#include "codec/fractal/decode/trees.h"

/* One run: the planes that it decodes, in the order of their depth. */
typedef struct
{
  FscDecoder *decoder;
  int count, planes[FSC_GROUP_MAX_SLICES * 3];
  FscTreeIndices indices;
  FscBuffer canvases, cell_levels;
  const FscProgress *progress;
} Run;

static void
run_clear (Run *run)
{
  fsc_buffer_clear (&run->indices.memory);
  fsc_buffer_clear (&run->canvases);
  fsc_buffer_clear (&run->cell_levels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static int
get_depth (const Run *run, int i)
{
  const FscGroupHeader *header = run->decoder->header;

  return fsc_hierarchy_find (header->count, run->planes[i] / header->shape.channels).depth;
}

static gboolean
reconstruct (Run *run, GError **error)
{
  FscDecoder *decoder = run->decoder;
  FscContext *context = decoder->context;
  const FscFractalOps *ops = context->backend->get_fractal ();
  gsize area = fsc_group_header_get_canvas_area (decoder->header);
  gsize cells = fsc_group_header_count_roots (decoder->header) * FSC_ROOT_CELLS;
  int most = MIN (run->count, (decoder->header->count + 1) / 2 * decoder->header->shape.channels);
  FscBatch batch = fsc_batch_make (decoder->header, &decoder->tables);

  if ((!decoder->restored.data
       && !fsc_buffer_init (&decoder->restored, context, gint32,
                            area * decoder->header->count * decoder->header->shape.channels, error))
      || !fsc_buffer_init (&run->canvases, context, gint32, most * area, error)
      || !fsc_buffer_init (&run->cell_levels, context, guint8, most * cells, error))
    return FALSE;
  for (int i = 0; i < run->count; i++)
    {
      FscPlane *plane = &batch.planes[batch.count];

      *plane = fsc_decoder_get_plane (decoder, run->planes[i]);
      plane->canvas = fsc_buffer_get (&run->canvases, gint32) + batch.count * area;
      plane->cell_levels = fsc_buffer_get (&run->cell_levels, guint8) + batch.count * cells;
      plane->indices = run->indices.of[i];
      batch.count++;
      if (i + 1 < run->count && get_depth (run, i + 1) == get_depth (run, i))
        continue;
      if (!fsc_progress_report (run->progress, (double)i / run->count, error)
          || !ops->reconstruct (context, &batch, error) || !ops->restore (context, &batch, error))
        return FALSE;
      batch.count = 0;
    }
  return ops->wait (context, error);
}

gboolean
fsc_decoder_run (FscDecoder *decoder, guint wanted, const FscProgress *progress, GError **error)
{
  const FscGroupHeader *header = decoder->header;
  int channels = header->shape.channels;
  g_auto (Run) run = { decoder, .progress = progress };

  for (int slice = 0; header->across && slice < header->count; slice++)
    for (int at = wanted >> slice & 1 ? slice : -1; at >= 0;
         at = fsc_hierarchy_find (header->count, at).parent)
      wanted |= 1U << at;
  wanted &= ~decoder->decoded;
  for (int depth = 0; depth < FSC_GROUP_DEPTHS; depth++)
    for (int plane = 0; plane < header->count * channels; plane++)
      if (wanted >> plane / channels & 1
          && fsc_hierarchy_find (header->count, plane / channels).depth == depth)
        run.planes[run.count++] = plane;
  if (run.count == 0)
    return TRUE;
  if (!decoder->tables.data && !fsc_tables_load (&decoder->tables, decoder->context, error))
    {
      fsc_buffer_clear (&decoder->tables);
      return FALSE;
    }
  if (!fsc_trees_read (decoder, run.planes, run.count, &run.indices, progress, error)
      || !reconstruct (&run, error))
    {
      decoder->context->backend->get_fractal ()->wait (decoder->context, NULL);
      return FALSE;
    }
  decoder->decoded |= wanted;
  return TRUE;
}

FscPlane
fsc_decoder_get_plane (const FscDecoder *decoder, int index)
{
  FscPlane plane = fsc_plane_make (decoder->header, index, &decoder->restored);

  plane.roots = decoder->trees[index].roots;
  plane.leaves = decoder->trees[index].leaves;
  plane.filter = decoder->trees[index].filter;
  plane.contrasts = decoder->trees[index].contrasts;
  return plane;
}

void
fsc_decoder_clear (FscDecoder *decoder)
{
  for (gsize i = 0; i < G_N_ELEMENTS (decoder->trees); i++)
    fsc_buffer_clear (&decoder->trees[i].memory);
  fsc_buffer_clear (&decoder->tables);
  fsc_buffer_clear (&decoder->restored);
}
