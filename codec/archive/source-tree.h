/* Files on disk, as the members of an exact archive. */
#pragma once

#include "codec/archive/contents.h"

G_BEGIN_DECLS

/* An FscMember with its `path` for everything in `paths`, which ends with NULL, in the order of the
 * names. Those start inside a lone folder, and else below the folder that all paths share. Links
 * are followed, which adds to `notices`; whatever else is neither file nor folder is refused. */
GPtrArray *fsc_source_tree_list (const char *const *paths, GPtrArray *notices, GError **error);

/* Starts on the digests of the files among `members` that have a path, in their order. */
FscSources *fsc_source_tree_digest (const GPtrArray *members, FscThreadPool *threads);

/* Reads exactly `size` bytes. Errors name the file. */
gboolean fsc_file_read_at (const char *path, guint64 offset, void *data, gsize size,
                           GError **error);

G_END_DECLS
