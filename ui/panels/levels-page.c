#include "ui/panels/levels-page.h"

#include "ui/panels/histogram-plot.h"
#include "ui/panels/preset-row.h"
#include "ui/resources.h"
#include "ui/study/follow.h"

#include <math.h>

#define MOST_DIGITS 6

struct _FscLevelsPage
{
  GtkBox parent;
  FscHistogramPlot *plot;
  GtkSpinButton *width, *level;
  GtkListBox *presets;
  GtkEntry *preset_name;
  FscWorkspace *workspace; /* outlives it */
  gboolean updating;       /* the numbers are following the view, not the user */
};

G_DEFINE_FINAL_TYPE (FscLevelsPage, fsc_levels_page, GTK_TYPE_BOX)

/* NULL while nothing is open. */
static GArray *
list_presets (FscLevelsPage *self)
{
  const FscSlice *slice = self->workspace->model->slice;
  g_autoptr (GVariant) own = g_settings_get_value (self->workspace->settings, FSC_PRESETS_KEY);

  return slice ? fsc_presets_list (fsc_slice_get_image (slice), own) : NULL;
}

/* Leaves the image inverted or not, as it is. */
static void
apply (FscLevelsPage *self, FscDisplay display)
{
  display.invert = fsc_view_state_get_display (self->workspace->view).invert;
  fsc_view_state_set_display (self->workspace->view, &display);
}

static void
select_preset (FscLevelsPage *self, const FscDisplay *display)
{
  GtkListBoxRow *row;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (self->presets, i)); i++)
    if (fsc_display_is_same (fsc_preset_row_get_display (FSC_PRESET_ROW (row)), display))
      break;
  gtk_list_box_select_row (self->presets, row);
}

static void
update_window (FscLevelsPage *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)) || !self->workspace->model->slice)
    return;

  FscDisplay display = fsc_view_state_get_display (self->workspace->view);
  /* Whole numbers down to a width of 20, and one more decimal for each tenth of that. */
  int digits = fmin (fmax (2 - floor (log10 (display.window.width * 5)), 0), MOST_DIGITS);
  GtkSpinButton *spins[] = { self->width, self->level };
  double values[] = { display.window.width, display.window.centre };

  self->updating = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (spins); i++)
    {
      gtk_spin_button_set_digits (spins[i], digits);
      gtk_spin_button_set_increments (spins[i], pow (10, -digits), pow (10, 1 - digits));
      gtk_spin_button_set_value (spins[i], values[i]);
    }
  self->updating = FALSE;
  fsc_histogram_plot_set_display (self->plot, &display);
  select_preset (self, &display);
}

static void
update_all (FscLevelsPage *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  g_autoptr (GArray) presets = list_presets (self);

  gtk_widget_set_sensitive (GTK_WIDGET (self), presets != NULL);
  fsc_histogram_plot_set_slice (self->plot, self->workspace->model->slice);
  gtk_container_foreach (GTK_CONTAINER (self->presets),
                         (GtkCallback)(void (*) (void))gtk_widget_destroy, NULL);
  for (guint i = 0; presets && i < presets->len; i++)
    gtk_container_add (GTK_CONTAINER (self->presets),
                       fsc_preset_row_new (&g_array_index (presets, FscWindowPreset, i),
                                           self->workspace->settings));
  update_window (self);
}

static void
on_number_changed (FscLevelsPage *self)
{
  const FscSlice *slice = self->workspace->model->slice;
  double width = gtk_spin_button_get_value (self->width);

  if (self->updating || !slice)
    return;
  if (width > 0)
    apply (self, (FscDisplay){ fsc_voi_make (fsc_slice_get_image (slice)->meta,
                                             gtk_spin_button_get_value (self->level), width) });
  else
    update_window (self);
}

static void
on_row_activated (FscLevelsPage *self, FscPresetRow *row)
{
  apply (self, *fsc_preset_row_get_display (row));
}

static void
on_keep (FscLevelsPage *self)
{
  g_autoptr (GVariant) own = g_settings_get_value (self->workspace->settings, FSC_PRESETS_KEY);
  g_autofree char *name = g_strstrip (g_strdup (gtk_entry_get_text (self->preset_name)));
  FscVoi window = fsc_view_state_get_display (self->workspace->view).window;

  if (!*name)
    {
      gtk_widget_grab_focus (GTK_WIDGET (self->preset_name));
      return;
    }
  g_settings_set_value (self->workspace->settings, FSC_PRESETS_KEY,
                        fsc_presets_set_own (own, name, &window));
  gtk_entry_set_text (self->preset_name, "");
  gtk_window_set_focus (GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))), NULL);
}

static void
choose_preset (GSimpleAction *action, GVariant *digit, gpointer data)
{
  g_autoptr (GArray) presets = list_presets (data);

  for (guint i = 0; presets && i < presets->len; i++)
    if (g_array_index (presets, FscWindowPreset, i).digit == g_variant_get_int32 (digit))
      apply (data, g_array_index (presets, FscWindowPreset, i).display);
}

static void
fsc_levels_page_class_init (FscLevelsPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (FSC_TYPE_HISTOGRAM_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("levels-page"));
  gtk_widget_class_bind_template_child (widget_class, FscLevelsPage, plot);
  gtk_widget_class_bind_template_child (widget_class, FscLevelsPage, width);
  gtk_widget_class_bind_template_child (widget_class, FscLevelsPage, level);
  gtk_widget_class_bind_template_child (widget_class, FscLevelsPage, presets);
  gtk_widget_class_bind_template_child (widget_class, FscLevelsPage, preset_name);
  gtk_widget_class_bind_template_callback (widget_class, update_all);
  gtk_widget_class_bind_template_callback (widget_class, on_number_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_keep);
}

static void
fsc_levels_page_init (FscLevelsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_levels_page_new (FscWorkspace *workspace)
{
  static const GActionEntry actions[] = { { "preset", choose_preset, "i" } };
  FscLevelsPage *self = g_object_new (FSC_TYPE_LEVELS_PAGE, NULL);

  self->workspace = workspace;
  g_action_map_add_action_entries (G_ACTION_MAP (workspace->window), actions,
                                   G_N_ELEMENTS (actions), self);
  fsc_follow (workspace, "slice-changed", update_all, self);
  fsc_follow (self->workspace->settings, "changed::" FSC_PRESETS_KEY, update_all, self);
  fsc_follow (workspace, "view-changed", update_window, self);
  return GTK_WIDGET (self);
}
