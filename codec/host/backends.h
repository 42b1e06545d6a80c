/* The back ends that compute in host memory. */
#pragma once

#include "codec/backend/context.h"

G_BEGIN_DECLS

/* Plain C, which defines the answer. */
extern const FscBackend fsc_backend_reference;

/* With AVX2 where the processor has it. */
extern const FscBackend fsc_backend_cpu;

/* The reference on the calling thread alone, and the CPU on all cores. */
FscContext *fsc_context_new_reference (void);
FscContext *fsc_context_new_cpu (void);

G_END_DECLS
