/* A section is a rectangle of a frame that the bounded layer codes on its own. */
#pragma once

#include "codec/version-1/bounded/levels.h"

G_BEGIN_DECLS

/* What the sections of one frame share. */
typedef struct
{
  const FscImage *original; /* NULL when decoding */
  FscImage *frame;
  const FscV1Bound *bound;
  const FscV1Levels *levels;
  const FscProgress *progress;
} FscV1Layer;

/* Both change `area` of the layer's frame, and leave it as nonsense if the job is cancelled. */
GBytes *fsc_v1_section_encode (const FscV1Layer *layer, const FscRect *area);

/* FALSE where the bytes end too early. */
gboolean fsc_v1_section_decode (const FscV1Layer *layer, const FscRect *area, const guint8 *bytes,
                                gsize size);

G_END_DECLS
