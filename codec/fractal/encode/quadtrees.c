#include "codec/fractal/encode/quadtrees.h"

#include "codec/backend/attempt.h"
#include "codec/fractal/encode/strips.h"
#include "codec/image/colour.h"

#include <math.h>

/* An estimate decides about this many roots, and at least one in MOST_SAMPLING. */
#define SAMPLED_ROOTS 128
#define MOST_SAMPLING 16

/* Choices that were made at a step within this ratio still serve. */
#define STALE_STEP 1.2

/* A code with fewer bits a pixel is sparse. */
#define SPARSE_BITS 0.75

/* Shares of the progress bar. */
#define DECISION_SHARE 0.75
#define STAGES_SHARE 0.93

/* What one encode holds in the back end's memory. */
typedef struct
{
  FscQuadtreeEncoder *encoder;
  FscBuffer restored, canvases, cell_levels, filter_sums, filters;
  FscGroupCode code;
} Run;

/* The two ends of a run, which need nothing of each other. */
typedef struct
{
  Run *run;
  FscCodeSummary *summary;
  FscImage **decoded;
} Results;

static void
run_clear (Run *run)
{
  FscContext *context = run->encoder->context;
  FscBuffer *buffers[]
      = { &run->restored, &run->canvases, &run->cell_levels, &run->filter_sums, &run->filters };

  context->backend->get_fractal ()->wait (context, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (buffers); i++)
    fsc_buffer_clear (buffers[i]);
  fsc_group_code_clear (&run->code);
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
 * itself to be predicted from, and more so in a `sparse` code, whose roots are quick anyway. */
static int
choose_tile (const FscEncodeOptions *options, gboolean across, gboolean sparse)
{
  if (options->effort == FSC_EFFORT_FAST)
    return FSC_LEAST_TILE << (!across && (sparse || !options->detail));
  return FSC_LEAST_TILE << (options->effort == FSC_EFFORT_NORMAL ? 1 + !across
                                                                 : FSC_TILE_SIZES - 1);
}

gboolean
fsc_quadtree_encoder_init (FscQuadtreeEncoder *encoder, FscGroupHeader *header,
                           FscImage *const *frames, FscPaddingMask *const *masks,
                           const FscEncodeOptions *options, gboolean measure, FscContext *context,
                           GError **error)
{
  int bits = fsc_colour_get_fraction_bits (&header->shape);

  *encoder = (FscQuadtreeEncoder){ context, header, options, masks };
  if (!fsc_tables_load (&encoder->tables, context, error)
      || !fsc_buffer_init (&encoder->totals, context, FscTotals, 1, error)
      || !fsc_frames_upload (header, frames, masks, header->count, &encoder->sources,
                             &encoder->originals, context, error))
    return FALSE;
  header->across = header->count > 1 && !options->without_maps;
  header->tile = choose_tile (options, header->across, FALSE);
  header->low = encoder->originals.range[0] << bits;
  header->high = encoder->originals.range[1] << bits;
  if (!measure || !context->device || encoder->originals.clamped)
    fsc_buffer_clear (&encoder->originals.samples);
  return TRUE;
}

void
fsc_quadtree_encoder_clear (FscQuadtreeEncoder *encoder)
{
  fsc_buffer_clear (&encoder->tables);
  fsc_buffer_clear (&encoder->sources);
  fsc_buffer_clear (&encoder->originals.samples);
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

/* The choices hold for one size of tile. */
static void
suit_tile (FscQuadtreeEncoder *encoder, const FscEstimate *estimate)
{
  FscGroupHeader *header = encoder->header;
  double bits = 8 * estimate->bytes / header->count / fsc_shape_get_area (&header->shape);
  int tile = choose_tile (encoder->options, header->across, bits < SPARSE_BITS);

  if (tile != header->tile)
    encoder->decided_step = 0;
  header->tile = tile;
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
  gboolean fast = encoder->options->effort == FSC_EFFORT_FAST;
  double size_share = batch.detail ? (fast ? 1.04 : 1.025) : (fast || !header->across ? 0.9 : 0.88);

  size_share *= header->across ? 1.03 : 0.965;
  estimate->bytes = size_share * scale * totals.bits / 8;
  estimate->squared_error = (batch.detail ? 0.93 : 1.07) * scale * totals.error / 256 * step * step
                            * header->shape.channels;
  suit_tile (encoder, estimate);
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
         && fsc_buffer_init (&run->code.roots, context, FscRoot, planes * roots, error)
         && fsc_buffer_init (&run->code.work, context, guint32, planes * roots, error)
         && fsc_buffer_init (&run->code.leaves, context, FscLeaf, planes * roots * FSC_ROOT_CELLS,
                             error)
         && fsc_buffer_init (&run->code.indices, context, gint32, planes * area + 1, error)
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
  plane->roots = fsc_buffer_get (&run->code.roots, FscRoot) + index * roots;
  plane->work = fsc_buffer_get (&run->code.work, guint32) + index * roots;
  plane->leaves = fsc_buffer_get (&run->code.leaves, FscLeaf);
  plane->indices = fsc_buffer_get (&run->code.indices, gint32);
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
  gboolean lone = batch->lone && !batch->detail && batch->planes[0].maps;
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

/* Fills in the filters and the strips of the header. */
static gboolean
write_planes (Run *run, FscCodeSummary *summary, GError **error)
{
  const FscQuadtreeEncoder *encoder = run->encoder;
  FscTotals totals;

  if (!fsc_buffer_download (&encoder->totals, 0, 1, &totals, error)
      || !fsc_buffer_move (&run->filters, encoder->context->host, error))
    return FALSE;
  fsc_buffer_clear (&run->canvases);
  for (int plane = 0; plane < count_planes (encoder->header); plane++)
    encoder->header->planes[plane].filter = fsc_buffer_get (&run->filters, FscRestoration)[plane];
  run->code.leaves.count = totals.leaves;
  run->code.indices.count = totals.indices + 1;
  return fsc_strips_write (encoder->header, &run->code, &encoder->tables, encoder->options->effort,
                           summary, error);
}

static gboolean
fetch_result (int index, gpointer data, GError **error)
{
  const Results *results = data;
  Run *run = results->run;
  const FscGroupHeader *header = run->encoder->header;

  if (index == 1)
    return fsc_frames_download (header, fsc_buffer_get (&run->restored, gint32), header->count,
                                results->decoded, run->encoder->context, error);
  if (!write_planes (run, results->summary, error))
    return FALSE;
  fsc_group_code_clear (&run->code);
  return TRUE;
}

/* The frames come down from a device while the strips are coded. A host saves memory instead. */
static gboolean
fetch_results (Results results, GError **error)
{
  FscContext *context = results.run->encoder->context;

  return context->device ? fsc_attempt_each (context->threads, 2, fetch_result, &results, error)
                         : fetch_result (0, &results, error) && fetch_result (1, &results, error);
}

gboolean
fsc_quadtree_encoder_encode (FscQuadtreeEncoder *encoder, double step, FscImage **decoded,
                             FscFrameFigures *figures, FscCodeSummary *summary,
                             const FscProgress *progress, GError **error)
{
  g_auto (Run) run = { encoder };
  double decided = encoder->decided_step;
  gboolean decide = !(step < decided * STALE_STEP && step > decided / STALE_STEP);

  set_step (encoder, step);
  encoder->decided_step = 0;

  gboolean done = allocate (&run, error) && run_stages (&run, decide, progress, error)
                  && encoder->context->backend->get_fractal ()->wait (encoder->context, error);

  if (!done)
    return FALSE;
  encoder->decided_step = decide ? step : decided;

  const gint32 *restored = fsc_buffer_get (&run.restored, gint32);

  if (encoder->originals.samples.data)
    return fsc_frames_measure (encoder->header, restored, encoder->masks, &encoder->originals,
                               figures, error)
           && write_planes (&run, summary, error);
  return fetch_results ((Results){ &run, summary, decoded }, error);
}
