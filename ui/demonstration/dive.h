/* The demonstration's zoom. Its pictures are drawn beforehand, one for each doubling, so that it
 * runs smoothly on any processor. */
#pragma once

#include "codec/zoom/magnifier.h"
#include "ui/demonstration/demonstration.h"

G_BEGIN_DECLS

/* From the largest square of the image to a few dozen pixels around (x, y), in a pane of
 * `pane_pixels`. A pixel of the image is `pixel_aspect` times as wide as it is high. Clear the dive
 * after a failure too. */
gboolean fsc_dive_init (FscDive *dive, FscMagnifier *magnifier, const FscShape *shape,
                        double pixel_aspect, double x, double y, double pane_pixels,
                        const FscProgress *progress, GError **error);

void fsc_dive_clear (FscDive *dive);

/* What is seen `way` along, from 0 to 1, and the pictures that cover it. */
FscArea fsc_dive_get_area (const FscDive *dive, double way);
const FscDiveLevel *fsc_dive_get_level (const FscDive *dive, double way);

G_END_DECLS
