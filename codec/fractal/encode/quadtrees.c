#include "codec/fractal/encode/quadtrees.h"

#include "codec/fractal/bitstream/strip.h"
#include "codec/fractal/stages/frames.h"
#include "codec/image/colour.h"

#include <math.h>

/* An estimate decides about this many roots, and at least one in MOST_SAMPLING. */
#define SAMPLED_ROOTS 128
#define MOST_SAMPLING 16

/* Choices that were made at a step within this ratio still serve. */
#define STALE_STEP 1.2

/* Strips are coded on separate cores, but each must learn its probabilities anew. A lone slice
 * has nothing else to keep the cores busy, so at fast effort its strips are shorter. */
#define STRIP_INDICES 60000
#define SHORT_STRIP_INDICES 15000
#define INDICES_A_LEAF 8

/* Shares of the progress bar. */
#define DECISION_SHARE 0.75
#define STAGES_SHARE 0.93

/* What one encode holds in the back end's memory, and then on the host. */
typedef struct
{
  FscQuadtreeEncoder *encoder;
  FscBuffer restored, canvases, cell_levels, filter_sums;
  FscBuffer roots, leaves, indices, filters;
  FscStripCode *strips; /* FSC_MAX_STRIPS for each plane */
  int most_strips;
} Run;

static void
run_clear (Run *run)
{
  FscContext *context = run->encoder->context;
  FscBuffer *buffers[] = { &run->restored, &run->canvases, &run->cell_levels, &run->filter_sums,
                           &run->roots,    &run->leaves,   &run->indices,     &run->filters };

  context->backend->get_fractal ()->wait (context, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (buffers); i++)
    fsc_buffer_clear (buffers[i]);
  g_free (run->strips);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static int
count_planes (const FscGroupHeader *header)
{
  return header->count * header->shape.channels;
}

static int
get_depth (const FscGroupHeader *header, int plane)
{
  return fsc_hierarchy_find (header->count, plane / header->shape.channels).depth;
}

/* Small tiles are quick to encode and to jump to on a card. They cost most where a slice has only
 * itself to be predicted from. */
static int
choose_tile (const FscEncodeOptions *options, gboolean across)
{
  if (options->effort == FSC_EFFORT_FAST)
    return FSC_LEAST_TILE << (!across && !options->detail);
  return FSC_LEAST_TILE << (options->effort == FSC_EFFORT_NORMAL ? 1 + !across
                                                                 : FSC_TILE_SIZES - 1);
}

gboolean
fsc_quadtree_encoder_init (FscQuadtreeEncoder *encoder, FscGroupHeader *header,
                           FscImage *const *frames, const FscEncodeOptions *options,
                           FscContext *context, GError **error)
{
  int range[2], bits = fsc_colour_get_fraction_bits (&header->shape);

  *encoder = (FscQuadtreeEncoder){ context, header, options };
  if (!fsc_tables_load (&encoder->tables, context, error)
      || !fsc_buffer_init (&encoder->totals, context, FscTotals, 1, error)
      || !fsc_frames_upload (header, frames, header->count, &encoder->sources, range, context,
                             error))
    return FALSE;
  header->across = header->count > 1 && !options->without_maps;
  header->tile = choose_tile (options, header->across);
  header->low = range[0] << bits;
  header->high = range[1] << bits;
  return TRUE;
}

void
fsc_quadtree_encoder_clear (FscQuadtreeEncoder *encoder)
{
  fsc_buffer_clear (&encoder->tables);
  fsc_buffer_clear (&encoder->sources);
  fsc_buffer_clear (&encoder->totals);
  fsc_buffer_clear (&encoder->choices);
}

/* Beside coefficients, maps within a slice give little, and least where it has references too. */
static void
set_step (FscQuadtreeEncoder *encoder, double step)
{
  FscGroupHeader *header = encoder->header;
  const FscEncodeOptions *options = encoder->options;

  header->form = options->detail ? FSC_FORM_DETAIL : FSC_FORM_FRACTAL;
  for (int plane = 0; plane < count_planes (header); plane++)
    {
      int depth = header->across ? get_depth (header, plane) : 0;
      double own = ldexp (step, fsc_colour_get_fraction_bits (&header->shape));

      header->planes[plane].step = lround (CLAMP (own, 1, FSC_MAX_STEP));
      header->planes[plane].maps = !options->without_maps
                                   && (!options->detail || options->effort == FSC_EFFORT_EXHAUSTIVE
                                       || (depth == 0 && options->effort == FSC_EFFORT_NORMAL));
    }
}

static FscBatch
make_batch (const FscQuadtreeEncoder *encoder)
{
  FscBatch batch = fsc_batch_make (encoder->header, &encoder->tables);

  batch.effort = encoder->options->effort;
  batch.totals = fsc_buffer_get (&encoder->totals, FscTotals);
  return batch;
}

static gboolean
clear_buffer (const FscBuffer *buffer, GError **error)
{
  return buffer->context->backend->get_fractal ()->clear (
      buffer->context, buffer->data, fsc_buffer_get_size_bytes (buffer), error);
}

gboolean
fsc_quadtree_encoder_estimate (FscQuadtreeEncoder *encoder, double step, FscEstimate *estimate,
                               const FscProgress *progress, GError **error)
{
  const FscGroupHeader *header = encoder->header;
  FscContext *context = encoder->context;
  int planes = count_planes (header);
  FscTotals totals;

  set_step (encoder, step);

  FscBatch batch = make_batch (encoder);

  batch.effort = FSC_EFFORT_FAST;
  batch.estimates = TRUE;
  batch.sampling
      = CLAMP (planes * fsc_group_header_count_roots (header) / SAMPLED_ROOTS, 1, MOST_SAMPLING);
  if (!clear_buffer (&encoder->totals, error))
    return FALSE;
  for (int plane = 0; plane < planes; plane++)
    {
      FscPlane *own = &batch.planes[batch.count++];

      /* The sources stand for the decoded references too. */
      *own = fsc_plane_make (header, plane, &encoder->sources);
      own->source = own->surround = own->restored;
      if (batch.count < FSC_BATCH_PLANES && plane < planes - 1)
        continue;

      FscProgress part = fsc_progress_part (progress, (plane + 1.0 - batch.count) / planes,
                                            (plane + 1.0) / planes);

      if (!context->backend->get_fractal ()->decide (context, &batch, &part, error))
        return FALSE;
      batch.count = 0;
    }
  if (!fsc_buffer_download (&encoder->totals, 0, 1, &totals, error))
    return FALSE;

  double scale
      = (double)fsc_group_header_count_roots (header) / fsc_batch_count_sampled_roots (&batch);

  /* How the finished code differs from the sampled decisions, on the training images. */
  double size_share = !batch.detail                                 ? 0.9
                      : encoder->options->effort == FSC_EFFORT_FAST ? 1.06
                                                                    : 1.025;

  size_share *= header->across ? 1.03 : 0.965;
  estimate->bytes = size_share * scale * totals.bits / 8;
  estimate->squared_error = (batch.detail ? 0.93 : 1.07) * scale * totals.error / 256 * step * step
                            * header->shape.channels;
  return TRUE;
}

static gboolean
allocate (Run *run, GError **error)
{
  const FscGroupHeader *header = run->encoder->header;
  FscContext *context = run->encoder->context;
  gsize area = fsc_group_header_get_canvas_area (header),
        roots = fsc_group_header_count_roots (header);
  gsize planes = count_planes (header),
        batched = (gsize)(header->count + 1) / 2 * header->shape.channels;

  return (run->encoder->choices.data
          || fsc_buffer_init (&run->encoder->choices, context, FscLeaf,
                              planes * roots * FSC_ROOT_CELLS, error))
         && fsc_buffer_init (&run->restored, context, gint32, planes * area, error)
         && fsc_buffer_init (&run->canvases, context, gint32, batched * area, error)
         && fsc_buffer_init (&run->cell_levels, context, guint8, batched * roots * FSC_ROOT_CELLS,
                             error)
         && fsc_buffer_init (&run->filter_sums, context, FscFilterSums,
                             batched * FSC_FILTER_CLASSES, error)
         && fsc_buffer_init (&run->roots, context, FscRoot, planes * roots, error)
         && fsc_buffer_init (&run->leaves, context, FscLeaf, planes * roots * FSC_ROOT_CELLS, error)
         && fsc_buffer_init (&run->indices, context, gint32, planes * area + 1, error)
         && fsc_buffer_init (&run->filters, context, FscRestoration, planes, error)
         && clear_buffer (&run->filter_sums, error) && clear_buffer (&run->encoder->totals, error);
}

static void
add_plane (const Run *run, FscBatch *batch, int index)
{
  const FscGroupHeader *header = run->encoder->header;
  gsize area = fsc_group_header_get_canvas_area (header),
        roots = fsc_group_header_count_roots (header);
  gsize slot = batch->count++, channels = header->shape.channels;
  int parent = fsc_hierarchy_find (header->count, index / channels).parent;
  FscRestoration *filters = fsc_buffer_get (&run->filters, FscRestoration);
  FscPlane *plane = &batch->planes[slot];

  *plane = fsc_plane_make (header, index, &run->restored);
  plane->canvas = fsc_buffer_get (&run->canvases, gint32) + slot * area;
  plane->cell_levels = fsc_buffer_get (&run->cell_levels, guint8) + slot * roots * FSC_ROOT_CELLS;
  plane->roots = fsc_buffer_get (&run->roots, FscRoot) + index * roots;
  plane->leaves = fsc_buffer_get (&run->leaves, FscLeaf);
  plane->indices = fsc_buffer_get (&run->indices, gint32);
  plane->filter = filters + index;
  plane->source = plane->surround = fsc_buffer_get (&run->encoder->sources, gint32) + index * area;
  plane->choices
      = fsc_buffer_get (&run->encoder->choices, FscLeaf) + index * roots * FSC_ROOT_CELLS;
  plane->base_filter
      = parent < 0 ? &batch->tables->filter : filters + parent * channels + index % channels;
  plane->filter_sums
      = fsc_buffer_get (&run->filter_sums, FscFilterSums) + slot * FSC_FILTER_CLASSES;
}

/* At the highest effort each root is decided again, among the pixels that the first round decoded.
 * So is a lone slice in Fractal, which has nothing but those pixels to take its domains from. */
static gboolean
run_batch (const Run *run, FscBatch *batch, gboolean decide, const FscProgress *progress,
           GError **error)
{
  FscContext *context = run->encoder->context;
  const FscFractalOps *ops = context->backend->get_fractal ();
  gboolean lone = run->encoder->header->count == 1 && !batch->detail && batch->planes[0].maps;
  int rounds = 1
               + (decide
                  && (batch->effort == FSC_EFFORT_EXHAUSTIVE
                      || (batch->effort == FSC_EFFORT_NORMAL && lone)));

  for (int round = 0; round < rounds; round++)
    {
      double middle = (round + (decide ? DECISION_SHARE : 0)) / rounds;
      FscProgress deciding = fsc_progress_part (progress, (double)round / rounds, middle);
      FscProgress quantising = fsc_progress_part (progress, middle, (round + 1.0) / rounds);

      batch->rehearsal = round < rounds - 1;
      if ((decide && !ops->decide (context, batch, &deciding, error))
          || !ops->quantise (context, batch, &quantising, error))
        return FALSE;
      for (int i = 0; i < batch->count; i++)
        batch->planes[i].surround = batch->planes[i].canvas;
    }
  return ops->fit_filter (context, batch, error) && ops->restore (context, batch, error);
}

static gboolean
run_stages (const Run *run, gboolean decide, const FscProgress *progress, GError **error)
{
  const FscGroupHeader *header = run->encoder->header;
  int planes = count_planes (header);

  for (int depth = 0, done = 0; done < planes; depth++)
    {
      FscBatch batch = make_batch (run->encoder);

      for (int plane = 0; plane < planes; plane++)
        if (get_depth (header, plane) == depth)
          add_plane (run, &batch, plane);

      FscProgress part = fsc_progress_part (progress, STAGES_SHARE * done / planes,
                                            STAGES_SHARE * (done + batch.count) / planes);

      if (!run_batch (run, &batch, decide, &part, error))
        return FALSE;
      done += batch.count;
    }
  return TRUE;
}

/* Brings to the host what the file needs, and no more. */
static gboolean
download_code (Run *run, GError **error)
{
  FscContext *host = run->encoder->context->host;
  FscTotals totals;

  if (!fsc_buffer_download (&run->encoder->totals, 0, 1, &totals, error))
    return FALSE;
  fsc_buffer_clear (&run->canvases);
  run->leaves.count = totals.leaves;
  run->indices.count = totals.indices + 1;
  return fsc_buffer_move (&run->roots, host, error) && fsc_buffer_move (&run->leaves, host, error)
         && fsc_buffer_move (&run->indices, host, error)
         && fsc_buffer_move (&run->filters, host, error);
}

/* Cuts a plane into strips of about equal work. */
static void
cut_strips (const Run *run, int index)
{
  const FscGroupHeader *header = run->encoder->header;
  FscPlaneHeader *plane = &header->planes[index];
  const FscRoot *root
      = fsc_buffer_get (&run->roots, FscRoot) + index * fsc_group_header_count_roots (header);
  const FscLeaf *leaves = fsc_buffer_get (&run->leaves, FscLeaf);
  g_autofree double *work_before = g_new0 (double, header->rows + 1);

  for (int row = 0; row < header->rows; row++)
    {
      work_before[row + 1] = work_before[row];
      for (int column = 0; column < header->columns; column++, root++)
        for (guint32 i = root->first; i < root->first + root->count; i++)
          work_before[row + 1] += leaves[i].n_indices + INDICES_A_LEAF * (1 + leaves[i].n_maps);
    }

  double total = work_before[header->rows];
  gboolean shorter = header->count == 1 && run->encoder->options->effort == FSC_EFFORT_FAST;
  int count
      = CLAMP (lround (total / (shorter ? SHORT_STRIP_INDICES : STRIP_INDICES)), 1, FSC_MAX_STRIPS);

  for (int i = 0; i < FSC_MAX_STRIPS; i++)
    g_clear_pointer (&plane->strips[i].bytes, g_bytes_unref);
  plane->n_strips = 0;
  for (int row = 1, first = 0; row <= header->rows; row++)
    if (row == header->rows
        || (plane->n_strips < count - 1
            && work_before[row] + work_before[row + 1]
                   >= 2 * total * (plane->n_strips + 1) / count))
      {
        plane->strips[plane->n_strips++] = (FscStrip){ first, row - first };
        first = row;
      }
}

static void
write_strip (int task, gpointer data)
{
  const Run *run = data;
  const FscGroupHeader *header = run->encoder->header;
  int plane = task / run->most_strips;
  FscStrip *strip = &header->planes[plane].strips[task % run->most_strips];

  if (task % run->most_strips >= header->planes[plane].n_strips)
    return;
  run->strips[task] = (FscStripCode){
    fsc_buffer_get (&run->roots, FscRoot)
        + ((gsize)plane * header->rows + strip->first_row) * header->columns,
    fsc_buffer_get (&run->leaves, FscLeaf),
    fsc_buffer_get (&run->indices, gint32),
  };
  strip->bytes = fsc_strip_write (header, plane, strip, &run->strips[task]);
}

static void
write_strips (Run *run, FscCodeSummary *summary)
{
  FscGroupHeader *header = run->encoder->header;
  int planes = count_planes (header);

  for (int plane = 0; plane < planes; plane++)
    {
      header->planes[plane].filter = fsc_buffer_get (&run->filters, FscRestoration)[plane];
      cut_strips (run, plane);
      run->most_strips = MAX (run->most_strips, header->planes[plane].n_strips);
    }
  run->strips = g_new0 (FscStripCode, (gsize)planes * run->most_strips + 1);
  fsc_context_for_each (run->encoder->context, planes * run->most_strips, write_strip, run);
  for (int task = 0; task < planes * run->most_strips; task++)
    fsc_strip_code_summarise (&run->strips[task], header, task / run->most_strips, summary);
  summary->map_share /= header->count;
}

gboolean
fsc_quadtree_encoder_encode (FscQuadtreeEncoder *encoder, double step, FscImage **decoded,
                             FscCodeSummary *summary, const FscProgress *progress, GError **error)
{
  g_auto (Run) run = { encoder };
  double decided = encoder->decided_step;
  gboolean decide = !(step < decided * STALE_STEP && step > decided / STALE_STEP);

  set_step (encoder, step);
  encoder->decided_step = 0;
  fsc_context_take_turn (encoder->context);

  gboolean done = allocate (&run, error) && run_stages (&run, decide, progress, error)
                  && encoder->context->backend->get_fractal ()->wait (encoder->context, error);

  fsc_context_end_turn (encoder->context);
  if (!done || !download_code (&run, error))
    return FALSE;
  encoder->decided_step = decide ? step : decided;
  write_strips (&run, summary);
  fsc_buffer_clear (&run.leaves);
  fsc_buffer_clear (&run.indices);
  return fsc_frames_download (encoder->header, fsc_buffer_get (&run.restored, gint32),
                              encoder->header->count, decoded, encoder->context, error);
}
