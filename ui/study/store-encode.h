/* The store's ways to encode. All run as FSC_JOB_ENCODE, in place of one that runs, and add
 * their result to the item's list (ui/study/encode-list.h). */
#pragma once

#include "ui/study/store.h"

G_BEGIN_DECLS

/* Encodes the item's original, and shows a preview meanwhile. With `recommended`, the mode and the
 * quality come from codec/assess/recommendation.h. */
void fsc_store_encode (FscStore *self, FscStoreItem *item, const FscEncodeOptions *options,
                       gboolean recommended);

/* At the size of the item's archive; it becomes the reconstruction, or else the reference. */
void fsc_store_encode_jpeg_2000 (FscStore *self, FscStoreItem *item, gboolean as_reference);

G_END_DECLS
