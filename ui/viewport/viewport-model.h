/* What one viewport shows: an item of the store, and the slice of it that is on screen. Slices are
 * decoded in the background, ahead of the scroll. Main thread only.
 *
 * Signals, each after the change:
 *   series-changed ()     another item is in view, or none
 *   encoding-changed ()   the item has another pair of series
 *   slice-changed ()      `slice` has other pixels; follows the two above too
 *   index-changed ()      another frame is wanted
 *   report-changed (), notes-changed (), protect-changed ()   of the item */
#pragma once

#include "codec/image/frame-cache.h"
#include "ui/study/store.h"

G_BEGIN_DECLS

#define FSC_TYPE_VIEWPORT_MODEL (fsc_viewport_model_get_type ())
G_DECLARE_FINAL_TYPE (FscViewportModel, fsc_viewport_model, FSC, VIEWPORT_MODEL, GObject)

#define FSC_VIEWPORT_MODEL_SIGNALS                                                                 \
  "series-changed encoding-changed report-changed notes-changed protect-changed slice-changed "    \
  "index-changed"

/* Read-only. With nothing in view, all but the store is zero. */
struct _FscViewportModel
{
  GObject parent;
  FscStore *store;
  FscStoreItem *item;
  FscSeriesPair pair; /* whose frames are shown */
  int n_frames;
  int index;       /* of the frame that was last asked for */
  FscSlice *slice; /* on screen, or NULL */

  FscFrameCache *cache;
  FscJob *read_job, *ahead_job;
};

/* `store` must outlive it. */
FscViewportModel *fsc_viewport_model_new (FscStore *store);

/* `item` may be NULL. */
void fsc_viewport_model_show (FscViewportModel *self, FscStoreItem *item);

/* Asks for a frame (from 0, clamped), which comes on screen once it is decoded. */
void fsc_viewport_model_go_to (FscViewportModel *self, int index);

/* Those of the item; empty without one. */
FscArchive *fsc_viewport_model_get_archive (FscViewportModel *self);
GBytes *fsc_viewport_model_get_notes (FscViewportModel *self);
FscRect fsc_viewport_model_get_protect (FscViewportModel *self);

G_END_DECLS
