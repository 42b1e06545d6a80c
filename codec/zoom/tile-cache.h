/* The tiles of one image that have been made, with the least recently used dropped first. */
#pragma once

#include "codec/backend/context.h"
#include "codec/zoom/level.h"

G_BEGIN_DECLS

typedef struct FscTileCache FscTileCache;

FscTileCache *fsc_tile_cache_new (FscContext *context);
void fsc_tile_cache_free (FscTileCache *cache);

/* The tile's values, lent until the next trim, or NULL. Counts as a use. */
const float *fsc_tile_cache_get (FscTileCache *cache, int level, int column, int row);

/* Takes the values of a tile that the cache does not have. */
void fsc_tile_cache_take (FscTileCache *cache, int level, const FscTile *tile);

void fsc_tile_cache_trim (FscTileCache *cache, gsize most_tiles);

G_END_DECLS
