/* Encoding a group of slices. An encoder holds its frames in a back end's memory, and is for one
 * thread at a time. Any number may work at once, which is what fills a card. */
#pragma once

#include "codec/base/options.h"
#include "codec/fractal/encode/estimate.h"
#include "codec/fractal/group.h"
#include "codec/fractal/stages/figures.h"

G_BEGIN_DECLS

typedef struct FscEncoder FscEncoder;

typedef struct
{
  GBytes *bytes;                           /* what fsc_group_parse () reads */
  FscImage *decoded[FSC_GROUP_MAX_SLICES]; /* what every decoder will make of them; no metadata */
  FscFrameFigures figures[FSC_GROUP_MAX_SLICES]; /* where `decoded` are NULL */
  FscCodeSummary summary;
} FscEncoded;

/* Refuses options that contradict each other, with FSC_ERROR_REQUEST. */
gboolean fsc_fractal_check_options (const FscEncodeOptions *options, GError **error);

/* How many frames to put in a group. */
int fsc_fractal_get_group_length (const FscShape *shape, const FscEncodeOptions *options);

/* Borrows the frames, which have one shape. It takes no notice of the options' target. */
FscEncoder *fsc_encoder_new (FscImage *const *frames, int count, const FscEncodeOptions *options,
                             FscContext *context, GError **error);

void fsc_encoder_free (FscEncoder *encoder);

/* Before the first use: figures may stand for the decoded frames, which then stay on a device. */
void fsc_encoder_accept_figures (FscEncoder *encoder);

/* What encoding at a step would come to, within about a tenth, for a fraction of the work. */
gboolean fsc_encoder_estimate (FscEncoder *encoder, double step, FscEstimate *estimate,
                               const FscProgress *progress, GError **error);

/* The step is in stored values. It is 0 for a preset, and for a bound without a fractal code under
 * it. At a step near the last one the search is not repeated. Padding pixels, and only they, decode
 * to padding. */
FscEncoded *fsc_encoder_encode (FscEncoder *encoder, double step, const FscProgress *progress,
                                GError **error);

/* An encoder that is used once. */
FscEncoded *fsc_fractal_encode (FscImage *const *frames, int count, const FscEncodeOptions *options,
                                double step, FscContext *context, const FscProgress *progress,
                                GError **error);

void fsc_encoded_free (FscEncoded *encoded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscEncoder, fsc_encoder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscEncoded, fsc_encoded_free)

G_END_DECLS
