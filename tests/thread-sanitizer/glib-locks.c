/* GLib builds its locks on futexes, which ThreadSanitizer cannot see. The linker sends our calls
 * through these wrappers, which tell it what each one orders. */
#include <glib.h>

void __tsan_acquire (void *address);
void __tsan_release (void *address);

#define WRAP(type, name, parameters)                                                               \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters;                                                                   \
  type __wrap_##name parameters

#define WRAP_LOCK(lock, unlock)                                                                    \
  WRAP (void, lock, (void *object))                                                                \
  {                                                                                                \
    __real_##lock (object);                                                                        \
    __tsan_acquire (object);                                                                       \
  }                                                                                                \
  WRAP (void, unlock, (void *object))                                                              \
  {                                                                                                \
    __tsan_release (object);                                                                       \
    __real_##unlock (object);                                                                      \
  }

WRAP_LOCK (g_mutex_lock, g_mutex_unlock)
WRAP_LOCK (g_rw_lock_reader_lock, g_rw_lock_reader_unlock)
WRAP_LOCK (g_rw_lock_writer_lock, g_rw_lock_writer_unlock)

WRAP (void, g_cond_wait, (GCond * cond, GMutex *mutex))
{
  __tsan_release (mutex);
  __real_g_cond_wait (cond, mutex);
  __tsan_acquire (mutex);
}

WRAP (gboolean, g_cond_wait_until, (GCond * cond, GMutex *mutex, gint64 end_time))
{
  __tsan_release (mutex);

  gboolean signalled = __real_g_cond_wait_until (cond, mutex, end_time);

  __tsan_acquire (mutex);
  return signalled;
}

WRAP (gboolean, g_once_init_enter, (void *location))
{
  gboolean first = __real_g_once_init_enter (location);

  __tsan_acquire (location);
  return first;
}

WRAP (void, g_once_init_leave, (void *location, gsize result))
{
  __tsan_release (location);
  __real_g_once_init_leave (location, result);
}

typedef struct
{
  void *status;
  GThreadFunc func;
  gpointer data;
} OnceCall;

static gpointer
run_once (gpointer data)
{
  OnceCall *call = data;
  gpointer result = call->func (call->data);

  __tsan_release (call->status);
  return result;
}

WRAP (gpointer, g_once_impl, (GOnce * once, GThreadFunc func, gpointer data))
{
  OnceCall call = { (void *)&once->status, func, data };
  gpointer result = __real_g_once_impl (once, run_once, &call);

  __tsan_acquire (call.status);
  return result;
}

static _Thread_local GDestroyNotify next_clear;

static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  if (next_clear)
    next_clear (box);
}

WRAP (void, g_atomic_rc_box_release_full, (gpointer box, GDestroyNotify clear))
{
  __tsan_release (box);
  next_clear = clear;
  __real_g_atomic_rc_box_release_full (box, clear_box);
}
