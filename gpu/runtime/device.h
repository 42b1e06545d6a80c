/* The CUDA device that this process uses. */
#pragma once

#include "codec/backend/backend.h"

G_BEGIN_DECLS

/* Starts CUDA on `device`, once; gives its back end, or says why there is none. */
const FscBackend *fsc_cuda_start (int device, GError **error);

/* These two only after a successful start. */
const char *fsc_cuda_get_device_name (void);

/* The device memory that this process has allocated and not released. */
gsize fsc_cuda_get_used_bytes (void);

extern const FscBackend fsc_backend_cuda;
extern const FscMemoryOps fsc_memory_ops_cuda;

G_END_DECLS
