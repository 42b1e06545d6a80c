/* The encodes that an item keeps, so that any two can be compared. One of them is the item's
 * reconstruction, and another may stand in the place of its original. Main thread only. */
#pragma once

#include "codec/assess/round-trip.h"
#include "ui/study/store.h"

G_BEGIN_DECLS

/* Beyond these, the oldest that is not in view goes. */
#define FSC_MOST_KEPT_ENCODES 12

typedef struct
{
  char *name; /* "Detail 10.2:1" */
  FscSeries *reconstruction;
  FscReport *report; /* or NULL; the item holds it while this encode is in view */
  gboolean made_here;
  FscSetting setting; /* of one that was made here */
  char *reason;       /* why it was recommended, or NULL */
} FscKeptEncode;

/* Lends the FscKeptEncode, the oldest first; among them a reconstruction that came from a file. */
GPtrArray *fsc_encode_list_get (FscStoreItem *item);

/* The one that is the item's reconstruction; NULL without one, and during a preview. */
FscKeptEncode *fsc_encode_list_get_current (FscStoreItem *item);

/* How that one was coded, as far as its file says; FALSE where nothing is known. */
gboolean fsc_encode_list_get_setting (FscStoreItem *item, FscSetting *setting);

/* Takes the members of `encode`, and lends what it keeps. */
FscKeptEncode *fsc_encode_list_add (FscStoreItem *item, const FscKeptEncode *encode);

/* Makes `encode` the reconstruction. `slice` is as fsc_store_announce () takes it. */
void fsc_encode_list_show (FscStore *store, FscStoreItem *item, FscKeptEncode *encode,
                           FscSlice *slice);

/* Puts `encode` in the place of the original; NULL brings that back. */
void fsc_encode_list_set_reference (FscStore *store, FscStoreItem *item,
                                    const FscKeptEncode *encode);

/* Shows `preview` as the reconstruction, until an encode is shown or the preview is ended. */
void fsc_encode_list_begin_preview (FscStore *store, FscStoreItem *item, FscSeries *preview,
                                    const char *name, FscSlice *slice);
void fsc_encode_list_end_preview (FscStore *store, FscStoreItem *item);

/* The two series that a viewport compares, which are lent, and what to call them. */
typedef struct
{
  FscSeriesPair pair;
  const char *names[2]; /* interned */
  gboolean is_preview;
} FscShownPair;

/* A cut that a preview does not suit keeps the encode that was there before, if any. */
FscShownPair fsc_encode_list_get_shown (FscStoreItem *item, FscCut cut);

/* The item's reconstruction or, during a preview, the one before; or NULL. */
FscSeries *fsc_encode_list_get_finished (FscStoreItem *item);

gboolean fsc_encode_list_is_previewing (FscStoreItem *item);

/* "Detail 10.2:1" or "Within 2 HU, 5.1:1". A `ratio` of 0 is left out. */
char *fsc_setting_name (const FscSetting *setting, double ratio, const FscMeta *meta);

/* Every setting that is not a default: "Detail, at least 10:1, fast search". */
char *fsc_setting_describe (const FscSetting *setting, const FscMeta *meta);

G_END_DECLS
