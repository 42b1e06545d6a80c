/* The part of a frame that shows the patient: all but the padding and the air around the body. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* A byte a pixel, 1 in the body, for g_free (). Air is what is dark and joined to the frame's edge
 * or to padding, so lungs and sinuses that the body encloses belong to it. In Hounsfield units dark
 * is below -500. Elsewhere it is the lowest tenth of the frame's range, and only where the
 * histogram has a peak there; a frame without one is all body. */
guint8 *fsc_body_find (const FscImage *image);

G_END_DECLS
