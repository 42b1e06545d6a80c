#include "codec/fractal/decode/decoder.h"

#include "codec/fractal/bitstream/strip.h"

/* One run: the planes that it decodes, in the order of their depth. */
typedef struct
{
  FscDecoder *decoder;
  int count, planes[FSC_GROUP_MAX_SLICES * 3];
  int most_strips;
  FscStripCode *strips; /* `most_strips` for each of those planes */
  FscBuffer indices[FSC_GROUP_MAX_SLICES * 3], canvases, cell_levels;
  FscRestoration *filters[FSC_GROUP_MAX_SLICES * 3];
  const FscProgress *progress;
  GError *error;
} Run;

static void
run_clear (Run *run)
{
  for (int i = 0; run->strips && i < run->count * run->most_strips; i++)
    fsc_strip_code_clear (&run->strips[i]);
  for (int i = 0; i < run->count; i++)
    fsc_buffer_clear (&run->indices[i]);
  fsc_buffer_clear (&run->canvases);
  fsc_buffer_clear (&run->cell_levels);
  g_free (run->strips);
  g_clear_error (&run->error);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static void
fail (Run *run, GError *error)
{
  if (!g_atomic_pointer_compare_and_exchange (&run->error, NULL, error))
    g_error_free (error);
}

static void
read_strip (int task, gpointer data)
{
  Run *run = data;
  const FscGroupHeader *header = run->decoder->header;
  int plane = run->planes[task / run->most_strips], strip = task % run->most_strips;
  GError *error = NULL;

  if (strip < header->planes[plane].n_strips
      && !(fsc_progress_check (run->progress, &error)
           && fsc_strip_read (header, plane, &header->planes[plane].strips[strip],
                              &run->strips[task], &error)))
    fail (run, error);
}

/* Joins the roots and the leaves of a plane's strips. */
static void
join_strips (const FscGroupHeader *header, int plane, const FscStripCode *strips, FscRoot *roots,
             FscLeaf *leaves)
{
  guint32 n_leaves = 0, n_indices = 0;

  for (int i = 0; i < header->planes[plane].n_strips; i++)
    {
      for (gsize k = 0; k < (gsize)header->planes[plane].strips[i].rows * header->columns; k++)
        *roots++ = (FscRoot){ strips[i].roots[k].first + n_leaves, strips[i].roots[k].count };
      for (gsize k = 0; k < strips[i].n_leaves; k++, leaves++)
        {
          *leaves = strips[i].leaves[k];
          leaves->first_index += n_indices;
        }
      n_leaves += strips[i].n_leaves;
      n_indices += strips[i].n_indices;
    }
}

/* A tree's memory holds its roots, its leaves, the filter and the contrasts. */
static gboolean
upload_plane (Run *run, int i, GError **error)
{
  const FscGroupHeader *header = run->decoder->header;
  FscContext *context = run->decoder->context;
  const FscPlaneHeader *plane = &header->planes[run->planes[i]];
  FscStripCode *strips = run->strips + (gsize)i * run->most_strips;
  FscTree *tree = &run->decoder->trees[run->planes[i]];
  gsize n_indices = 0;

  tree->n_leaves = 0;
  for (int k = 0; k < plane->n_strips; k++)
    {
      tree->n_leaves += strips[k].n_leaves;
      n_indices += strips[k].n_indices;
    }

  gsize leaves_at = fsc_group_header_count_roots (header) * sizeof (FscRoot);
  gsize filter_at = leaves_at + tree->n_leaves * sizeof (FscLeaf);
  gsize contrasts_at = filter_at + (sizeof (FscRestoration) + 3) / 4 * 4;
  gsize size = contrasts_at + (plane->maps ? tree->n_leaves * FSC_MAX_MAPS * sizeof (float) : 0);
  g_autofree guint8 *joined = fsc_host_allocate (contrasts_at, error);

  if (!joined || !fsc_buffer_init (&tree->memory, context, guint8, size, error)
      || !fsc_buffer_init (&run->indices[i], context, gint32, n_indices + 1, error))
    return FALSE;
  join_strips (header, run->planes[i], strips, (FscRoot *)joined, (FscLeaf *)(joined + leaves_at));
  memcpy (joined + filter_at, &plane->filter, sizeof plane->filter);

  guint8 *memory = fsc_buffer_get (&tree->memory, guint8);

  tree->roots = (FscRoot *)memory;
  tree->leaves = (FscLeaf *)(memory + leaves_at);
  tree->contrasts = plane->maps ? (float *)(memory + contrasts_at) : NULL;
  run->filters[i] = (FscRestoration *)(memory + filter_at);
  for (gsize k = 0, first = 0; k < (gsize)plane->n_strips; first += strips[k++].n_indices)
    {
      if (!fsc_buffer_upload (&run->indices[i], first, strips[k].n_indices, strips[k].indices,
                              error))
        return FALSE;
      g_clear_pointer (&strips[k].indices, g_free);
    }
  return fsc_buffer_upload (&tree->memory, 0, filter_at + sizeof plane->filter, joined, error);
}

static void
upload_task (int task, gpointer data)
{
  GError *error = NULL;

  if (!upload_plane (data, task, &error))
    fail (data, error);
}

static void
summarise (Run *run)
{
  const FscGroupHeader *header = run->decoder->header;

  for (int i = 0; i < run->count; i++)
    {
      int plane = run->planes[i], channels = header->shape.channels;
      FscCodeSummary *summary = &run->decoder->summaries[plane / channels];

      if (plane % channels == 0)
        *summary = (FscCodeSummary){ 0 };
      for (int k = 0; k < header->planes[plane].n_strips; k++)
        fsc_strip_code_summarise (&run->strips[i * run->most_strips + k], header, plane, summary);
    }
}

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

  if (!fsc_buffer_init (&run->canvases, context, gint32, most * area, error)
      || !fsc_buffer_init (&run->cell_levels, context, guint8, most * cells, error))
    return FALSE;
  for (int i = 0; i < run->count; i++)
    {
      FscPlane *plane = &batch.planes[batch.count];

      *plane = fsc_decoder_get_plane (decoder, run->planes[i]);
      plane->canvas = fsc_buffer_get (&run->canvases, gint32) + batch.count * area;
      plane->cell_levels = fsc_buffer_get (&run->cell_levels, guint8) + batch.count * cells;
      plane->indices = fsc_buffer_get (&run->indices[i], gint32);
      plane->filter = run->filters[i];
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
        {
          run.planes[run.count++] = plane;
          run.most_strips = MAX (run.most_strips, header->planes[plane].n_strips);
        }
  if (run.count == 0)
    return TRUE;
  run.strips = g_new0 (FscStripCode, (gsize)run.count * run.most_strips);
  fsc_context_for_each (decoder->context, run.count * run.most_strips, read_strip, &run);
  if (!run.error)
    fsc_context_for_each (decoder->context, run.count, upload_task, &run);
  if (run.error)
    {
      g_propagate_error (error, g_steal_pointer (&run.error));
      return FALSE;
    }
  summarise (&run);
  if (!decoder->restored.data
      && !(fsc_tables_load (&decoder->tables, decoder->context, error)
           && fsc_buffer_init (&decoder->restored, decoder->context, gint32,
                               fsc_group_header_get_canvas_area (header) * header->count * channels,
                               error)))
    return FALSE;
  if (!reconstruct (&run, error))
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
