/* A search band is one query on some rows of ranges. It passes through these stages, each in a
 * file:
 *
 *   shrink     the shrunk pixels of the domains that its windows cover
 *   list       the domains that each window offers, after pruning
 *   shortlist  on the matrix units, the few runs of that list that may hold a range's best domain
 *   match      the best of the shortlist, or else of the whole list, and its exact fit
 *
 * The stages only queue work in the calling thread's stream, but for the limiter's waits. */
#pragma once

#include "codec/search/fold.h"
#include "gpu/runtime/mma.cuh"
#include "gpu/search/launch-limiter.cuh"

#include <type_traits>

/* A shortlist has this many entries, each the best run of its share of the list. */
constexpr int FSC_SHORTLIST = 8;

/* Lists are padded to a multiple of this with copies of their last domain. */
constexpr int FSC_LIST_PADDING = 64;

/* The domains in a run. Long runs spare small ranges some bookkeeping. */
constexpr __host__ __device__ int
fsc_run_length (int size)
{
  return size == 4 ? 8 : 2;
}

/* Of a run: the share of the range's energy that its best domain leaves, as the bits of a half,
 * above its position in the list. The least is the best. */
typedef unsigned long long FscShortlistEntry;

constexpr FscShortlistEntry FSC_NO_ENTRY = ~0ULL;

struct FscSearchBand
{
  FscPlan plan;
  int first_row, rows;           /* of ranges */
  int first_tile_row, tile_rows; /* the tiles that they touch */
  const gint32 *ranges;          /* the canvas, from the first row of ranges */
  FscMatch *matches;             /* likewise */

  FscLattice lattice;
  int lattice_rows;

  const ushort2 *lists; /* columns and rows within the window */
  const int *counts;    /* of each tile's list; null where one unpruned list serves all tiles */
  int list_stride;

  const FscShortlistEntry *shortlists; /* of each slot, or null */
  int tile_slots;                      /* a tile's ranges take the first of these, in rows */

  __host__ __device__ int count_tiles () const { return tile_rows * plan.x.tiles; }

  __device__ int find_tile (int column, int row) const
  {
    return (row / plan.y.tile - first_tile_row) * plan.x.tiles + column / plan.x.tile;
  }

  /* The first column and row of a tile's ranges that belong to this band. */
  __device__ int2 get_first_range (int tile) const
  {
    return make_int2 (tile % plan.x.tiles * plan.x.tile,
                      max ((first_tile_row + tile / plan.x.tiles) * plan.y.tile, first_row));
  }

  /* The lattice column and row at which the window of a range starts. */
  __device__ int2 get_window (int2 range) const
  {
    return make_int2 (fsc_plan_get_first_point (&plan, &plan.x, range.x),
                      fsc_plan_get_first_point (&plan, &plan.y, range.y));
  }

  __device__ const gint32 *get_range (int2 range) const
  {
    return ranges + ((gsize)(range.y - first_row) * plan.x.extent + range.x) * plan.pool.size;
  }

  /* Lattice points are numbered in rows. */
  __host__ __device__ int count_points () const { return lattice_rows * plan.x.points; }

  __device__ int find_point (int2 point) const
  {
    return (point.y - lattice.first_row) * plan.x.points + point.x;
  }

  __device__ const float *get_domain (int point) const
  {
    return fsc_lattice_get_domain (&lattice, point % plan.x.points,
                                   lattice.first_row + point / plan.x.points);
  }

  __device__ const ushort2 *get_list (int tile) const
  {
    return counts ? lists + (gsize)tile * list_stride : lists;
  }

  __device__ int get_count (int tile) const { return counts ? counts[tile] : plan.domains; }
};

/* The band for the ranges that start from canvas row `top` up to `bottom`. It has no memory. */
FscSearchBand fsc_band_make (const FscPlan &plan, int top, int bottom);

/* The canvas rows, from x up to y, that its domains cover. */
int2 fsc_band_get_domain_rows (const FscSearchBand &band);

/* Runs the stages. `domains` is the canvas from the first of the rows above. */
bool fsc_band_search (FscSearchBand band, const gint32 *domains, bool matrix_units,
                      FscLaunchLimiter &limiter, GError **error);

/* The stages. Each points the band at what it leaves in the arrays. */
bool fsc_band_shrink (FscSearchBand &band, const gint32 *domains, FscDeviceArray<float> &values,
                      GError **error);
bool fsc_band_list (FscSearchBand &band, FscDeviceArray<ushort2> &lists,
                    FscDeviceArray<int> &counts, GError **error);
bool fsc_band_wants_shortlist (const FscSearchBand &band);
bool fsc_band_shortlist (FscSearchBand &band, FscDeviceArray<FscShortlistEntry> &shortlists,
                         FscLaunchLimiter &limiter, GError **error);
bool fsc_band_match (const FscSearchBand &band, FscLaunchLimiter &limiter, GError **error);

/* Calls `function` with `size`, a power of two from LEAST, as a compile-time constant. */
template <int LEAST, typename Function>
bool
fsc_with_size (int size, Function function)
{
  if constexpr (LEAST < FSC_MAX_RANGE_SIZE)
    if (size > LEAST)
      return fsc_with_size<2 * LEAST> (size, function);
  return function (std::integral_constant<int, LEAST> ());
}
