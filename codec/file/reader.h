/* Random access to the chunks of an .fsc file, from any number of threads. */
#pragma once

#include "codec/file/directory.h"

#include <gio/gio.h>

G_BEGIN_DECLS

typedef struct FscReader
{
  FscHeader header;
  GArray *chunks; /* FscChunk */
  guint64 size;
  GPtrArray
      *faults; /* sentences on damage that was got round; for whoever opens the file to add to */
  char *path;  /* or NULL */
  struct FscReader *parent; /* the exact archive that it lies in, or NULL */

  /* Private. */
  guint64 start;
  GInputStream *stream;
  GMutex mutex;
} FscReader;

/* Whether `path` is a regular file that opens with the signature, or an .fsc file in which only
 * that is damaged. */
gboolean fsc_reader_sniff (const char *path);

/* These read the directory alone. The first keeps a reference to `stream`, which is seekable. */
FscReader *fsc_reader_new (GInputStream *stream, GError **error);
FscReader *fsc_reader_open (const char *path, GError **error);
FscReader *fsc_reader_new_inside (FscReader *parent, const FscChunk *chunk, GError **error);

FscReader *fsc_reader_ref (FscReader *reader);
void fsc_reader_unref (FscReader *reader);

/* Refuses a chunk whose type is neither among `types` nor a small letter. */
gboolean fsc_reader_check_types (const FscReader *reader, const char *types, GError **error);

/* The first chunk of this type, or NULL. */
const FscChunk *fsc_reader_find (const FscReader *reader, guint8 type);

/* Checks the chunk against its checksum. */
GBytes *fsc_reader_read (FscReader *reader, const FscChunk *chunk, GError **error);

/* The chunk of an upper-case `type` or else its copy, whose type is the small letter; empty where
 * there is neither. Where just one is damaged, adds a fault about `what`. */
GBytes *fsc_reader_read_either (FscReader *reader, guint8 type, const char *what, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscReader, fsc_reader_unref)

G_END_DECLS
