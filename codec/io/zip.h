/* The files of a zip, unpacked into memory, so that no patient's data is left on a disk. Private to
 * codec/io. */
#pragma once

#include "codec/base/progress.h"

G_BEGIN_DECLS

#define FSC_ZIP_MAX_BYTES (G_GUINT64_CONSTANT (2) << 30) /* unpacked */
#define FSC_ZIP_MAX_FILES 100000

typedef struct
{
  char *name;    /* the zip's path, then the member's */
  GBytes *bytes; /* NULL where the member is damaged */
  GError *error; /* and then why, with its name */
} FscZipMember;

gboolean fsc_zip_sniff (const guint8 *head, gsize size);

/* By content, whatever the file's name. */
gboolean fsc_is_zip (const char *path);

/* An array that owns an FscZipMember for each regular file but a DICOMDIR, in natural order. Errors
 * name the path. */
GArray *fsc_zip_unpack (const char *path, const FscProgress *progress, GError **error);

G_END_DECLS
