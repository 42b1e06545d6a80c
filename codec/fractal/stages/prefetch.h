/* A warp that takes leaves one after another would wait for each to come from memory. */
#pragma once

#include "codec/fractal/bitstream/leaf.h"
#include "codec/fractal/stages/warp.h"

/* Brings a root's leaves, and both ends of the indices of each, into a card's nearest cache. */
FSC_STAGE void
fsc_root_prefetch (FscRoot root, const FscLeaf *leaves, const gint32 *indices)
{
#ifdef __CUDACC__
  FSC_EACH_ROLLED (i, (int)root.count)
    {
      const FscLeaf *leaf = leaves + root.first + i;

      fsc_prefetch (leaf);
      fsc_prefetch (indices + leaf->first_index);
      fsc_prefetch (indices + leaf->first_index + MAX (leaf->n_indices - 1, 0));
    }
  fsc_warp_sync ();
#endif
}
