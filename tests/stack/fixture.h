/* Generated stacks and views, for the tests of the stack codec. */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/stack/stack.h"
#include "tests/support/support.h"

/* An array of FscImage: a phantom that drifts from slice to slice, with noise of its own in each.
 */
GPtrArray *fsc_test_stack_new (FscShape shape, int slices, guint32 seed);

/* Makes the corners of each frame padding, with the `count` lowest values of the shape. */
void fsc_test_stack_pad (GPtrArray *frames, int count);

/* Case `index` of a list of awkward stacks, or NULL after the last. */
GPtrArray *fsc_test_stack_new_case (int index);

GBytes *fsc_test_stack_encode (const GPtrArray *frames, FscTarget goal, FscContext *context);

/* At a step that uses zeros, entries and the lattice alike. */
GBytes *fsc_test_stack_encode_quickly (const GPtrArray *frames);

FscStackGroup *fsc_test_stack_parse (GBytes *bytes, const GPtrArray *frames, FscContext *context);

FscDifference fsc_test_stack_measure (GBytes *bytes, const GPtrArray *frames, FscContext *context);

/* Of any level, aligned or not, inside the frame or over its edge. */
FscView fsc_test_random_view (const FscShape *shape);

/* In host memory. */
FscPicture *fsc_test_stack_draw (const FscStackGroup *group, int slice, const FscView *view);

static inline const FscShape *
fsc_test_stack_get_shape (const GPtrArray *frames)
{
  return &((const FscImage *)frames->pdata[0])->shape;
}
