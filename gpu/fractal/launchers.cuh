/* The fractal codec's stages on the card; see FscFractalOps. A thread block is one warp, and works
 * in its shared memory. */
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
gboolean fsc_fractal_cuda_write_strips (FscContext *context, const FscTables *tables,
                                        FscStripJob *jobs, int count, GError **error);
gboolean fsc_fractal_cuda_read_strips (FscContext *context, const FscTables *tables,
                                       FscStripJob *jobs, int count, GError **error);
gboolean fsc_fractal_cuda_join_strips (FscContext *context, const FscStripJob *jobs, int count,
                                       GError **error);
gboolean fsc_fractal_cuda_measure (FscContext *context, const FscFrames *frames,
                                   const guint16 *originals, FscFrameFigures *figures,
                                   GError **error);

/* `roots` of each plane's sampled ones, from `first` on, and the choices for their blocks. */
struct FscDecisionLaunch
{
  int first, roots;
  struct FscChoice *blocks;
};

void fsc_fractal_cuda_decide_32 (const FscBatch *batch, FscDecisionLaunch launch);
void fsc_fractal_cuda_decide_16 (const FscBatch *batch, FscDecisionLaunch launch);
void fsc_fractal_cuda_decide_8 (const FscBatch *batch, FscDecisionLaunch launch);
void fsc_fractal_cuda_decide_4 (const FscBatch *batch, FscDecisionLaunch launch);

/* A block for each root of each plane. */
inline dim3
fsc_fractal_cuda_get_grid (const FscBatch *batch)
{
  return dim3 (batch->columns * batch->rows, batch->count);
}
