#include "ui/widgets/tool-bar.h"

#include "ui/resources.h"
#include "ui/widgets/captions.h"

struct _FscToolBar
{
  GtkBox parent;
  GtkWidget *comparison_box, *pair_button;
  GtkContainer *tool_box;
  GtkLabel *magnifier_label;
};

G_DEFINE_FINAL_TYPE (FscToolBar, fsc_tool_bar, GTK_TYPE_BOX)

static void
show_comparisons (FscToolBar *self, FscDocument *document)
{
  gboolean has_original = fsc_document_get_original (document) != NULL;

  gtk_widget_set_visible (self->comparison_box,
                          has_original && fsc_document_get_reconstruction (document));
  gtk_widget_set_visible (self->pair_button, !has_original && fsc_document_get_archive (document));
}

static void
show_magnifier (FscToolBar *self, GParamSpec *spec, FscViewState *view)
{
  gtk_label_set_text (self->magnifier_label,
                      fsc_magnification_get_title (fsc_view_state_get_choices (view)->magnifier));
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

static void
fsc_tool_bar_init (FscToolBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_tool_bar_bind (FscToolBar *self, FscDocument *document, FscViewState *view)
{
  fsc_follow (document, "series-changed", show_comparisons, self);
  fsc_follow (document, "encoding-changed", show_comparisons, self);
  fsc_follow (view, "notify::magnifier", show_magnifier, self);
  show_magnifier (self, NULL, view);
}

void
fsc_tool_bar_add (FscToolBar *self, GtkWidget *tool)
{
  gtk_container_add (self->tool_box, tool);
  gtk_widget_show (tool);
}
