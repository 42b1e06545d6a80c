/* The checksums of the .fsc format, which are all the CRC-32 of zlib and PNG. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_CHECKSUM_BYTES 4

/* Continues `checksum`, which starts as 0. */
guint32 fsc_checksum_add (guint32 checksum, const void *data, gsize size);

/* Of the samples less the shape's lowest value, as little-endian 16-bit words, plane by plane. */
guint32 fsc_checksum_pixels (const FscImage *image);

G_END_DECLS
