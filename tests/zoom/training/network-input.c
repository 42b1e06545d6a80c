/* Gives train.py the network's inputs, as the magnifier itself computes them. */
#include "codec/base/strict-float.h"

#include "codec/zoom/doubling-host.h"

void fsc_describe_pixels (const float *pixels, int width, int height, FscNetworkInput *inputs);

FSC_VECTORISED static void
describe_tile (const FscDoubling *doubling, FscNetworkInput *inputs)
{
  const FscShape *shape = &doubling->source->shape;
  int left = doubling->tile->column * FSC_TILE_SOURCE_SIDE;
  int top = doubling->tile->row * FSC_TILE_SOURCE_SIDE;

  fsc_double_tile_cpu (doubling);
  for (int y = -FSC_POOL_RADIUS; y < FSC_TILE_SOURCE_SIDE + FSC_POOL_RADIUS; y++)
    {
      for (int x = -FSC_POOL_RADIUS; x < FSC_TILE_SOURCE_SIDE + FSC_POOL_RADIUS; x++)
        fsc_stage_run (FSC_STAGE_BANDS, doubling, x, y);
      for (int x = 0; x < FSC_TILE_SOURCE_SIDE; x++)
        fsc_stage_run (FSC_STAGE_BAND_ROWS, doubling, x, y);
    }
  for (int y = 0; y < MIN (FSC_TILE_SOURCE_SIDE, shape->height - top); y++)
    for (int x = 0; x < MIN (FSC_TILE_SOURCE_SIDE, shape->width - left); x++)
      fsc_network_input_load (&inputs[(gsize)(top + y) * shape->width + left + x], doubling->work,
                              x, y);
}

/* Writes one input for each pixel of a grey image. */
void
fsc_describe_pixels (const float *pixels, int width, int height, FscNetworkInput *inputs)
{
  g_autofree FscDoublingBuffers *work = g_new (FscDoublingBuffers, 1);
  g_autofree float *doubled = g_new (float, FSC_TILE_AREA);
  FscLevel level = {
    .shape = { .width = width, .height = height, .channels = 1 },
    .tile_shift = 16,
    .stride = width,
    .grid = { 0, 0, 1, 1 },
    .tiles = &pixels,
  };

  for (int row = 0; row * FSC_TILE_SOURCE_SIDE < height; row++)
    for (int column = 0; column * FSC_TILE_SOURCE_SIDE < width; column++)
      describe_tile (&(FscDoubling){ &level, &(FscTile){ column, row, doubled }, work }, inputs);
}
