/* The magnifier on CUDA. A thread is a pixel of one channel. */
#include "codec/zoom/doubling.h"
#include "codec/zoom/ops.h"
#include "gpu/runtime/runtime.cuh"

namespace
{
constexpr int TILES_PER_BATCH = 1024;
constexpr int BLOCK_WIDTH = 32, BLOCK_HEIGHT = 8;

/* A level whose table of tiles is on the device. */
struct DeviceLevel
{
  FscLevel level;
  FscDeviceArray<const float *> tiles;

  bool upload (const FscLevel *host, GError **error)
  {
    bool done = tiles.upload (host->tiles, (gsize)host->grid.width * host->grid.height, error);

    level = *host;
    level.tiles = tiles.data;
    return done;
  }
};

struct DeviceTaps
{
  FscDeviceArray<int> first;
  FscDeviceArray<float> weights;

  /* Points `taps` at the copies. */
  bool upload (FscTaps *taps, GError **error)
  {
    bool done = first.upload (taps->first, taps->count, error)
                && weights.upload (taps->weights, (gsize)taps->count * taps->span, error);

    taps->first = first.data;
    taps->weights = weights.data;
    return done;
  }
};

__global__ void
double_kernel (FscLevel source, const FscTile *tiles)
{
  FscTile tile = tiles[blockIdx.x];

  for (int i = threadIdx.x; i < FSC_TILE_AREA * source.shape.channels; i += blockDim.x)
    tile.values[i] = fsc_doubling_get (
        &source, i / FSC_TILE_AREA, tile.column * FSC_TILE_SIDE + i % FSC_TILE_SIDE,
        tile.row * FSC_TILE_SIDE + i / FSC_TILE_SIDE % FSC_TILE_SIDE);
}

__global__ void
resample_kernel (FscLevel source, FscResampling resampling)
{
  const FscTaps &across = resampling.across, &down = resampling.down;
  int x = blockIdx.x * BLOCK_WIDTH + threadIdx.x, y = blockIdx.y * BLOCK_HEIGHT + threadIdx.y;
  int channel = blockIdx.z;
  float sum = 0;

  if (x >= across.count || y >= down.count)
    return;
  for (int i = 0; i < across.span; i++)
    {
      float column = 0;

      for (int k = 0; k < down.span; k++)
        column += down.weights[y * down.span + k]
                  * *fsc_level_locate (&source, channel, across.first[x] + i, down.first[y] + k);
      sum += across.weights[x * across.span + i] * column;
    }
  resampling.values[channel * resampling.plane + (gsize)y * resampling.stride + x] = sum;
}

int
get_batch_size (void)
{
  return TILES_PER_BATCH;
}

gboolean
double_tiles (const FscLevel *source, const FscTile *tiles, int count, GError **error)
{
  DeviceLevel device_source;
  FscDeviceArray<FscTile> device_tiles;

  if (!device_source.upload (source, error) || !device_tiles.upload (tiles, count, error))
    return FALSE;
  double_kernel<<<count, 256, 0, fsc_cuda_stream ()>>> (device_source.level, device_tiles.data);
  return fsc_cuda_finish (error);
}

gboolean
resample (const FscLevel *source, const FscResampling *host, GError **error)
{
  FscResampling resampling = *host;
  DeviceLevel device_source;
  DeviceTaps across, down;

  if (!device_source.upload (source, error) || !across.upload (&resampling.across, error)
      || !down.upload (&resampling.down, error))
    return FALSE;

  dim3 blocks (fsc_divide_up (host->across.count, BLOCK_WIDTH),
               fsc_divide_up (host->down.count, BLOCK_HEIGHT), source->shape.channels);

  resample_kernel<<<blocks, dim3 (BLOCK_WIDTH, BLOCK_HEIGHT), 0, fsc_cuda_stream ()>>> (
      device_source.level, resampling);
  return fsc_cuda_finish (error);
}
}

extern "C" const FscZoomOps fsc_zoom_ops_cuda = { get_batch_size, double_tiles, resample };
