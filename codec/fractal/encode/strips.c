#include "codec/fractal/encode/strips.h"

#include <math.h>

/* Strips are coded side by side, but each must learn its probabilities anew. At fast effort they
 * are shorter, and more so in a lone slice, which has nothing else to keep the cores busy. */
#define STRIP_WORK 40000
#define FAST_STRIP_WORK 25000
#define LONE_STRIP_WORK 10000

/* More would hold a device too long. */
#define MOST_WORK_ON_DEVICE 250000

/* Ample. A strip that needs more is left to the host. */
#define BYTES_AN_INDEX 3

void
fsc_group_code_clear (FscGroupCode *code)
{
  fsc_buffer_clear (&code->roots);
  fsc_buffer_clear (&code->work);
  fsc_buffer_clear (&code->leaves);
  fsc_buffer_clear (&code->indices);
}

static void
add_job (FscGroupHeader *header, int index, FscStrip strip, double work, GArray *jobs)
{
  FscPlaneHeader *plane = &header->planes[index];
  FscStripJob job
      = { fsc_strip_get_form (header, index, &strip), .room = (gsize)work * BYTES_AN_INDEX };

  plane->strips[plane->n_strips++] = strip;
  g_array_append_val (jobs, job);
}

/* Cuts a plane into strips of about equal work, and adds a job for each. */
static void
cut_strips (FscGroupHeader *header, int index, const guint32 *work, double wanted, GArray *jobs)
{
  FscPlaneHeader *plane = &header->planes[index];
  g_autofree double *work_before = g_new0 (double, header->rows + 1);

  for (int row = 0; row < header->rows; row++)
    {
      work_before[row + 1] = work_before[row];
      for (int column = 0; column < header->columns; column++)
        work_before[row + 1] += *work++;
    }

  double total = work_before[header->rows];
  int count = CLAMP (lround (total / wanted), 1, FSC_MAX_STRIPS);

  for (int i = 0; i < FSC_MAX_STRIPS; i++)
    g_clear_pointer (&plane->strips[i].bytes, g_bytes_unref);
  plane->n_strips = 0;
  for (int row = 1, first = 0; row <= header->rows; row++)
    if (row == header->rows
        || (plane->n_strips < count - 1
            && work_before[row] + work_before[row + 1]
                   >= 2 * total * (plane->n_strips + 1) / count))
      {
        add_job (header, index, (FscStrip){ first, row - first },
                 work_before[row] - work_before[first], jobs);
        first = row;
      }
}

/* Points the jobs at where the code now lies. */
static void
locate (GArray *jobs, const FscGroupCode *code)
{
  FscRoot *roots = fsc_buffer_get (&code->roots, FscRoot);

  for (guint i = 0; i < jobs->len; i++)
    {
      FscStripJob *job = &g_array_index (jobs, FscStripJob, i);

      job->code.roots = roots;
      job->code.leaves = fsc_buffer_get (&code->leaves, FscLeaf);
      job->code.indices = fsc_buffer_get (&code->indices, gint32);
      roots += fsc_strip_form_count_roots (job->form);
    }
}

static void
write_strip (int index, gpointer jobs)
{
  FscStripJob *job = &g_array_index ((GArray *)jobs, FscStripJob, index);

  if (!job->bytes)
    job->bytes = fsc_strip_write (job->form, &job->code);
}

/* Those that have no bytes yet. */
static gboolean
write_on_host (GArray *jobs, FscGroupCode *code, FscContext *host, GError **error)
{
  gboolean done = TRUE;

  for (guint i = 0; i < jobs->len; i++)
    done &= g_array_index (jobs, FscStripJob, i).bytes != NULL;
  if (done)
    return TRUE;
  if (!fsc_buffer_move (&code->roots, host, error) || !fsc_buffer_move (&code->leaves, host, error)
      || !fsc_buffer_move (&code->indices, host, error))
    return FALSE;
  locate (jobs, code);
  fsc_context_for_each (host, jobs->len, write_strip, jobs);
  return TRUE;
}

static gboolean
write_on_device (GArray *jobs, const FscGroupCode *code, const FscBuffer *tables, GError **error)
{
  for (guint i = 0; i < jobs->len; i++)
    if (g_array_index (jobs, FscStripJob, i).room > (gsize)MOST_WORK_ON_DEVICE * BYTES_AN_INDEX)
      return TRUE;
  locate (jobs, code);
  return tables->context->backend->get_fractal ()->write_strips (
      tables->context, fsc_buffer_get (tables, FscTables), (FscStripJob *)jobs->data, jobs->len,
      error);
}

gboolean
fsc_strips_write (FscGroupHeader *header, FscGroupCode *code, const FscBuffer *tables,
                  FscEffort effort, FscCodeSummary *summary, GError **error)
{
  FscContext *context = tables->context;
  int planes = header->count * header->shape.channels;
  int wanted = effort != FSC_EFFORT_FAST ? STRIP_WORK
               : header->count > 1       ? FAST_STRIP_WORK
                                         : LONE_STRIP_WORK;
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (FscStripJob));

  if (!fsc_buffer_move (&code->work, context->host, error))
    return FALSE;
  for (int plane = 0; plane < planes; plane++)
    cut_strips (header, plane,
                fsc_buffer_get (&code->work, guint32)
                    + plane * fsc_group_header_count_roots (header),
                wanted, jobs);

  gboolean on_host = fsc_context_begin_tasks (context, jobs->len);
  gboolean done = (on_host || write_on_device (jobs, code, tables, error))
                  && write_on_host (jobs, code, context->host, error);
  const FscStripJob *job = (FscStripJob *)jobs->data;

  fsc_context_end_tasks (context, jobs->len);
  for (int plane = 0; plane < planes; plane++)
    for (int i = 0; i < header->planes[plane].n_strips; i++, job++)
      {
        header->planes[plane].strips[i].bytes = job->bytes;
        fsc_strip_code_summarise (&job->code, header, plane, summary);
      }
  summary->map_share /= header->count;
  return done;
}
