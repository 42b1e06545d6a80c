/* Making one tile on the calling thread. Both calls give the same values, to the last bit. */
#pragma once

#include "codec/zoom/doubling.h"

G_BEGIN_DECLS

void fsc_double_tile_reference (const FscDoubling *doubling);
void fsc_double_tile_cpu (const FscDoubling *doubling);

G_END_DECLS
