#include "ui/panels/share-bar.h"

#include <math.h>

struct _FscShareBar
{
  GtkDrawingArea parent;
  double shares[FSC_N_SHARES];
};

G_DEFINE_FINAL_TYPE (FscShareBar, fsc_share_bar, GTK_TYPE_DRAWING_AREA)

static gboolean
fsc_share_bar_draw (GtkWidget *widget, cairo_t *cr)
{
  const double *shares = FSC_SHARE_BAR (widget)->shares;
  int width = gtk_widget_get_allocated_width (widget);
  double before = 0;

  for (int i = 0; i < FSC_N_SHARES; i++)
    {
      g_autofree char *name = g_strdup_printf ("fsc_share_%d", i);
      double left = round (before * width), right = round ((before + shares[i]) * width);
      GdkRGBA colour = { 0 };

      gtk_style_context_lookup_color (gtk_widget_get_style_context (widget), name, &colour);
      gdk_cairo_set_source_rgba (cr, &colour);
      cairo_rectangle (cr, left, 0, right - left, gtk_widget_get_allocated_height (widget));
      cairo_fill (cr);
      before += shares[i];
    }
  return FALSE;
}

static void
fsc_share_bar_class_init (FscShareBarClass *class)
{
  GTK_WIDGET_CLASS (class)->draw = fsc_share_bar_draw;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), ATK_ROLE_CHART);
}

static void
fsc_share_bar_init (FscShareBar *self)
{
}

void
fsc_share_bar_set_shares (FscShareBar *self, const double shares[FSC_N_SHARES])
{
  memcpy (self->shares, shares, sizeof self->shares);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
