/* The codebook search, on the fractal search's lanes. A lane stands for a vector, and the entries
 * pass by one at a time. */
#include "codec/stack/nearest.h"
#include "codec/search/lanes.h"

#define PAIRS (FSC_STACK_DIMENSION / 2)
#define BUNDLES 2 /* of vectors that share the loads of an entry */

FSC_INLINE gint32
get_pair (const FscStackVector *vector, gsize pair)
{
  return (guint16)(vector->values[2 * pair] * FSC_STACK_KEY_SCALE)
         + vector->values[2 * pair + 1] * FSC_STACK_KEY_SCALE * 0x10000;
}

typedef struct
{
  gint32 pairs[PAIRS];
  gint32 offset;
} Entry;

FSC_INLINE void
search_bundles (const FscStackSearch *search, const Entry *entries, int first)
{
  FscInts vectors[BUNDLES][PAIRS], best[BUNDLES];

  for (int i = 0; i < BUNDLES * FSC_LANES; i++)
    {
      const FscStackVector *vector = &search->vectors[MIN (first + i, search->n_vectors - 1)];

      for (int pair = 0; pair < PAIRS; pair++)
        vectors[i / FSC_LANES][pair][i % FSC_LANES] = get_pair (vector, pair);
      best[i / FSC_LANES][i % FSC_LANES] = G_MININT32;
    }
  for (const Entry *entry = entries; entry < entries + search->n_entries; entry++)
    for (int bundle = 0; bundle < BUNDLES; bundle++)
      {
        FscInts dots = { 0 };

        for (int pair = 0; pair < PAIRS; pair++)
          dots += fsc_pairs_multiply ((FscPairs)vectors[bundle][pair],
                                      fsc_pairs_repeat (entry->pairs[pair]));
        best[bundle] = fsc_ints_max (best[bundle], fsc_ints_abs (dots) + entry->offset);
      }
  for (int i = 0; i < MIN (BUNDLES * FSC_LANES, search->n_vectors - first); i++)
    search->nearest[first + i] = fsc_stack_key_get_entry (best[i / FSC_LANES][i % FSC_LANES]);
}

void
FSC_LANES_NAME (fsc_stack_search) (const FscStackSearch *search)
{
  Entry entries[FSC_STACK_MAX_ENTRIES];

  for (int entry = 0; entry < search->n_entries; entry++)
    {
      for (int pair = 0; pair < PAIRS; pair++)
        entries[entry].pairs[pair] = get_pair (&search->entries[entry], pair);
      entries[entry].offset = fsc_stack_key_make_offset (entry, search->biases[entry]);
    }
  for (int first = 0; first < search->n_vectors; first += BUNDLES * FSC_LANES)
    search_bundles (search, entries, first);
}
