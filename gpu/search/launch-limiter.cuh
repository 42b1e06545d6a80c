/* Keeps launches short, so that a card that drives a display stays responsive, and tells the
 * progress between them. Short jobs never wait. */
#pragma once

#include "codec/base/progress.h"
#include "gpu/runtime/runtime.cuh"

class FscLaunchLimiter
{
public:
  explicit FscLaunchLimiter (const FscProgress *whole) : progress (whole) {}

  /* The next call of run () takes the job from one of its fractions to another. */
  void cover (double from, double to)
  {
    start = from;
    end = to;
  }

  /* Calls `launch (first, count)` until `blocks` blocks are launched. Each keeps a multiprocessor
   * busy for about `block_cycles`. */
  template <typename Launch>
  bool run (int blocks, double block_cycles, GError **error, Launch launch)
  {
    int multiprocessors = fsc_cuda_count_multiprocessors ();
    double each = CLAMP (LAUNCH_CYCLES / block_cycles, LEAST_BLOCKS, MOST_BLOCKS);
    int most = multiprocessors * (int)each;

    for (int first = 0; first < blocks; first += most)
      {
        int count = MIN (most, blocks - first);

        launch (first, count);
        queued_cycles += count * block_cycles / multiprocessors;
        if (queued_cycles > LAUNCH_CYCLES / 2 && !wait ((double)(first + count) / blocks, error))
          return false;
      }
    start = end;
    return fsc_cuda_check (cudaGetLastError (), error);
  }

  /* Waits for the stream, and reports that `share` of what is covered is done. */
  bool wait (double share, GError **error)
  {
    queued_cycles = 0;
    return fsc_cuda_finish (error)
           && fsc_progress_report (progress, start + share * (end - start), error);
  }

private:
  /* For each multiprocessor in one launch: about 5 ms. */
  static constexpr double LAUNCH_CYCLES = 8e6;
  static constexpr double LEAST_BLOCKS = 2, MOST_BLOCKS = 65536;

  const FscProgress *progress;
  double start = 0, end = 0;
  double queued_cycles = 0;
};
