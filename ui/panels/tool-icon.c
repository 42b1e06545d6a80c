#include "ui/panels/tool-icon.h"

#include <math.h>

#define SIDE 16
#define LINE_WIDTH 1.5

struct _FscToolIcon
{
  GtkDrawingArea parent;
  void (*draw) (cairo_t *cr);
};

G_DEFINE_FINAL_TYPE (FscToolIcon, fsc_tool_icon, GTK_TYPE_DRAWING_AREA)

enum
{
  PROP_TOOL = 1,
};

/* Each of these fills what is solid, and leaves a path to stroke. */

static void
draw_pointer (cairo_t *cr)
{
  cairo_arc (cr, 8, 8, 6.25, G_PI_2, -G_PI_2);
  cairo_fill (cr);
  cairo_arc (cr, 8, 8, 6.25, 0, 2 * G_PI);
}

static void
draw_ruler (cairo_t *cr)
{
  cairo_arc (cr, 3, 13, 2.25, 0, 2 * G_PI);
  cairo_new_sub_path (cr);
  cairo_arc (cr, 13, 3, 2.25, 0, 2 * G_PI);
  cairo_fill (cr);
  cairo_move_to (cr, 3, 13);
  cairo_line_to (cr, 13, 3);
}

static void
draw_angle (cairo_t *cr)
{
  cairo_move_to (cr, 10.5, 2);
  cairo_line_to (cr, 1.75, 13.25);
  cairo_line_to (cr, 15, 13.25);
  cairo_new_sub_path (cr);
  cairo_arc (cr, 1.75, 13.25, 8, -0.9, 0);
}

static void
draw_ellipse (cairo_t *cr)
{
  cairo_save (cr);
  cairo_translate (cr, 8, 8);
  cairo_scale (cr, 7, 5.25);
  cairo_arc (cr, 0, 0, 1, 0, 2 * G_PI);
  cairo_restore (cr);
}

static void
draw_rectangle (cairo_t *cr)
{
  cairo_rectangle (cr, 1.75, 3.75, 12.5, 9.5);
}

static void
draw_protect (cairo_t *cr)
{
  cairo_move_to (cr, 8, 1.5);
  cairo_line_to (cr, 13.25, 3.5);
  cairo_curve_to (cr, 13.25, 9, 12.5, 12, 8, 14.5);
  cairo_curve_to (cr, 3.5, 12, 2.75, 9, 2.75, 3.5);
  cairo_close_path (cr);
}

static void
draw_crosshair (cairo_t *cr)
{
  for (int start = 1; start < SIDE; start += 9)
    {
      cairo_move_to (cr, start, 8);
      cairo_rel_line_to (cr, 5, 0);
      cairo_move_to (cr, 8, start);
      cairo_rel_line_to (cr, 0, 5);
    }
}

static void
draw_one (cairo_t *cr)
{
  cairo_rectangle (cr, 1.25, 2.25, 13.5, 11.5);
}

static void
draw_two (cairo_t *cr)
{
  draw_one (cr);
  cairo_move_to (cr, 8, 2.25);
  cairo_line_to (cr, 8, 13.75);
}

static void
draw_four (cairo_t *cr)
{
  draw_two (cr);
  cairo_move_to (cr, 1.25, 8);
  cairo_line_to (cr, 14.75, 8);
}

/* A cube. */
static void
draw_planes (cairo_t *cr)
{
  for (int corner = 0; corner < 6; corner++)
    cairo_line_to (cr, 8 + 7 * sin (corner * G_PI / 3), 8 + 7 * cos (corner * G_PI / 3));
  cairo_close_path (cr);
  for (int corner = 0; corner < 6; corner += 2)
    {
      cairo_move_to (cr, 8, 8);
      cairo_rel_line_to (cr, 7 * sin (corner * G_PI / 3), 7 * cos (corner * G_PI / 3));
    }
}

static gboolean
fsc_tool_icon_draw (GtkWidget *widget, cairo_t *cr)
{
  GtkStyleContext *style = gtk_widget_get_style_context (widget);
  GdkRGBA colour;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &colour);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_set_line_width (cr, LINE_WIDTH);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  FSC_TOOL_ICON (widget)->draw (cr);
  cairo_stroke (cr);
  return GDK_EVENT_PROPAGATE;
}

static void
fsc_tool_icon_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  static const struct
  {
    const char *name;
    void (*draw) (cairo_t *cr);
  } icons[] = {
    { "pointer", draw_pointer },
    { "ruler", draw_ruler },
    { "angle", draw_angle },
    { "ellipse", draw_ellipse },
    { "rectangle", draw_rectangle },
    { "protect", draw_protect },
    { "crosshair", draw_crosshair },
    { "one", draw_one },
    { "two", draw_two },
    { "four", draw_four },
    { "planes", draw_planes },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (icons); i++)
    if (g_strcmp0 (icons[i].name, g_value_get_string (value)) == 0)
      FSC_TOOL_ICON (object)->draw = icons[i].draw;
}

static void
fsc_tool_icon_class_init (FscToolIconClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);

  object_class->set_property = fsc_tool_icon_set_property;
  GTK_WIDGET_CLASS (class)->draw = fsc_tool_icon_draw;
  g_object_class_install_property (
      object_class, PROP_TOOL, g_param_spec_string ("tool", NULL, NULL, NULL, G_PARAM_WRITABLE));
}

static void
fsc_tool_icon_init (FscToolIcon *self)
{
  self->draw = draw_pointer;
  gtk_widget_set_has_window (GTK_WIDGET (self), FALSE);
  g_object_set (self, "width-request", SIDE, "height-request", SIDE, "halign", GTK_ALIGN_CENTER,
                "valign", GTK_ALIGN_CENTER, NULL);
}
