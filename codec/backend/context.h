/* A context is a back end with the threads and the device that it works on. Any number of threads
 * may use one at once. Whatever is made with a context borrows it, and must be freed before it. */
#pragma once

#include "codec/backend/backend.h"
#include "codec/base/parallel.h"

G_BEGIN_DECLS

#define FSC_DEVICE_DRIVERS 16

typedef struct FscDevice FscDevice;

struct FscContext
{
  const FscBackend *backend;
  FscThreadPool *threads; /* for the work that stays on the host */
  FscDevice *device;      /* NULL where the back end computes in host memory */
  FscContext *host;       /* with a device, the CPU on the same threads; else this context */
  GDestroyNotify close_device;
  FscThreadPool *drivers; /* threads that mostly wait for the device, and keep their streams */
  GMutex bus;
  int tasks; /* see fsc_context_begin_tasks () */
};

/* `backend` computes in host memory. `threads` counts the caller's; 0 is one for each core. */
FscContext *fsc_context_new (const FscBackend *backend, int threads);

/* Takes `host` and `device`. */
FscContext *fsc_context_new_on_device (const FscBackend *backend, FscContext *host,
                                       FscDevice *device, GDestroyNotify close_device);

FscContext *fsc_context_ref (FscContext *context);
void fsc_context_unref (FscContext *context);

/* As fsc_thread_pool_for_each () and fsc_thread_pool_get_width (). */
void fsc_context_for_each (FscContext *context, int count, FscWorkFunc work, gpointer data);
int fsc_context_get_width (const FscContext *context);

/* Around a large upload. One fills the bus; with more at once all would end together, and the
 * device would stand idle until then. */
void fsc_context_take_turn (FscContext *context);
void fsc_context_end_turn (FscContext *context);

/* Around tasks that a core does several times as fast as the device, which does hundreds at once.
 * TRUE says that so few are under way that the host should take them. */
gboolean fsc_context_begin_tasks (FscContext *context, int count);
void fsc_context_end_tasks (FscContext *context, int count);

/* The back end's memory, untyped; FscBuffer keeps type and owner with it. NULL may be released. */
gpointer fsc_context_allocate (FscContext *context, gsize size, GError **error);
void fsc_context_release (FscContext *context, gpointer memory);
gboolean fsc_context_upload (FscContext *context, gpointer memory, gconstpointer host, gsize size,
                             GError **error);
gboolean fsc_context_download (FscContext *context, gpointer host, gconstpointer memory, gsize size,
                               GError **error);

/* New memory that holds a copy of `host`. */
gpointer fsc_context_copy_in (FscContext *context, gconstpointer host, gsize size, GError **error);

/* Host memory, not set, for g_free (). */
gpointer fsc_host_allocate (gsize size, GError **error);

extern const FscMemoryOps fsc_memory_ops_host;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscContext, fsc_context_unref)

G_END_DECLS
