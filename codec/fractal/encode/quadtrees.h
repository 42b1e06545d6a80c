/* The order in which the stages run to make the quadtrees of a group. */
#pragma once

#include "codec/base/code-info.h"
#include "codec/fractal/encode/estimate.h"
#include "codec/fractal/stages/frames.h"

G_BEGIN_DECLS

typedef struct
{
  FscContext *context;
  FscGroupHeader *header;
  const FscEncodeOptions *options;
  FscPaddingMask *const *masks; /* of each frame, or NULL for it */
  FscBuffer tables, sources, totals;
  FscUploadedFrames originals; /* with samples only where a device is to measure */
  FscBuffer choices;
  double decided_step; /* of the choices; 0 without any */
} FscQuadtreeEncoder;

/* Sets the header's form and range. `measure` says that figures may stand for the decoded frames.
 * Clear the encoder after a failure too. */
gboolean fsc_quadtree_encoder_init (FscQuadtreeEncoder *encoder, FscGroupHeader *header,
                                    FscImage *const *frames, FscPaddingMask *const *masks,
                                    const FscEncodeOptions *options, gboolean measure,
                                    FscContext *context, GError **error);

void fsc_quadtree_encoder_clear (FscQuadtreeEncoder *encoder);

/* Of the strips alone. It also suits the size of the tiles to that rate. */
gboolean fsc_quadtree_encoder_estimate (FscQuadtreeEncoder *encoder, double step,
                                        FscEstimate *estimate, const FscProgress *progress,
                                        GError **error);

/* Fills in the header's planes, and adds to `summary`. Makes either the decoded frames, or
 * the figures that they have once the masks are applied. */
gboolean fsc_quadtree_encoder_encode (FscQuadtreeEncoder *encoder, double step, FscImage **decoded,
                                      FscFrameFigures *figures, FscCodeSummary *summary,
                                      const FscProgress *progress, GError **error);

G_END_DECLS
