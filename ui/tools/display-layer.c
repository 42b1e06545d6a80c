#include "ui/tools/display-layer.h"

#include "ui/study/presets.h"

/* Of an image, and of the one that it is compared with. */
#define N_IMAGES 2

struct _FscDisplayLayer
{
  FscTool parent;
  FscDisplay display; /* for which the surfaces were made */
  gboolean coloured;  /* they have the file's colours, which would hide a difference */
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

static FscImage *
drop_colours (FscImage *image)
{
  g_autoptr (FscMeta) meta = fsc_meta_copy (fsc_meta_or_default (image->meta));

  meta->colours.use = FSC_COLOURS_NONE;
  return fsc_image_new_with_meta (image, meta);
}

static void
forget_surfaces (FscDisplayLayer *self)
{
  for (int i = 0; i < N_IMAGES; i++)
    g_clear_pointer (&self->surfaces[i], cairo_surface_destroy);
}

/* Forgets the surfaces that no longer hold. FALSE where there is nothing to draw. */
static gboolean
follow_view (FscDisplayLayer *self, const FscSlice *slice)
{
  FscTool *tool = &self->parent;
  const FscMeta *meta = fsc_meta_or_default (fsc_slice_get_image (slice)->meta);
  FscDisplay display = fsc_view_state_get_display (tool->view);
  gboolean coloured = fsc_view_state_get_comparison (tool->view) != FSC_COMPARISON_DIFFERENCE;

  if (!fsc_display_has_layer (&display, meta)
      || fsc_view_state_get_choices (tool->view)->substitutes[!slice->original])
    return FALSE;
  if (display.hide_overlays != self->display.hide_overlays || coloured != self->coloured
      || (meta->colours.use == FSC_COLOURS_PSEUDO
          && (!fsc_display_is_same (&display, &self->display)
              || display.invert != self->display.invert)))
    forget_surfaces (self);
  self->display = display;
  self->coloured = coloured;
  return TRUE;
}

static void
draw_region (FscTool *tool, cairo_t *cr, const FscPaneRegion *region, const FscSlice *slice)
{
  FscDisplayLayer *self = FSC_DISPLAY_LAYER (tool);
  FscImage *image = region->is_original ? slice->original : slice->reconstruction;
  cairo_surface_t **surface = &self->surfaces[!region->is_original];
  double zoom = fsc_pane_layout_get_zoom (fsc_viewport_get_layout (tool->viewport), &region->pane);

  if (!follow_view (self, slice))
    return;
  if (!*surface)
    {
      g_autoptr (FscImage) shown = self->coloured ? fsc_image_ref (image) : drop_colours (image);

      *surface = make_surface (&self->display, shown);
    }
  if (cairo_surface_status (*surface) != CAIRO_STATUS_SUCCESS)
    return;
  cairo_save (cr);
  cairo_rectangle (cr, region->clip.x, region->clip.y, region->clip.width, region->clip.height);
  cairo_transform (cr, &region->pane.to_widget);
  cairo_set_source_surface (cr, *surface, 0, 0);
  /* Shrunk to the nearest pixel, thin lines of an overlay would break up. */
  cairo_pattern_set_filter (cairo_get_source (cr),
                            zoom < 1 ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
  cairo_fill (cr);
  cairo_restore (cr);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (tool->viewport);

  for (int i = 0; i < layout->n_regions; i++)
    if (layout->regions[i].pane.index == pane->index)
      draw_region (tool, cr, &layout->regions[i], slice);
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
  FSC_TOOL_CLASS (class)->draw_inset = draw_region;
}

static void
fsc_display_layer_init (FscDisplayLayer *self)
{
}
