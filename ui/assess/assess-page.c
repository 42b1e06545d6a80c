#include "ui/assess/assess-page.h"

#include "codec/analysis/rescale.h"
#include "ui/assess/assess-dialog.h"
#include "ui/assess/blind-dialog.h"
#include "ui/assess/lesion-tool.h"
#include "ui/resources.h"

#include <math.h>

struct _FscAssessPage
{
  GtkScrolledWindow parent;
  GtkSpinButton *diameter_spin, *contrast_spin, *seed_spin, *trials_spin;
  GtkLabel *diameter_unit, *contrast_unit, *lesion_result, *lesion_details;
  GtkWidget *lesion_card, *encode_hint;
  FscWorkspace *workspace; /* outlives it */
  char *units;             /* those that the contrast was given in, where they are physical */
  gboolean wants_defaults; /* until the new series has a slice on screen */
};

G_DEFINE_FINAL_TYPE (FscAssessPage, fsc_assess_page, GTK_TYPE_SCROLLED_WINDOW)

static FscLesionTool *
get_tool (FscAssessPage *self)
{
  return fsc_tool_find (self->workspace->viewport, FSC_TYPE_LESION_TOOL);
}

/* A number that is still being typed counts too. */
static double
get_value (GtkSpinButton *spin)
{
  gtk_spin_button_update (spin);
  return gtk_spin_button_get_value (spin);
}

static gboolean
get_lesion (FscAssessPage *self, FscLesionOptions *options)
{
  *options = (FscLesionOptions){ get_value (self->diameter_spin), get_value (self->contrast_spin),
                                 get_value (self->seed_spin) };
  if (options->contrast == 0)
    fsc_workspace_show_message (self->workspace, GTK_MESSAGE_WARNING,
                                "A lesion needs a contrast other than 0");
  return options->contrast != 0;
}

static void
test_lesions (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscAssessPage *self = data;
  FscLesionOptions options;

  g_action_group_activate_action (G_ACTION_GROUP (self->workspace->window), "page",
                                  g_variant_new_string ("assess"));
  if (get_lesion (self, &options))
    fsc_lesion_tool_run (get_tool (self), &options);
}

static void
test_blind (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscAssessPage *self = data;

  gtk_widget_show (fsc_blind_dialog_new (self->workspace, get_value (self->trials_spin)));
}

static void
assess (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscAssessPage *self = data;
  FscLesionOptions options;

  if (get_lesion (self, &options))
    gtk_widget_show (fsc_assess_dialog_new (self->workspace, &options));
}

/* A contrast in HU carries over to the next CT; one in levels means nothing in another series. */
static void
take_defaults (FscAssessPage *self, const FscMeta *meta)
{
  FscDisplay display = fsc_view_state_get_display (self->workspace->view);
  double contrast = fsc_lesion_options_default (meta, &display).contrast;
  const char *units = fsc_meta_get_text (meta, FSC_TEXT_UNITS);
  gboolean has_spacing = fsc_meta_or_default (meta)->geometry.spacing_kind >= FSC_SPACING_DETECTOR;

  gtk_label_set_text (self->diameter_unit, has_spacing ? "mm" : "pixels");
  gtk_label_set_text (self->contrast_unit, fsc_rescale_get_units (meta));
  if (!units || g_strcmp0 (units, self->units) != 0)
    {
      int digits = contrast == round (contrast) ? 0 : CLAMP (2 - floor (log10 (contrast)), 0, 12);

      gtk_spin_button_set_digits (self->contrast_spin, digits);
      gtk_spin_button_set_increments (self->contrast_spin, pow (10, digits ? 1 - digits : 0),
                                      contrast);
      gtk_spin_button_set_value (self->contrast_spin, contrast);
    }
  g_free (self->units);
  self->units = g_strdup (units);
  self->wants_defaults = FALSE;
}

static void
show_result (FscAssessPage *self)
{
  const char *scope = NULL;
  const FscLesionResult *result = fsc_lesion_tool_get_result (get_tool (self), &scope);

  gtk_widget_set_visible (self->lesion_card, result != NULL);
  if (!result)
    return;

  g_autofree char *headline = g_strdup_printf ("%d of %d lost", result->lost, result->planted);
  g_autofree char *details = g_strdup_printf (
      "On average %.0f%% of the contrast is kept; %d leaked into another slice. %s",
      100 * result->mean_kept, result->leaked, scope);

  gtk_label_set_text (self->lesion_result, result->planted ? headline : "None planted");
  gtk_label_set_text (self->lesion_details,
                      result->planted ? details
                                      : "This window shows no uniform tissue with room for a "
                                        "lesion of that size and contrast.");
}

static void
update (FscAssessPage *self)
{
  const FscViewportModel *model = self->workspace->model;
  GActionMap *actions = G_ACTION_MAP (self->workspace->window);
  gboolean has_original = model->slice && model->item->pair.original;
  gboolean can_test = fsc_lesion_tool_can_run (get_tool (self));

  if (self->wants_defaults && model->slice)
    take_defaults (self, fsc_slice_get_image (model->slice)->meta);
  fsc_action_map_enable (actions, "lesion-test", can_test);
  fsc_action_map_enable (actions, "blind-test", has_original && model->item->pair.reconstruction);
  fsc_action_map_enable (actions, "assess", has_original);
  gtk_widget_set_visible (self->encode_hint, !can_test);
  show_result (self);
}

static void
on_series_changed (FscAssessPage *self)
{
  self->wants_defaults = TRUE;
}

static void
fsc_assess_page_finalize (GObject *object)
{
  g_free (FSC_ASSESS_PAGE (object)->units);
  G_OBJECT_CLASS (fsc_assess_page_parent_class)->finalize (object);
}

static void
fsc_assess_page_class_init (FscAssessPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_assess_page_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("assess-page"));
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, diameter_spin);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, contrast_spin);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, seed_spin);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, trials_spin);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, diameter_unit);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, contrast_unit);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, lesion_result);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, lesion_details);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, lesion_card);
  gtk_widget_class_bind_template_child (widget_class, FscAssessPage, encode_hint);
}

static void
fsc_assess_page_init (FscAssessPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_assess_page_new (FscWorkspace *workspace)
{
  static const GActionEntry actions[]
      = { { "lesion-test", test_lesions }, { "blind-test", test_blind }, { "assess", assess } };
  FscAssessPage *self = g_object_new (FSC_TYPE_ASSESS_PAGE, NULL);

  self->workspace = workspace;
  g_action_map_add_action_entries (G_ACTION_MAP (workspace->window), actions,
                                   G_N_ELEMENTS (actions), self);
  fsc_follow (workspace, "series-changed", on_series_changed, self);
  fsc_follow (workspace, "slice-changed", update, self);
  fsc_follow (workspace, "report-changed", update, self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_tool_find (workspace->viewports[i], FSC_TYPE_LESION_TOOL), "changed",
                show_result, self);
  update (self);
  return GTK_WIDGET (self);
}
