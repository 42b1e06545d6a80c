/* The fractal code of one frame, parsed. It is read-only, and safe to share between threads. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

typedef struct FscCode FscCode;

typedef struct
{
  gboolean classic, detail;
  int max_error;   /* -1 without a bound */
  FscRect protect; /* empty for none */
  int iterations;
  gsize blocks;
  double map_share; /* of the area, from 0 to 1 */
  /* Where the bytes go: headers, tree and means; maps; cosine terms; the bounded layer with the
   * protected region and the padding. */
  double frame_bytes, map_bytes, cosine_bytes, bounded_bytes;
} FscCodeSummary;

/* One range block of the first plane (grey, or luma), in pixels. A block may overhang the right
 * and bottom edges of the frame. */
typedef struct
{
  FscRect range;
  FscRect domain; /* empty where the block has no map */
  int isometry;   /* as fsc_isometry_apply () takes it */
  double contrast;
  int cosine_terms;
} FscBlockInfo;

/* Safe on any bytes. */
FscCode *fsc_code_parse (GBytes *bytes, const FscShape *shape, FscContext *context, GError **error);

FscCode *fsc_code_ref (FscCode *code);
void fsc_code_unref (FscCode *code);

const FscShape *fsc_code_get_shape (const FscCode *code);
const FscCodeSummary *fsc_code_get_summary (const FscCode *code);

gsize fsc_code_get_n_blocks (const FscCode *code);
FscBlockInfo fsc_code_get_block (const FscCode *code, gsize index);

/* The block that holds a pixel of the frame. */
FscBlockInfo fsc_code_find_block (const FscCode *code, int x, int y);

/* The finished frame at its own size, the same on every back end. It has no metadata. */
FscImage *fsc_code_decode (const FscCode *code, FscContext *context, const FscProgress *progress,
                           GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscCode, fsc_code_unref)

G_END_DECLS
