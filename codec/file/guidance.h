/* What has been published on the lossy compression of medical images. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* A warning for a lossy mammogram, or for a ratio past the limit of the modality in `meta` (which
 * may be NULL); NULL where there is nothing to say. Not for exact files. The caller frees it. */
char *fsc_guidance_warn (const FscMeta *meta, double ratio);

/* The same for a file, which earns none where it is exact. */
char *fsc_guidance_warn_of_file (const FscMeta *meta, const FscArchiveInfo *info);

G_END_DECLS
