/* The SHA-256 of the files that a series is read from. */
#pragma once

#include "codec/base/parallel.h"
#include "codec/base/progress.h"

G_BEGIN_DECLS

#define FSC_DIGEST_BYTES 32

typedef struct FscSources FscSources;

/* Starts to read `paths`, which ends with NULL, beside the caller's own work. */
FscSources *fsc_sources_start (const char *const *paths, FscThreadPool *threads);

/* Waits, and lends the digest of each file, back to back. Fails, naming the file, where one could
 * not be read or has changed since the start. It may be called again. */
GBytes *fsc_sources_finish (FscSources *sources, const FscProgress *progress, GError **error);

void fsc_sources_free (FscSources *sources);

/* Sets an error that names the file, and returns FALSE. */
gboolean fsc_fail_with_errno (GError **error, const char *path, int number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSources, fsc_sources_free)

G_END_DECLS
