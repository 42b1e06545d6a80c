/* A group's frames as the encoder sees them: in working values, at every level. */
#pragma once

#include "codec/stack/pixel.h"

/* For each level, the planes of every slice and channel. */
typedef struct
{
  FscStackLayout layout;
  gint16 *planes[FSC_STACK_LEVELS];
} FscStackPyramid;

/* The levels below `levels`, with their values not set. */
FscStackPyramid *fsc_stack_pyramid_new (const FscStackLayout *layout, int levels, GError **error);

/* Chooses the layout's range and precision. Padding is painted over, so that it costs no bits. */
FscStackPyramid *fsc_stack_pyramid_analyse (FscImage *const *frames, int count, FscContext *context,
                                            GError **error);

void fsc_stack_pyramid_free (FscStackPyramid *pyramid);

FscStackPatch fsc_stack_pyramid_get_plane (const FscStackPyramid *pyramid, int level, int slice,
                                           int channel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscStackPyramid, fsc_stack_pyramid_free)
