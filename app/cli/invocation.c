#include "app/cli/invocation.h"

#include "codec/base/error.h"
#include "codec/base/thread.h"
#include "codec/file/source.h"
#include "gpu/runtime/select.h"

#include <math.h>

/* What starting CUDA takes. The work itself is then next to free. */
#define DEVICE_START_SECONDS 0.5

/* A core has no use for fewer samples than these. */
#define SAMPLES_A_CORE (1 << 15)

struct FscDeviceStart
{
  const FscInvocation *invocation;
  GThread *thread;
  int done;
  FscContext *context;
  char *reason;
  GError *error;
};

void
fsc_invocation_start_host (FscInvocation *invocation)
{
  const char *name = invocation->backend_name;

  if (invocation->host)
    return;
  invocation->host = fsc_context_select (g_str_equal (name, "reference") ? name : "cpu", 0,
                                         &invocation->backend_reason, NULL);
  invocation->context = fsc_context_ref (invocation->host);
}

static gpointer
start_device (gpointer data)
{
  FscDeviceStart *start = data;

  start->context = fsc_context_select (start->invocation->backend_name, start->invocation->device,
                                       &start->reason, &start->error);
  g_atomic_int_set (&start->done, TRUE);
  return NULL;
}

void
fsc_invocation_expect (FscInvocation *invocation, double samples)
{
  gboolean automatic = g_str_equal (invocation->backend_name, "auto");

  fsc_invocation_start_host (invocation);
  invocation->expects = TRUE;
  if (invocation->device_start || !(automatic || g_str_equal (invocation->backend_name, "cuda")))
    return;

  int cores = fsc_context_get_width (invocation->host);
  double seconds
      = samples * invocation->sample_ns * 1e-9 / CLAMP (samples / SAMPLES_A_CORE, 1, cores);

  if (automatic && !invocation->names_device && invocation->sample_ns > 0
      && seconds < DEVICE_START_SECONDS)
    {
      g_free (invocation->backend_reason);
      invocation->backend_reason
          = g_strdup_printf ("%d cores, which finish before CUDA would have started", cores);
      return;
    }

  FscDeviceStart *start = invocation->device_start = g_new0 (FscDeviceStart, 1);

  start->invocation = invocation;
  start->thread = fsc_thread_try_new ("device", start_device, start);
  if (!start->thread)
    start_device (start);
}

gboolean
fsc_invocation_is_starting (const FscInvocation *invocation)
{
  return invocation->device_start && !g_atomic_int_get (&invocation->device_start->done);
}

gboolean
fsc_invocation_start (FscInvocation *invocation, GError **error)
{
  if (!invocation->expects)
    fsc_invocation_expect (invocation, INFINITY);

  FscDeviceStart *start = invocation->device_start;

  if (!start)
    return TRUE;
  g_clear_pointer (&start->thread, g_thread_join);
  if (start->error)
    {
      g_propagate_error (error, g_error_copy (start->error));
      return FALSE;
    }
  if (start->reason)
    {
      g_free (invocation->backend_reason);
      invocation->backend_reason = g_steal_pointer (&start->reason);
      fsc_context_unref (invocation->context);
      invocation->context = fsc_context_ref (start->context);
    }
  return TRUE;
}

void
fsc_invocation_fall_back (FscInvocation *invocation, const char *reason)
{
  fsc_context_unref (invocation->context);
  invocation->context = fsc_context_ref (invocation->host);
  g_free (invocation->backend_reason);
  invocation->backend_reason = g_strdup (reason);
}

void
fsc_invocation_stop (FscInvocation *invocation)
{
  FscDeviceStart *start = invocation->device_start;

  if (start)
    {
      g_clear_pointer (&start->thread, g_thread_join);
      g_clear_pointer (&start->context, fsc_context_unref);
      g_clear_error (&start->error);
      g_free (start->reason);
      g_free (start);
    }
  g_clear_pointer (&invocation->context, fsc_context_unref);
  g_clear_pointer (&invocation->host, fsc_context_unref);
  g_free (invocation->backend_reason);
}

double
fsc_count_samples (const FscSeries *series)
{
  return (double)fsc_shape_get_n_samples (fsc_series_get_shape (series))
         * fsc_series_get_n_frames (series);
}

/* An .fsc file decodes on the context that it was opened with, so a device opens it again. */
static FscSeries *
open_and_start (FscInvocation *invocation, const char *path, GError **error)
{
  fsc_invocation_expect (invocation, 0);

  g_autoptr (FscSeries) series = fsc_source_open (path, invocation->context, error);

  if (!series)
    return NULL;
  fsc_invocation_expect (invocation,
                         fsc_count_samples (series)
                             / (invocation->frame ? fsc_series_get_n_frames (series) : 1));
  if (!fsc_invocation_start (invocation, error))
    return NULL;
  if (invocation->context != invocation->host && fsc_series_get_archive (series))
    return fsc_source_open (path, invocation->context, error);
  return g_steal_pointer (&series);
}

FscSeries *
fsc_invocation_open (FscInvocation *invocation, int input, GError **error)
{
  const char *path = invocation->inputs[input];
  FscSeries *series = invocation->context ? fsc_source_open (path, invocation->context, error)
                                          : open_and_start (invocation, path, error);
  FscArchive *archive = series ? fsc_series_get_archive (series) : NULL;

  if (series)
    fsc_result_take_notices (invocation->result, fsc_series_list_notices (series));
  if (archive)
    fsc_result_take_notices (invocation->result,
                             g_strdupv ((char **)fsc_archive_get_faults (archive)));
  return series;
}

gboolean
fsc_invocation_get_frames (const FscInvocation *invocation, const FscSeries *series, int *first,
                           int *count, GError **error)
{
  int frames = fsc_series_get_n_frames (series);

  *first = MAX (invocation->frame - 1, 0);
  *count = invocation->frame ? 1 : frames;
  return invocation->frame <= frames
         || fsc_fail (error, FSC_ERROR_REQUEST, "There is no frame %d: the input has %d",
                      invocation->frame, frames);
}

void
fsc_invocation_tell_backend (FscInvocation *invocation)
{
  fsc_result_set_text (invocation->result, "backend", invocation->context->backend->name);
  fsc_result_set_text (invocation->result, "backend_reason", invocation->backend_reason);
}

int
fsc_inputs_find (const char *const *inputs, const char *path)
{
  for (int i = 0; inputs[i]; i++)
    {
      gsize length = strlen (inputs[i]);

      if (length > 0 && g_str_has_prefix (path, inputs[i])
          && (!path[length] || path[length] == '/' || path[length - 1] == '/'))
        return i;
    }
  return -1;
}
