/* Random access to the chunks of an .fsc file, from any number of threads. */
#pragma once

#include "codec/file/directory.h"

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct
{
  FscHeader header;
  GArray *chunks; /* FscChunk */
  guint64 size;

  /* Private. */
  GInputStream *stream;
  GMutex mutex;
} FscReader;

/* Whether `path` is a regular file that opens with the signature. */
gboolean fsc_reader_sniff (const char *path);

/* Keeps a reference to `stream`, which is seekable. Checks every byte of it against a checksum. */
FscReader *fsc_reader_new (GInputStream *stream, GError **error);

void fsc_reader_free (FscReader *reader);

/* Checks the chunk again, as another program may have written to the file since. */
GBytes *fsc_reader_read (FscReader *reader, const FscChunk *chunk, GError **error);

/* Reads exactly `size` bytes, unchecked. */
gboolean fsc_reader_read_at (FscReader *reader, guint64 offset, void *buffer, gsize size,
                             GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscReader, fsc_reader_free)

G_END_DECLS
