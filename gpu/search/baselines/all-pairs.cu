/* The CMU report's search. One kernel makes the codebook, with a thread an element; one finds the
 * distances, with a thread for each pair of a range and an element; and one picks the best match,
 * with a thread a range. The distances would fill the card, so they are made a slab at a time. */
#include "gpu/search/baselines/published.cuh"

namespace published
{
namespace
{
constexpr int THREADS = 256;
constexpr int SLAB_DISTANCES = 1 << 26;
constexpr int MOST_SLAB_ELEMENTS = 65535; /* a grid's height */

struct alignas (16) Element
{
  float pixels[AREA];
};

__global__ void
make_codebook (Problem problem, Element *codebook, int count)
{
  if (int index = blockIdx.x * THREADS + threadIdx.x; index < count)
    read_element (problem, index, codebook[index].pixels);
}

__global__ void
find_distances (Problem problem, const Element *slab, float *distances)
{
  int index = blockIdx.x * THREADS + threadIdx.x;
  Element element = slab[blockIdx.y];
  float range[AREA];

  if (index >= problem.count_ranges ())
    return;
  problem.read_range (index, range);
  distances[blockIdx.y * problem.count_ranges () + index]
      = get_residual (element.pixels, range, fsc_pool_get_limit (&problem.plan.pool));
}

__global__ void
find_best (Problem problem, const float *distances, int first, int count)
{
  int index = blockIdx.x * THREADS + threadIdx.x;

  if (index >= problem.count_ranges ())
    return;

  Best best = problem.best[index];

  for (int i = 0; i < count; i++)
    if (float residual = distances[i * problem.count_ranges () + index]; residual < best.residual)
      best = { residual, first + i };
  problem.best[index] = best;
}
}

bool
search_all_pairs (const Problem &problem, FscStopwatch &watch, GError **error)
{
  cudaStream_t stream = fsc_cuda_stream ();
  int elements = problem.plan.domains * FSC_ISOMETRIES;
  int slab = MIN (SLAB_DISTANCES / problem.count_ranges (), MOST_SLAB_ELEMENTS);
  int blocks = fsc_divide_up (problem.count_ranges (), THREADS);
  FscDeviceArray<Element> codebook;
  FscDeviceArray<float> distances;

  if (!codebook.allocate (elements, error)
      || !distances.allocate ((gsize)slab * problem.count_ranges (), error))
    return false;
  watch.start ();
  make_codebook<<<fsc_divide_up (elements, THREADS), THREADS, 0, stream>>> (problem, codebook.data,
                                                                            elements);
  for (int first = 0; first < elements; first += slab)
    {
      int count = MIN (slab, elements - first);

      find_distances<<<dim3 (blocks, count), THREADS, 0, stream>>> (problem, codebook.data + first,
                                                                    distances.data);
      find_best<<<blocks, THREADS, 0, stream>>> (problem, distances.data, first, count);
    }
  return true;
}
}
