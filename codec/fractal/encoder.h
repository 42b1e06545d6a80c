/* Encoding one frame. */
#pragma once

#include "codec/base/options.h"
#include "codec/fractal/code.h"

G_BEGIN_DECLS

typedef struct
{
  GBytes *bytes;     /* what fsc_code_parse () reads */
  FscImage *decoded; /* what every decoder will make of them; no metadata */
  double step;       /* as FSC_TARGET_STEP takes it */
  FscCodeSummary summary;
} FscEncoded;

/* Refuses settings that contradict each other, with FSC_ERROR_REQUEST. */
gboolean fsc_settings_check (const FscEncodeOptions *settings, GError **error);

/* Any number of threads may encode at once. Padding pixels, and only they, decode to padding. */
FscEncoded *fsc_fractal_encode (const FscImage *image, const FscEncodeOptions *settings,
                                FscContext *context, const FscProgress *progress, GError **error);

void fsc_encoded_free (FscEncoded *encoded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscEncoded, fsc_encoded_free)

G_END_DECLS
