/* libtiff on a stdio stream, without its messages on standard error. Private to codec/io. */
#pragma once

#include <glib.h>
#include <stdio.h>
#include <tiffio.h>

G_BEGIN_DECLS

/* `mode` is TIFFOpen's. Closing the result leaves `stream` open. */
TIFF *fsc_tiff_open_stream (FILE *stream, const char *mode);

/* The text of libtiff's latest error on this thread. */
const char *fsc_tiff_get_error (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TIFF, TIFFClose)

G_END_DECLS
