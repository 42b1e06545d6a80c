/* The stack codec's kernels, for the CUDA back end's table and for benchmarks. */
#pragma once

#include "codec/stack/group.h"

G_BEGIN_DECLS

#define FSC_STACK_CUDA_SIDE 16 /* of the thread blocks that decode */
#define FSC_STACK_CUDA_MAX_SIDE 32

gboolean fsc_stack_cuda_search (FscContext *context, const FscStackSearch *search, GError **error);

/* Decodes a whole slice of a group on the device into `picture`, with thread blocks of the given
 * side, and times the kernel by the device's clock. */
gboolean fsc_stack_cuda_time_decode (const FscStackGroup *group, int slice, int side,
                                     FscPicture *picture, double *milliseconds, GError **error);

G_END_DECLS
