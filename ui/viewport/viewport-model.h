/* What one viewport shows: an item of the store, in a plane, and the slice of it that is on screen.
 * Slices are decoded in the background, ahead of the scroll. Main thread only.
 *
 * Signals, each after the change:
 *   series-changed ()     another item is in view, or none
 *   encoding-changed ()   `pair` is other series of the same item
 *   plane-changed ()      `cut` has another plane; follows the last
 *   slice-changed ()      `slice` has other pixels; follows the two above too
 *   index-changed ()      another frame is wanted
 *   report-changed (), notes-changed (), protect-changed (), damage-changed ()   of the item */
#pragma once

#include "codec/image/frame-cache.h"
#include "codec/volume/placement.h"
#include "ui/study/store.h"
#include "ui/viewport/residency.h"

G_BEGIN_DECLS

#define FSC_TYPE_VIEWPORT_MODEL (fsc_viewport_model_get_type ())
G_DECLARE_FINAL_TYPE (FscViewportModel, fsc_viewport_model, FSC, VIEWPORT_MODEL, GObject)

#define FSC_VIEWPORT_MODEL_SIGNALS                                                                 \
  "series-changed encoding-changed plane-changed damage-changed report-changed notes-changed "     \
  "protect-changed slice-changed index-changed"

/* Read-only. With nothing in view, all but the store is zero. */
struct _FscViewportModel
{
  GObject parent;
  FscStore *store;
  FscStoreItem *item;
  FscCut cut;
  int volume, n_volumes; /* time points, echoes or channels of the item */
  int n_channels;        /* among which they divide evenly, channel by channel */
  FscSeriesPair pair;    /* whose frames are shown: the item's, or the cut through one volume */
  int n_frames;
  int first, n_slices;  /* the frames of `pair` that belong to the volume */
  int index;            /* of the frame that was last asked for */
  FscSlice *slice;      /* on screen, or NULL */
  const char *names[2]; /* of its original and its reconstruction */
  char *fault;          /* why there is none, where that frame cannot be read; or NULL */

  const char *pair_names[2]; /* `slice` may still be of an earlier pair */
  FscReslicerPair reslicers;
  gboolean waiting, load_seen; /* for them to be loaded; and a job has set out to do so */
  FscFrameCache *cache;
  FscJob *read_job, *ahead_job;
  FscResidency residency;
};

/* `store` must outlive it. */
FscViewportModel *fsc_viewport_model_new (FscStore *store);

/* `item` may be NULL. */
void fsc_viewport_model_show (FscViewportModel *self, FscStoreItem *item);

/* Asks for a frame (from 0, clamped), which comes on screen once it is decoded. */
void fsc_viewport_model_go_to (FscViewportModel *self, int index);

/* The same for a slice of the current volume, and for the current slice of another volume. */
void fsc_viewport_model_go_to_slice (FscViewportModel *self, int slice);
void fsc_viewport_model_go_to_volume (FscViewportModel *self, int volume);

/* One step of the wheel: through the slices, or through the volumes where each has only one. */
void fsc_viewport_model_scroll (FscViewportModel *self, int steps);

/* The same for the slice that passes nearest to a point. */
void fsc_viewport_model_go_to_point (FscViewportModel *self, FscVector point);

/* Shows the item in another plane or slab, through the middle of the slice that was in view. It
 * fails, and changes nothing, where the item is no volume. There must be an item. */
gboolean fsc_viewport_model_set_cut (FscViewportModel *self, FscCut cut, GError **error);

/* These three need an item. The series of `pair` that gives its shape and metadata. */
FscSeries *fsc_viewport_model_get_series (const FscViewportModel *self);

/* Of the frame that was last asked for. */
FscPlacement fsc_viewport_model_get_placement (const FscViewportModel *self);
FscVector fsc_viewport_model_get_centre (const FscViewportModel *self);

/* Whether a point means the same in both: they show one item, or one patient's series in one Frame
 * of Reference. Either may be empty. */
gboolean fsc_viewport_model_shares_space (const FscViewportModel *a, const FscViewportModel *b);

/* Those of the item; empty without one. */
FscArchive *fsc_viewport_model_get_archive (FscViewportModel *self);
GBytes *fsc_viewport_model_get_notes (FscViewportModel *self);
FscRect fsc_viewport_model_get_protect (FscViewportModel *self);

G_END_DECLS
