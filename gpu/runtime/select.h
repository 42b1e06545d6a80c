/* Choosing a back end. */
#pragma once

#include "codec/backend/context.h"

G_BEGIN_DECLS

/* What fsc_context_select () takes, "auto" first; ends with NULL. */
extern const char *const fsc_backend_names[];

/* A new context on the back end called `name`: auto, cuda, cpu or reference. "auto" is CUDA where
 * it works and the CPU otherwise, unless `device` (from 0) asks for another card than the first.
 * `reason` (optional; the caller frees it) says in a phrase what it runs on and why. */
FscContext *fsc_context_select (const char *name, int device, char **reason, GError **error);

G_END_DECLS
