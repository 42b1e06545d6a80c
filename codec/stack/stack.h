/* The stack codec: predictive hierarchical vector quantisation of a group of consecutive slices.
 * A stack is stored as independent groups, so that both ends stream. docs/stack-codec.md specifies
 * a group's bytes. Every back end decodes them to the same pixels. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/base/options.h"
#include "codec/base/progress.h"

G_BEGIN_DECLS

#define FSC_STACK_MAX_SLICES 16 /* of one group */

/* A parsed group: indices and codebooks in the memory of one back end. It is read-only, and may be
 * used from several threads at once. */
typedef struct FscStackGroup FscStackGroup;

/* The number of slices to put in a group: as many as keep its frames within 128 MiB, and at least
 * one. The last group of a stack may have fewer. */
int fsc_stack_get_group_length (const FscShape *shape);

/* Encodes a group at one step after another. Steps are in stored values. */
typedef struct FscStackEncoder FscStackEncoder;

/* Borrows `count` frames of one shape, at most the group length. */
FscStackEncoder *fsc_stack_encoder_new (FscImage *const *frames, int count, FscContext *context,
                                        GError **error);
void fsc_stack_encoder_free (FscStackEncoder *encoder);

/* The group's bytes and summed squared error; of a large group, from a sample. */
gboolean fsc_stack_encoder_estimate (FscStackEncoder *encoder, double step, double *bytes,
                                     double *squared_error, const FscProgress *progress,
                                     GError **error);

/* To learn what was kept, parse the result and decode its slices. */
GBytes *fsc_stack_encoder_encode (FscStackEncoder *encoder, double step,
                                  const FscProgress *progress, GError **error);

/* The same in one call. `goal` is of kind FSC_TARGET_STEP; `step` (optional) receives its value. */
GBytes *fsc_stack_encode (FscImage *const *frames, int count, FscTarget goal, FscContext *context,
                          double *step, const FscProgress *progress, GError **error);

/* Makes bits dearer in the last `share` of each stream, from now on. */
void fsc_stack_encoder_ease (FscStackEncoder *encoder, double share);

/* Undoes the entropy coding, on all cores, and moves the result into the memory of `context`.
 * `shape` and `count` are those that were encoded, which the caller stores. Safe on any bytes. */
FscStackGroup *fsc_stack_group_parse (GBytes *bytes, const FscShape *shape, int count,
                                      FscContext *context, GError **error);

FscStackGroup *fsc_stack_group_ref (FscStackGroup *group);
void fsc_stack_group_unref (FscStackGroup *group);

/* What the group holds of its back end's memory. On a device it holds next to none of the host's.
 */
gsize fsc_stack_group_get_size_bytes (const FscStackGroup *group);

/* Slices count from 0 within the group. The image has no metadata. */
FscImage *fsc_stack_group_decode (const FscStackGroup *group, int slice, GError **error);

/* Decodes only what `view` shows, at the coarsest level that its scale allows, into a picture of
 * the group's back end. Whole pixels at scale 1 are those of fsc_stack_group_decode (); other views
 * are interpolated linearly, and averaged where they shrink. Beyond the frame its edge repeats. */
FscPicture *fsc_stack_group_draw (const FscStackGroup *group, int slice, const FscView *view,
                                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscStackEncoder, fsc_stack_encoder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscStackGroup, fsc_stack_group_unref)

G_END_DECLS
