/* The magnifier on CUDA. In doubling, a row of blocks is a tile, with a workspace of its own, and
 * a thread is one place in it. In resampling, a thread is a pixel of one channel. */
#include "codec/zoom/doubling.h"
#include "codec/zoom/ops.h"
#include "gpu/runtime/runtime.cuh"

namespace
{
/* Enough to fill the largest devices, with workspaces of 150 MB in all. */
constexpr int TILES_PER_BATCH = 128;
constexpr int STAGE_THREADS = 128, NETWORK_THREADS = 256;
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

struct Batch
{
  FscLevel source;
  const FscTile *tiles;
  FscDoublingBuffers *workspaces;
  const FscNetwork *network;
  int count;
};

template <FscStage stage>
__device__ __forceinline__ void
run_place (const Batch &batch, const FscNetwork *network, int channel)
{
  int margin = fsc_stage_get_margin (stage), side = FSC_TILE_SOURCE_SIDE + 2 * margin;
  int place = blockIdx.x * blockDim.x + threadIdx.x;
  FscTile tile = batch.tiles[blockIdx.y];
  FscDoubling doubling = { &batch.source, &tile, batch.workspaces + blockIdx.y, network, channel };

  if (place < side * side)
    fsc_stage_run (stage, &doubling, place % side - margin, place / side - margin);
}

template <FscStage stage>
__global__ void
stage_kernel (Batch batch, int channel)
{
  run_place<stage> (batch, nullptr, channel);
}

/* Every thread reads every weight, so a block first copies them into shared memory. */
__global__ void
__launch_bounds__ (NETWORK_THREADS, 2) network_kernel (Batch batch, int channel)
{
  __shared__ FscNetwork network;

  for (unsigned i = threadIdx.x; i < sizeof network / sizeof (float4); i += NETWORK_THREADS)
    reinterpret_cast<float4 *> (&network)[i] = reinterpret_cast<const float4 *> (batch.network)[i];
  __syncthreads ();
  run_place<FSC_STAGE_NETWORK_OUTPUT> (batch, &network, channel);
}

/* Launches the stages from `stage` up to, but not, `end`. */
template <FscStage stage, FscStage end>
void
launch_stages (const Batch &batch, int channel)
{
  if constexpr (stage < end)
    {
      int side = FSC_TILE_SOURCE_SIDE + 2 * fsc_stage_get_margin (stage);
      dim3 blocks (fsc_divide_up (side * side, STAGE_THREADS), batch.count);

      stage_kernel<stage><<<blocks, STAGE_THREADS, 0, fsc_cuda_stream ()>>> (batch, channel);
      launch_stages<FscStage (stage + 1), end> (batch, channel);
    }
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
        column += fsc_times (
            down.weights[y * down.span + k],
            *fsc_level_locate (&source, channel, across.first[x] + i, down.first[y] + k));
      sum += fsc_times (across.weights[x * across.span + i], column);
    }
  resampling.values[channel * resampling.plane + (gsize)y * resampling.stride + x] = sum;
}

int
get_batch_size (FscContext *context)
{
  fsc_cuda_enter (context);
  return TILES_PER_BATCH;
}

gboolean
double_tiles (FscContext *context, const FscLevel *source, const FscNetwork *network,
              const FscTile *tiles, int count, GError **error)
{
  fsc_cuda_enter (context);
  DeviceLevel device_source;
  FscDeviceArray<FscTile> device_tiles;
  FscDeviceArray<FscDoublingBuffers> workspaces;
  FscDeviceArray<FscNetwork> device_network;

  if (!device_source.upload (source, error) || !device_tiles.upload (tiles, count, error)
      || !workspaces.allocate (count, error)
      || (network && !device_network.upload (network, 1, error)))
    return FALSE;

  Batch batch
      = { device_source.level, device_tiles.data, workspaces.data, device_network.data, count };

  launch_stages<FSC_STAGE_LOAD_GREY, FSC_STAGE_LOAD_CHANNEL> (batch, 0);
  for (int channel = 0; channel < source->shape.channels; channel++)
    {
      if (source->shape.channels > 1)
        launch_stages<FSC_STAGE_LOAD_CHANNEL, FSC_STAGE_DETAILS> (batch, channel);
      launch_stages<FSC_STAGE_DETAILS, FSC_STAGE_OUTPUT> (batch, channel);
      if (network)
        {
          dim3 blocks (FSC_TILE_SOURCE_SIDE * FSC_TILE_SOURCE_SIDE / NETWORK_THREADS, count);

          launch_stages<FSC_STAGE_BANDS, FSC_STAGE_NETWORK_OUTPUT> (batch, channel);
          network_kernel<<<blocks, NETWORK_THREADS, 0, fsc_cuda_stream ()>>> (batch, channel);
        }
      else
        launch_stages<FSC_STAGE_OUTPUT, FSC_STAGE_BANDS> (batch, channel);
    }
  return fsc_cuda_finish (error);
}

gboolean
resample (FscContext *context, const FscLevel *source, const FscResampling *host, GError **error)
{
  fsc_cuda_enter (context);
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
