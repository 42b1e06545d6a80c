#include "gpu/runtime/select.h"

#include "codec/base/error.h"
#include "codec/host/backends.h"
#include "gpu/runtime/device.h"

const char *const fsc_backend_names[] = { "auto", "cuda", "cpu", "reference", NULL };

static FscContext *
chosen (FscContext *context, char *why, char **reason)
{
  if (reason)
    *reason = why;
  else
    g_free (why);
  return context;
}

FscContext *
fsc_context_select (const char *name, int device, char **reason, GError **error)
{
  int cores = fsc_count_cores ();

  if (g_str_equal (name, "reference"))
    return chosen (fsc_context_new_reference (), g_strdup ("one core, as asked"), reason);
  if (g_str_equal (name, "cpu"))
    return chosen (fsc_context_new_cpu (), g_strdup_printf ("%d cores, as asked", cores), reason);
  if (!g_str_equal (name, "cuda") && !g_str_equal (name, "auto"))
    {
      fsc_fail (error, FSC_ERROR_REQUEST,
                "There is no back end \"%s\": choose auto, cuda, cpu or reference", name);
      return NULL;
    }

  g_autoptr (GError) failure = NULL;
  FscContext *cuda = fsc_context_new_cuda (device, &failure);

  if (cuda)
    return chosen (cuda, g_strdup (fsc_cuda_get_device_name (cuda)), reason);
  if (g_str_equal (name, "auto") && device == 0)
    return chosen (fsc_context_new_cpu (),
                   g_strdup_printf ("%d cores. %s", cores, failure->message), reason);
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}
