#include "codec/fractal/decode/trees.h"

#include "codec/backend/attempt.h"

/* A larger strip would hold a device too long, and more roots in all would need too much room. */
#define MOST_BYTES_ON_DEVICE 80000
#define MOST_STRIP_ROOTS_ON_DEVICE 4096
#define MOST_ROOTS_ON_DEVICE 65536

typedef struct
{
  FscDecoder *decoder;
  const int *planes;
  int count;
  FscTreeIndices *indices;
  const FscProgress *progress;
  FscStripJob *jobs;
  int first_jobs[FSC_GROUP_MAX_SLICES * 3 + 1]; /* of each plane, and then their number */
} Reading;

static FscTree *
get_tree (const Reading *reading, int i)
{
  return &reading->decoder->trees[reading->planes[i]];
}

static int
count_jobs (const Reading *reading)
{
  return reading->first_jobs[reading->count];
}

static void
list_jobs (Reading *reading)
{
  const FscGroupHeader *header = reading->decoder->header;

  for (int i = 0; i < reading->count; i++)
    reading->first_jobs[i + 1]
        = reading->first_jobs[i] + header->planes[reading->planes[i]].n_strips;
  reading->jobs = g_new0 (FscStripJob, count_jobs (reading));
  for (int i = 0; i < reading->count; i++)
    {
      const FscStrip *strip = header->planes[reading->planes[i]].strips;

      for (int k = reading->first_jobs[i]; k < reading->first_jobs[i + 1]; k++, strip++)
        reading->jobs[k] = (FscStripJob){ fsc_strip_get_form (header, reading->planes[i], strip),
                                          .bytes = strip->bytes };
    }
}

/* Notes where in its tree each strip will lie, and sums up the slices. */
static void
count_leaves (const Reading *reading)
{
  const FscGroupHeader *header = reading->decoder->header;

  for (int i = 0; i < reading->count; i++)
    {
      int plane = reading->planes[i], channels = header->shape.channels;
      FscCodeSummary *summary = &reading->decoder->summaries[plane / channels];
      FscTree *tree = get_tree (reading, i);

      if (plane % channels == 0)
        *summary = (FscCodeSummary){ 0 };
      tree->n_leaves = 0;
      for (int k = reading->first_jobs[i]; k < reading->first_jobs[i + 1]; k++)
        {
          reading->jobs[k].leaves_before = tree->n_leaves;
          tree->n_leaves += reading->jobs[k].code.n_leaves;
          fsc_strip_code_summarise (&reading->jobs[k].code, header, plane, summary);
        }
    }
}

static gsize
count_contrasts (const Reading *reading, int i)
{
  return reading->decoder->header->planes[reading->planes[i]].maps
             ? get_tree (reading, i)->n_leaves * FSC_MAX_MAPS
             : 0;
}

/* The first tree's memory holds the roots, leaves and contrasts of each in turn, and then all
 * filters, which this uploads. */
static gboolean
allocate_trees (const Reading *reading, GError **error)
{
  const FscGroupHeader *header = reading->decoder->header;
  gsize roots = fsc_group_header_count_roots (header), filters_at = 0;
  gsize filter_bytes = reading->count * sizeof (FscRestoration);
  g_autofree FscRestoration *filters = g_malloc (filter_bytes);
  FscBuffer *memory = &get_tree (reading, 0)->memory;

  count_leaves (reading);
  for (int i = 0; i < reading->count; i++)
    {
      FscTree *tree = get_tree (reading, i);

      tree->size_bytes = roots * sizeof (FscRoot) + tree->n_leaves * sizeof (FscLeaf)
                         + count_contrasts (reading, i) * sizeof (float);
      filters_at += tree->size_bytes;
    }
  if (!fsc_buffer_init (memory, reading->decoder->context, guint8, filters_at + filter_bytes,
                        error))
    return FALSE;

  guint8 *next = fsc_buffer_get (memory, guint8), *first_filter = next + filters_at;

  for (int i = 0; i < reading->count; next += get_tree (reading, i++)->size_bytes)
    {
      FscTree *tree = get_tree (reading, i);

      tree->roots = (FscRoot *)next;
      tree->leaves = (FscLeaf *)(tree->roots + roots);
      tree->contrasts
          = count_contrasts (reading, i) ? (float *)(tree->leaves + tree->n_leaves) : NULL;
      tree->filter = (FscRestoration *)first_filter + i;
      filters[i] = header->planes[reading->planes[i]].filter;
    }
  return fsc_buffer_upload (memory, filters_at, filter_bytes, filters, error);
}

static gboolean
read_strip (int index, gpointer data, GError **error)
{
  const Reading *reading = data;
  FscStripJob *job = &reading->jobs[index];

  return fsc_progress_check (reading->progress, error)
         && fsc_strip_read (job->form, job->bytes, &job->code, error);
}

