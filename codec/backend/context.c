#include "codec/backend/context.h"

#include "codec/base/error.h"
#include "codec/base/pages.h"

#define TASKS_A_CORE 8

FscContext *
fsc_context_new (const FscBackend *backend, int threads)
{
  FscContext *context = g_atomic_rc_box_new (FscContext);

  *context = (FscContext){ backend, fsc_thread_pool_new (threads), .host = context };
  return context;
}

FscContext *
fsc_context_new_on_device (const FscBackend *backend, FscContext *host, FscDevice *device,
                           GDestroyNotify close_device)
{
  FscContext *context = g_atomic_rc_box_new (FscContext);

  *context = (FscContext){ backend, host->threads, device,
                           host,    close_device,  fsc_thread_pool_new (FSC_DEVICE_DRIVERS) };
  return context;
}

FscContext *
fsc_context_ref (FscContext *context)
{
  return g_atomic_rc_box_acquire (context);
}

static void
context_clear (gpointer data)
{
  FscContext *context = data;

  if (context->device)
    {
      fsc_thread_pool_free (context->drivers);
      context->close_device (context->device);
      fsc_context_unref (context->host);
    }
  else
    fsc_thread_pool_free (context->threads);
}

void
fsc_context_unref (FscContext *context)
{
  g_atomic_rc_box_release_full (context, context_clear);
}

void
fsc_context_for_each (FscContext *context, int count, FscWorkFunc work, gpointer data)
{
  fsc_thread_pool_for_each (context->threads, count, work, data);
}

int
fsc_context_get_width (const FscContext *context)
{
  return fsc_thread_pool_get_width (context->threads);
}

void
fsc_context_take_turn (FscContext *context)
{
  if (context->device)
    g_mutex_lock (&context->bus);
}

void
fsc_context_end_turn (FscContext *context)
{
  if (context->device)
    g_mutex_unlock (&context->bus);
}

gboolean
fsc_context_begin_tasks (FscContext *context, int count)
{
  int tasks = g_atomic_int_add (&context->tasks, count) + count;

  return !context->device || tasks <= TASKS_A_CORE * fsc_context_get_width (context);
}

void
fsc_context_end_tasks (FscContext *context, int count)
{
  g_atomic_int_add (&context->tasks, -count);
}

gpointer
fsc_context_allocate (FscContext *context, gsize size, GError **error)
{
  return context->backend->memory->allocate (context, size, error);
}

void
fsc_context_release (FscContext *context, gpointer memory)
{
  if (memory)
    context->backend->memory->release (context, memory);
}

gboolean
fsc_context_upload (FscContext *context, gpointer memory, gconstpointer host, gsize size,
                    GError **error)
{
  return size == 0 || context->backend->memory->upload (context, memory, host, size, error);
}

gboolean
fsc_context_download (FscContext *context, gpointer host, gconstpointer memory, gsize size,
                      GError **error)
{
  return size == 0 || context->backend->memory->download (context, host, memory, size, error);
}

gpointer
fsc_context_copy_in (FscContext *context, gconstpointer host, gsize size, GError **error)
{
  gpointer copy = fsc_context_allocate (context, size, error);

  if (copy && !fsc_context_upload (context, copy, host, size, error))
    fsc_context_release (context, g_steal_pointer (&copy));
  return copy;
}

gpointer
fsc_host_allocate (gsize size, GError **error)
{
  gpointer memory = fsc_pages_prefer_huge (g_try_malloc (MAX (size, 1)), size);

  if (!memory)
    fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for %zu bytes", size);
  return memory;
}

static gpointer
host_allocate (FscContext *context, gsize size, GError **error)
{
  return fsc_host_allocate (size, error);
}

static void
host_release (FscContext *context, gpointer memory)
{
  g_free (memory);
}

static gboolean
host_copy (FscContext *context, gpointer to, gconstpointer from, gsize size, GError **error)
{
  memcpy (to, from, size);
  return TRUE;
}

const FscMemoryOps fsc_memory_ops_host = { host_allocate, host_release, host_copy, host_copy };
