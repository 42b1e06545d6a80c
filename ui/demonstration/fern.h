/* Barnsley's fern, a start image that looks like no scan. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* Light on dark, grey, of 8 bits. */
FscImage *fsc_fern_new (int width, int height, GError **error);

G_END_DECLS
