/* How the slice is shown: window, zoom, orientation, comparison and magnifier. All panes share it.
 * It emits "changed" () after any change. Properties, which notify as well: "comparison",
 * "magnifier" and "second-magnifier" (enumerations); "inverted", "overlays" and "loupe" (booleans).
 */
#pragma once

#include "ui/viewport/camera.h"
#include "ui/viewport/viewport-model.h"

#include <cairo.h>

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

/* How long the flight takes that answers a key, a button or the wheel. */
#define FSC_HOP_SECONDS 0.25

#define FSC_TYPE_VIEW_STATE (fsc_view_state_get_type ())
G_DECLARE_FINAL_TYPE (FscViewState, fsc_view_state, FSC, VIEW_STATE, GObject)

/* The choices that the properties hold, and those that the pointer makes. */
typedef struct
{
  FscComparison comparison;
  FscMagnification magnifier;
  FscMagnification second_magnifier; /* left of the divider, where two are compared */
  gboolean inverted;
  gboolean overlays; /* the overlay planes of the file show */
  gboolean loupe;
  double loupe_power;
  double divider;           /* its place, as a share of the pane's width */
  FscImage *substitutes[2]; /* for the original and for the reconstruction; or NULL */
} FscViewChoices;

FscViewState *fsc_view_state_new (FscViewportModel *model);

const FscViewChoices *fsc_view_state_get_choices (FscViewState *self);

/* The chosen comparison, if the slice on screen has the images for it. */
FscComparison fsc_view_state_get_comparison (FscViewState *self);

/* Both keep the value within its limits. */
void fsc_view_state_set_divider (FscViewState *self, double share);
void fsc_view_state_set_loupe_power (FscViewState *self, double power);

/* The window in force for the slice on screen, and whether it is inverted. */
FscDisplay fsc_view_state_get_display (FscViewState *self);

/* Sets them for every slice of the series; NULL goes back to the file's own. */
void fsc_view_state_set_display (FscViewState *self, const FscDisplay *display);

FscCamera fsc_view_state_get_camera (FscViewState *self);

/* The zoom at which the whole image fits a pane. */
double fsc_view_state_get_fit_zoom (FscViewState *self);

/* Goes there in an eased flight of `seconds`, or at once for 0. The zoom is kept within limits. */
void fsc_view_state_fly_to (FscViewState *self, FscCamera camera, double seconds);
void fsc_view_state_fit (FscViewState *self, double seconds);
gboolean fsc_view_state_is_flying (FscViewState *self);

/* Multiplies the zoom that the camera is bound for, keeping the image point (x, y) in place. */
void fsc_view_state_zoom_about (FscViewState *self, double factor, double x, double y,
                                double seconds);

/* Turns or mirrors what is on the screen, by a matrix of quarter turns and flips. */
void fsc_view_state_reorient (FscViewState *self, const cairo_matrix_t *change);

/* From image offsets to screen offsets at zoom 1: pixel aspect, turns and flips. */
cairo_matrix_t fsc_view_state_get_orientation (FscViewState *self);

/* Back to the fitted, upright image in the file's own window. */
void fsc_view_state_reset (FscViewState *self, double seconds);

/* For the viewport: the size of all panes together in device pixels, and the passing of time. */
void fsc_view_state_set_size (FscViewState *self, int width, int height);
void fsc_view_state_advance (FscViewState *self, double seconds);

/* Shows other images, such as texture codes, in place of the slice's own, until the slice changes
 * or both are NULL. Each is centred on the frame and drawn as plain pixels, from black at its
 * shape's lowest value to white at its highest. */
void fsc_view_state_set_substitutes (FscViewState *self, FscImage *original,
                                     FscImage *reconstruction);

G_END_DECLS
