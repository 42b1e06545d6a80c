/* The fractal code of a group of slices. docs/fractal-code.md specifies its bytes, which every back
 * end decodes to the same pixels. Slices are decoded when they are asked for, and kept. A group may
 * be used from several threads at once. */
#pragma once

#include "codec/fractal/bitstream/hierarchy.h"
#include "codec/fractal/code.h"

G_BEGIN_DECLS

typedef struct FscGroup FscGroup;

/* The most slices that a group of this shape has: as many as come to 2^24 samples, and at least 1.
 */
int fsc_group_get_max_length (const FscShape *shape);

/* Reads the header. `shape` and `count` are those that were encoded. Safe on any bytes. */
FscGroup *fsc_group_parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context,
                           GError **error);

FscGroup *fsc_group_ref (FscGroup *group);
void fsc_group_unref (FscGroup *group);

/* Slices count from 0 within the group. The image has no metadata. */
FscImage *fsc_group_decode (FscGroup *group, int slice, const FscProgress *progress,
                            GError **error);

/* The same for all slices, in larger batches. After a failure some may be set. */
gboolean fsc_group_decode_all (FscGroup *group, FscImage **frames, const FscProgress *progress,
                               GError **error);

/* About the memory that a group with a bounded layer takes once it is decoded; 0 for any other. */
gsize fsc_group_get_bounded_size_bytes (const FscGroup *group);

/* Decodes the slice's quadtrees, and leaves them in the back end's memory. */
FscCode *fsc_group_get_code (FscGroup *group, int slice, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscGroup, fsc_group_unref)

G_END_DECLS
