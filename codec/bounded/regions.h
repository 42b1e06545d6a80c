/* What the layer's encoder and decoder share. A layer has up to two regions: the frames, under the
 * bound, and the protected rectangle, exact. */
#pragma once

#include "codec/bounded/job.h"
#include "codec/bounded/layer.h"
#include "codec/bounded/levels.h"

typedef struct
{
  FscRect area;
  FscRect hole; /* left to the next region */
  gboolean is_protected;
  FscLevels *levels[FSC_BOUNDED_MAX_FRAMES];
  FscRankJob job;
} FscRegion;

/* All zero is empty. */
typedef struct
{
  FscShape shape;
  int count;
  gboolean has_attractors;
  const FscPaddingMask *masks[FSC_BOUNDED_MAX_FRAMES];
  int n_regions;
  FscRegion regions[2];
} FscRegions;

/* `protect` is inside the frame, or empty. The regions have no levels yet. */
void fsc_regions_init (FscRegions *regions, const FscBoundedGroup *group, gboolean bounded,
                       FscRect protect, gboolean reading);
void fsc_regions_clear (FscRegions *regions);

/* The layer's bytes, once all streams are coded. */
GBytes *fsc_regions_write (FscRegions *regions);

/* Fills empty `regions` with all but the frames' arrays. */
gboolean fsc_regions_read (FscRegions *regions, GBytes *bytes, const FscBoundedGroup *group,
                           GError **error);

/* A row of a region in `image`. Channels count in the order coded: green, red, blue. */
gint32 *fsc_region_get_row (const FscRegion *region, const FscImage *image, int channel, int y);

/* Makes room for the ranks of a frame, and marks the samples that are passed over. */
gboolean fsc_region_allocate (FscRegion *region, int frame, const FscPaddingMask *mask,
                              GError **error);

/* With the frame's levels and tolerance set, completes what a back end needs of it. */
gboolean fsc_region_prepare (FscRegion *region, int frame, const FscPaddingMask *mask,
                             const FscImage *attractor, GError **error);

/* The decoded frame, from the ranks. */
FscImage *fsc_regions_make_frame (const FscRegions *regions, int frame, const FscImage *attractor,
                                  GError **error);

/* Calls `work` for each index below `count` on the context's threads; gives the first failure. */
typedef gboolean (*FscFrameWorkFunc) (int index, gpointer data, GError **error);
gboolean fsc_regions_for_each_frame (FscContext *context, int count, FscFrameWorkFunc work,
                                     gpointer data, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscRegions, fsc_regions_clear)
