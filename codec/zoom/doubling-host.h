/* Making one tile on the calling thread. Both calls give the same values, to the last bit. */
#pragma once

#include "codec/zoom/level.h"

G_BEGIN_DECLS

void fsc_double_tile_reference (const FscLevel *source, const FscTile *tile);
void fsc_double_tile_cpu (const FscLevel *source, const FscTile *tile);

G_END_DECLS
