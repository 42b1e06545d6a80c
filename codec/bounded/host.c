/* The bounded layer on the host: a thread takes a section through the planes, one after another. */
#include "codec/bounded/host-row.h"
#include "codec/bounded/job.h"
#include "codec/search/lanes.h"

/* Fifteen decisions of at most 16 bits, an escape and the low bits. Little of it is ever touched.
 */
#define MAX_BYTES_PER_SAMPLE 40

struct FscHostRankCoder
{
  FscRankJob *job;
  FscRowFunc code_row;
  FscSectionHistory *histories;
  int position, end; /* in planes */
  const FscProgress *progress;
  int finished, damaged;
};

static gboolean
code_stream (FscRowFunc code_row, FscStream *stream, FscStreamWorkspace *workspace,
             gboolean reading, GBytes **bytes)
{
  g_autofree guint8 *room = NULL;

  memset (&workspace->state, 0, sizeof workspace->state);
  if (reading)
    {
      stream->bytes = (guint8 *)g_bytes_get_data (*bytes, NULL);
      stream->size = g_bytes_get_size (*bytes);
    }
  else
    {
      stream->size = stream->width * stream->height * MAX_BYTES_PER_SAMPLE + 1;
      stream->bytes = room = g_malloc (stream->size);
    }
  for (int y = 0; y < stream->height; y++)
    {
      code_row (stream, workspace, y, reading);
      if (fsc_stream_has_overrun (&workspace->state.coder, reading))
        return FALSE;
    }
  if (!reading)
    {
      g_bytes_unref (*bytes);
      *bytes = g_bytes_new (room, workspace->state.coder.position);
    }
  return TRUE;
}

static void
clear_history (FscSectionHistory *history)
{
  g_clear_pointer (&history->errors, g_free);
  g_clear_pointer (&history->weights, g_free);
}

static void
code_section (int section, gpointer data)
{
  FscHostRankCoder *coder = data;
  FscRankJob *job = coder->job;
  FscSectionHistory *history = &coder->histories[section];
  int planes = job->count * job->channels;
  double streams = (coder->end - coder->position) * fsc_rank_job_count_sections (job);

  if (coder->position == coder->end || g_atomic_int_get (&coder->damaged)
      || fsc_progress_is_cancelled (coder->progress))
    return;

  FscStreamWorkspace *workspace = g_aligned_alloc (1, sizeof *workspace, 64);

  if (!history->errors)
    {
      history->planes = MIN (planes, 2 * job->channels + 1);
      history->rows = FSC_SECTION_SIDE;
      history->errors = g_new (gint32, FSC_HISTORY_ROW_ERRORS * history->planes * history->rows);
      history->weights = g_new (gint16, FSC_HISTORY_ROW_WEIGHTS * history->planes * history->rows);
    }

  int plane = coder->position;

  for (; plane < coder->end && !g_atomic_int_get (&coder->damaged)
         && !fsc_progress_is_cancelled (coder->progress);
       plane++)
    {
      FscStream stream = fsc_rank_job_describe (job, plane, section, history);

      if (!code_stream (coder->code_row, &stream, workspace, job->reading,
                        fsc_rank_job_get_stream (job, plane, section)))
        g_atomic_int_set (&coder->damaged, TRUE);
      fsc_progress_report (coder->progress, (g_atomic_int_add (&coder->finished, 1) + 1) / streams,
                           NULL);
    }
  if (plane < coder->end || plane == planes)
    clear_history (history);
  g_aligned_free (workspace);
}

FscHostRankCoder *
fsc_host_rank_coder_new (FscRankJob *job)
{
  FscHostRankCoder *coder = g_new0 (FscHostRankCoder, 1);

  coder->job = job;
  coder->code_row = FSC_LANES_CHOOSE (fsc_bounded_code_row);
  coder->histories = g_new0 (FscSectionHistory, fsc_rank_job_count_sections (job));
  return coder;
}

void
fsc_host_rank_coder_free (FscHostRankCoder *coder)
{
  for (int i = 0; i < fsc_rank_job_count_sections (coder->job); i++)
    clear_history (&coder->histories[i]);
  g_free (coder->histories);
  g_free (coder);
}

gboolean
fsc_host_rank_coder_advance (FscHostRankCoder *coder, int end, FscContext *context,
                             const FscProgress *progress, GError **error)
{
  coder->position = coder->end;
  coder->end = MAX (coder->end, end * coder->job->channels);
  coder->progress = progress;
  coder->finished = 0;
  fsc_context_for_each (context, fsc_rank_job_count_sections (coder->job), code_section, coder);
  return fsc_progress_check (progress, error)
         && (!coder->damaged || fsc_rank_job_fail_damaged (error));
}

static gboolean
code (FscRankJob *job, FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscHostRankCoder) coder = fsc_host_rank_coder_new (job);

  return fsc_host_rank_coder_advance (coder, job->count, context, progress, error);
}

static gboolean
code_portably (FscRankJob *job, FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscHostRankCoder) coder = fsc_host_rank_coder_new (job);

  coder->code_row = fsc_bounded_code_row_portable;
  return fsc_host_rank_coder_advance (coder, job->count, context, progress, error);
}

const FscBoundedOps fsc_bounded_ops_reference = { code_portably };
const FscBoundedOps fsc_bounded_ops_host = { code };
