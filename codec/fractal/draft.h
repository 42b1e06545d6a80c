/* A code in the making: the stages of encoding one frame, each of which can be run again at
 * another quantiser step. Steps and errors are in work units. */
#pragma once

#include "codec/fractal/canvas.h"
#include "codec/fractal/code-private.h"
#include "codec/fractal/maps.h"
#include "codec/fractal/partition.h"

G_BEGIN_DECLS

typedef struct
{
  const FscImage *image;
  FscContext *context;
  const FscProgress *progress; /* watched for cancellation only */
  FscCode *code;
  FscCanvases canvases;
  FscSurvey surveys[3];
  FscMaps maps[3];
  float *row_bits[3]; /* the bits expected of each row of roots */
  double step;
  double maps_lambda; /* at which the maps were chosen; 0 without maps, or once they are final */
} FscDraft;

/* Borrows its arguments. Clear the draft after a failure too. */
gboolean fsc_draft_init (FscDraft *draft, const FscImage *image, const FscEncodeOptions *settings,
                         FscContext *context, const FscProgress *progress, GError **error);

void fsc_draft_clear (FscDraft *draft);

/* See fsc_maps_search (). */
gboolean fsc_draft_search (FscDraft *draft, double lambda, int keep_percent,
                           const FscProgress *progress, GError **error);

/* Chooses the quadtree's leaves. */
gboolean fsc_draft_choose (FscDraft *draft, double step, FscEstimate *estimate, GError **error);

/* Takes every range of a classic layout with its match. */
void fsc_draft_take_matches (FscDraft *draft, int step);

/* Decodes the leaves, and fits the maps to the result, once: see fsc_maps_refit (). */
gboolean fsc_draft_refit (FscDraft *draft, double lambda, GError **error);

/* Codes the leaves. */
void fsc_draft_write (FscDraft *draft);

/* The length of the code's bytes as it stands. */
gsize fsc_draft_get_size (const FscDraft *draft);

/* Decodes what was written, fits a smoothing filter with which the code stays within `max_size`
 * bytes, and gives the frame as a decoder will have it before the bounded layer. */
FscImage *fsc_draft_decode (FscDraft *draft, double max_size, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscDraft, fsc_draft_clear)

G_END_DECLS
