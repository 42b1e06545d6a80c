/* The stages on the host. A task is a root, or a few rows. Roots that need their neighbours run a
 * diagonal of each tile at a time. This file is built twice; see codec/search/lanes.h. */
#include "codec/fractal/decode/draw.h"
#include "codec/fractal/decode/iterate.h"
#include "codec/fractal/decode/samples.h"
#include "codec/fractal/encode/filter-fit.h"
#include "codec/fractal/encode/partition.h"
#include "codec/fractal/encode/quantise.h"
#include "codec/search/lanes.h"

#define ROWS_PER_TASK 16

typedef void (*RootFunc) (const FscBatch *batch, int plane, int root);

typedef struct
{
  const FscBatch *batch;
  const FscProgress *progress;
  int roots; /* of each plane, in this loop */
  RootFunc make_root;
  int diagonal, first_row, rows; /* where the loop is over a diagonal */
} Loop;

typedef struct
{
  const FscDrawing *drawing;
  float *values;
} Output;

static void
run_root (int task, gpointer data)
{
  const Loop *loop = data;

  loop->make_root (loop->batch, task / loop->roots, task % loop->roots);
}

static void
for_each_root (FscContext *context, const FscBatch *batch, RootFunc make_root)
{
  Loop loop = { batch, NULL, batch->columns * batch->rows, make_root };

  fsc_context_for_each (context, batch->count * loop.roots, run_root, &loop);
}

static void
run_root_on_diagonal (int task, gpointer data)
{
  const Loop *loop = data;
  int row = loop->first_row + task % loop->rows;
  int root = fsc_batch_get_tiled_root (loop->batch, task % loop->roots / loop->rows,
                                       loop->diagonal - 2 * row, row);

  if (root >= 0 && fsc_progress_check (loop->progress, NULL))
    loop->make_root (loop->batch, task / loop->roots, root);
}

static gboolean
for_each_diagonal (FscContext *context, const FscBatch *batch, RootFunc make_root,
                   const FscProgress *progress, GError **error)
{
  int columns = MIN (batch->columns, batch->tile), rows = MIN (batch->rows, batch->tile);
  int diagonals = columns + 2 * (rows - 1);

  for (int diagonal = 0; diagonal < diagonals; diagonal++)
    {
      int first = MAX (diagonal - columns + 2, 0) / 2, count = MIN (diagonal / 2 + 1, rows) - first;
      Loop loop = { batch, progress, count * fsc_batch_count_tiles (batch), make_root, diagonal,
                    first, count };

      fsc_context_for_each (context, batch->count * loop.roots, run_root_on_diagonal, &loop);
      if (!fsc_progress_report (progress, (diagonal + 1.0) / diagonals, error))
        return FALSE;
    }
  return TRUE;
}

static void
load_rows (int task, gpointer data)
{
  const FscFrames *frames = data;
  int tasks = fsc_divide_up (frames->height, ROWS_PER_TASK), top = task % tasks * ROWS_PER_TASK;

  for (int y = top; y < MIN (top + ROWS_PER_TASK, frames->height); y++)
    fsc_samples_load_row (frames, task / tasks, y);
}

static gboolean
load (FscContext *context, const FscFrames *frames, GError **error)
{
  fsc_context_for_each (context, frames->count * fsc_divide_up (frames->height, ROWS_PER_TASK),
                        load_rows, (gpointer)frames);
  return TRUE;
}

static void
store_rows (int task, gpointer data)
{
  const FscFrames *frames = data;
  int tasks = fsc_divide_up (frames->height, ROWS_PER_TASK), top = task % tasks * ROWS_PER_TASK;

  for (int y = top; y < MIN (top + ROWS_PER_TASK, frames->shape.height); y++)
    fsc_samples_store_row (frames, task / tasks, y);
}

static gboolean
store (FscContext *context, const FscFrames *frames, GError **error)
{
  fsc_context_for_each (context, frames->count * fsc_divide_up (frames->height, ROWS_PER_TASK),
                        store_rows, (gpointer)frames);
  return TRUE;
}

