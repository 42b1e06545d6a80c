/* Ranges and domains as the matrix units take them: folded (see fold.h), of unit length, in halves.
 *
 * A step is four quads, and each of four neighbouring lanes makes and later loads one of them. Its
 * first word holds the parts that a half turn leaves alone, even and odd in both, and its second
 * the parts that a half turn negates. Entries lie by step, then by slot or point, then by lane. */
#pragma once

#include "gpu/search/band.cuh"

constexpr int FSC_STEP_QUADS = 4;

constexpr __host__ __device__ int
fsc_count_steps (int size)
{
  return size * size / FSC_PARTS / FSC_STEP_QUADS;
}

struct FscCodebook
{
  int slots, points;
  uint4 *ranges; /* the range's two words, then the transposed range's */
  uint2 *domains;
  /* The product of these two is the longest that the contrast limit lets a domain become, as a
   * share of the range's length. `per_length` is 0 for a flat range and for a spare slot. */
  __half *per_length, *reach;
};

/* Fills `codebook`, and empties the shortlists. */
void fsc_codebook_fill (const FscCodebook &codebook, const FscSearchBand &band,
                        FscShortlistEntry *shortlists);
