/* The frames around the one that is wanted, read ahead in bounded memory. A frame is whatever the
 * source reads. The cache has no threads of its own, and every call may come from any thread. */
#pragma once

#include <glib-object.h>

#include "codec/base/parallel.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

typedef struct FscFrameCache FscFrameCache;

typedef struct
{
  gpointer (*read) (gpointer data, int index, GError **error); /* on several threads at once */
  GBoxedCopyFunc ref_frame;
  GDestroyNotify unref_frame;
  GDestroyNotify free; /* of `data` */
  gboolean wraps;      /* the first frame follows the last, as in a cine loop */
} FscFrameSource;

/* Takes `data`. Holds at most `capacity` frames: the wanted one, up to `ahead` in the direction of
 * the last move, and the nearest of the others. */
FscFrameCache *fsc_frame_cache_new (const FscFrameSource *source, gpointer data, int n_frames,
                                    int capacity, int ahead);

FscFrameCache *fsc_frame_cache_ref (FscFrameCache *cache);
void fsc_frame_cache_unref (FscFrameCache *cache);

/* Makes `index` the wanted frame. Gives a reference if it is at hand, else NULL; never blocks. */
gpointer fsc_frame_cache_want (FscFrameCache *cache, int index);

/* A reference to the frame, which it reads or waits for. What is wanted stays as it is. */
gpointer fsc_frame_cache_get (FscFrameCache *cache, int index, GError **error);

/* Reads the first missing one of the wanted frame and those ahead. FALSE where none is missing. */
gboolean fsc_frame_cache_read_ahead (FscFrameCache *cache);

/* Keeps a reference to a frame that was read elsewhere. */
void fsc_frame_cache_add (FscFrameCache *cache, int index, gpointer frame);

/* The `count` frames of `series` from `first` on, for reading in order: each read that misses
 * reads the next few beside it on `threads`, which it borrows. */
FscSeries *fsc_series_new_read_ahead (FscSeries *series, int first, int count,
                                      FscThreadPool *threads);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscFrameCache, fsc_frame_cache_unref)

G_END_DECLS
