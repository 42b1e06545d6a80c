/* A section is a rectangle of a frame that the bounded layer codes on its own. */
#pragma once

#include "codec/bounded/levels.h"
#include "codec/version-1/bounded/bounded.h"

G_BEGIN_DECLS

/* What the sections of one frame share. */
typedef struct
{
  FscImage *frame;
  const FscV1Bound *bound;
  const FscLevels *levels;
  const FscProgress *progress;
} FscV1Layer;

/* Changes `area` of the frame. FALSE where the bytes end too early, or the job is cancelled. */
gboolean fsc_v1_section_decode (const FscV1Layer *layer, const FscRect *area, const guint8 *bytes,
                                gsize size);

G_END_DECLS
