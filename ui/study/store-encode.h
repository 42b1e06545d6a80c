/* The store's other ways to encode. All run as FSC_JOB_ENCODE, in place of one that runs, and add
 * their result to the item's list (ui/study/encode-list.h). While a series is being encoded, the
 * item shows a preview. */
#pragma once

#include "ui/study/store.h"

G_BEGIN_DECLS

/* By codec/assess/recommendation.h, with the effort and the protected region of `options`. */
void fsc_store_encode_recommended (FscStore *self, FscStoreItem *item,
                                   const FscEncodeOptions *options);

/* At the size of the item's archive; it becomes the reconstruction, or else the reference. */
void fsc_store_encode_jpeg_2000 (FscStore *self, FscStoreItem *item, gboolean as_reference);

G_END_DECLS
