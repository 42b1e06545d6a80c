#include "ui/panels/message-bar.h"

#include "ui/resources.h"

#define NOTICE_SECONDS 5
#define WARNING_SECONDS 15

struct _FscMessageBar
{
  GtkBox parent;
  GtkImage *icon;
  GtkLabel *message_label;
  guint timer;
};

G_DEFINE_FINAL_TYPE (FscMessageBar, fsc_message_bar, GTK_TYPE_BOX)

void
fsc_message_bar_dismiss (FscMessageBar *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  gtk_widget_hide (GTK_WIDGET (self));
}

static gboolean
on_timeout (gpointer data)
{
  fsc_message_bar_dismiss (data);
  return G_SOURCE_REMOVE;
}

static void
fsc_message_bar_dispose (GObject *object)
{
  g_clear_handle_id (&FSC_MESSAGE_BAR (object)->timer, g_source_remove);
  G_OBJECT_CLASS (fsc_message_bar_parent_class)->dispose (object);
}

static void
fsc_message_bar_class_init (FscMessageBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_message_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("message-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscMessageBar, icon);
  gtk_widget_class_bind_template_child (widget_class, FscMessageBar, message_label);
  gtk_widget_class_bind_template_callback (widget_class, fsc_message_bar_dismiss);
}

static void
fsc_message_bar_init (FscMessageBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_message_bar_show (FscMessageBar *self, GtkMessageType type, const char *text)
{
  /* A message may quote a file name in any encoding. */
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  fsc_message_bar_dismiss (self);
  gtk_label_set_text (self->message_label, valid);
  gtk_widget_set_visible (GTK_WIDGET (self->icon), type != GTK_MESSAGE_INFO);
  gtk_widget_show (GTK_WIDGET (self));
  if (type != GTK_MESSAGE_ERROR)
    self->timer = g_timeout_add_seconds (
        type == GTK_MESSAGE_INFO ? NOTICE_SECONDS : WARNING_SECONDS, on_timeout, self);
}
