#include "codec/file/scheduler.h"

#include "codec/backend/attempt.h"
#include "codec/base/error.h"
#include "codec/file/checksum.h"

/* Sampled groups may hold this many times the memory of those in flight. */
#define KEPT_SHARE 2

/* One call of the scheduler: on the groups `listed`, or else writing those from `first` on. */
typedef struct
{
  FscScheduler *scheduler;
  const int *listed;
  int first, count;
  FscSteerFunc steer;
  gpointer data;
  const FscProgress *progress;
  gboolean estimates;
  GRWLock device; /* a group that needs the device's memory to itself holds it for writing */

  GMutex mutex; /* guards the rest, and the writer */
  GCond changed;
  int written;
  gboolean failed;
  double done; /* the sum of the groups' fractions */
} Round;

/* One group in a round. */
typedef struct
{
  Round *round;
  FscScheduler *scheduler;
  FscGroupTask *group;
  FscProgress progress;
  FscCodedGroup coded;
  guint32 checksums[FSC_GROUP_MAX_FRAMES];
} Work;

void
fsc_scheduler_start (FscScheduler *scheduler)
{
  const FscShape *shape = fsc_series_get_shape (scheduler->series);
  int frames = fsc_series_get_n_frames (scheduler->series);
  int run = fsc_series_get_run_length (scheduler->series);
  int most = MIN (scheduler->codec->get_group_length (shape, scheduler->options), run);
  int in_run = fsc_divide_up (run, most);

  /* Of the groups of a run all but the last two are full. Those share the rest, so that neither is
   * a lone frame that has no neighbour to be predicted from. */
  int rest = run - MAX (in_run - 2, 0) * most;

  scheduler->n_groups = frames / run * in_run;
  scheduler->groups = g_new0 (FscGroupTask, scheduler->n_groups);
  for (int i = 0, first = 0; i < scheduler->n_groups; first += scheduler->groups[i++].count)
    {
      int left = in_run - i % in_run;

      scheduler->groups[i].first = first;
      scheduler->groups[i].count = left > 2 ? most : left == 2 ? (rest + 1) / 2 : run - first % run;
    }
  scheduler->group_samples = (double)fsc_shape_get_n_samples (shape) * scheduler->groups->count;
  scheduler->in_flight = fsc_count_groups_in_flight (scheduler->context, scheduler->group_samples);
}

static void
close_group (const FscScheduler *scheduler, FscGroupTask *group)
{
  g_clear_pointer (&group->encoder, scheduler->codec->encoder_free);
  for (int i = 0; group->frames && i < group->count; i++)
    g_clear_pointer (&group->frames[i], fsc_image_unref);
  g_clear_pointer (&group->frames, g_free);
}

void
fsc_scheduler_clear (FscScheduler *scheduler)
{
  for (int i = 0; i < scheduler->n_groups; i++)
    {
      close_group (scheduler, &scheduler->groups[i]);
      g_clear_pointer (&scheduler->groups[i].chunk, g_bytes_unref);
    }
  g_free (scheduler->groups);
}

static gboolean
read_frame (int index, gpointer data, GError **error)
{
  const Work *work = data;
  FscImage **frame = &work->group->frames[index];

  if (!*frame && fsc_progress_check (&work->progress, error))
    *frame = fsc_series_read (work->scheduler->series, work->group->first + index, error);
  return *frame != NULL;
}

static gboolean
read_frames (Work *work, GError **error)
{
  if (!work->group->frames)
    work->group->frames = g_new0 (FscImage *, work->group->count);
  return fsc_attempt_each (work->scheduler->context->threads, work->group->count, read_frame, work,
                           error);
}

const FscImage *
fsc_scheduler_peek (FscScheduler *scheduler, int group, GError **error)
{
  Work work = { .scheduler = scheduler, .group = &scheduler->groups[group] };

  return read_frames (&work, error) ? work.group->frames[work.group->count / 2] : NULL;
}

