/* Trellis-coded quantisation: the Viterbi search for a leaf's indices. Contexts come from plainly
 * rounded magnitudes, not from each path's, so that all branch costs can be made side by side. */
#pragma once

#include "codec/fractal/encode/residual.h"

/* The costs of a place: for each quantiser, of an even and an odd index; and the same as the leaf's
 * last index. */
#define FSC_TRELLIS_BRANCHES 6

/* The magnitude of a parity that lies nearest to `size`, under quantiser `odd`. */
FSC_STAGE int
fsc_trellis_get_magnitude (float size, int odd, int parity)
{
  int below = (int)MIN (size + 0.5F * odd, FSC_MAX_INDEX - 4.0F);

  return below + ((below ^ parity) & 1);
}

FSC_STAGE float
fsc_trellis_get_saving (float size, int odd, int magnitude)
{
  float value = magnitude ? magnitude - 0.5F * odd : 0;

  return value * (value - 2 * size);
}

/* The even magnitude 2 is often dearer than 0. */
FSC_STAGE int
fsc_trellis_choose (const FscRootJob *job, const guint16 *rates, float size, int odd, int parity,
                    float *cost)
{
  int magnitude = fsc_trellis_get_magnitude (size, odd, parity);
  float lambda = fsc_batch_get_lambda (job->batch);

  rates += (gssize)odd * FSC_RATED_MAGNITUDES;
  *cost = fsc_trellis_get_saving (size, odd, magnitude)
          + lambda * fsc_residual_count_bits (rates, magnitude);

  float zero = lambda * fsc_residual_count_bits (rates, 0);
  gboolean dropped = (magnitude == 2) & (*cost >= zero);

  *cost = dropped ? zero : *cost;
  return dropped ? 0 : magnitude;
}

FSC_STAGE int
fsc_trellis_get_last_magnitude (float size, int parity)
{
  return MAX (fsc_trellis_get_magnitude (size, 0, parity), 2 - parity);
}

/* The state before `state`, by way of an index of that parity. */
FSC_STAGE int
fsc_trellis_go_back (int state, int parity)
{
  return ((state ^ (state >> 2) * 5 ^ parity * 2) << 1 | state >> 2) & (FSC_TRELLIS_STATES - 1);
}

#ifdef __CUDACC__

#include "codec/fractal/encode/trellis-paths.cuh"

#else

#define FSC_TRELLIS_PATHS FSC_TRELLIS_STATES
#define FSC_TRELLIS_RUN 1

/* Moves all paths on by one place. Returns a bit for each state's parity, and above those a bit for
 * each state in which a path starts here. */
FSC_STAGE int
fsc_trellis_step (float *paths, const float *branches)
{
  float next[FSC_TRELLIS_STATES];
  int decisions = 0;

  FSC_UNROLL
  for (int state = 0; state < FSC_TRELLIS_STATES; state++)
    {
      float even = paths[fsc_trellis_go_back (state, 0)] + branches[(gssize)(state >> 2) * 2];
      float odd = paths[fsc_trellis_go_back (state, 1)] + branches[(state >> 2) * 2 + 1];

      next[state] = MIN (even, odd);
      decisions |= (odd < even) << state;
    }
  FSC_UNROLL
  for (int parity = 0; parity < 2; parity++)
    {
      int state = fsc_trellis_advance (0, parity);

      decisions |= (branches[4 + parity] < next[state]) << (FSC_TRELLIS_STATES + state);
      next[state] = MIN (next[state], branches[4 + parity]);
    }
  FSC_UNROLL
  for (int state = 0; state < FSC_TRELLIS_STATES; state++)
    paths[state] = next[state];
  return decisions;
}

/* Moves all paths back over the `length` places before `decisions`, and fills those in. */
FSC_STAGE void
fsc_trellis_extend (float *paths, const float *branches, int length, gint32 *decisions)
{
  FSC_ROLLED
  for (gssize k = 0; k < length; k++)
    decisions[-1 - k] = fsc_trellis_step (paths, branches + k * FSC_TRELLIS_BRANCHES);
}

