/* How the slice is shown: window, zoom, orientation, comparison and magnifier. All panes share it.
 * It emits "changed" () after any change. Properties, which notify as well: "comparison",
 * "magnifier" and "second-magnifier" (enumerations); "inverted" and "loupe" (booleans). */
#pragma once

#include "codec/image/display.h"
#include "ui/model/document.h"

G_BEGIN_DECLS

/* Where the slice lacks the images for one, the one image that it has is shown. */
typedef enum
{
  FSC_COMPARISON_RECONSTRUCTION,
  FSC_COMPARISON_ORIGINAL,
  FSC_COMPARISON_SIDE_BY_SIDE,
  FSC_COMPARISON_WIPE,
  FSC_COMPARISON_FLICKER,
  FSC_COMPARISON_DIFFERENCE,
  FSC_COMPARISON_MAGNIFIERS, /* one image, with two magnifiers across the divider */
} FscComparison;

typedef enum
{
  FSC_MAGNIFICATION_FRACTAL,
  FSC_MAGNIFICATION_STORED_CODE,
  FSC_MAGNIFICATION_LANCZOS,
  FSC_MAGNIFICATION_PIXELS,
} FscMagnification;

#define FSC_TYPE_VIEW_STATE (fsc_view_state_get_type ())
G_DECLARE_FINAL_TYPE (FscViewState, fsc_view_state, FSC, VIEW_STATE, GObject)

/* The window in force for the slice on screen, and whether it is inverted. */
FscDisplay fsc_view_state_get_display (FscViewState *self);

/* Sets them for every slice of the series; NULL goes back to the file's own. */
void fsc_view_state_set_display (FscViewState *self, const FscDisplay *display);

/* The image point in the middle of each pane, and the zoom, in device pixels to an image pixel.
 * With non-square pixels the zoom counts their shorter side. */
typedef struct
{
  double x, y;
  double zoom;
} FscCamera;

FscCamera fsc_view_state_get_camera (FscViewState *self);

/* The zoom at which the whole image fits a pane. */
double fsc_view_state_get_fit_zoom (FscViewState *self);

/* Goes there in an eased flight of `seconds`, or at once for 0. The zoom is kept within limits. */
void fsc_view_state_fly_to (FscViewState *self, FscCamera camera, double seconds);
void fsc_view_state_fit (FscViewState *self, double seconds);
gboolean fsc_view_state_is_flying (FscViewState *self);

/* Shows other images, such as texture codes, in place of the slice's own, until the slice changes
 * or both are NULL. Each is centred on the frame and drawn as plain pixels, from black at its
 * shape's lowest value to white at its highest. */
void fsc_view_state_set_substitutes (FscViewState *self, FscImage *original,
                                     FscImage *reconstruction);

G_END_DECLS
