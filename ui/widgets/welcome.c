#include "ui/widgets/welcome.h"

#include "ui/resources.h"

struct _FscWelcome
{
  GtkBox parent;
};

G_DEFINE_FINAL_TYPE (FscWelcome, fsc_welcome, GTK_TYPE_BOX)

static void
fsc_welcome_class_init (FscWelcomeClass *class)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (class), FSC_TEMPLATE ("welcome"));
}

static void
fsc_welcome_init (FscWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