static gboolean
measure_frame (int index, gpointer data, GError **error)
{
  Work *work = data;
  const FscEncodeOptions *options = work->scheduler->options;
  const FscImage *original = work->group->frames[index], *decoded = work->coded.decoded[index];
  int frame = work->group->first + index;
  FscFrameFigures figures
      = decoded ? (FscFrameFigures){ fsc_difference_measure (original, decoded, NULL),
                                     fsc_checksum_pixels (decoded) }
                : work->coded.figures[index];

  work->scheduler->differences[frame] = figures.difference;
  work->checksums[index] = GUINT32_TO_LE (figures.checksum);
  if (options->bounded && figures.difference.largest_error > options->max_error)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "Frame %d does not decode within its error bound",
                     frame + 1);
  if (options->protect.width > 0
      && fsc_difference_measure (original, decoded, &options->protect).largest_error > 0)
    return fsc_fail (error, FSC_ERROR_DAMAGED,
                     "The protected region of frame %d does not decode exactly", frame + 1);
  return TRUE;
}

/* A group's chunk holds the checksum of each of its frames, and then its code. */
static GBytes *
encode (Work *work, GError **error)
{
  const FscScheduler *scheduler = work->scheduler;
  FscGroupTask *group = work->group;
  gsize size;

  if (scheduler->codec->ease)
    scheduler->codec->ease (group->encoder, scheduler->easing);
  if (!scheduler->codec->encode (group->encoder, group->step, &work->coded, &work->progress, error)
      || !fsc_attempt_each (scheduler->context->threads, group->count, measure_frame, work, error))
    return NULL;

  const guint8 *code = g_bytes_get_data (work->coded.bytes, &size);
  GByteArray *chunk = g_byte_array_sized_new (sizeof work->checksums + size);

  g_byte_array_append (chunk, (const guint8 *)work->checksums, group->count * FSC_CHECKSUM_BYTES);
  g_byte_array_append (chunk, code, size);
  group->summary = work->coded.summary;
  group->cost = (FscGroupCost){ chunk->len };
  for (int i = 0; i < group->count; i++)
    group->cost.squared_error += scheduler->differences[group->first + i].squared_error;
  return g_byte_array_free_to_bytes (chunk);
}

static gboolean
try_once (Work *work, GBytes **chunk, GError **error)
{
  const FscScheduler *scheduler = work->scheduler;
  FscGroupTask *group = work->group;
  gboolean done = read_frames (work, error);

  if (scheduler->starts_afresh)
    g_clear_pointer (&group->encoder, scheduler->codec->encoder_free);
  if (done && !group->encoder)
    group->encoder = scheduler->codec->encoder_new (group->frames, group->count, scheduler->options,
                                                    scheduler->context, error);
  done = done && group->encoder;
  if (done && work->round->estimates)
    {
      done = scheduler->codec->estimate (group->encoder, group->step, &group->cost, &work->progress,
                                         error);
      group->cost.bytes += group->count * FSC_CHECKSUM_BYTES;
    }
  else if (done)
    {
      done = (*chunk = encode (work, error)) != NULL;
      fsc_coded_group_clear (&work->coded);
      group->kept &= work->round->listed || scheduler->n_groups <= scheduler->in_flight;
    }
  if (!done || !group->kept)
    close_group (scheduler, group);
  return done;
}

/* After a failure of the device: first with no other group on it, and then on the CPU. */
static gboolean
try_alone (Work *work, GBytes **chunk, GError **error)
{
  g_autoptr (GRWLockWriterLocker) alone G_GNUC_UNUSED
      = g_rw_lock_writer_locker_new (&work->round->device);
  FscScheduler *scheduler = work->scheduler;

  for (FscGroupTask *group = scheduler->groups; group < scheduler->groups + scheduler->n_groups;
       group++)
    if (group->kept)
      {
        group->kept = FALSE;
        close_group (scheduler, group);
      }
  if (try_once (work, chunk, error))
    return TRUE;
  if (!fsc_error_is_from_device (*error) || !scheduler->options->fall_back)
    return FALSE;
  g_ptr_array_add (scheduler->notices,
                   g_strdup_printf ("%s. The CPU took over.", (*error)->message));
  g_clear_error (error);
  scheduler->context = scheduler->context->host;
  return try_once (work, chunk, error);
}

static void
report_fraction (double fraction, gpointer data)
{
  const Work *work = data;
  Round *round = work->round;

  g_mutex_lock (&round->mutex);
  round->done += MAX (fraction - work->group->fraction, 0);
  work->group->fraction = MAX (fraction, work->group->fraction);

  double done = round->done;

  g_mutex_unlock (&round->mutex);
  fsc_progress_report (round->progress, MIN (done / round->count, 1), NULL);
}

