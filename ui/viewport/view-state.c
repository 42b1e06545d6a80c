#include "ui/viewport/view-state.h"

#include "codec/base/limits.h"

#include <math.h>

#define LEAST_LOUPE_POWER 1.5
#define MOST_LOUPE_POWER 16.0
#define FIRST_LOUPE_POWER 4.0

/* The user may zoom out to this share of the fitted or the actual size, whichever is less. */
#define LEAST_ZOOM_SHARE 0.5

struct _FscViewState
{
  GObject parent;
  FscViewportModel *model;
  FscViewChoices choices;
  gboolean has_display; /* the user's, in place of the file's */
  FscDisplay display;
  cairo_matrix_t turns;
  int width, height;
  FscFlight flight;
  gboolean fitted; /* the flight ends where the image fits, whatever the size of the pane */
};

G_DEFINE_FINAL_TYPE (FscViewState, fsc_view_state, G_TYPE_OBJECT)

enum
{
  PROP_COMPARISON = 1,
  PROP_MAGNIFIER,
  PROP_SECOND_MAGNIFIER,
  PROP_INVERTED,
  PROP_OVERLAYS,
  PROP_LOUPE,
  N_PROPS,
};

static GParamSpec *properties[N_PROPS];
static guint changed_signal;

static void
changed (FscViewState *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static const FscImage *
get_image (FscViewState *self)
{
  FscSlice *slice = self->model->slice;

  return slice ? fsc_slice_get_image (slice) : NULL;
}

static FscCamera
get_fitted_camera (FscViewState *self)
{
  const FscImage *image = get_image (self);

  if (!image)
    return (FscCamera){ .zoom = 1 };
  return (FscCamera){ image->shape.width / 2.0, image->shape.height / 2.0,
                      fsc_view_state_get_fit_zoom (self) };
}

static FscFlight
get_flight (FscViewState *self)
{
  FscFlight flight = self->flight;

  if (self->fitted)
    flight.to = get_fitted_camera (self);
  return flight;
}

static double
limit_zoom (FscViewState *self, double zoom)
{
  double least = LEAST_ZOOM_SHARE * fmin (fsc_view_state_get_fit_zoom (self), 1);

  return CLAMP (zoom, least, FSC_MAX_SCALE);
}

static void
clear_substitutes (FscViewState *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->choices.substitutes); i++)
    g_clear_pointer (&self->choices.substitutes[i], fsc_image_unref);
}

static void
on_series_changed (FscViewState *self)
{
  fsc_view_state_reset (self, 0);
}

/* The window stays. */
static void
on_plane_changed (FscViewState *self)
{
  cairo_matrix_init_identity (&self->turns);
  fsc_view_state_fit (self, 0);
}

static void
on_slice_changed (FscViewState *self)
{
  clear_substitutes (self);
  changed (self);
}

static void
fsc_view_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  const FscViewChoices *choices = &FSC_VIEW_STATE (object)->choices;

  if (id == PROP_COMPARISON)
    g_value_set_enum (value, choices->comparison);
  else if (id == PROP_MAGNIFIER)
    g_value_set_enum (value, choices->magnifier);
  else if (id == PROP_SECOND_MAGNIFIER)
    g_value_set_enum (value, choices->second_magnifier);
  else if (id == PROP_OVERLAYS)
    g_value_set_boolean (value, choices->overlays);
  else
    g_value_set_boolean (value, id == PROP_INVERTED ? choices->inverted : choices->loupe);
}

static void
fsc_view_state_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  FscViewState *self = FSC_VIEW_STATE (object);

  if (id == PROP_COMPARISON)
    self->choices.comparison = g_value_get_enum (value);
  else if (id == PROP_MAGNIFIER)
    self->choices.magnifier = g_value_get_enum (value);
  else if (id == PROP_SECOND_MAGNIFIER)
    self->choices.second_magnifier = g_value_get_enum (value);
  else if (id == PROP_OVERLAYS)
    self->choices.overlays = g_value_get_boolean (value);
  else if (id == PROP_INVERTED)
    self->choices.inverted = g_value_get_boolean (value);
  else
    self->choices.loupe = g_value_get_boolean (value);
  /* A magnifier is never at first compared with itself. */
  if (id == PROP_COMPARISON && self->choices.comparison == FSC_COMPARISON_MAGNIFIERS
      && self->choices.magnifier == self->choices.second_magnifier)
    g_object_set (self, "second-magnifier",
                  self->choices.magnifier == FSC_MAGNIFICATION_LANCZOS ? FSC_MAGNIFICATION_FRACTAL
                                                                       : FSC_MAGNIFICATION_LANCZOS,
                  NULL);
  changed (self);
}

