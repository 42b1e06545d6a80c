#include "ui/study/backend-loader.h"

#include "codec/host/backends.h"
#include "gpu/runtime/select.h"
#include "ui/study/job.h"

#define POLL_US (5 * G_TIME_SPAN_MILLISECOND)

struct _FscBackendLoader
{
  GObject parent;
  char *name;
  int device;
  FscJob *job;
  FscContext *cpu;     /* serves until then */
  char *reason;        /* set before `context` */
  FscContext *context; /* atomic; NULL until started */
};

G_DEFINE_FINAL_TYPE (FscBackendLoader, fsc_backend_loader, G_TYPE_OBJECT)

static guint started_signal;

static gboolean
choose (gpointer data, const FscProgress *progress, GError **error)
{
  FscBackendLoader *self = data;
  g_autoptr (GError) failure = NULL;
  FscContext *context = fsc_context_select (self->name, self->device, &self->reason, &failure);

  if (!context)
    {
      context = fsc_context_ref (self->cpu);
      self->reason = g_strdup (failure->message);
    }
  g_atomic_pointer_set (&self->context, context);
  return TRUE;
}

static void
chosen (gpointer owner, gpointer data, const GError *error)
{
  g_signal_emit (owner, started_signal, 0);
}

static void
fsc_backend_loader_finalize (GObject *object)
{
  FscBackendLoader *self = FSC_BACKEND_LOADER (object);

  g_clear_pointer (&self->context, fsc_context_unref);
  fsc_context_unref (self->cpu);
  g_free (self->name);
  g_free (self->reason);
  G_OBJECT_CLASS (fsc_backend_loader_parent_class)->finalize (object);
}

static void
fsc_backend_loader_class_init (FscBackendLoaderClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_backend_loader_finalize;
  started_signal = g_signal_new ("started", FSC_TYPE_BACKEND_LOADER, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
fsc_backend_loader_init (FscBackendLoader *self)
{
  self->cpu = fsc_context_new_cpu ();
}

FscBackendLoader *
fsc_backend_loader_new (const char *name, int device)
{
  static const FscJobKind choice = { choose, chosen, g_object_unref };
  FscBackendLoader *self = g_object_new (FSC_TYPE_BACKEND_LOADER, NULL);

  self->name = g_strdup (name);
  self->device = device;
  fsc_job_start (&self->job, &choice, self, g_object_ref (self));
  return self;
}

FscContext *
fsc_backend_loader_get_context (FscBackendLoader *self)
{
  FscContext *context = g_atomic_pointer_get (&self->context);

  return context ? context : self->cpu;
}

const char *
fsc_backend_loader_get_reason (FscBackendLoader *self)
{
  return g_atomic_pointer_get (&self->context) ? self->reason : NULL;
}

FscContext *
fsc_backend_loader_wait (FscBackendLoader *self, const FscProgress *progress, GError **error)
{
  while (!fsc_backend_loader_get_reason (self))
    {
      if (!fsc_progress_report (progress, 0, error))
        return NULL;
      g_usleep (POLL_US);
    }
  return fsc_backend_loader_get_context (self);
}

const char *
fsc_backend_get_title (FscContext *context)
{
  if (context->backend == &fsc_backend_reference)
    return "Reference";
  return context->device ? "CUDA" : "CPU";
}
