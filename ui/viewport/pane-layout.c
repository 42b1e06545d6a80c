#include "ui/viewport/pane-layout.h"

#include "codec/base/limits.h"

#include <math.h>

#define DIVIDER_REACH 12
#define LOUPE_RADIUS 130
#define OVERVIEW_SIDE 120
#define OVERVIEW_MARGIN 12
#define OVERVIEW_RISE 96 /* above the bottom edge, clear of the corner text */

/* The overview appears once the zoom is this many times that which fits. */
#define OVERVIEW_FROM_FIT 1.3

/* The pane that has the camera's point in the middle of `area`. The image's origin falls between
 * device pixels, so that a picture drawn at the screen's resolution is not resampled. */
static FscPane
make_pane (const FscPaneLayout *layout, FscViewState *view, cairo_rectangle_t area,
           FscCamera camera)
{
  FscPane pane = { area, fsc_view_state_get_orientation (view), .count = 1 };
  double factor = layout->scale_factor;

  cairo_matrix_scale (&pane.to_widget, camera.zoom / factor, camera.zoom / factor);
  cairo_matrix_transform_distance (&pane.to_widget, &camera.x, &camera.y);
  pane.to_widget.x0 = round ((area.x + area.width / 2 - camera.x) * factor) / factor;
  pane.to_widget.y0 = round ((area.y + area.height / 2 - camera.y) * factor) / factor;
  pane.to_image = pane.to_widget;
  cairo_matrix_invert (&pane.to_image);
  return pane;
}

static void
place_panes (FscPaneLayout *layout, FscViewState *view, const FscSlice *slice)
{
  FscComparison comparison = layout->comparison;
  gboolean apart = comparison == FSC_COMPARISON_SIDE_BY_SIDE;

  layout->n_panes = apart ? 2 : 1;
  for (int i = 0, width = layout->width / layout->n_panes; i < layout->n_panes; i++)
    {
      FscPane *pane = &layout->panes[i];
      cairo_rectangle_t area = { i * (layout->width - width), 0, width, layout->height };

      *pane = make_pane (layout, view, area, fsc_view_state_get_camera (view));
      pane->index = i;
      pane->count = layout->n_panes;
      if (comparison == FSC_COMPARISON_MAGNIFIERS)
        {
          pane->shows_reconstruction = slice->reconstruction != NULL;
          pane->shows_original = !pane->shows_reconstruction;
          continue;
        }
      pane->shows_original = apart ? i == 0 : comparison != FSC_COMPARISON_RECONSTRUCTION;
      pane->shows_reconstruction = apart ? i == 1 : comparison != FSC_COMPARISON_ORIGINAL;
    }
}

static void
place_regions (FscPaneLayout *layout, FscViewState *view)
{
  FscPaneRegion *left = &layout->regions[0], *right = &layout->regions[1];

  layout->n_regions = layout->n_panes;
  for (int i = 0; i < layout->n_panes; i++)
    layout->regions[i] = (FscPaneRegion){ layout->panes[i], layout->panes[i].area,
                                          !layout->panes[i].shows_reconstruction };
  if (layout->comparison == FSC_COMPARISON_FLICKER)
    left->is_original = layout->flicker_on_original;

  layout->has_divider = layout->comparison == FSC_COMPARISON_WIPE
                        || layout->comparison == FSC_COMPARISON_MAGNIFIERS;
  if (!layout->has_divider)
    return;
  layout->divider_x = round (fsc_view_state_get_choices (view)->divider * layout->width);
  layout->n_regions = 2;
  *right = *left;
  left->clip.width = right->clip.x = layout->divider_x;
  right->clip.width -= layout->divider_x;
  if (layout->comparison == FSC_COMPARISON_WIPE)
    left->is_original = TRUE;
  else
    left->is_second = TRUE;
}

