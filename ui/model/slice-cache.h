/* The slices around the one that is wanted, decoded ahead of the scroll in bounded memory. */
#pragma once

#include "ui/model/slice.h"

G_BEGIN_DECLS

typedef struct FscSliceCache FscSliceCache;

/* Gets a slice that was wanted, or the reason why it cannot be read. During a fast scroll that may
 * be one which is wanted no longer. */
typedef void (*FscSliceFunc) (gpointer owner, FscSlice *slice, const GError *error);

/* One of the series may be NULL. It holds at most `budget_bytes` of pixels, or else one slice. */
FscSliceCache *fsc_slice_cache_new (FscSeries *original, FscSeries *reconstruction,
                                    gsize budget_bytes, FscSliceFunc deliver, gpointer owner);

void fsc_slice_cache_free (FscSliceCache *cache);

/* Keeps a reference to a slice that was read elsewhere. */
void fsc_slice_cache_add (FscSliceCache *cache, FscSlice *slice);

/* Delivers the slice: before returning if it is at hand, and else from the main loop. */
void fsc_slice_cache_want (FscSliceCache *cache, int index);

G_END_DECLS