/* Joins the strips of a plane as it goes. */
static gboolean
upload_plane (int i, gpointer data, GError **error)
{
  const Reading *reading = data;
  FscContext *context = reading->decoder->context;
  const FscTree *tree = get_tree (reading, i);
  gsize n_roots = fsc_group_header_count_roots (reading->decoder->header), n_indices = 0;
  gsize size = n_roots * sizeof (FscRoot) + tree->n_leaves * sizeof (FscLeaf);
  g_autofree FscRoot *joined = fsc_host_allocate (size, error);

  if (!joined)
    return FALSE;

  FscRoot *root = joined;
  FscLeaf *leaf = (FscLeaf *)(joined + n_roots);

  for (FscStripJob *job = reading->jobs + reading->first_jobs[i];
       job < reading->jobs + reading->first_jobs[i + 1]; job++)
    {
      for (int k = 0; k < fsc_strip_form_count_roots (job->form); k++)
        *root++
            = (FscRoot){ job->code.roots[k].first + job->leaves_before, job->code.roots[k].count };
      for (gsize k = 0; k < job->code.n_leaves; k++, leaf++)
        {
          *leaf = job->code.leaves[k];
          leaf->first_index += n_indices;
        }
      if (!fsc_context_upload (context, reading->indices->of[i] + n_indices, job->code.indices,
                               job->code.n_indices * sizeof (gint32), error))
        return FALSE;
      n_indices += job->code.n_indices;
      fsc_strip_code_clear (&job->code);
    }
  return fsc_context_upload (context, tree->roots, joined, size, error);
}

static gboolean
allocate_indices (const Reading *reading, GError **error)
{
  gsize before[FSC_GROUP_MAX_SLICES * 3] = { 0 }, count = 0;

  for (int i = 0; i < reading->count; i++)
    {
      before[i] = count;
      for (int k = reading->first_jobs[i]; k < reading->first_jobs[i + 1]; k++)
        count += reading->jobs[k].code.n_indices;
    }
  if (!fsc_buffer_init (&reading->indices->memory, reading->decoder->context, gint32, count + 1,
                        error))
    return FALSE;
  for (int i = 0; i < reading->count; i++)
    reading->indices->of[i] = fsc_buffer_get (&reading->indices->memory, gint32) + before[i];
  return TRUE;
}

/* The indices come first: the upload of the filters then waits for both allocations, before other
 * threads use them. */
static gboolean
read_on_host (Reading *reading, GError **error)
{
  FscThreadPool *threads = reading->decoder->context->threads;
  gboolean done = fsc_attempt_each (threads, count_jobs (reading), read_strip, reading, error)
                  && allocate_indices (reading, error) && allocate_trees (reading, error)
                  && fsc_attempt_each (threads, reading->count, upload_plane, reading, error);

  for (int k = 0; k < count_jobs (reading); k++)
    fsc_strip_code_clear (&reading->jobs[k].code);
  return done;
}

static gboolean
suits_device (const Reading *reading)
{
  for (int k = 0; k < count_jobs (reading); k++)
    if (g_bytes_get_size (reading->jobs[k].bytes) > MOST_BYTES_ON_DEVICE
        || fsc_strip_form_count_roots (reading->jobs[k].form) > MOST_STRIP_ROOTS_ON_DEVICE)
      return FALSE;
  return reading->count * fsc_group_header_count_roots (reading->decoder->header)
         <= MOST_ROOTS_ON_DEVICE;
}

/* Each strip has room for the most that its roots can hold. The indices stay where they are read.
 */
static gboolean
read_on_device (const Reading *reading, GError **error)
{
  FscContext *context = reading->decoder->context;
  const FscFractalOps *ops = context->backend->get_fractal ();
  gsize each = fsc_group_header_count_roots (reading->decoder->header), all = reading->count * each;
  g_auto (FscBuffer) roots = { 0 };
  g_auto (FscBuffer) leaves = { 0 };

  if (!fsc_buffer_init (&roots, context, FscRoot, all, error)
      || !fsc_buffer_init (&leaves, context, FscLeaf, all * FSC_ROOT_CELLS, error)
      || !fsc_buffer_init (&reading->indices->memory, context, gint32, all * FSC_ROOT_AREA + 1,
                           error))
    return FALSE;
  for (gsize k = 0, root = 0; k < (gsize)count_jobs (reading);
       root += fsc_strip_form_count_roots (reading->jobs[k++].form))
    reading->jobs[k].code = (FscStripCode){
      fsc_buffer_get (&roots, FscRoot) + root,
      fsc_buffer_get (&leaves, FscLeaf) + root * FSC_ROOT_CELLS,
      fsc_buffer_get (&reading->indices->memory, gint32) + root * FSC_ROOT_AREA,
    };
  if (!fsc_progress_check (reading->progress, error)
      || !ops->read_strips (context, fsc_buffer_get (&reading->decoder->tables, FscTables),
                            reading->jobs, count_jobs (reading), error)
      || !allocate_trees (reading, error))
    return FALSE;
  for (int i = 0; i < reading->count; i++)
    {
      const FscStripCode *first = &reading->jobs[reading->first_jobs[i]].code;

      reading->indices->of[i] = first->indices;
      for (FscStripJob *job = reading->jobs + reading->first_jobs[i];
           job < reading->jobs + reading->first_jobs[i + 1]; job++)
        {
          job->joined_roots = get_tree (reading, i)->roots + (job->code.roots - first->roots);
          job->joined_leaves = get_tree (reading, i)->leaves;
          job->indices_before = job->code.indices - first->indices;
        }
    }
  return ops->join_strips (context, reading->jobs, count_jobs (reading), error);
}

gboolean
fsc_trees_read (FscDecoder *decoder, const int *planes, int count, FscTreeIndices *indices,
                const FscProgress *progress, GError **error)
{
  Reading reading = { decoder, planes, count, indices, progress };

  list_jobs (&reading);

  gboolean on_host = fsc_context_begin_tasks (decoder->context, count_jobs (&reading));
  gboolean done = on_host || !suits_device (&reading) ? read_on_host (&reading, error)
                                                      : read_on_device (&reading, error);

  fsc_context_end_tasks (decoder->context, count_jobs (&reading));
  g_free (reading.jobs);
  return done;
}
