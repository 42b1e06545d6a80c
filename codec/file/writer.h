/* Writes the chunks of an .fsc file as they come, and then its directory. */
#pragma once

#include "codec/file/directory.h"

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct FscWriter FscWriter;

/* Writes the opening bytes. `stream` must outlive the writer, which never closes it. */
FscWriter *fsc_writer_new (GOutputStream *stream, GError **error);

void fsc_writer_free (FscWriter *writer);

gboolean fsc_writer_add (FscWriter *writer, guint8 type, GBytes *bytes, GError **error);

/* Takes back all but the first `groups` groups, and what followed them. If there are any, the
 * stream must be able to seek and truncate. */
gboolean fsc_writer_rewind (FscWriter *writer, int groups, GError **error);

gboolean fsc_writer_finish (FscWriter *writer, const FscHeader *header, GError **error);

/* The bytes written so far. */
guint64 fsc_writer_get_size (const FscWriter *writer);

/* No fewer bytes than a file spends outside its groups and its metadata, if a group
 * takes at most `group_bytes`. */
guint64 fsc_writer_get_overhead (const FscHeader *header, guint64 group_bytes,
                                 guint64 metadata_bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscWriter, fsc_writer_free)

G_END_DECLS
