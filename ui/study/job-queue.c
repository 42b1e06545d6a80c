#include "ui/study/job-queue.h"

#include "ui/study/follow.h"

struct _FscJobQueue
{
  GObject parent;
  GHashTable *slots; /* title to FscJob ** */
};

G_DEFINE_FINAL_TYPE (FscJobQueue, fsc_job_queue, G_TYPE_OBJECT)

typedef struct
{
  const char *title; /* interned */
  const FscJobKind *kind;
  gpointer owner, data;
} QueuedJob;

static gboolean
queued_work (gpointer data, const FscProgress *progress, GError **error)
{
  const QueuedJob *job = data;

  return job->kind->work (job->data, progress, error);
}

static void
queued_done (gpointer queue, gpointer data, const GError *error)
{
  const QueuedJob *job = data;

  if (error)
    g_signal_emit_by_name (queue, "failed", error->message);
  g_object_ref (queue); /* `done` may close the window */
  if (job->kind->done)
    job->kind->done (job->owner, job->data, error);
  g_signal_emit_by_name (queue, "changed", job->title);
  g_object_unref (queue);
}

static void
queued_free (gpointer data)
{
  QueuedJob *job = data;

  job->kind->free (job->data);
  g_free (job);
}

void
fsc_job_queue_start (FscJobQueue *self, const char *title, const FscJobKind *kind, gpointer owner,
                     gpointer data)
{
  static const FscJobKind queued = { queued_work, queued_done, queued_free };
  QueuedJob job = { g_intern_string (title), kind, owner, data };

  if (!g_hash_table_contains (self->slots, title))
    g_hash_table_insert (self->slots, (gpointer)job.title, g_new0 (FscJob *, 1));
  fsc_job_start (g_hash_table_lookup (self->slots, title), &queued, self,
                 g_memdup2 (&job, sizeof job));
  g_signal_emit_by_name (self, "changed", title);
}

void
fsc_job_queue_cancel (FscJobQueue *self, const char *title)
{
  g_autoptr (GList) titles = g_hash_table_get_keys (self->slots);

  for (const GList *link = titles; link; link = link->next)
    if ((!title || g_str_equal (title, link->data)) && fsc_job_queue_find (self, link->data))
      {
        fsc_job_cancel (g_hash_table_lookup (self->slots, link->data));
        g_signal_emit_by_name (self, "changed", link->data);
      }
}

const FscJob *
fsc_job_queue_find (FscJobQueue *self, const char *title)
{
  FscJob **slot = g_hash_table_lookup (self->slots, title);

  return slot ? *slot : NULL;
}

static void
fsc_job_queue_dispose (GObject *object)
{
  /* First, so that nobody hears of the jobs that end. */
  G_OBJECT_CLASS (fsc_job_queue_parent_class)->dispose (object);
  fsc_job_queue_cancel (FSC_JOB_QUEUE (object), NULL);
}

static void
fsc_job_queue_finalize (GObject *object)
{
  g_hash_table_unref (FSC_JOB_QUEUE (object)->slots);
  G_OBJECT_CLASS (fsc_job_queue_parent_class)->finalize (object);
}

static void
fsc_job_queue_class_init (FscJobQueueClass *class)
{
  G_OBJECT_CLASS (class)->dispose = fsc_job_queue_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_job_queue_finalize;
  fsc_signals_new (FSC_TYPE_JOB_QUEUE, "changed failed", G_TYPE_STRING);
}

static void
fsc_job_queue_init (FscJobQueue *self)
{
  self->slots = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
}
