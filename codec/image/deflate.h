/* Raw deflate streams in memory, for metadata. Private to codec/image. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

GBytes *fsc_meta_deflate (const void *data, gsize size);

/* NULL for a damaged stream, or one that gives more than `limit` bytes. */
GBytes *fsc_meta_inflate (GBytes *stream, gsize limit);

G_END_DECLS
