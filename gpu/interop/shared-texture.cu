#include "gpu/interop/shared-texture.h"

#include "gpu/runtime/runtime.cuh"

#include <epoxy/gl.h>

/* After epoxy, which stands in for the OpenGL header that this one includes. */
#include <cuda_gl_interop.h>

struct FscSharedTexture
{
  FscContext *context;
  cudaGraphicsResource_t resource;
};

namespace
{
gboolean
copy_planes (cudaGraphicsResource_t resource, const FscPicture *picture, GError **error)
{
  gsize row_bytes = picture->view.width * sizeof (float);
  gsize area = (gsize)picture->view.width * picture->view.height;

  for (int channel = 0; channel < picture->channels; channel++)
    {
      cudaArray_t layer;

      if (!fsc_cuda_check (cudaGraphicsSubResourceGetMappedArray (&layer, resource, channel, 0),
                           error)
          || !fsc_cuda_check (
              cudaMemcpy2DToArrayAsync (layer, 0, 0, picture->values + channel * area, row_bytes,
                                        row_bytes, picture->view.height, cudaMemcpyDeviceToDevice,
                                        fsc_cuda_stream ()),
              error))
        return FALSE;
    }
  return TRUE;
}
}

FscSharedTexture *
fsc_shared_texture_new (FscContext *context, guint texture, GError **error)
{
  FscSharedTexture shared = { context };

  fsc_cuda_enter (context);
  if (!fsc_cuda_check (cudaGraphicsGLRegisterImage (&shared.resource, texture, GL_TEXTURE_2D_ARRAY,
                                                    cudaGraphicsRegisterFlagsWriteDiscard),
                       error))
    return nullptr;
  fsc_context_ref (context);
  return new FscSharedTexture (shared);
}

void
fsc_shared_texture_free (FscSharedTexture *shared)
{
  fsc_cuda_enter (shared->context);
  fsc_cuda_check (cudaGraphicsUnregisterResource (shared->resource), nullptr);
  fsc_context_unref (shared->context);
  delete shared;
}

gboolean
fsc_shared_texture_write (FscSharedTexture *shared, const FscPicture *picture, GError **error)
{
  fsc_cuda_enter (picture->context);

  cudaStream_t stream = fsc_cuda_stream ();

  if (!fsc_cuda_check (cudaGraphicsMapResources (1, &shared->resource, stream), error))
    return FALSE;

  gboolean copied = copy_planes (shared->resource, picture, error);
  cudaError_t unmapped = cudaGraphicsUnmapResources (1, &shared->resource, stream);

  /* The wait lets any thread release the picture as soon as this returns. */
  return copied && fsc_cuda_check (unmapped, error) && fsc_cuda_finish (error);
}
