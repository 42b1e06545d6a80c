/* The fractal code of one frame in version 1's form, which the classic presets still write. The
 * calls that codec/fractal/code.h has too mean the same here. */
#pragma once

#include "codec/bounded/padding.h"
#include "codec/version-1/bounded/bounded.h"
#include "codec/version-1/fractal/canvas.h"
#include "codec/version-1/fractal/syntax.h"

G_BEGIN_DECLS

/* Of a plane; the encoder stays within it so that a header fits its 16-bit length. */
#define FSC_V1_MAX_STRIPS 1024

typedef struct
{
  FscShape shape;
  FscV1Layout layout;
  FscV1Plane planes[3];
  GArray *strips[3];     /* of FscV1Strip, top to bottom */
  GBytes *padding_bytes; /* or NULL */
  FscPaddingMask *padding;
  GBytes *bounded_bytes;  /* or NULL */
  FscCodeSummary summary; /* which also holds the iterations, the bound and the protected region */
} FscV1Code;

/* Safe on any bytes. */
FscV1Code *fsc_v1_code_parse (GBytes *bytes, const FscShape *shape, FscContext *context,
                              GError **error);

FscV1Code *fsc_v1_code_ref (FscV1Code *code);
void fsc_v1_code_unref (FscV1Code *code);

FscBlockInfo fsc_v1_code_get_block (const FscV1Code *code, gsize index);
FscBlockInfo fsc_v1_code_find_block (const FscV1Code *code, int x, int y);
FscImage *fsc_v1_code_decode (const FscV1Code *code, FscContext *context,
                              const FscProgress *progress, GError **error);

/* Without a layout or leaves. */
FscV1Code *fsc_v1_code_new (const FscShape *shape);

/* The header, then the strips, the padding and the bounded layer that the code holds. */
GBytes *fsc_v1_code_to_bytes (FscV1Code *code);

/* Fills in the summary of a code whose bytes are `size` long. */
void fsc_v1_code_summarise (FscV1Code *code, gsize size);

/* The frame from its smoothed planes, with its padding but before the bounded layer. */
FscImage *fsc_v1_code_make_frame (const FscV1Code *code, const FscV1Canvases *canvases,
                                  FscContext *context, GError **error);

FscV1Bound fsc_v1_code_get_bound (const FscV1Code *code);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscV1Code, fsc_v1_code_unref)

G_END_DECLS
