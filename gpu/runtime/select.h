/* Choosing a back end. */
#pragma once

#include "codec/backend/backend.h"

G_BEGIN_DECLS

/* What fsc_backend_select () takes, "auto" first; ends with NULL. */
extern const char *const fsc_backend_names[];

/* The back end called `name`: auto, cuda, cpu or reference. "auto" is CUDA where it works and the
 * CPU otherwise. `reason` (optional; the caller frees it) says in a phrase what it runs on and
 * why. The first choice of CUDA starts the driver, which takes up to seconds, and fixes `device`
 * (from 0) for the process. */
const FscBackend *fsc_backend_select (const char *name, int device, char **reason, GError **error);

G_END_DECLS
