/* Shows slides. Pictures in device memory are drawn by OpenGL. Those on the host are drawn by
 * cairo, which is faster than OpenGL in software. It emits "failed" (message) where neither can
 * draw. */
#pragma once

#include "ui/demonstration/slide.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_SLIDE_VIEW (fsc_slide_view_get_type ())
G_DECLARE_FINAL_TYPE (FscSlideView, fsc_slide_view, FSC, SLIDE_VIEW, GtkBin)

/* Once, before any slide with pictures. `demonstration` must last until the view is destroyed.
 * Where OpenGL fails, cairo takes over. */
void fsc_slide_view_set_demonstration (FscSlideView *self, const FscDemonstration *demonstration,
                                       gboolean opengl);

/* Takes `slide`. */
void fsc_slide_view_show (FscSlideView *self, FscSlide *slide);

/* "interop", "OpenGL" or "cairo". */
const char *fsc_slide_view_get_route (FscSlideView *self);

G_END_DECLS
