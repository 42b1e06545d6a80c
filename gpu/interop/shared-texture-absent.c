/* Stands for interop in a build without CUDA. */
#include "gpu/interop/shared-texture.h"

#include "codec/base/error.h"

FscSharedTexture *
fsc_shared_texture_new (FscContext *context, guint texture, GError **error)
{
  fsc_fail (error, FSC_ERROR_DEVICE, "This build has no CUDA");
  return NULL;
}

void
fsc_shared_texture_free (FscSharedTexture *shared)
{
  g_return_if_reached ();
}

gboolean
fsc_shared_texture_write (FscSharedTexture *shared, const FscPicture *picture, GError **error)
{
  g_return_val_if_reached (FALSE);
}
