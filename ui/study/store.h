/* The series that one window has open. Main thread only; the series, images and codes that it lends
 * are read-only, and a worker may keep references to them.
 *
 * Signals, each after the change:
 *   list-changed ()           items were appended or removed
 *   removed (item)            an item has left the list
 *   show (item)               the active viewport should show this item
 *   encoding-changed (item)   it has another pair of series
 *   report-changed (item), notes-changed (item), protect-changed (item), damage-changed (item),
 *   unsaved-changed (item)
 *   encoded (item)            an encode ended well
 *   opened (path)             a file or folder was opened by itself
 *   saved (path)              a save ended well
 *   noticed (message), warned (message), failed (message)   for the message bar */
#pragma once

#include "codec/volume/reslice.h"
#include "ui/study/backend-loader.h"
#include "ui/study/follow.h"
#include "ui/study/job-queue.h"
#include "ui/study/slice.h"
#include "ui/study/store-item.h"

G_BEGIN_DECLS

#define FSC_TYPE_STORE (fsc_store_get_type ())
G_DECLARE_FINAL_TYPE (FscStore, fsc_store, FSC, STORE, GObject)

/* Read-only outside ui/study. */
struct _FscStore
{
  GObject parent;
  FscBackendLoader *loader;
  FscJobQueue *jobs;
  GPtrArray *items;  /* FscStoreItem */
  FscSlice *at_hand; /* during "show" and "encoding-changed": a slice of that item, or NULL */

  GPtrArray *reslicers; /* those in use, which viewports share */
  FscReslicer *loading; /* the last of the pair that the reslice job reads; only compared */
  FscJob *preview_job, *damage_job, *report_job;
  FscStoreItem *preview;  /* one of `items` that stands in for what is being opened, or NULL */
  FscStoreItem *encoding; /* what the encode job works on; meaningless while none runs */
};

FscStore *fsc_store_new (FscBackendLoader *loader);

/* For workers: the CPU until CUDA has started. */
FscContext *fsc_store_get_context (FscStore *self);

/* Takes `item`, lists it and shows it. */
void fsc_store_add (FscStore *self, FscStoreItem *item);

/* Drops an item, with any unsaved work on it. */
void fsc_store_remove (FscStore *self, FscStoreItem *item);

/* Emits "show" or "encoding-changed". `slice` is one of the item's that is read already, or NULL.
 */
void fsc_store_announce (FscStore *self, const char *signal, FscStoreItem *item, FscSlice *slice);

/* Setting notes, which may be NULL, makes the item unsaved. */
void fsc_store_set_notes (FscStore *self, FscStoreItem *item, GBytes *notes);
void fsc_store_set_protect (FscStore *self, FscStoreItem *item, FscRect region);
void fsc_store_set_unsaved (FscStore *self, FscStoreItem *item, gboolean unsaved);

/* The files that are open, which no export may overwrite. Free with g_strfreev (). */
char **fsc_store_list_inputs (FscStore *self);

/* Opens files and folders; with `replace`, in place of the items that have no unsaved work. One
 * .fsc file and one series of its shape open as a pair. `paths` ends with NULL. */
void fsc_store_open (FscStore *self, const char *const *paths, gboolean replace);

/* The same for the scan that is built into the program. */
void fsc_store_open_sample (FscStore *self, gboolean replace);

/* Finds the original of the item's reconstruction among `paths`. */
void fsc_store_pair (FscStore *self, FscStoreItem *item, const char *const *paths);

gboolean fsc_store_is_encoding (FscStore *self, const FscStoreItem *item);

/* Works out the item's report, if it lacks one. NULL only stops that work for the item before. */
void fsc_store_make_report (FscStore *self, FscStoreItem *item);

/* Writes the item's archive with its notes, in place of any file but an original. */
void fsc_store_save (FscStore *self, FscStoreItem *item, const char *path);

/* Marks the frames of the item's file whose checksums fail. NULL only stops that for the last. */
void fsc_store_find_damage (FscStore *self, FscStoreItem *item);
void fsc_store_mark_damaged (FscStore *self, FscStoreItem *item, int frame);

/* The reslicers of one volume of a pair; NULL where it has no such series. */
typedef struct
{
  FscReslicer *original, *reconstruction;
} FscReslicerPair;

/* Reads no pixels. All who ask for the same volume share its memory. Of a reconstruction that is a
 * preview, each plane will read only the slices that it passes through. */
gboolean fsc_store_get_reslicers (FscStore *self, const FscSeriesPair *pair, gboolean is_preview,
                                  int volume, FscReslicerPair *reslicers, GError **error);

/* Reads the volumes into memory, as the job FSC_JOB_RESLICE. */
void fsc_store_load_reslicers (FscStore *self, const FscReslicerPair *reslicers);

gboolean fsc_reslicer_pair_is_loaded (const FscReslicerPair *reslicers);
FscSeriesPair fsc_reslicer_pair_cut (const FscReslicerPair *reslicers, FscCut cut);
void fsc_reslicer_pair_clear (FscReslicerPair *reslicers);

/* The two series that a viewport shows of `pair` in that cut. Reading them is a worker's job. */
gboolean fsc_store_cut_pair (FscStore *self, const FscSeriesPair *pair, int volume, FscCut cut,
                             FscSeriesPair *result, GError **error);

G_END_DECLS
