/* One image file whose header has been read. It holds no descriptor between calls, so there may be
 * any number of them. Private to codec/io. */
#pragma once

#include <glib/gstdio.h>

#include "codec/io/format.h"

G_BEGIN_DECLS

typedef struct
{
  char *path;      /* or NULL; where there are bytes too, only their name */
  GBytes *bytes;   /* or NULL */
  char *zip_path;  /* of the file that holds those bytes, or NULL */
  GStatBuf status; /* of the path, when the header was read */
  const FscFormat *format;
  FscFileLayout layout;
} FscImageFile;

/* The error for a file that is empty or of no known format: an FSC_ERROR_NO_IMAGE that may yet be a
 * damaged slice, unlike that for a sound report. */
gboolean fsc_error_is_unrecognised (const GError *error);

/* Give a path, bytes or both. All errors here name the path. */
FscImageFile *fsc_image_file_open (const char *path, GBytes *bytes, GError **error);

FscImageFile *fsc_image_file_ref (FscImageFile *file);
void fsc_image_file_unref (FscImageFile *file);

/* Lent, or NULL. */
FscMeta *fsc_image_file_get_meta (const FscImageFile *file, int index);

/* The upright frame, which the caller alone holds, as yet without metadata. Of a wide frame only
 * `values` is filled. Fails where the file has changed. Safe on several threads at once. */
FscImage *fsc_image_file_read (const FscImageFile *file, int index, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscImageFile, fsc_image_file_unref)

G_END_DECLS
