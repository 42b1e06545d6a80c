/* The fractal codec's stages on the card; see FscFractalOps. A thread block is one warp, and makes
 * one root at a time in its shared memory. */
#pragma once

#include "codec/fractal/stages/batch.h"
#include "codec/fractal/stages/warp.h"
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

/* A block for each root of each plane. */
inline dim3
fsc_fractal_cuda_get_grid (const FscBatch *batch)
{
  return dim3 (batch->columns * batch->rows, batch->count);
}
