/* The codebook search, on the fractal search's tile product. A warp keeps 16 vectors in registers
 * and passes the codebook through the matrix units, 8 entries at a time, keeping only each vector's
 * best key. The sums are exact, so the answer is the reference's. */
#include "codec/stack/nearest.h"
#include "gpu/runtime/mma.cuh"
#include "gpu/runtime/runtime.cuh"
#include "gpu/stack/kernels.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

namespace
{
constexpr int TILE_VECTORS = 16, TILE_ENTRIES = 8;
constexpr int QUARTERS = 4; /* lanes that share a vector, and an entry */
constexpr int WARPS = 2;

__device__ uint2
load_quarter (const FscStackVector *vector, int quarter)
{
  short4 values = reinterpret_cast<const short4 *> (vector)[quarter];

  return make_uint2 (fsc_halves_to_word (__floats2half2_rn (values.x, values.y)),
                     fsc_halves_to_word (__floats2half2_rn (values.z, values.w)));
}

__device__ int
make_key (float dot, int offset)
{
  return __float2int_rn (fabsf (dot)) * FSC_STACK_MAX_ENTRIES + offset;
}

/* Tiles that overhang the vectors or the codebook repeat the last one. */
__global__ void
search_kernel (FscStackSearch search)
{
  int group = threadIdx.x % FSC_WARP / QUARTERS, quarter = threadIdx.x % QUARTERS;
  int first = (blockIdx.x * WARPS + threadIdx.x / FSC_WARP) * TILE_VECTORS;
  int rows[2] = { first + group, first + group + TILE_VECTORS / 2 };
  int last_entry = search.n_entries - 1, best[2] = { G_MININT, G_MININT };
  uint2 upper = load_quarter (&search.vectors[min (rows[0], search.n_vectors - 1)], quarter);
  uint2 lower = load_quarter (&search.vectors[min (rows[1], search.n_vectors - 1)], quarter);
  uint4 vectors = make_uint4 (upper.x, lower.x, upper.y, lower.y);

#pragma unroll 8
  for (int tile = 0; tile <= last_entry; tile += TILE_ENTRIES)
    {
      int left = min (tile + 2 * quarter, last_entry), right = min (left + 1, last_entry);
      int left_offset = fsc_stack_key_make_offset (left, search.biases[left]);
      int right_offset = fsc_stack_key_make_offset (right, search.biases[right]);
      float4 dots = {};

      fsc_mma_k16 (dots, vectors,
                   load_quarter (&search.entries[min (tile + group, last_entry)], quarter));
      best[0]
          = max (best[0], max (make_key (dots.x, left_offset), make_key (dots.y, right_offset)));
      best[1]
          = max (best[1], max (make_key (dots.z, left_offset), make_key (dots.w, right_offset)));
    }
  for (int half = 0; half < 2; half++)
    {
      best[half] = cg::reduce (cg::tiled_partition<QUARTERS> (cg::this_thread_block ()), best[half],
                               cg::greater<int> ());
      if (quarter == 0 && rows[half] < search.n_vectors)
        search.nearest[rows[half]] = fsc_stack_key_get_entry (best[half]);
    }
}

/* Starts a copy to `place`, and moves that past it. */
template <typename T>
bool
send (const T *&array, int count, char *&place, GError **error)
{
  cudaError_t status = cudaMemcpyAsync (place, array, count * sizeof (T), cudaMemcpyHostToDevice,
                                        fsc_cuda_stream ());

  array = reinterpret_cast<const T *> (place);
  place += count * sizeof (T);
  return fsc_cuda_check (status, error);
}
}

gboolean
fsc_stack_cuda_search (FscContext *context, const FscStackSearch *search, GError **error)
{
  fsc_cuda_enter (context);
  FscStackSearch device = *search;
  FscDeviceArray<char> memory;
  gsize nearest_bytes = search->n_vectors * sizeof *search->nearest;

  if (!memory.allocate ((search->n_vectors + search->n_entries) * sizeof (FscStackVector)
                            + search->n_entries * sizeof *search->biases + nearest_bytes,
                        error))
    return FALSE;

  char *place = memory.data;

  if (!send (device.vectors, device.n_vectors, place, error)
      || !send (device.entries, device.n_entries, place, error)
      || !send (device.biases, device.n_entries, place, error))
    return FALSE;
  device.nearest = reinterpret_cast<guint16 *> (place);
  search_kernel<<<fsc_divide_up (device.n_vectors, WARPS * TILE_VECTORS), WARPS * FSC_WARP, 0,
                  fsc_cuda_stream ()>>> (device);
  return fsc_cuda_download (search->nearest, device.nearest, nearest_bytes, error);
}
