#include "codec/bounded/job.h"

#include "codec/base/error.h"

/* The differences of a stream's own ranks, nearest first. */
static const gint8 own_differences[][4] = {
  { 0, -1, -1, 0 },   { -1, -1, 0, -1 },  { 1, -1, 0, -1 },   { -2, 0, -1, 0 },
  { 0, -2, 0, -1 },   { -2, -1, -1, -1 }, { 2, -1, 1, -1 },   { -1, -2, -1, -1 },
  { 1, -2, 1, -1 },   { -2, -2, -1, -2 }, { 2, -2, 1, -2 },   { -3, 0, -2, 0 },
  { 0, -3, 0, -2 },   { 3, -1, 2, -1 },   { -3, -1, -2, -1 }, { 1, -3, 1, -2 },
  { -1, -3, -1, -2 }, { 3, -2, 2, -2 },   { -3, -2, -2, -2 }, { 2, -3, 2, -2 },
  { -2, -3, -2, -2 }, { -4, 0, -3, 0 },   { 0, -4, 0, -3 },   { 4, -1, 3, -1 },
  { -4, -1, -3, -1 },
};

static const gint8 own_errors[][2]
    = { { -1, 0 }, { 0, -1 }, { -1, -1 }, { 1, -1 }, { -2, 0 }, { 0, -2 } };

static const gint8 guide_neighbours[][2]
    = { { -1, 0 }, { 0, -1 }, { 1, 0 }, { 0, 1 }, { -1, -1 }, { 1, -1 }, { -1, 1 }, { 1, 1 } };

#define ZERO FSC_OFFSET (FSC_ROW_ZERO, 0, 0)

static int
add_term (FscStream *stream, int term, int minuend, int subtrahend)
{
  stream->minuends[term] = minuend;
  stream->subtrahends[term] = subtrahend;
  return term + 1;
}

static int
add_guide (FscStream *stream, int term, int row, int count)
{
  for (int i = 0; i < count; i++)
    term = add_term (stream, term, FSC_OFFSET (row, 0, 0),
                     FSC_OFFSET (row, guide_neighbours[i][0], guide_neighbours[i][1]));
  return term;
}

static void
choose_terms (FscStream *stream, int channel)
{
  int term = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (own_errors); i++)
    term = add_term (stream, term, FSC_OFFSET (FSC_ROW_ERRORS, own_errors[i][0], own_errors[i][1]),
                     ZERO);
  if (stream->guides[0])
    {
      term = add_term (stream, term, FSC_OFFSET (FSC_ROW_ERRORS_1, 0, 0), ZERO);
      term = add_term (stream, term, FSC_OFFSET (FSC_ROW_ERRORS_2, 0, 0), ZERO);
      stream->first_weights[term] = channel > 0 ? 4096 : 0;
      term = add_guide (stream, term, FSC_ROW_GUIDE_1, 8);
    }
  if (channel > 0)
    term = add_guide (stream, term, FSC_ROW_GUIDE_2, 4);
  if (stream->attractor)
    term = add_guide (stream, term, FSC_ROW_ATTRACTOR, 4);
  stream->first_weights[term] = channel > 0 ? 0 : 2048;
  for (int i = 0; term < FSC_TERMS - 1; i++)
    {
      const gint8 *at = own_differences[i];

      term = add_term (stream, term, FSC_OFFSET (FSC_ROW_RANKS, at[0], at[1]),
                       FSC_OFFSET (FSC_ROW_RANKS, at[2], at[3]));
    }
  add_term (stream, term, ZERO, ZERO);
}

static void
choose_taps (gint16 *tap)
{
  for (int distance = 1; distance <= 17; distance++)
    for (int y = -4; y <= 0; y++)
      for (int x = -4; x <= (y < 0 ? 4 : -1); x++)
        if (x * x + y * y == distance)
          *tap++ = FSC_OFFSET (FSC_ROW_ERRORS, x, y);
  *tap++ = FSC_OFFSET (FSC_ROW_ERRORS, -5, 0);
  *tap++ = FSC_OFFSET (FSC_ROW_ERRORS, -6, 0);
  for (int y = -2; y <= 2; y++)
    for (int x = ABS (y) - 3; x <= 3 - ABS (y); x++)
      *tap++ = FSC_OFFSET (FSC_ROW_ERRORS_1, x, y);
  for (int i = 0; i < 9; i++)
    *tap++ = FSC_OFFSET (FSC_ROW_ERRORS_2, i % 3 - 1, i / 3 - 1);
  tap[0] = tap[1] = ZERO;
}

int
fsc_rank_job_count_sections (const FscRankJob *job)
{
  return fsc_divide_up (job->width, FSC_SECTION_SIDE)
         * fsc_divide_up (job->height, FSC_SECTION_SIDE);
}

int
fsc_rank_job_count_streams (const FscRankJob *job)
{
  return job->count * job->channels * fsc_rank_job_count_sections (job);
}

GBytes **
fsc_rank_job_get_stream (const FscRankJob *job, int plane, int section)
{
  return &job->streams[plane * fsc_rank_job_count_sections (job) + section];
}

static FscRect
get_section (const FscRankJob *job, int section)
{
  int columns = fsc_divide_up (job->width, FSC_SECTION_SIDE),
      rows = fsc_divide_up (job->height, FSC_SECTION_SIDE);
  int column = section % columns, row = section / columns;
  int left = job->width * column / columns, top = job->height * row / rows;

  return (FscRect){ left, top, job->width * (column + 1) / columns - left,
                    job->height * (row + 1) / rows - top };
}

static gsize
get_history_row (const FscSectionHistory *history, int plane)
{
  return (gsize)(plane % history->planes) * history->rows;
}

FscStream
fsc_rank_job_describe (const FscRankJob *job, int plane, int section,
                       const FscSectionHistory *history)
{
  int channels = job->channels, channel = plane % channels;
  const FscRankFrame *frame = &job->frames[plane / channels];
  FscRect rect = get_section (job, section);
  gsize area = (gsize)job->width * job->height, corner = (gsize)rect.y * job->width + rect.x;
  const int guides[2] = { plane - (channel == 0 ? channels : 1), plane
                                                                     - (channel == 0 ? 2 * channels
                                                                        : channel == 1 ? channels
                                                                                       : 2) };
  FscStream stream = {
    .width = rect.width,
    .height = rect.height,
    .pitch = job->width,
    .coding = frame->coding,
    .ranks = frame->ranks + channel * area + corner,
    .attractor = frame->attractor ? frame->attractor + channel * area + corner : NULL,
    .skip = frame->skip ? frame->skip + corner : NULL,
    .row_mask = history->rows - 1,
    .errors = history->errors + get_history_row (history, plane) * FSC_HISTORY_ROW_ERRORS,
    .weights = history->weights + get_history_row (history, plane) * FSC_HISTORY_ROW_WEIGHTS,
  };

  for (int i = 0; i < 2; i++)
    if (guides[i] >= 0)
      {
        stream.guides[i]
            = job->frames[guides[i] / channels].ranks + guides[i] % channels * area + corner;
        stream.guide_errors[i]
            = history->errors + get_history_row (history, guides[i]) * FSC_HISTORY_ROW_ERRORS;
      }

  /* The first frame has other terms. */
  if (plane >= 2 * channels)
    stream.guide_weights
        = history->weights + get_history_row (history, plane - channels) * FSC_HISTORY_ROW_WEIGHTS;
  choose_terms (&stream, channel);
  choose_taps (stream.taps);
  return stream;
}

gboolean
fsc_rank_job_fail_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "A stream of the bounded layer ends too soon");
}
