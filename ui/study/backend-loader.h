/* The back end of the whole program, chosen in the background because CUDA takes up to seconds to
 * start. It emits "started" () on the main thread once the choice is made. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"

G_BEGIN_DECLS

#define FSC_TYPE_BACKEND_LOADER (fsc_backend_loader_get_type ())
G_DECLARE_FINAL_TYPE (FscBackendLoader, fsc_backend_loader, FSC, BACKEND_LOADER, GObject)

/* As fsc_context_select () takes them. Where that fails, the CPU serves and the reason says why. */
FscBackendLoader *fsc_backend_loader_new (const char *name, int device);

/* The CPU until the loader has started. */
FscContext *fsc_backend_loader_get_context (FscBackendLoader *self);

/* What it runs on, and why; NULL until it has started. */
const char *fsc_backend_loader_get_reason (FscBackendLoader *self);

/* For a worker: waits for the choice. NULL when cancelled. */
FscContext *fsc_backend_loader_wait (FscBackendLoader *self, const FscProgress *progress,
                                     GError **error);

/* "CUDA", "CPU" or "Reference". */
const char *fsc_backend_get_title (FscContext *context);

G_END_DECLS
