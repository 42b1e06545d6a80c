/* One line of the series list: a series, its encoding, and what the user has added to them.
 * Whoever changes it emits the store's signal for that. Main thread only. */
#pragma once

#include "codec/file/encode.h"
#include "codec/file/pair.h"

G_BEGIN_DECLS

#define FSC_TYPE_STORE_ITEM (fsc_store_item_get_type ())
G_DECLARE_FINAL_TYPE (FscStoreItem, fsc_store_item, FSC, STORE_ITEM, GObject)

/* What a drag of an item offers: its index in the store, as decimal text. */
#define FSC_ITEM_DRAG_TARGET "application/x-fractoscope-item"

struct _FscStoreItem
{
  GObject parent;
  char *title;
  FscSeriesPair pair; /* has at least one */
  /* Of the reconstruction, or NULL while unknown. For a file that was opened rather than encoded
   * here it has no context, and has differences only once the original is there. */
  FscReport *report;
  GBytes *notes;     /* saved with the encoding; or NULL */
  FscRect protect;   /* the region that an encode keeps exact; empty for none */
  int index;         /* of the frame that was last in view */
  char *path;        /* of the .fsc file that it came from or went to, or NULL */
  gboolean *damaged; /* for each frame, whether it is known not to decode; or NULL */
  gboolean checked;  /* the checksums of its file have been read */
  gboolean unsaved;
  gboolean anonymous;   /* Save strips the identity */
  FscSeries *reference; /* another encoding, shown in the original's place; or NULL */
  char *names[2];       /* for the panes, in place of "Original" and "Reconstruction"; or NULL */
};

FscStoreItem *fsc_store_item_new (const char *title, const FscSeriesPair *pair);

/* For a series from a file, which is a reconstruction if that file is an .fsc. */
FscStoreItem *fsc_store_item_new_for_series (FscSeries *series);

/* The original where there is one. */
FscSeries *fsc_store_item_get_series (const FscStoreItem *item);

/* The encoded series behind the reconstruction, or NULL. Takes NULL. */
FscArchive *fsc_store_item_get_archive (const FscStoreItem *item);

/* A text of the first frame, or NULL. */
const char *fsc_store_item_get_text (const FscStoreItem *item, FscText which);

/* Whether an ID, a name or a date of birth that both have differs. */
gboolean fsc_store_item_is_other_patient (const FscStoreItem *a, const FscStoreItem *b);

G_END_DECLS