static void
fsc_view_state_finalize (GObject *object)
{
  FscViewState *self = FSC_VIEW_STATE (object);

  clear_substitutes (self);
  g_object_unref (self->model);
  G_OBJECT_CLASS (fsc_view_state_parent_class)->finalize (object);
}

static void
fsc_view_state_class_init (FscViewStateClass *class)
{
  static const GEnumValue comparisons[] = {
    { FSC_COMPARISON_RECONSTRUCTION, "reconstruction", "reconstruction" },
    { FSC_COMPARISON_ORIGINAL, "original", "original" },
    { FSC_COMPARISON_SIDE_BY_SIDE, "side-by-side", "side-by-side" },
    { FSC_COMPARISON_WIPE, "wipe", "wipe" },
    { FSC_COMPARISON_FLICKER, "flicker", "flicker" },
    { FSC_COMPARISON_DIFFERENCE, "difference", "difference" },
    { FSC_COMPARISON_MAGNIFIERS, "magnifiers", "magnifiers" },
    { 0 },
  };
  static const GEnumValue magnifications[] = {
    { FSC_MAGNIFICATION_FRACTAL, "fractal", "fractal" },
    { FSC_MAGNIFICATION_STORED_CODE, "stored-code", "stored-code" },
    { FSC_MAGNIFICATION_LANCZOS, "lanczos", "lanczos" },
    { FSC_MAGNIFICATION_PIXELS, "pixels", "pixels" },
    { 0 },
  };
  GType comparison = g_enum_register_static ("FscComparison", comparisons);
  GType magnification = g_enum_register_static ("FscMagnification", magnifications);
  GObjectClass *object_class = G_OBJECT_CLASS (class);

  object_class->get_property = fsc_view_state_get_property;
  object_class->set_property = fsc_view_state_set_property;
  object_class->finalize = fsc_view_state_finalize;
  properties[PROP_COMPARISON] = g_param_spec_enum (
      "comparison", NULL, NULL, comparison, FSC_COMPARISON_RECONSTRUCTION, G_PARAM_READWRITE);
  properties[PROP_MAGNIFIER] = g_param_spec_enum ("magnifier", NULL, NULL, magnification,
                                                  FSC_MAGNIFICATION_LANCZOS, G_PARAM_READWRITE);
  properties[PROP_SECOND_MAGNIFIER] = g_param_spec_enum (
      "second-magnifier", NULL, NULL, magnification, FSC_MAGNIFICATION_LANCZOS, G_PARAM_READWRITE);
  properties[PROP_INVERTED]
      = g_param_spec_boolean ("inverted", NULL, NULL, FALSE, G_PARAM_READWRITE);
  properties[PROP_OVERLAYS]
      = g_param_spec_boolean ("overlays", NULL, NULL, TRUE, G_PARAM_READWRITE);
  properties[PROP_LOUPE] = g_param_spec_boolean ("loupe", NULL, NULL, FALSE, G_PARAM_READWRITE);
  g_object_class_install_properties (object_class, N_PROPS, properties);
  changed_signal = g_signal_new ("changed", FSC_TYPE_VIEW_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
fsc_view_state_init (FscViewState *self)
{
  self->choices.magnifier = self->choices.second_magnifier = FSC_MAGNIFICATION_LANCZOS;
  self->choices.loupe_power = FIRST_LOUPE_POWER;
  self->choices.divider = 0.5;
  self->width = self->height = 1;
  self->fitted = self->choices.overlays = TRUE;
  cairo_matrix_init_identity (&self->turns);
}

FscViewState *
fsc_view_state_new (FscViewportModel *model)
{
  FscViewState *self = g_object_new (FSC_TYPE_VIEW_STATE, NULL);

  self->model = g_object_ref (model);
  fsc_follow (model, "series-changed", on_series_changed, self);
  fsc_follow (model, "plane-changed", on_plane_changed, self);
  fsc_follow (model, "slice-changed", on_slice_changed, self);
  return self;
}

const FscViewChoices *
fsc_view_state_get_choices (FscViewState *self)
{
  return &self->choices;
}

FscComparison
fsc_view_state_get_comparison (FscViewState *self)
{
  FscSlice *slice = self->model->slice;

  if (!slice || (slice->original && slice->reconstruction)
      || self->choices.comparison == FSC_COMPARISON_MAGNIFIERS)
    return self->choices.comparison;
  return slice->original ? FSC_COMPARISON_ORIGINAL : FSC_COMPARISON_RECONSTRUCTION;
}

void
fsc_view_state_set_divider (FscViewState *self, double share)
{
  self->choices.divider = CLAMP (share, 0, 1);
  changed (self);
}

void
fsc_view_state_set_loupe_power (FscViewState *self, double power)
{
  self->choices.loupe_power = CLAMP (power, LEAST_LOUPE_POWER, MOST_LOUPE_POWER);
  changed (self);
}

FscDisplay
fsc_view_state_get_display (FscViewState *self)
{
  FscSlice *slice = self->model->slice;
  FscDisplay display = slice && !self->has_display ? slice->display : self->display;

  display.invert = self->choices.inverted;
  display.hide_overlays = !self->choices.overlays;
  return display;
}

void
fsc_view_state_set_display (FscViewState *self, const FscDisplay *display)
{
  self->has_display = display != NULL;
  if (display)
    self->display = *display;
  if (display && display->invert != self->choices.inverted)
    g_object_set (self, "inverted", display->invert, NULL);
  else
    changed (self);
}

FscCamera
fsc_view_state_get_camera (FscViewState *self)
{
  FscFlight flight = get_flight (self);

  return fsc_flight_get_camera (&flight);
}

double
fsc_view_state_get_fit_zoom (FscViewState *self)
{
  const FscImage *image = get_image (self);

  if (!image)
    return 1;

  cairo_matrix_t orientation = fsc_view_state_get_orientation (self);
  int panes = fsc_view_state_get_comparison (self) == FSC_COMPARISON_SIDE_BY_SIDE ? 2 : 1;
  double width = image->shape.width, height = image->shape.height;

  cairo_matrix_transform_distance (&orientation, &width, &height);
  return fmin (fmin (self->width / (panes * fabs (width)), self->height / fabs (height)),
               FSC_MAX_SCALE);
}

void
fsc_view_state_fly_to (FscViewState *self, FscCamera camera, double seconds)
{
  const FscImage *image = get_image (self);

  if (!image)
    return;
  camera.x = CLAMP (camera.x, 0, image->shape.width);
  camera.y = CLAMP (camera.y, 0, image->shape.height);
  camera.zoom = limit_zoom (self, camera.zoom);
  self->flight = (FscFlight){ fsc_view_state_get_camera (self), camera, seconds };
  self->fitted = FALSE;
  changed (self);
}

void
fsc_view_state_fit (FscViewState *self, double seconds)
{
  self->flight = (FscFlight){ .from = fsc_view_state_get_camera (self), .seconds = seconds };
  self->fitted = TRUE;
  changed (self);
}

gboolean
fsc_view_state_is_flying (FscViewState *self)
{
  return !fsc_flight_has_landed (&self->flight);
}

void
fsc_view_state_zoom_about (FscViewState *self, double factor, double x, double y, double seconds)
{
  double zoom = limit_zoom (self, get_flight (self).to.zoom * factor);

  fsc_view_state_fly_to (self, fsc_camera_zoom_about (fsc_view_state_get_camera (self), zoom, x, y),
                         seconds);
}

void
fsc_view_state_reorient (FscViewState *self, const cairo_matrix_t *change)
{
  cairo_matrix_multiply (&self->turns, &self->turns, change);
  changed (self);
}

cairo_matrix_t
fsc_view_state_get_orientation (FscViewState *self)
{
  const FscImage *image = get_image (self);
  const FscGeometry *geometry = &fsc_meta_or_default (image ? image->meta : NULL)->geometry;
  double shorter = fmin (geometry->spacing_x, geometry->spacing_y);
  cairo_matrix_t orientation = self->turns;

  cairo_matrix_scale (&orientation, geometry->spacing_x / shorter, geometry->spacing_y / shorter);
  return orientation;
}

void
fsc_view_state_reset (FscViewState *self, double seconds)
{
  self->has_display = FALSE;
  self->choices.divider = 0.5;
  cairo_matrix_init_identity (&self->turns);
  fsc_view_state_fit (self, seconds);
  g_object_set (self, "inverted", FALSE, NULL);
}

void
fsc_view_state_set_size (FscViewState *self, int width, int height)
{
  if (width == self->width && height == self->height)
    return;
  self->width = MAX (width, 1);
  self->height = MAX (height, 1);
  changed (self);
}

void
fsc_view_state_advance (FscViewState *self, double seconds)
{
  if (!fsc_view_state_is_flying (self))
    return;
  self->flight.elapsed_seconds += seconds;
  changed (self);
}

void
fsc_view_state_set_substitutes (FscViewState *self, FscImage *original, FscImage *reconstruction)
{
  FscImage *first = original ? fsc_image_ref (original) : NULL;
  FscImage *second = reconstruction ? fsc_image_ref (reconstruction) : NULL;

  clear_substitutes (self);
  self->choices.substitutes[0] = first;
  self->choices.substitutes[1] = second;
  changed (self);
}
