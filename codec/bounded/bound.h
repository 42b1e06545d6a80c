/* What an encoder promises of every pixel: a bound on stored values, a bound on displayed grey
 * levels, and a rectangle that stays exact. */
#pragma once

#include "codec/base/options.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef struct
{
  int stored; /* the largest difference of stored values */
  int grey;   /* of 255 displayed levels, in any window; 0 without a grey bound */
} FscLargestErrors;

/* Whether `options` have a bound or a protected rectangle. */
gboolean fsc_bound_is_wanted (const FscEncodeOptions *options);

/* Refuses a bound that frames like `first` cannot be given. Where there is a grey bound but no
 * max_error, sets `bounded` and the max_error of the values outside the windows: max_grey_error
 * levels, and at least one, of a window four times as wide as the widest. */
gboolean fsc_bound_resolve (FscEncodeOptions *options, const FscImage *first, GError **error);

/* For each value that `frame` could hold, from the lowest, one that keeps the grey bound and
 * max_error; as few different ones as possible. For g_free (). */
gint32 *fsc_bound_make_grey_quantiser (const FscEncodeOptions *options, const FscImage *frame);

/* Whether `decoded` keeps every promise of `options`, shown by the metadata of `original`. Padding
 * must stay as it is, and nothing else become padding. FSC_ERROR_REQUEST names the first pixel that
 * fails. `largest` may be NULL. */
gboolean fsc_bound_verify (const FscEncodeOptions *options, const FscImage *original,
                           const FscImage *decoded, FscLargestErrors *largest, GError **error);

G_END_DECLS
