#include "ui/panels/preset-row.h"

#include "ui/resources.h"
#include "ui/study/units.h"

struct _FscPresetRow
{
  GtkListBoxRow parent;
  GtkLabel *digit, *title, *numbers;
  GtkWidget *delete_button;
  FscDisplay display;
  GSettings *settings; /* the window's */
};

G_DEFINE_FINAL_TYPE (FscPresetRow, fsc_preset_row, GTK_TYPE_LIST_BOX_ROW)

static void
on_delete (FscPresetRow *self)
{
  g_autoptr (GVariant) own = g_settings_get_value (self->settings, FSC_PRESETS_KEY);

  g_settings_set_value (self->settings, FSC_PRESETS_KEY,
                        fsc_presets_set_own (own, gtk_label_get_text (self->title), NULL));
}

static void
fsc_preset_row_class_init (FscPresetRowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("preset-row"));
  gtk_widget_class_bind_template_child (widget_class, FscPresetRow, digit);
  gtk_widget_class_bind_template_child (widget_class, FscPresetRow, title);
  gtk_widget_class_bind_template_child (widget_class, FscPresetRow, numbers);
  gtk_widget_class_bind_template_child (widget_class, FscPresetRow, delete_button);
  gtk_widget_class_bind_template_callback (widget_class, on_delete);
}

static void
fsc_preset_row_init (FscPresetRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_preset_row_new (const FscWindowPreset *preset, GSettings *settings)
{
  FscPresetRow *self = g_object_new (FSC_TYPE_PRESET_ROW, NULL);
  const char digit[] = { preset->digit < 0 ? '\0' : '0' + preset->digit, '\0' };
  g_autofree char *numbers
      = g_strdup_printf ("%s / %s", fsc_number_format (preset->display.window.width).text,
                         fsc_number_format (preset->display.window.centre).text);

  self->display = preset->display;
  self->settings = settings;
  gtk_label_set_text (self->digit, digit);
  gtk_label_set_text (self->title, preset->name);
  gtk_label_set_text (self->numbers, preset->display.voi_lut ? "" : numbers);
  gtk_widget_set_visible (self->delete_button, preset->is_own);
  return GTK_WIDGET (self);
}

const FscDisplay *
fsc_preset_row_get_display (FscPresetRow *self)
{
  return &self->display;
}