static void
decide_root (int task, gpointer data)
{
  const Loop *loop = data;
  int plane = task / loop->roots;
  FscEncoderMemory memory = { 0 };
  FscMapSearch search = { 0 };
  FscChoice blocks[FSC_ROOT_BLOCKS];
  FscRootJob job = fsc_root_job_make (
      loop->batch, plane, fsc_batch_get_sampled_root (loop->batch, plane, task % loop->roots),
      &memory.common, NULL);
  double share = (double)task / loop->roots / loop->batch->count;

  if (!(task % 16 ? fsc_progress_check (loop->progress, NULL)
                  : fsc_progress_report (loop->progress, share, NULL)))
    return;
  job.search = &search;
  job.deciding = TRUE;
  for (int level = FSC_ROOT_LEVEL; level >= FSC_CELL_LEVEL; level--)
    for (int i = 0; i < fsc_partition_count_blocks (level); i++)
      fsc_partition_try_block (&job, blocks, i, level);
  fsc_partition_settle (&job, blocks);
}

static gboolean
decide (FscContext *context, const FscBatch *batch, const FscProgress *progress, GError **error)
{
  Loop loop = { batch, progress, fsc_batch_count_sampled_roots (batch) };

  fsc_context_for_each (context, batch->count * loop.roots, decide_root, &loop);
  return fsc_progress_report (progress, 1, error);
}

static void
quantise_root (const FscBatch *batch, int plane, int root)
{
  FscQuantiserMemory memory = { 0 };
  FscMapSearch search = { 0 };
  FscRootJob job = fsc_root_job_make (batch, plane, root, &memory.encoder.common, &memory.decoded);

  job.search = &search;
  fsc_quantise_root (&job, memory.cells);
}

static gboolean
quantise (FscContext *context, const FscBatch *batch, const FscProgress *progress, GError **error)
{
  return for_each_diagonal (context, batch, quantise_root, progress, error);
}

static void
measure_root (const FscBatch *batch, int plane, int root)
{
  FscFitMemory memory = { 0 };
  FscRootJob job = fsc_root_job_make (batch, plane, root, NULL, NULL);

  fsc_filter_measure_root (&job, &memory);
}

static gboolean
fit_filter (FscContext *context, const FscBatch *batch, GError **error)
{
  for_each_root (context, batch, measure_root);
  for (int i = 0; i < batch->count * FSC_FILTER_CLASSES; i++)
    fsc_filter_solve_class (batch, i / FSC_FILTER_CLASSES, i % FSC_FILTER_CLASSES);
  return TRUE;
}

static void
reconstruct_root (const FscBatch *batch, int plane, int root)
{
  FscBlockMemory memory = { 0 };
  FscRootPixels decoded = { 0 };
  FscRootJob job = fsc_root_job_make (batch, plane, root, &memory, &decoded);

  fsc_reconstruct_root (&job);
}

static gboolean
reconstruct (FscContext *context, const FscBatch *batch, GError **error)
{
  return for_each_diagonal (context, batch, reconstruct_root, NULL, error);
}

static void
restore_root (const FscBatch *batch, int plane, int root)
{
  FscTileMemory memory = { 0 };
  FscRootJob job = fsc_root_job_make (batch, plane, root, NULL, NULL);

  fsc_restore_root (&job, &memory);
}

static gboolean
restore (FscContext *context, const FscBatch *batch, GError **error)
{
  for_each_root (context, batch, restore_root);
  return TRUE;
}

static void
iterate_root (const FscBatch *batch, int plane, int root)
{
  FscBlockMemory memory = { 0 };
  FscRootJob job = fsc_root_job_make (batch, plane, root, &memory, NULL);

  fsc_iterate_root (&job);
}

static gboolean
iterate (FscContext *context, const FscBatch *batch, GError **error)
{
  for_each_root (context, batch, iterate_root);
  return TRUE;
}

static void
draw_rows (int task, gpointer data)
{
  const Output *output = data;
  FscDrawing drawing = *output->drawing;

  for (int v = task * ROWS_PER_TASK; v < MIN ((task + 1) * ROWS_PER_TASK, drawing.view.height); v++)
    for (int u = 0; u < drawing.view.width; u++)
      fsc_draw_pixel (&drawing, u, v, output->values);
}

static gboolean
draw (FscContext *context, const FscDrawing *drawing, float *values, GError **error)
{
  fsc_context_for_each (context, fsc_divide_up (drawing->view.height, ROWS_PER_TASK), draw_rows,
                        &(Output){ drawing, values });
  return TRUE;
}

static gboolean
clear (FscContext *context, gpointer memory, gsize size, GError **error)
{
  memset (memory, 0, size);
  return TRUE;
}

static gboolean
wait_on_host (FscContext *context, GError **error)
{
  return TRUE;
}

const FscFractalOps FSC_LANES_NAME (fsc_fractal_ops) = {
  load,    store,   decide, quantise, fit_filter,   reconstruct,
  restore, iterate, draw,   clear,    wait_on_host,
};