/* Along the path that ends in `state`, each decision becomes its place's quantiser and parity.
 * Returns how many places it has. */
FSC_STAGE int
fsc_trellis_trace (gint32 *decisions, int reach, int state)
{
  int count = 0;

  while (state >= 0)
    {
      int made = decisions[count], parity = made >> state & 1;
      gboolean starts = (state & ~2) == 0 && (made >> (FSC_TRELLIS_STATES + state) & 1);

      decisions[count++] = starts ? state / 2 : (state >> 2) * 2 + parity;
      state = starts ? -1 : fsc_trellis_go_back (state, parity);
    }
  return count;
}

#endif

/* Quantises the spectrum into `scratch`, and returns the number of indices. */
FSC_ROUTINE int
fsc_trellis_quantise (const FscRootJob *job, int transform, int level)
{
  int span = transform == FSC_TRANSFORM_SLOPES ? 1 : level;
  int places = FSC_LEAF_WITH_LEVEL (level, fsc_residual_fill_grid, job, span, 0.5F);
  int reach = (places + FSC_TRELLIS_RUN - 1) & -FSC_TRELLIS_RUN;
  const guint16 *scan = job->tables->scans + fsc_scan_get_start (span);
  gint32 *decisions = job->memory->scratch;
  float *branches = (float *)job->memory->domain;
  float paths[FSC_TRELLIS_PATHS], best = 0;
  int state = -1;

  FSC_UNROLL
  for (int i = 0; i < FSC_TRELLIS_PATHS; i++)
    paths[i] = FSC_COST_NEVER;
  for (int end = reach; end > 0; end -= FSC_ROOT_SIZE)
    {
      int length = MIN (end, FSC_ROOT_SIZE);

      FSC_EACH_ROLLED (k, length)
        {
          int i = end - 1 - k;
          const guint16 *rates = fsc_residual_get_rates (job, span, transform, scan[i]);
          float size = fabsf (fsc_residual_read (job, scan[i], level));
          float *costs = branches + (gssize)k * FSC_TRELLIS_BRANCHES;

          FSC_UNROLL
          for (int branch = 0; branch < 4; branch++)
            fsc_trellis_choose (job, rates, size, branch / 2, branch % 2, &costs[branch]);
          FSC_UNROLL
          for (int parity = 0; parity < 2; parity++)
            {
              int magnitude = fsc_trellis_get_last_magnitude (size, parity);

              costs[4 + parity] = fsc_trellis_get_saving (size, 0, magnitude)
                                  + fsc_batch_get_lambda (job->batch)
                                        * fsc_residual_count_last_bits (job, i, magnitude);
            }
        }
      fsc_warp_sync ();
      fsc_trellis_extend (paths, branches, length, decisions + end);
      fsc_warp_sync ();
    }
  FSC_UNROLL
  for (int i = 0; i < FSC_TRELLIS_PATHS; i++)
    if (paths[i] < best)
      {
        best = paths[i];
        state = i + fsc_warp_rank () * FSC_TRELLIS_STATES / FSC_WARP_SIZE;
      }
  fsc_warp_keep_least (&best, &state);

  int count = fsc_trellis_trace (decisions, reach, state);

  fsc_warp_sync ();
  FSC_EACH_ROLLED (i, count)
    {
      float value = fsc_residual_read (job, scan[i], level), cost;
      int odd = decisions[i] / 2, parity = decisions[i] % 2;
      int magnitude = fsc_trellis_get_magnitude (fabsf (value), odd, parity);

      if (i == count - 1)
        magnitude = fsc_trellis_get_last_magnitude (fabsf (value), parity);
      else if (magnitude == 2)
        magnitude = fsc_trellis_choose (job, fsc_residual_get_rates (job, span, transform, scan[i]),
                                        fabsf (value), odd, parity, &cost);
      decisions[i] = !magnitude ? 0 : value < 0 ? odd - 2 * magnitude : 2 * magnitude - odd;
    }
  fsc_warp_sync ();
  return count;
}
