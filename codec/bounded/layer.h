/* The bounded layer: a predictive code of a group's samples that keeps a bound on each. Decoding is
 * in integers alone, and every back end gives the same bytes and the same pixels. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/options.h"
#include "codec/base/progress.h"
#include "codec/bounded/padding.h"

G_BEGIN_DECLS

/* What a decoder must be told beside the layer's bytes. */
typedef struct
{
  FscShape shape;
  int count; /* from 1 to 16 frames */

  /* The decoded fractal code of each frame, or NULL where there is none. Never changed. */
  FscImage *const *attractors;

  /* NULL, or one a frame, each of which may be NULL. The layer applies them to what it returns. */
  FscPaddingMask *const *masks;
} FscBoundedGroup;

/* Codes what keeps the bound and the protected rectangle of `options`; without attractors there
 * must be a bound. `decoded` gets a new image for each frame, without metadata: what a decoder will
 * get, checked by fsc_bound_verify (). */
GBytes *fsc_bounded_encode (const FscBoundedGroup *group, FscImage *const *originals,
                            const FscEncodeOptions *options, FscImage **decoded,
                            FscContext *context, const FscProgress *progress, GError **error);

/* For one thread at a time. Safe on any bytes. */
typedef struct FscBoundedDecoder FscBoundedDecoder;

/* Reads only the header. Borrows the masks; of the attractors it asks only whether there are any.
 */
FscBoundedDecoder *fsc_bounded_decoder_new (GBytes *bytes, const FscBoundedGroup *group,
                                            FscContext *context, GError **error);

void fsc_bounded_decoder_free (FscBoundedDecoder *decoder);

/* Decodes the next `count` frames, whose attractors are `attractors`. A whole group goes to the
 * back end; fewer frames are decoded on the host, and are cancelled only before they start. A
 * cancelled call may be repeated. */
gboolean fsc_bounded_decoder_read (FscBoundedDecoder *decoder, int count,
                                   FscImage *const *attractors, FscImage **frames,
                                   const FscProgress *progress, GError **error);

/* How many frames have been read. */
int fsc_bounded_decoder_get_position (const FscBoundedDecoder *decoder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscBoundedDecoder, fsc_bounded_decoder_free)

G_END_DECLS
