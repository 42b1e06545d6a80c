/* Coding an excerpt and decoding it again, by any method that can be assessed. */
#pragma once

#include "codec/assess/excerpt.h"
#include "codec/base/options.h"

G_BEGIN_DECLS

typedef struct
{
  gboolean is_jpeg_2000; /* it reads only the target of `options`, which must be a ratio */
  FscEncodeOptions options;
} FscSetting;

typedef struct
{
  FscExcerpt *decoded;
  double ratio; /* as reached, on the bits stored */
  /* The setting with nothing left to adapt to the pixels: a quantiser step in place of a size.
   * JPEG 2000 keeps its size. */
  FscSetting fixed;
  gboolean is_fixed; /* `fixed` is the setting that made it */
} FscRoundTrip;

/* The code stays in memory and is not kept, so `excerpt` may hold planted lesions. */
gboolean fsc_round_trip_run (FscRoundTrip *trip, const FscExcerpt *excerpt,
                             const FscSetting *setting, FscContext *context,
                             const FscProgress *progress, GError **error);

/* The same in Bounded mode, with the least error bound that reaches `ratio`, or one that passes it
 * by a few percent. FSC_ERROR_REQUEST where no bound does. */
gboolean fsc_round_trip_run_bounded (FscRoundTrip *trip, const FscExcerpt *excerpt, double ratio,
                                     FscContext *context, const FscProgress *progress,
                                     GError **error);

void fsc_round_trip_clear (FscRoundTrip *trip);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscRoundTrip, fsc_round_trip_clear)

G_END_DECLS