static void
place_loupe (FscPaneLayout *layout, FscViewState *view)
{
  const FscViewChoices *choices = fsc_view_state_get_choices (view);
  double x = round (layout->pointer_x), y = round (layout->pointer_y);
  const FscPaneRegion *under
      = &layout->regions[layout->n_regions > 1 && x >= layout->regions[1].clip.x];
  cairo_rectangle_t area
      = { x - LOUPE_RADIUS, y - LOUPE_RADIUS, 2 * LOUPE_RADIUS, 2 * LOUPE_RADIUS };
  FscCamera camera
      = { x, y,
          fmin (fsc_view_state_get_camera (view).zoom * choices->loupe_power, FSC_MAX_SCALE) };

  layout->has_loupe = choices->loupe && layout->has_pointer;
  cairo_matrix_transform_point (&under->pane.to_image, &camera.x, &camera.y);
  layout->loupe = (FscPaneRegion){ make_pane (layout, view, area, camera), area, under->is_original,
                                   under->is_second };
}

static void
place_overview (FscPaneLayout *layout, FscViewState *view)
{
  cairo_matrix_t orientation = fsc_view_state_get_orientation (view);
  cairo_rectangle_t frame = { 0, 0, layout->shape.width, layout->shape.height };
  cairo_rectangle_t turned = fsc_rectangle_transform (frame, &orientation);
  double shrink = OVERVIEW_SIDE / fmax (turned.width, turned.height);
  double width = ceil (turned.width * shrink), height = ceil (turned.height * shrink);
  cairo_rectangle_t area = { layout->width - OVERVIEW_MARGIN - width,
                             layout->height - OVERVIEW_RISE - height, width, height };
  FscCamera camera = { frame.width / 2, frame.height / 2, shrink * layout->scale_factor };

  layout->has_overview = fsc_view_state_get_camera (view).zoom
                         > OVERVIEW_FROM_FIT * fsc_view_state_get_fit_zoom (view);
  layout->overview = (FscPaneRegion){ make_pane (layout, view, area, camera), area,
                                      layout->regions[layout->n_regions - 1].is_original };
}

void
fsc_pane_layout_update (FscPaneLayout *layout, FscViewState *view, const FscSlice *slice)
{
  layout->n_panes = layout->n_regions = 0;
  layout->has_divider = layout->has_loupe = layout->has_overview = FALSE;
  if (!slice)
    return;
  layout->shape = fsc_slice_get_image (slice)->shape;
  layout->comparison = fsc_view_state_get_comparison (view);
  place_panes (layout, view, slice);
  place_regions (layout, view);
  place_loupe (layout, view);
  place_overview (layout, view);
}

const FscPane *
fsc_pane_layout_find_pane (const FscPaneLayout *layout, double x)
{
  return &layout->panes[layout->n_panes > 1 && x >= layout->panes[1].area.x];
}

gboolean
fsc_pane_layout_is_on_divider (const FscPaneLayout *layout, double x)
{
  return layout->has_divider && fabs (x - layout->divider_x) <= DIVIDER_REACH;
}

double
fsc_pane_layout_get_zoom (const FscPaneLayout *layout, const FscPane *pane)
{
  const cairo_matrix_t *matrix = &pane->to_widget;

  return fmin (fabs (matrix->xx + matrix->yx), fabs (matrix->xy + matrix->yy))
         * layout->scale_factor;
}

cairo_rectangle_t
fsc_pane_layout_get_visible (const FscPaneLayout *layout, const FscPane *pane)
{
  cairo_rectangle_t frame = { 0, 0, layout->shape.width, layout->shape.height };

  return fsc_rectangle_intersect (fsc_rectangle_transform (pane->area, &pane->to_image), frame);
}

FscView
fsc_pane_layout_get_view (const FscPaneLayout *layout, const FscPane *pane)
{
  cairo_rectangle_t visible = fsc_pane_layout_get_visible (layout, pane);
  double scale = fmin (fsc_pane_layout_get_zoom (layout, pane), FSC_MAX_SCALE);
  double left = floor (visible.x * scale), right = ceil ((visible.x + visible.width) * scale);
  double top = floor (visible.y * scale), bottom = ceil ((visible.y + visible.height) * scale);

  if (visible.width == 0 || visible.height == 0)
    return (FscView){ 0 };
  return (FscView){ left / scale, top / scale, scale, right - left, bottom - top };
}
