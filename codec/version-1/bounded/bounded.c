/* The layer's framing: its levels and then each section, as a length and so many bytes. */
#include "codec/version-1/bounded/bounded.h"

#include "codec/base/error.h"
#include "codec/version-1/bounded/section.h"

/* The coded area is cut evenly into sections of at most this size. */
#define SECTION_WIDTH 512
#define SECTION_HEIGHT (256)

#define LENGTH_BYTES 3

typedef struct
{
  FscV1Layer layer;
  FscRect area;
  int columns, rows;
  GPtrArray *sections; /* their bytes */
  int finished, damaged;
} Job;

static void
job_init (Job *job, FscImage *frame, const FscV1Bound *bound, const FscProgress *progress)
{
  FscRect whole = { 0, 0, frame->shape.width, frame->shape.height };
  FscRect area = bound->max_error < 0 ? bound->protect : whole;

  *job = (Job){
    .layer = { frame, bound, .progress = progress },
    .area = area,
    .columns = fsc_divide_up (area.width, SECTION_WIDTH),
    .rows = fsc_divide_up (area.height, SECTION_HEIGHT),
    .sections = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref),
  };
}

static void
job_clear (Job *job)
{
  g_ptr_array_unref (job->sections);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static FscRect
get_section_area (const Job *job, int index)
{
  const FscRect *area = &job->area;
  int column = index % job->columns, row = index / job->columns;
  int left = area->width * column / job->columns, top = area->height * row / job->rows;

  return (FscRect){ area->x + left, area->y + top, area->width * (column + 1) / job->columns - left,
                    area->height * (row + 1) / job->rows - top };
}

static void
code_section (int index, gpointer data)
{
  Job *job = data;
  FscRect area = get_section_area (job, index);
  GBytes *bytes = job->sections->pdata[index];

  if (fsc_progress_is_cancelled (job->layer.progress) || g_atomic_int_get (&job->damaged))
    return;
  if (!fsc_v1_section_decode (&job->layer, &area, g_bytes_get_data (bytes, NULL),
                              g_bytes_get_size (bytes)))
    g_atomic_int_set (&job->damaged, TRUE);
  fsc_progress_report (job->layer.progress,
                       (g_atomic_int_add (&job->finished, 1) + 1.0) / job->sections->len, NULL);
}

static gboolean
code_sections (Job *job, FscCoder *levels_coder, FscContext *context, GError **error)
{
  FscV1Layer *layer = &job->layer;
  g_autoptr (FscLevels) levels = fsc_levels_read (levels_coder, &layer->frame->shape);

  layer->levels = levels;
  fsc_context_for_each (context, job->sections->len, code_section, job);
  return fsc_progress_report (layer->progress, 1, error)
         && (!job->damaged || fsc_fail (error, FSC_ERROR_DAMAGED, "The bounded layer is damaged"));
}

/* The part at `position`, which moves past it; NULL where it does not fit. */
static GBytes *
take_part (GBytes *bytes, gsize *position)
{
  const guint8 *head = g_bytes_get_region (bytes, 1, *position, LENGTH_BYTES);
  guint32 length = 0;

  if (!head)
    return NULL;
  memcpy (&length, head, LENGTH_BYTES);
  length = GUINT32_FROM_LE (length);
  *position += LENGTH_BYTES + length;
  return *position <= g_bytes_get_size (bytes)
             ? g_bytes_new_from_bytes (bytes, *position - length, length)
             : NULL;
}

static gboolean
check_bound (const FscV1Bound *bound, const FscShape *shape, GError **error)
{
  const FscRect *protect = &bound->protect;

  if (protect->x < 0 || protect->y < 0 || protect->width < 0 || protect->height < 0
      || protect->width > shape->width - protect->x || protect->height > shape->height - protect->y)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The protected region does not lie inside the image of %dx%d", shape->width,
                     shape->height);
  return TRUE;
}

gboolean
fsc_v1_bounded_decode (GBytes *bytes, FscImage *frame, const FscV1Bound *bound, FscContext *context,
                       const FscProgress *progress, GError **error)
{
  if (!check_bound (bound, &frame->shape, error))
    return FALSE;

  gsize position = 0;
  g_autoptr (GBytes) levels = take_part (bytes, &position);
  g_auto (Job) job;
  FscCoder coder;

  job_init (&job, frame, bound, progress);
  for (GBytes *part; levels && (int)job.sections->len < job.columns * job.rows
                     && (part = take_part (bytes, &position));)
    g_ptr_array_add (job.sections, part);
  if (!levels || (int)job.sections->len != job.columns * job.rows
      || position != g_bytes_get_size (bytes))
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The parts of the bounded layer do not fill it");
  fsc_coder_init_reader (&coder, g_bytes_get_data (levels, NULL), g_bytes_get_size (levels));
  return code_sections (&job, &coder, context, error);
}
