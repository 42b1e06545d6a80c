#include "ui/panels/volume-bar.h"

#include "ui/resources.h"

#include <math.h>

struct _FscVolumeBar
{
  GtkBox parent;
  GtkWidget *volume_box;
  GtkRange *volume_slider;
  GtkLabel *volume_label;
  GtkComboBoxText *channel_combo;
  FscWorkspace *workspace; /* outlives it */
  int n_channels;          /* in the list */
  gboolean updating;       /* the list is following the viewport, not the user */
};

G_DEFINE_FINAL_TYPE (FscVolumeBar, fsc_volume_bar, GTK_TYPE_BOX)

/* The volumes of one channel. */
static int
count_times (const FscViewportModel *model)
{
  return model->item ? model->n_volumes / model->n_channels : 1;
}

static void
list_channels (FscVolumeBar *self, int count)
{
  gtk_combo_box_text_remove_all (self->channel_combo);
  for (self->n_channels = 0; self->n_channels < count; self->n_channels++)
    {
      g_autofree char *name = g_strdup_printf ("Channel %d", self->n_channels + 1);

      gtk_combo_box_text_append_text (self->channel_combo, name);
    }
}

static void
update (FscVolumeBar *self)
{
  const FscViewportModel *model = self->workspace->model;
  int times = count_times (model);
  gboolean any = FALSE;

  /* It stays while any viewport has volumes, so that choosing another does not resize them. */
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    any |= fsc_workspace_get_model (self->workspace, i)->n_volumes > 1;
  gtk_widget_set_visible (GTK_WIDGET (self), any);
  gtk_widget_set_sensitive (GTK_WIDGET (self), model->n_volumes > 1);
  gtk_label_set_text (self->volume_label, "");
  if (model->n_volumes < 2)
    return;

  g_autofree char *text
      = fsc_series_describe_volume (fsc_store_item_get_series (model->item), model->volume);

  self->updating = TRUE;
  if (self->n_channels != model->n_channels)
    list_channels (self, model->n_channels);
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->channel_combo), model->volume / times);
  self->updating = FALSE;
  gtk_widget_set_visible (GTK_WIDGET (self->channel_combo), model->n_channels > 1);
  gtk_widget_set_visible (self->volume_box, times > 1);
  gtk_range_set_range (self->volume_slider, 0, MAX (times - 1, 1));
  gtk_range_set_value (self->volume_slider, model->volume % times);
  gtk_label_set_text (self->volume_label, text);
}

static gboolean
on_slider_moved (FscVolumeBar *self, GtkScrollType scroll, double value)
{
  FscViewportModel *model = self->workspace->model;
  int times = count_times (model);

  fsc_viewport_model_go_to_volume (model, model->volume / times * times
                                              + (int)lround (CLAMP (value, 0, times - 1)));
  return TRUE;
}

static void
on_channel_chosen (FscVolumeBar *self, GtkComboBox *combo)
{
  if (self->updating || gtk_combo_box_get_active (combo) < 0)
    return;

  FscViewportModel *model = self->workspace->model;
  int times = count_times (model);

  fsc_viewport_model_go_to_volume (model, gtk_combo_box_get_active (combo) * times
                                              + model->volume % times);
}

static void
fsc_volume_bar_class_init (FscVolumeBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("volume-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscVolumeBar, volume_box);
  gtk_widget_class_bind_template_child (widget_class, FscVolumeBar, volume_slider);
  gtk_widget_class_bind_template_child (widget_class, FscVolumeBar, volume_label);
  gtk_widget_class_bind_template_child (widget_class, FscVolumeBar, channel_combo);
  gtk_widget_class_bind_template_callback (widget_class, on_slider_moved);
  gtk_widget_class_bind_template_callback (widget_class, on_channel_chosen);
}

static void
fsc_volume_bar_init (FscVolumeBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_volume_bar_bind (FscVolumeBar *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace, "series-changed", update, self);
  fsc_follow (workspace, "layout-changed", update, self);
  fsc_follow (workspace, "index-changed", update, self);
}
