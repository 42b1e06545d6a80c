/* Draws a slide's pictures with OpenGL. Those in device memory reach their textures through
 * interop. Every call needs the same GL context current. */
#pragma once

#include "gpu/interop/gl-picture.h"
#include "ui/demonstration/slide.h"

G_BEGIN_DECLS

typedef struct FscSlideRenderer FscSlideRenderer;

/* Makes a texture of each picture of `demonstration`, so that no frame has to wait for one. */
FscSlideRenderer *fsc_slide_renderer_new (const FscDemonstration *demonstration, GError **error);

void fsc_slide_renderer_free (FscSlideRenderer *renderer);

gboolean fsc_slide_renderer_has_interop (const FscSlideRenderer *renderer);

/* Fills the current framebuffer, which has this size, with the background and the pictures. */
void fsc_slide_renderer_draw (FscSlideRenderer *renderer, const FscSlide *slide, int width,
                              int height);

G_END_DECLS
