/* The CUDA device that this process uses. */
#pragma once

#include "codec/backend/backend.h"

G_BEGIN_DECLS

/* Starts CUDA on `device`, once; gives its back end, or says why there is none. */
const FscBackend *fsc_cuda_start (int device, GError **error);

/* The rest only after a successful start. */
const char *fsc_cuda_get_device_name (void);

/* The device memory that this process has allocated and not released. */
gsize fsc_cuda_get_used_bytes (void);

/* The most that was allocated at once since the last call. */
gsize fsc_cuda_take_peak_bytes (void);

/* Makes allocations fail beyond `bytes` in all, as on a smaller card; 0 lifts the limit. */
void fsc_cuda_limit_memory (gsize bytes);

typedef struct
{
  double copy_bytes_per_second; /* read plus written, in a large copy on the device */
  double matrix_flops;          /* of mma.sync on halves that stay in registers */
} FscCeilings;

gboolean fsc_cuda_measure_ceilings (FscCeilings *ceilings, GError **error);

extern const FscBackend fsc_backend_cuda;
extern const FscMemoryOps fsc_memory_ops_cuda;

G_END_DECLS
