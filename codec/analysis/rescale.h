/* Two frames are compared after each one's own rescale. A file that states none, such as a PNG,
 * holds stored values: a pair with one is compared as stored. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_RESCALE_SAME,     /* equal samples mean equal values */
  FSC_RESCALE_DIFFERS,  /* they do not */
  FSC_RESCALE_UNSTATED, /* one side has a rescale and the other's file can state none */
} FscRescaleMatch;

FscRescaleMatch fsc_rescale_match (const FscMeta *original, const FscMeta *other);

/* Lends the metadata that rescales the stored values of `other` in this pair. */
const FscMeta *fsc_rescale_choose (const FscMeta *original, const FscMeta *other);

/* `other` in the samples that `original` would hold for its values, rounded; a new reference to
 * `other` where those are its own. They may lie outside the shape, so the result is for measuring
 * only. Of a pair that passes fsc_pair_check (). */
FscImage *fsc_rescale_to_original (const FscImage *original, const FscImage *other, GError **error);

/* `other` likewise, then as `levels` shows it: the table of fsc_display_make_table () for
 * `original`. With `original` as `other`, that frame on the screen. */
FscImage *fsc_rescale_to_screen (const FscImage *original, const FscImage *other,
                                 const guint8 *levels, GError **error);

/* What rescaled values are counted in: the file's units, or "levels". Lent. */
const char *fsc_rescale_get_units (const FscMeta *meta);

G_END_DECLS