static gboolean
write_in_order (Round *round, GError **error)
{
  const FscScheduler *scheduler = round->scheduler;

  for (; round->written < scheduler->n_groups && scheduler->groups[round->written].chunk;
       round->written++)
    {
      g_autoptr (GBytes) chunk = g_steal_pointer (&scheduler->groups[round->written].chunk);

      if (!fsc_writer_add_group (scheduler->writer, scheduler->groups[round->written].count, chunk,
                                 error))
        return FALSE;
      if (round->steer)
        round->steer (round->written, round->data);
    }
  return TRUE;
}

/* FALSE where another group has failed, whose error is then the round's. */
static gboolean
wait_for_step (Round *round, int group)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&round->mutex);

  while (!round->listed && !round->failed && round->written + round->scheduler->in_flight <= group)
    g_cond_wait (&round->changed, &round->mutex);
  return !round->failed;
}

static gboolean
run_group (int index, gpointer data, GError **error)
{
  Round *round = data;
  int number = round->listed ? round->listed[index] : round->first + index;
  Work work = { round, round->scheduler, &round->scheduler->groups[number] };
  GBytes *chunk = NULL;

  if (!wait_for_step (round, number))
    return TRUE;
  work.progress = fsc_progress_make (round->progress->cancellable, report_fraction, &work);
  work.group->fraction = 0;
  g_rw_lock_reader_lock (&round->device);

  gboolean done = work.group->ready || try_once (&work, &chunk, error);

  g_rw_lock_reader_unlock (&round->device);
  if (!done && fsc_error_is_from_device (*error))
    {
      g_clear_error (error);
      done = try_alone (&work, &chunk, error);
    }
  if (done)
    report_fraction (1, &work);
  g_mutex_lock (&round->mutex);
  if (chunk)
    work.group->chunk = chunk;
  work.group->ready = chunk && round->listed;
  done = done && (round->failed || round->listed || write_in_order (round, error));
  round->failed |= !done;
  g_cond_broadcast (&round->changed);
  g_mutex_unlock (&round->mutex);
  return done;
}

static gboolean
run_round (Round *round, GError **error)
{
  g_mutex_init (&round->mutex);
  g_cond_init (&round->changed);
  g_rw_lock_init (&round->device);

  gboolean done = fsc_attempt_groups (round->scheduler->context, round->scheduler->group_samples,
                                      round->count, run_group, round, error);

  g_rw_lock_clear (&round->device);
  g_cond_clear (&round->changed);
  g_mutex_clear (&round->mutex);
  return done && fsc_progress_report (round->progress, 1, error);
}

gboolean
fsc_scheduler_estimate (FscScheduler *scheduler, const int *groups, int count,
                        const FscProgress *progress, GError **error)
{
  /* One group in flight may be far beyond the budget already. */
  int room = scheduler->in_flight > 1 ? KEPT_SHARE * scheduler->in_flight : 1;

  for (int i = 0; i < count; i++)
    scheduler->groups[groups[i]].kept = count <= room;
  return run_round (
      &(Round){ scheduler, groups, .count = count, .progress = progress, .estimates = TRUE },
      error);
}

gboolean
fsc_scheduler_encode_ahead (FscScheduler *scheduler, const int *groups, int count,
                            const FscProgress *progress, GError **error)
{
  return run_round (&(Round){ scheduler, groups, .count = count, .progress = progress }, error);
}

gboolean
fsc_scheduler_encode (FscScheduler *scheduler, int first, FscSteerFunc steer, gpointer data,
                      const FscProgress *progress, GError **error)
{
  Round round = { scheduler, NULL, first,    scheduler->n_groups - first,
                  steer,     data, progress, .written = first };

  for (FscGroupTask *group = scheduler->groups; group < scheduler->groups + scheduler->n_groups;
       group++)
    if (!group->ready)
      g_clear_pointer (&group->chunk, g_bytes_unref);
    else if (scheduler->n_groups > scheduler->in_flight)
      close_group (scheduler, group);
  return fsc_writer_rewind (scheduler->writer, first, error) && run_round (&round, error);
}
