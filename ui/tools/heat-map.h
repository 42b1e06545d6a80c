/* The loss of texture as colours on the image: clear where none is lost, then through purple and
 * orange to yellow. Lightness rises all the way, so the scale needs no eye for hue. */
#pragma once

#include "codec/image/image.h"
#include "ui/viewport/pane.h"

G_BEGIN_DECLS

/* From what fsc_texture_map_loss () gives. */
cairo_surface_t *fsc_heat_map_new (const FscImage *loss);

/* Lays it on a frame of `shape`, and adds the legend. */
void fsc_heat_map_draw (cairo_t *cr, const FscPane *pane, cairo_surface_t *map,
                        const FscShape *shape);

G_END_DECLS
