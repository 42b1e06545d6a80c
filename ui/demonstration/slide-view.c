#include "ui/demonstration/slide-view.h"

#include "ui/demonstration/slide-cairo.h"
#include "ui/demonstration/slide-gl.h"

struct _FscSlideView
{
  GtkBin parent; /* its child is a GtkGLArea while there is a renderer */
  FscSlide *slide;
  FscSlideRenderer *renderer;
  FscSlidePainter *painter;
  cairo_surface_t *surface;
};

G_DEFINE_FINAL_TYPE (FscSlideView, fsc_slide_view, GTK_TYPE_BIN)

static gboolean
on_render (FscSlideView *self, GdkGLContext *context, GtkWidget *area)
{
  int factor = gtk_widget_get_scale_factor (area);

  fsc_slide_renderer_draw (self->renderer, self->slide,
                           factor * gtk_widget_get_allocated_width (area),
                           factor * gtk_widget_get_allocated_height (area));
  return TRUE;
}

static void
on_unrealize (FscSlideView *self, GtkGLArea *area)
{
  if (self->renderer)
    gtk_gl_area_make_current (area);
  g_clear_pointer (&self->renderer, fsc_slide_renderer_free);
}

void
fsc_slide_view_set_demonstration (FscSlideView *self, const FscDemonstration *demonstration,
                                  gboolean opengl)
{
  if (!opengl)
    return;

  GtkWidget *area = g_object_new (GTK_TYPE_GL_AREA, "visible", TRUE, NULL);
  g_autoptr (GError) error = NULL;

  g_signal_connect_swapped (area, "render", G_CALLBACK (on_render), self);
  g_signal_connect_swapped (area, "unrealize", G_CALLBACK (on_unrealize), self);
  gtk_container_add (GTK_CONTAINER (self), area);
  gtk_widget_realize (area);
  gtk_gl_area_make_current (GTK_GL_AREA (area));
  if (gtk_gl_area_get_error (GTK_GL_AREA (area)))
    error = g_error_copy (gtk_gl_area_get_error (GTK_GL_AREA (area)));
  else
    self->renderer = fsc_slide_renderer_new (demonstration, &error);
  if (self->renderer)
    return;
  g_info ("The demonstration is drawn without OpenGL. %s", error->message);
  gtk_widget_destroy (area);
}

void
fsc_slide_view_show (FscSlideView *self, FscSlide *slide)
{
  fsc_slide_free (self->slide);
  self->slide = slide;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const char *
fsc_slide_view_get_route (FscSlideView *self)
{
  if (!self->renderer)
    return "cairo";
  return fsc_slide_renderer_has_interop (self->renderer) ? "interop" : "OpenGL";
}

static void
draw_with_cairo (FscSlideView *self, cairo_t *cr, int width, int height)
{
  int factor = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  g_autoptr (GError) error = NULL;

  if (!self->surface || cairo_image_surface_get_width (self->surface) != factor * width
      || cairo_image_surface_get_height (self->surface) != factor * height)
    {
      /* This kind of surface is in memory that the display server shares. */
      g_clear_pointer (&self->surface, cairo_surface_destroy);
      self->surface = cairo_surface_create_similar_image (cairo_get_target (cr), CAIRO_FORMAT_RGB24,
                                                          factor * width, factor * height);
    }
  if (!fsc_slide_painter_draw (self->painter, self->slide, self->surface, &error))
    g_signal_emit_by_name (self, "failed", error->message);
  cairo_scale (cr, 1.0 / factor, 1.0 / factor);
  cairo_set_source_surface (cr, self->surface, 0, 0);
  cairo_paint (cr);
}

static gboolean
fsc_slide_view_draw (GtkWidget *widget, cairo_t *cr)
{
  FscSlideView *self = FSC_SLIDE_VIEW (widget);
  int width = gtk_widget_get_allocated_width (widget);
  int height = gtk_widget_get_allocated_height (widget);

  if (self->renderer)
    {
      GTK_WIDGET_CLASS (fsc_slide_view_parent_class)->draw (widget, cr);
      /* Else GDK takes the area as drawn by OpenGL, and leaves out what cairo adds to it. */
      gdk_window_mark_paint_from_clip (gtk_widget_get_window (widget), cr);
      fsc_slide_draw_marks (self->slide, cr, width, height);
    }
  else
    draw_with_cairo (self, cr, width, height);
  return GDK_EVENT_PROPAGATE;
}

static void
fsc_slide_view_finalize (GObject *object)
{
  FscSlideView *self = FSC_SLIDE_VIEW (object);

  fsc_slide_free (self->slide);
  fsc_slide_painter_free (self->painter);
  g_clear_pointer (&self->surface, cairo_surface_destroy);
  G_OBJECT_CLASS (fsc_slide_view_parent_class)->finalize (object);
}

static void
fsc_slide_view_class_init (FscSlideViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = fsc_slide_view_finalize;
  GTK_WIDGET_CLASS (class)->draw = fsc_slide_view_draw;
  g_signal_new ("failed", FSC_TYPE_SLIDE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_STRING);
}

static void
fsc_slide_view_init (FscSlideView *self)
{
  self->slide = fsc_slide_new ();
  self->painter = fsc_slide_painter_new ();
}
