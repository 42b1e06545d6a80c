#include "ui/tools/display-layer.h"

#include "ui/study/presets.h"

/* Of an image, and of the one that it is compared with. */
#define N_IMAGES 2

struct _FscDisplayLayer
{
  FscTool parent;
  FscDisplay display; /* for which the surfaces were made */
  cairo_surface_t *surfaces[N_IMAGES];
};

G_DEFINE_FINAL_TYPE (FscDisplayLayer, fsc_display_layer, FSC_TYPE_TOOL)

static cairo_surface_t *
make_surface (const FscDisplay *display, const FscImage *image)
{
  const FscShape *shape = &image->shape;
  g_autofree guint8 *layer = fsc_display_make_layer (display, image);
  cairo_surface_t *surface
      = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, shape->width, shape->height);
  const guint8 *from = layer;

  for (int y = 0;
       layer && cairo_surface_status (surface) == CAIRO_STATUS_SUCCESS && y < shape->height; y++)
    {
      guint32 *row = fsc_paint_get_row (surface, y);

      for (int x = 0; x < shape->width; x++, from += 4)
        row[x] = from[3] ? 0xffU << 24 | from[0] << 16 | from[1] << 8 | from[2] : 0;
    }
  cairo_surface_mark_dirty (surface);
  return surface;
}

static void
forget_surfaces (FscDisplayLayer *self)
{
  for (int i = 0; i < N_IMAGES; i++)
    g_clear_pointer (&self->surfaces[i], cairo_surface_destroy);
}

static void
draw_region (FscDisplayLayer *self, cairo_t *cr, const FscPaneRegion *region, const FscSlice *slice)
{
  const FscImage *image = region->is_original ? slice->original : slice->reconstruction;
  cairo_surface_t **surface = &self->surfaces[!region->is_original];

  if (!*surface)
    *surface = make_surface (&self->display, image);
  if (cairo_surface_status (*surface) != CAIRO_STATUS_SUCCESS)
    return;
  cairo_save (cr);
  cairo_rectangle (cr, region->clip.x, region->clip.y, region->clip.width, region->clip.height);
  cairo_transform (cr, &region->pane.to_widget);
  cairo_set_source_surface (cr, *surface, 0, 0);
  /* Shrunk to the nearest pixel, thin lines of an overlay would break up. */
  cairo_pattern_set_filter (cairo_get_source (cr),
                            fsc_view_state_get_camera (self->parent.view).zoom < 1
                                ? CAIRO_FILTER_GOOD
                                : CAIRO_FILTER_NEAREST);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscDisplayLayer *self = FSC_DISPLAY_LAYER (tool);
  const FscMeta *meta = fsc_meta_or_default (fsc_slice_get_image (slice)->meta);
  FscDisplay display = fsc_view_state_get_display (tool->view);
  const FscPaneLayout *layout = fsc_viewport_get_layout (tool->viewport);

  if (!fsc_display_has_layer (&display, meta) || layout->comparison == FSC_COMPARISON_DIFFERENCE
      || fsc_view_state_get_choices (tool->view)->substitutes[!slice->original])
    return;
  if (display.hide_overlays != self->display.hide_overlays
      || (meta->colours.use == FSC_COLOURS_PSEUDO
          && (!fsc_display_is_same (&display, &self->display)
              || display.invert != self->display.invert)))
    forget_surfaces (self);
  self->display = display;
  for (int i = 0; i < layout->n_regions; i++)
    if (layout->regions[i].pane.index == pane->index)
      draw_region (self, cr, &layout->regions[i], slice);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  forget_surfaces (FSC_DISPLAY_LAYER (tool));
}

static void
fsc_display_layer_finalize (GObject *object)
{
  forget_surfaces (FSC_DISPLAY_LAYER (object));
  G_OBJECT_CLASS (fsc_display_layer_parent_class)->finalize (object);
}

static void
fsc_display_layer_class_init (FscDisplayLayerClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_display_layer_finalize;
  FSC_TOOL_CLASS (class)->refresh = refresh;
  FSC_TOOL_CLASS (class)->draw = draw;
}

static void
fsc_display_layer_init (FscDisplayLayer *self)
{
}
