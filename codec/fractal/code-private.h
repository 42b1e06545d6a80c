/* The inside of a code, for the rest of codec/fractal. */
#pragma once

#include "codec/bounded/padding.h"
#include "codec/fractal/canvas.h"
#include "codec/fractal/syntax.h"
#include "codec/version-1/bounded/bounded.h"

G_BEGIN_DECLS

/* Of a plane; the encoder stays within it so that a header fits its 16-bit length. */
#define FSC_MAX_STRIPS 1024

struct FscCode
{
  FscShape shape;
  FscLayout layout;
  FscPlane planes[3];
  GArray *strips[3];     /* of FscStrip, top to bottom */
  GBytes *padding_bytes; /* or NULL */
  FscPaddingMask *padding;
  GBytes *bounded_bytes;  /* or NULL */
  FscCodeSummary summary; /* which also holds the iterations, the bound and the protected region */
};

/* Without a layout or leaves. */
FscCode *fsc_code_new (const FscShape *shape);

/* The header, then the strips, the padding and the bounded layer that the code holds. */
GBytes *fsc_code_to_bytes (FscCode *code);

/* Fills in the summary of a code whose bytes are `size` long. */
void fsc_code_summarise (FscCode *code, gsize size);

/* The frame from its smoothed planes, with its padding but before the bounded layer. */
FscImage *fsc_code_make_frame (const FscCode *code, const FscCanvases *canvases,
                               FscContext *context, GError **error);

FscV1Bound fsc_code_get_bound (const FscCode *code);

G_END_DECLS
