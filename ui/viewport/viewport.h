/* The widget that shows a slice, with the models behind it. It takes the keyboard focus when
 * clicked. It emits "path-changed" () when pictures reach it in another way. */
#pragma once

#include "ui/viewport/overlay.h"
#include "ui/viewport/scene.h"

G_BEGIN_DECLS

#define FSC_TYPE_VIEWPORT (fsc_viewport_get_type ())
G_DECLARE_FINAL_TYPE (FscViewport, fsc_viewport, FSC, VIEWPORT, GtkGLArea)

/* `store` must outlive it. */
FscViewport *fsc_viewport_new (FscStore *store);

/* All the same for the life of the viewport. */
FscViewportModel *fsc_viewport_get_model (FscViewport *self);
FscViewState *fsc_viewport_get_view_state (FscViewport *self);
FscPlayback *fsc_viewport_get_playback (FscViewport *self);

/* The actions that are the window's while this viewport is active. All viewports have the same. */
GActionMap *fsc_viewport_get_actions (FscViewport *self);

/* Keeps a reference until the viewport is destroyed. A later overlay draws above an earlier one,
 * and is offered events first. */
void fsc_viewport_add_overlay (FscViewport *self, FscOverlay *overlay);

/* The cursor over the image, by its CSS name, which must be a constant; NULL for the usual one. */
void fsc_viewport_set_cursor (FscViewport *self, const char *name);

/* Gives their number, which is 0 while no slice is on screen. */
int fsc_viewport_get_panes (FscViewport *self, FscPane panes[FSC_MAX_PANES]);

/* Where everything is now. */
const FscPaneLayout *fsc_viewport_get_layout (FscViewport *self);

/* NULL unless it is realised and has OpenGL. */
FscScene *fsc_viewport_get_scene (FscViewport *self);

/* Whether the last drawing was the final one: nothing is moving or still being refined. */
gboolean fsc_viewport_is_settled (FscViewport *self);

/* The view as it is now, with overlays and labels, as an image surface in device pixels. */
cairo_surface_t *fsc_viewport_snapshot (FscViewport *self);

G_END_DECLS
