/* Where everything goes in the viewport at one moment. Places are in widget coordinates. */
#pragma once

#include "ui/viewport/pane.h"
#include "ui/viewport/view-state.h"

G_BEGIN_DECLS

/* A part of a pane that shows one thing: the whole pane, or one side of its divider. */
typedef struct
{
  FscPane pane;
  cairo_rectangle_t clip;
  gboolean is_original;
  gboolean is_second; /* drawn by the second magnifier */
} FscPaneRegion;

#define FSC_MAX_PANE_REGIONS 2

typedef struct
{
  /* The viewport sets these. */
  int width, height, scale_factor;
  gboolean has_pointer;
  double pointer_x, pointer_y;
  gboolean flicker_on_original;

  FscShape shape;
  FscComparison comparison;
  FscPane panes[FSC_MAX_PANES];
  int n_panes; /* 0 while no slice is on screen */
  FscPaneRegion regions[FSC_MAX_PANE_REGIONS];
  int n_regions;
  gboolean has_divider, has_loupe, has_overview;
  double divider_x;
  FscPaneRegion loupe, overview; /* the loupe is the disc inside its area */
} FscPaneLayout;

/* Works out the rest from what the viewport has set. `slice` may be NULL. */
void fsc_pane_layout_update (FscPaneLayout *layout, FscViewState *view, const FscSlice *slice);

/* The pane at a place, or the nearest one. There must be one. */
const FscPane *fsc_pane_layout_find_pane (const FscPaneLayout *layout, double x);

/* Whether a pointer at `x` can take hold of the divider. */
gboolean fsc_pane_layout_is_on_divider (const FscPaneLayout *layout, double x);

/* As FscCamera counts it. */
double fsc_pane_layout_get_zoom (const FscPaneLayout *layout, const FscPane *pane);

/* The part of the frame that a pane shows, in image coordinates. */
cairo_rectangle_t fsc_pane_layout_get_visible (const FscPaneLayout *layout, const FscPane *pane);

/* The same as a view whose pixels are the screen's. */
FscView fsc_pane_layout_get_view (const FscPaneLayout *layout, const FscPane *pane);

G_END_DECLS
