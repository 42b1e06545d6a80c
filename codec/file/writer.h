/* Writes the chunks of an .fsc file as they come, and then its directory. */
#pragma once

#include "codec/file/directory.h"

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct FscWriter FscWriter;

/* Writes the opening bytes where `stream` stands. It must outlive the writer, which never closes
 * it. */
FscWriter *fsc_writer_new (GOutputStream *stream, int version, GError **error);

void fsc_writer_free (FscWriter *writer);

gboolean fsc_writer_add (FscWriter *writer, guint8 type, GBytes *bytes, GError **error);
gboolean fsc_writer_add_unless_empty (FscWriter *writer, guint8 type, GBytes *bytes,
                                      GError **error);
gboolean fsc_writer_add_group (FscWriter *writer, int frames, GBytes *bytes, GError **error);

/* Counts what another writer has put into the stream, which is seekable, as a chunk. */
void fsc_writer_adopt (FscWriter *writer, guint8 type);

/* Takes back all but the first `groups` groups, and what followed them. If there are any, the
 * stream must be able to seek and truncate. */
gboolean fsc_writer_rewind (FscWriter *writer, int groups, GError **error);

gboolean fsc_writer_finish (FscWriter *writer, const FscHeader *header, GError **error);

/* The FscChunk of each so far. */
const GArray *fsc_writer_get_chunks (const FscWriter *writer);

/* The bytes written so far. */
guint64 fsc_writer_get_size (const FscWriter *writer);

/* No fewer bytes than a file spends outside its metadata and its `groups` groups, if those take at
 * most `bytes` in all. */
guint64 fsc_writer_get_overhead (const FscHeader *header, int groups, guint64 bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscWriter, fsc_writer_free)

G_END_DECLS
