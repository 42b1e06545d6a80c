/* The fractal codec's stages on the card; see FscFractalOps. A thread block is one warp, and makes
 * one root at a time in its shared memory. */
#pragma once

#include "codec/fractal/decode/root.h"
#include "gpu/runtime/runtime.cuh"

gboolean fsc_fractal_cuda_decide (FscContext *context, const FscBatch *batch,
                                  const FscProgress *progress, GError **error);
gboolean fsc_fractal_cuda_quantise (FscContext *context, const FscBatch *batch,
                                    const FscProgress *progress, GError **error);
gboolean fsc_fractal_cuda_fit_filter (FscContext *context, const FscBatch *batch, GError **error);
gboolean fsc_fractal_cuda_reconstruct (FscContext *context, const FscBatch *batch, GError **error);
gboolean fsc_fractal_cuda_restore (FscContext *context, const FscBatch *batch, GError **error);
gboolean fsc_fractal_cuda_iterate (FscContext *context, const FscBatch *batch, GError **error);
gboolean fsc_fractal_cuda_draw (FscContext *context, const FscDrawing *drawing, float *values,
                                GError **error);

/* A root's job in shared memory, with all that it points to. Every routine starts by following
 * those pointers, and the cache is too small to keep them. */
static __device__ __forceinline__ const FscRootJob *
fsc_fractal_cuda_share_job (const FscBatch &batch, int plane, int root)
{
  constexpr gsize BATCH_BYTES = offsetof (FscBatch, planes);
  __shared__ alignas (FscBatch) guint8 own_batch[BATCH_BYTES];
  __shared__ FscPlane own_plane;
  __shared__ FscRootJob job;

  __syncwarp ();
  FSC_ONCE
  {
    memcpy (own_batch, &batch, BATCH_BYTES);
    own_plane = batch.planes[plane];
    job = fsc_root_job_make (&batch, plane, root, nullptr);
    job.batch = reinterpret_cast<const FscBatch *> (own_batch);
    job.plane = &own_plane;
  }
  __syncwarp ();
  return &job;
}

/* A block for each root of each plane. */
inline dim3
fsc_fractal_cuda_get_grid (const FscBatch *batch)
{
  return dim3 (batch->columns * batch->rows, batch->count);
}
