/* What has been published on the lossy compression of medical images. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* The highest ratio that is advised for the modality in `meta`, and the name of that kind of image;
 * 0 where none is published. */
int fsc_ratio_limit_find (const FscMeta *meta, const char **name);

/* A warning for a lossy mammogram, or for a ratio past the limit of the modality in `meta` (which
 * may be NULL); NULL where there is nothing to say. Not for exact files. The caller frees it. */
char *fsc_ratio_limit_warn (const FscMeta *meta, double ratio);

/* The same for a file, which earns none where it is exact. */
char *fsc_ratio_limit_warn_of_file (const FscMeta *meta, const FscArchiveInfo *info);

G_END_DECLS
