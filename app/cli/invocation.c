#include "app/cli/invocation.h"

#include "codec/base/error.h"
#include "codec/file/source.h"
#include "gpu/runtime/select.h"

gboolean
fsc_invocation_start (FscInvocation *invocation, GError **error)
{
  if (!invocation->context)
    invocation->context = fsc_context_select (invocation->backend_name, invocation->device,
                                              &invocation->backend_reason, error);
  return invocation->context != NULL;
}

FscSeries *
fsc_invocation_open (FscInvocation *invocation, int input, GError **error)
{
  if (!fsc_invocation_start (invocation, error))
    return NULL;
  return fsc_source_open (invocation->inputs[input], invocation->context, error);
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
