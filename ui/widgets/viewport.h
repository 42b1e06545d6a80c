/* The widget that shows the slice. It takes the keyboard focus when clicked. It emits
 * "failed" (message) where it cannot draw, and "path-changed" (). */
#pragma once

#include "ui/render/scene.h"
#include "ui/widgets/overlay.h"

G_BEGIN_DECLS

#define FSC_TYPE_VIEWPORT (fsc_viewport_get_type ())
G_DECLARE_FINAL_TYPE (FscViewport, fsc_viewport, FSC, VIEWPORT, GtkGLArea)

/* Once, before it is shown. */
void fsc_viewport_bind (FscViewport *self, FscDocument *document, FscViewState *view,
                        FscPlayback *playback);

/* Keeps a reference until the viewport is destroyed. A later overlay draws above an earlier one,
 * and is offered events first. */
void fsc_viewport_add_overlay (FscViewport *self, FscOverlay *overlay);

/* The cursor over the image, by its CSS name, which must be a constant; NULL for the usual one. */
void fsc_viewport_set_cursor (FscViewport *self, const char *name);

/* Gives their number, which is 0 while no slice is on screen. */
int fsc_viewport_get_panes (FscViewport *self, FscPane panes[FSC_MAX_PANES]);

/* Where everything is now. */
const FscLayout *fsc_viewport_get_layout (FscViewport *self);

/* NULL unless it is realised and has OpenGL. */
FscScene *fsc_viewport_get_scene (FscViewport *self);

/* Whether the last drawing was the final one: nothing is moving or still being refined. */
gboolean fsc_viewport_is_settled (FscViewport *self);

/* The view as it is now, with overlays and labels, as an image surface in device pixels. */
cairo_surface_t *fsc_viewport_snapshot (FscViewport *self);

G_END_DECLS
