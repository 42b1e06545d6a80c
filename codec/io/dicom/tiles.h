/* Files whose stored frames are not the frames that a user sees: a Siemens mosaic holds many slices
 * in one, and a slide is many tiles. */
#pragma once

#include "codec/image/meta.h"
#include "codec/io/dicom/values.h"

G_BEGIN_DECLS

typedef struct
{
  int stored, frame;
  int x, y; /* where the stored frame's first pixel lies in the frame; negative in a mosaic */
} FscStoredTile;

typedef struct
{
  FscTiling kind;
  int width, height, n_frames; /* of the frames that are seen */
  int n_channels;              /* a slide's optical paths */
  int n_stored;
  GArray *tiles;      /* FscStoredTile, in the order of the stored frames */
  const char *notice; /* where the kind is none though the file has tiles, why; else NULL */
} FscTileMap;

FscTileMap fsc_tile_map_make (FscDataset *dataset);
void fsc_tile_map_clear (FscTileMap *map);

/* Turns the geometry of a mosaic's stored frame into that of one of its slices. */
void fsc_tile_map_place_slice (const FscTileMap *map, FscDataset *dataset, int slice,
                               FscGeometry *geometry);

/* Copies `from` into `to`, with its first pixel at `x`, `y`, as far as they overlap. */
void fsc_tile_paste (const FscImage *from, FscImage *to, int x, int y);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscTileMap, fsc_tile_map_clear)

G_END_DECLS
