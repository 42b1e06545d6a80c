#include "ui/panels/series-row.h"

#include "ui/resources.h"

struct _FscSeriesRow
{
  GtkListBoxRow parent;
  GtkImage *thumbnail;
  GtkLabel *title_label, *detail_label;
  FscStoreItem *item;
};

G_DEFINE_FINAL_TYPE (FscSeriesRow, fsc_series_row, GTK_TYPE_LIST_BOX_ROW)

static void
fsc_series_row_finalize (GObject *object)
{
  g_object_unref (FSC_SERIES_ROW (object)->item);
  G_OBJECT_CLASS (fsc_series_row_parent_class)->finalize (object);
}

static void
fsc_series_row_class_init (FscSeriesRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_series_row_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("series-row"));
  gtk_widget_class_bind_template_child (widget_class, FscSeriesRow, thumbnail);
  gtk_widget_class_bind_template_child (widget_class, FscSeriesRow, title_label);
  gtk_widget_class_bind_template_child (widget_class, FscSeriesRow, detail_label);
}

static void
fsc_series_row_init (FscSeriesRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_set_size_request (GTK_WIDGET (self->thumbnail), FSC_THUMBNAIL_SIDE,
                               FSC_THUMBNAIL_SIDE);
}

GtkWidget *
fsc_series_row_new (FscStoreItem *item)
{
  FscSeriesRow *self = g_object_new (FSC_TYPE_SERIES_ROW, "tooltip-text", item->title, NULL);

  self->item = g_object_ref (item);
  gtk_label_set_text (self->title_label, item->title);
  fsc_series_row_update (self);
  return GTK_WIDGET (self);
}

FscStoreItem *
fsc_series_row_get_item (FscSeriesRow *self)
{
  return self->item;
}

void
fsc_series_row_update (FscSeriesRow *self)
{
  int count = fsc_series_get_n_frames (fsc_store_item_get_series (self->item));
  g_autofree char *detail = g_strdup_printf ("%d %s%s", count, count == 1 ? "image" : "images",
                                             self->item->unsaved ? " •" : "");

  gtk_label_set_text (self->detail_label, detail);
}

void
fsc_series_row_set_thumbnail (FscSeriesRow *self, GdkPixbuf *thumbnail)
{
  if (!thumbnail)
    {
      gtk_image_set_from_icon_name (self->thumbnail, "image-missing-symbolic", GTK_ICON_SIZE_MENU);
      return;
    }

  cairo_surface_t *surface = gdk_cairo_surface_create_from_pixbuf (
      thumbnail, gtk_widget_get_scale_factor (GTK_WIDGET (self)), NULL);

  gtk_image_set_from_surface (self->thumbnail, surface);
  cairo_surface_destroy (surface);
}

gboolean
fsc_series_row_needs_thumbnail (FscSeriesRow *self)
{
  return gtk_image_get_storage_type (self->thumbnail) == GTK_IMAGE_EMPTY;
}
