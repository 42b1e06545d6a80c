/* A crew is several warps in one thread block, each with its own work and its own shared memory.
 *
 * The encoder's kernels are larger than a multiprocessor's instruction cache. A crew that fills the
 * multiprocessor keeps other kernels off it, and its warps fetch the same code at about one time.
 */
#pragma once

#include "gpu/fractal/launchers.cuh"

/* By the shuffle the compiler knows that all of a warp's threads agree on this, and on what follows
 * from it. It then need not prepare for them to part at each branch. */
FSC_STAGE int
fsc_crew_get_place ()
{
  return __shfl_sync (~0U, threadIdx.y, 0);
}

/* Counts over the launch. */
FSC_STAGE int
fsc_crew_get_warp ()
{
  return blockIdx.x * blockDim.y + fsc_crew_get_place ();
}

template <typename Memory>
FSC_STAGE Memory *
fsc_crew_get_memory (int warp_bytes)
{
  extern __shared__ uint4 crew_memory[];

  return reinterpret_cast<Memory *> (reinterpret_cast<char *> (crew_memory)
                                     + fsc_crew_get_place () * warp_bytes);
}

/* Launches at least `warps` for each of `planes`, in crews of at most `size`. The kernel's last
 * argument is the memory of a warp. */
template <typename Kernel, typename... Arguments>
void
fsc_crews_launch (Kernel kernel, int warps, int planes, int size, gsize warp_bytes,
                  const Arguments &...arguments)
{
  int most = fsc_cuda_get_context ()->device->properties.sharedMemPerBlockOptin;
  int each = fsc_round_up (warp_bytes, sizeof (uint4));

  size = MIN (size, most / each);
  cudaFuncSetAttribute (kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  kernel<<<dim3 (fsc_divide_up (warps, size), planes), dim3 (FSC_FULL_WARP_SIZE, size), size * each,
           fsc_cuda_stream ()>>> (arguments..., each);
}
