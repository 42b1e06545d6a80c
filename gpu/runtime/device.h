/* A context on a CUDA device. */
#pragma once

#include "codec/backend/context.h"

G_BEGIN_DECLS

/* Starts CUDA, which takes up to seconds, on card `ordinal` (from 0); or says why it cannot. */
FscContext *fsc_context_new_cuda (int ordinal, GError **error);

/* The rest take such a context. */
const char *fsc_cuda_get_device_name (FscContext *context);

/* The device memory that is allocated and not released. */
gsize fsc_cuda_get_used_bytes (FscContext *context);

/* The most that was allocated at once since the last call. */
gsize fsc_cuda_take_peak_bytes (FscContext *context);

/* Makes allocations fail beyond `bytes` in all, as on a smaller card; 0 lifts the limit. */
void fsc_cuda_limit_memory (FscContext *context, gsize bytes);

typedef struct
{
  double copy_bytes_per_second; /* read plus written, in a large copy on the device */
  double matrix_flops;          /* of mma.sync on halves that stay in registers */
} FscCeilings;

gboolean fsc_cuda_measure_ceilings (FscContext *context, FscCeilings *ceilings, GError **error);

extern const FscBackend fsc_backend_cuda;
extern const FscMemoryOps fsc_memory_ops_cuda;

G_END_DECLS
