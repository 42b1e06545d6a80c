/* Release 1 kept overlay planes and shutters only among a frame's DICOM attributes. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

/* Gives the metadata of such a frame those that its attributes describe. It must be the caller's
 * own. A plane in the spare bits of the pixels was not kept. */
gboolean fsc_release_1_read_graphics (FscMeta *meta, GError **error);

G_END_DECLS
