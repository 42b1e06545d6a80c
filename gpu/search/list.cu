/* The list of each window's domains, in rising order. Without pruning one list serves all windows,
 * and a thread writes one item. With pruning a block stands for a window: it finds the least energy
 * to keep, a byte at a time from a histogram in shared memory, and then packs what is kept. */
#include "gpu/search/band.cuh"
#include "gpu/search/statistics.cuh"

namespace
{
constexpr int THREADS = 256;
constexpr int MOST_PRUNING_THREADS = 1024;
constexpr int BYTE_VALUES = 256;

__device__ ushort2
get_item (const FscPlan &plan, int index)
{
  return make_ushort2 (index % plan.x.window, index / plan.x.window);
}

__global__ void
list_all (FscSearchBand band, ushort2 *list)
{
  int position = blockIdx.x * THREADS + threadIdx.x;

  if (position < band.list_stride)
    list[position] = get_item (band.plan, min (position, band.plan.domains - 1));
}

__global__ void
measure_domains (FscSearchBand band, float *energies)
{
  int point = blockIdx.x * THREADS + threadIdx.x;
  float mean;

  if (point < band.count_points ())
    energies[point]
        = fsc_measure_domain<1> (band.lattice, band.get_domain (point), band.plan.pool.size, mean);
}

/* Energies are not negative, so they sort as their bits do. */
__device__ unsigned
get_energy_bits (const FscPlan &plan, const float *window, int index)
{
  ushort2 item = get_item (plan, index);

  return __float_as_uint (window[item.y * plan.x.points + item.x]);
}

__device__ unsigned
find_least_kept (const FscPlan &plan, const float *window)
{
  __shared__ int histogram[BYTE_VALUES];
  unsigned least = 0, known = 0;
  int wanted = plan.kept;

  for (int shift = 24; shift >= 0; shift -= 8)
    {
      int byte = BYTE_VALUES - 1;

      for (int i = threadIdx.x; i < BYTE_VALUES; i += blockDim.x)
        histogram[i] = 0;
      __syncthreads ();
      for (int index = threadIdx.x; index < plan.domains; index += blockDim.x)
        if (unsigned bits = get_energy_bits (plan, window, index); (bits & known) == least)
          atomicAdd (&histogram[bits >> shift & (BYTE_VALUES - 1)], 1);
      __syncthreads ();
      for (; histogram[byte] < wanted; byte--)
        wanted -= histogram[byte];
      least |= byte << shift;
      known |= (BYTE_VALUES - 1U) << shift;
      __syncthreads ();
    }
  return least;
}

/* How many threads of the block, before this one and in all, have `flag` set. */
__device__ int2
count_flags (bool flag)
{
  __shared__ int warp_counts[MOST_PRUNING_THREADS / FSC_WARP];
  unsigned flags = __ballot_sync (FSC_WHOLE_WARP, flag), lane = threadIdx.x % FSC_WARP;

  if (lane == 0)
    warp_counts[threadIdx.x / FSC_WARP] = __popc (flags);
  __syncthreads ();

  int earlier = fsc_sum_across<FSC_WARP> (lane < threadIdx.x / FSC_WARP ? warp_counts[lane] : 0);

  return make_int2 (earlier + __popc (flags & ((1U << lane) - 1)), __syncthreads_count (flag));
}

__global__ void
__launch_bounds__ (MOST_PRUNING_THREADS)
    prune (FscSearchBand band, const float *energies, ushort2 *lists, int *counts)
{
  const FscPlan &plan = band.plan;
  const float *window
      = energies + band.find_point (band.get_window (band.get_first_range (blockIdx.x)));
  ushort2 *list = lists + (gsize)blockIdx.x * band.list_stride;
  /* A flat domain is of no use, however many tie. */
  unsigned least = max (find_least_kept (plan, window), 1U);
  int count = 0;

  for (int first = 0; first < plan.domains; first += blockDim.x)
    {
      int index = first + threadIdx.x;
      bool kept = index < plan.domains && get_energy_bits (plan, window, index) >= least;
      int2 flags = count_flags (kept);

      if (kept)
        list[count + flags.x] = get_item (plan, index);
      count += flags.y;
    }
  __syncthreads ();
  if (count + threadIdx.x < fsc_round_up (count, FSC_LIST_PADDING))
    list[count + threadIdx.x] = list[count - 1];
  if (threadIdx.x == 0)
    counts[blockIdx.x] = count;
}
}

bool
fsc_band_list (FscSearchBand &band, FscDeviceArray<ushort2> &lists, FscDeviceArray<int> &counts,
               GError **error)
{
  cudaStream_t stream = fsc_cuda_stream ();
  bool pruned = band.plan.kept < band.plan.domains;
  int tiles = pruned ? band.count_tiles () : 1;
  FscDeviceArray<float> energies;

  band.list_stride = fsc_round_up (band.plan.domains, FSC_LIST_PADDING);
  if (!lists.allocate ((gsize)tiles * band.list_stride, error))
    return false;
  band.lists = lists.data;
  if (!pruned)
    {
      list_all<<<fsc_divide_up (band.list_stride, THREADS), THREADS, 0, stream>>> (band,
                                                                                   lists.data);
      return true;
    }

  if (!counts.allocate (tiles, error) || !energies.allocate (band.count_points (), error))
    return false;
  band.counts = counts.data;
  measure_domains<<<fsc_divide_up (band.count_points (), THREADS), THREADS, 0, stream>>> (
      band, energies.data);
  prune<<<tiles, MIN (band.list_stride, MOST_PRUNING_THREADS), 0, stream>>> (
      band, energies.data, lists.data, counts.data);
  return true;
}
