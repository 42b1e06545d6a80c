#include "gpu/runtime/select.h"

#include "codec/base/error.h"
#include "gpu/runtime/device.h"

const char *const fsc_backend_names[] = { "auto", "cuda", "cpu", "reference", NULL };

static const FscBackend *
chosen (const FscBackend *backend, char *why, char **reason)
{
  if (reason)
    *reason = why;
  else
    g_free (why);
  return backend;
}

const FscBackend *
fsc_backend_select (const char *name, int device, char **reason, GError **error)
{
  int cores = fsc_parallel_get_width ();

  if (g_str_equal (name, "reference"))
    return chosen (&fsc_backend_reference, g_strdup ("one core, as asked"), reason);
  if (g_str_equal (name, "cpu"))
    return chosen (&fsc_backend_cpu, g_strdup_printf ("%d cores, as asked", cores), reason);
  if (!g_str_equal (name, "cuda") && !g_str_equal (name, "auto"))
    {
      fsc_fail (error, FSC_ERROR_REQUEST,
                "There is no back end \"%s\": choose auto, cuda, cpu or reference", name);
      return NULL;
    }

  g_autoptr (GError) failure = NULL;
  const FscBackend *cuda = fsc_cuda_start (device, &failure);

  if (cuda)
    return chosen (cuda, g_strdup (fsc_cuda_get_device_name ()), reason);
  if (g_str_equal (name, "auto"))
    return chosen (&fsc_backend_cpu, g_strdup_printf ("%d cores. %s", cores, failure->message),
                   reason);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}
