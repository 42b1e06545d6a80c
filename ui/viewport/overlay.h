/* Something that draws over the image, and may take the pointer from the viewport. It asks for
 * a new drawing with gtk_widget_queue_draw () on the viewport.
 *
 * The viewport has labels of its own at the top centre and the bottom centre, from 34 to 56 pixels
 * in from the edge. */
#pragma once

#include "ui/viewport/pane-layout.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_OVERLAY (fsc_overlay_get_type ())
G_DECLARE_INTERFACE (FscOverlay, fsc_overlay, FSC, OVERLAY, GObject)

/* All are optional, and are called only while a slice is on screen. */
struct _FscOverlayInterface
{
  GTypeInterface parent;

  /* Called for each pane, in widget coordinates and clipped to the pane; the state of `cr` is
   * restored afterwards. To lay colours on the image, transform by `pane->to_widget` and paint. */
  void (*draw) (FscOverlay *self, cairo_t *cr, const FscPane *pane);

  /* The same for the overview and the loupe, which show the image again at another scale. */
  void (*draw_inset) (FscOverlay *self, cairo_t *cr, const FscPaneRegion *inset);

  /* Gets button presses and releases, motion, scrolling and leaving before the viewport does;
   * TRUE takes the event. (x, y) is the pointer in image coordinates. A drag stays with the pane
   * where it began, and with the overlay that took its press. */
  gboolean (*handle_event) (FscOverlay *self, const GdkEvent *event, const FscPane *pane, double x,
                            double y);
};

G_END_DECLS
