/* The metadata of a whole series as bytes, for the .fsc file. What frames share is stored once. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

/* Any of `metas` may be NULL; where all are, the result is empty. */
GBytes *fsc_meta_pack (FscMeta *const *metas, int n_frames);

/* The same, but refuses metadata that is too large for a reader to unpack. */
GBytes *fsc_meta_pack_checked (FscMeta *const *metas, int n_frames, GError **error);

/* An array of `n_frames` FscMeta, or NULLs, that owns them. Safe on any bytes. */
GPtrArray *fsc_meta_unpack (GBytes *bytes, int n_frames, GError **error);

G_END_DECLS
