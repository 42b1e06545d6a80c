#include "ui/panels/tool-bar.h"

#include "ui/panels/tool-icon.h"
#include "ui/resources.h"
#include "ui/viewport/view-labels.h"

struct _FscToolBar
{
  GtkFlowBox parent;
  GtkWidget *comparison_box, *pair_button;
  GtkContainer *tool_box;
  GtkLabel *magnifier_label;
};

G_DEFINE_FINAL_TYPE (FscToolBar, fsc_tool_bar, GTK_TYPE_FLOW_BOX)

static void
show_comparisons (FscToolBar *self, FscWorkspace *workspace)
{
  FscViewportModel *model = workspace->model;
  gboolean has_original = model->pair.original != NULL;

  gtk_widget_set_visible (self->comparison_box, has_original && model->pair.reconstruction);
  gtk_widget_set_visible (self->pair_button,
                          !has_original && fsc_viewport_model_get_archive (model));
}

static void
show_magnifier (FscToolBar *self, FscWorkspace *workspace)
{
  const char *title
      = fsc_magnification_get_title (fsc_view_state_get_choices (workspace->view)->magnifier);

  if (!g_str_equal (title, gtk_label_get_text (self->magnifier_label)))
    gtk_label_set_text (self->magnifier_label, title);
}

static void
fsc_tool_bar_class_init (FscToolBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("tool-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscToolBar, comparison_box);
  gtk_widget_class_bind_template_child (widget_class, FscToolBar, pair_button);
  gtk_widget_class_bind_template_child (widget_class, FscToolBar, tool_box);
  gtk_widget_class_bind_template_child (widget_class, FscToolBar, magnifier_label);
}

static GtkWidget *
make_tool_buttons (void)
{
  static const struct
  {
    const char *tool, *name, *tooltip;
  } tools[] = {
    { "pointer", "Pointer", "Drag to change the window; click a measurement to select it (W)" },
    { "crosshair", "Crosshair", "Bring the other viewports to a point (X)" },
    { "ruler", "Ruler", "Measure a length (M)" },
    { "angle", "Angle", "Measure an angle: drag to its vertex, then click the other end (A)" },
    { "ellipse", "Ellipse", "Measure an elliptical region (E)" },
    { "rectangle", "Rectangle", "Measure a rectangular region (B)" },
    { "protect", "Protected region", "Draw the region that encoding keeps exact (Ctrl+P)" },
  };
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_style_context_add_class (gtk_widget_get_style_context (box), "segments");
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    {
      g_autofree char *id = g_strconcat (tools[i].tool, "_tool", NULL);
      GtkWidget *button = g_object_new (
          GTK_TYPE_TOGGLE_BUTTON, "name", id, "tooltip-text", tools[i].tooltip, "focus-on-click",
          FALSE, "action-name", "win.tool", "action-target", g_variant_new_string (tools[i].tool),
          "child", g_object_new (FSC_TYPE_TOOL_ICON, "tool", tools[i].tool, NULL), NULL);

      atk_object_set_name (gtk_widget_get_accessible (button), tools[i].name);
      gtk_container_add (GTK_CONTAINER (box), button);
    }
  gtk_widget_show_all (box);
  return box;
}

static void
fsc_tool_bar_init (FscToolBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_container_add (self->tool_box, make_tool_buttons ());
}

void
fsc_tool_bar_bind (FscToolBar *self, FscWorkspace *workspace)
{
  fsc_follow (workspace, "series-changed", show_comparisons, self);
  fsc_follow (workspace, "encoding-changed", show_comparisons, self);
  fsc_follow (workspace, "view-changed", show_magnifier, self);
  show_magnifier (self, workspace);
}
