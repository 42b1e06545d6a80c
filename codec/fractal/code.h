/* The fractal code of one frame, parsed. It is read-only, and safe to share between threads. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/code-info.h"
#include "codec/base/progress.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef struct FscCode FscCode;

/* A frame of a version 1 file; fsc_group_get_code () gives those of later ones. Safe on any bytes.
 */
FscCode *fsc_code_parse (GBytes *bytes, const FscShape *shape, FscContext *context, GError **error);

FscCode *fsc_code_ref (FscCode *code);
void fsc_code_unref (FscCode *code);

const FscShape *fsc_code_get_shape (const FscCode *code);
const FscCodeSummary *fsc_code_get_summary (const FscCode *code);

gsize fsc_code_get_n_blocks (const FscCode *code);
FscBlockInfo fsc_code_get_block (const FscCode *code, gsize index);

/* The block that holds a pixel of the frame; the whole frame where the code has no blocks. */
FscBlockInfo fsc_code_find_block (const FscCode *code, int x, int y);

/* The finished frame at its own size, the same on every back end. It has no metadata. A slice of
 * a group is decoded on that group's context. */
FscImage *fsc_code_decode (const FscCode *code, FscContext *context, const FscProgress *progress,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscCode, fsc_code_unref)

G_END_DECLS
