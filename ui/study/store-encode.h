/* The store's other ways to encode. All run as FSC_JOB_ENCODE, in place of one that runs, and add
 * their result to the item's list (ui/study/encode-list.h). */
#pragma once

#include "ui/study/store.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_ENCODE_RECOMMENDED = 1 << 0,  /* mode and quality come from codec/assess/recommendation.h */
  FSC_ENCODE_WITH_PREVIEW = 1 << 1, /* the item shows one until the series is encoded */
} FscEncodeFlags;

void fsc_store_encode_full (FscStore *self, FscStoreItem *item, const FscEncodeOptions *options,
                            FscEncodeFlags flags);

/* At the size of the item's archive; it becomes the reconstruction, or else the reference. */
void fsc_store_encode_jpeg_2000 (FscStore *self, FscStoreItem *item, gboolean as_reference);

G_END_DECLS
