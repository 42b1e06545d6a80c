#include "ui/tools/widgets/tool-buttons.h"

#include "ui/resources.h"
#include "ui/tools/widgets/tool-icon.h"

struct _FscToolButtons
{
  GtkBox parent;
};

G_DEFINE_FINAL_TYPE (FscToolButtons, fsc_tool_buttons, GTK_TYPE_BOX)

static void
fsc_tool_buttons_class_init (FscToolButtonsClass *class)
{
  g_type_ensure (FSC_TYPE_TOOL_ICON);
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class),
                                               FSC_TEMPLATE ("tool-buttons"));
}

static void
fsc_tool_buttons_init (FscToolButtons *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
