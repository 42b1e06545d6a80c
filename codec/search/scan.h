/* The CPU search's inner loops, which are built for AVX2 and for any processor. */
#pragma once

#include "codec/image/image.h"
#include "codec/search/lattice.h"

/* What the threads of one query share. */
typedef struct
{
  const gint32 *canvas;
  FscPlan plan;
  FscLattice lattice;
  const float *least_kept; /* the least energy that pruning keeps in each tile; NULL keeps all */
  FscMatch *matches;
  const FscProgress *progress;
} FscScan;

/* A patch has at most this many ranges along a side. */
#define FSC_PATCH_SIDE 16

typedef struct
{
  /* The energies of the domains in the window of a tile. */
  void (*measure) (const FscScan *scan, int tile_column, int tile_row, float *energies);
  /* Writes the matches of `patch`, counted in ranges; gives up once the job is cancelled. */
  void (*match) (const FscScan *scan, FscRect patch);
} FscScanOps;

extern const FscScanOps fsc_scan_ops_portable, fsc_scan_ops_avx2;

/* The CPU search with the given loops, so that tests reach those that this processor passes over.
 */
gboolean fsc_search_scan (FscContext *context, const FscScanOps *ops, const FscSearch *search,
                          const FscProgress *progress, GError **error);
