#include "codec/file/pass.h"

#include "codec/base/error.h"

/* What bounds the memory: the samples of all the groups that are being encoded. */
#define MAX_SAMPLES_AT_ONCE (6 << 20)

typedef struct
{
  FscEncoding *encoding;
  int count;
  FscTarget goal;
  FscGroupFunc func;
  gpointer data;
  const FscProgress *progress;
  GRWLock device; /* a group that needs the device's memory to itself holds it for writing */

  GMutex mutex; /* guards the rest */
  int started, handed_on;
  FscGroup **waiting;
  double done; /* the sum of the groups' fractions */
  GError *error;
} Pass;

/* The progress of one group. */
typedef struct
{
  Pass *pass;
  double fraction;
} Share;

static void
report_share (double fraction, gpointer data)
{
  Share *share = data;
  Pass *pass = share->pass;

  g_mutex_lock (&pass->mutex);
  pass->done += MAX (fraction - share->fraction, 0);
  share->fraction = MAX (fraction, share->fraction);

  double done = pass->done;

  g_mutex_unlock (&pass->mutex);
  fsc_progress_report (pass->progress, MIN (done / pass->count, 1), NULL);
}

static FscGroup *
encode_once (Pass *pass, int index, const FscProgress *progress, GError **error)
{
  const FscEncoding *encoding = pass->encoding;
  const FscHeader *header = &encoding->header;
  int group
      = (2 * (gint64)index + 1) * fsc_header_get_n_groups (header) / (2 * (gint64)pass->count);

  return fsc_group_encode (encoding->series, group * header->group_frames,
                           fsc_header_get_group_length (header, group), encoding->options,
                           pass->goal, encoding->context, progress, error);
}

/* After a failure of the device: first with no other group on it, and then on the CPU. */
static FscGroup *
encode_alone (Pass *pass, int index, const FscProgress *progress, GError **error)
{
  g_autoptr (GRWLockWriterLocker) alone G_GNUC_UNUSED = g_rw_lock_writer_locker_new (&pass->device);
  FscEncoding *encoding = pass->encoding;
  FscGroup *group = encode_once (pass, index, progress, error);

  if (group || !fsc_error_is_from_device (*error) || !encoding->options->fall_back)
    return group;
  g_ptr_array_add (encoding->notices,
                   g_strdup_printf ("%s. The CPU took over.", (*error)->message));
  g_clear_error (error);
  encoding->context = encoding->context->host;
  return encode_once (pass, index, progress, error);
}

static FscGroup *
encode_group (Pass *pass, int index, GError **error)
{
  Share share = { pass };
  FscProgress progress = fsc_progress_make (pass->progress ? pass->progress->cancellable : NULL,
                                            report_share, &share);

  g_rw_lock_reader_lock (&pass->device);

  FscGroup *group = encode_once (pass, index, &progress, error);

  g_rw_lock_reader_unlock (&pass->device);
  if (!group && fsc_error_is_from_device (*error))
    {
      g_clear_error (error);
      group = encode_alone (pass, index, &progress, error);
    }
  if (group)
    report_share (1, &share);
  return group;
}

static void
hand_on_in_order (Pass *pass)
{
  while (!pass->error && pass->handed_on < pass->count && pass->waiting[pass->handed_on])
    {
      g_autoptr (FscGroup) group = g_steal_pointer (&pass->waiting[pass->handed_on++]);

      pass->func (group, pass->data, &pass->error);
    }
}

static void
run_lane (int lane, gpointer data)
{
  Pass *pass = data;

  g_mutex_lock (&pass->mutex);
  while (!pass->error && pass->started < pass->count)
    {
      g_autoptr (GError) error = NULL;
      int index = pass->started++;

      g_mutex_unlock (&pass->mutex);

      FscGroup *group = encode_group (pass, index, &error);

      g_mutex_lock (&pass->mutex);
      pass->waiting[index] = group;
      if (!pass->error)
        pass->error = g_steal_pointer (&error);
      hand_on_in_order (pass);
    }
  g_mutex_unlock (&pass->mutex);
}

gboolean
fsc_pass_run (FscEncoding *encoding, int count, FscTarget goal, FscGroupFunc func, gpointer data,
              const FscProgress *progress, GError **error)
{
  const FscHeader *header = &encoding->header;
  gsize group_samples = fsc_shape_get_n_samples (&header->shape) * header->group_frames;
  gsize lanes = MIN (count, fsc_context_get_width (encoding->context));
  g_autofree FscGroup **waiting = g_new0 (FscGroup *, count);
  Pass pass = { encoding, count, goal, func, data, progress, .waiting = waiting };

  g_mutex_init (&pass.mutex);
  g_rw_lock_init (&pass.device);
  fsc_context_for_each (encoding->context, CLAMP (MAX_SAMPLES_AT_ONCE / group_samples, 1, lanes),
                        run_lane, &pass);
  g_rw_lock_clear (&pass.device);
  g_mutex_clear (&pass.mutex);

  for (int i = pass.handed_on; i < count; i++)
    g_clear_pointer (&waiting[i], fsc_group_free);
  if (!pass.error)
    return fsc_progress_report (progress, 1, error);
  g_propagate_error (error, pass.error);
  return FALSE;
}
