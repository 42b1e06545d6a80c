/* Release 1 kept overlay planes and shutters only among a frame's DICOM attributes. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* Gives the frames of a version 1 file those that their attributes describe, and a notice of any
 * that cannot be had. It leaves other files alone. No other thread may have `archive` yet. */
void fsc_release_1_read_graphics (FscArchive *archive);

G_END_DECLS
