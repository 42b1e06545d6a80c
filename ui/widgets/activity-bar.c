#include "ui/widgets/activity-bar.h"

#include "ui/resources.h"

#define POLL_MS 40

/* A job that ends sooner than this shows no sign of being busy, unless it is a first encode. */
#define PATIENCE_US (500 * G_TIME_SPAN_MILLISECOND)

struct _FscActivityBar
{
  GtkBox parent;
  GtkProgressBar *progress_bar;
  FscDocument *document; /* outlives the bar */
  FscActivity activity;
  gint64 show_from_us;
  guint timer;
};

G_DEFINE_FINAL_TYPE (FscActivityBar, fsc_activity_bar, GTK_TYPE_BOX)

static gboolean
poll_progress (gpointer data)
{
  static const char *const verbs[] = {
    [FSC_ACTIVITY_OPEN] = "Opening",
    [FSC_ACTIVITY_ENCODE] = "Encoding",
    [FSC_ACTIVITY_SAVE] = "Saving",
  };
  FscActivityBar *self = data;
  double fraction = fsc_document_get_progress (self->document, self->activity);
  int slices = fsc_document_get_n_slices (self->document);
  g_autofree char *text = NULL;

  if (self->activity == FSC_ACTIVITY_ENCODE && slices > 1)
    text = g_strdup_printf ("Encoding slice %d of %d", MIN ((int)(fraction * slices) + 1, slices),
                            slices);
  else
    text = g_strdup_printf ("%s, %.0f%%", verbs[self->activity], 100 * fraction);
  gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  gtk_progress_bar_set_text (self->progress_bar, text);
  if (g_get_monotonic_time () >= self->show_from_us)
    gtk_widget_show (GTK_WIDGET (self));
  return G_SOURCE_CONTINUE;
}

static void
on_activity_changed (FscActivityBar *self)
{
  gboolean is_first_encode
      = self->activity == FSC_ACTIVITY_ENCODE && !fsc_document_get_reconstruction (self->document);

  if (!fsc_document_is_busy (self->document, self->activity))
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      gtk_widget_hide (GTK_WIDGET (self));
    }
  else if (!self->timer)
    {
      self->show_from_us = g_get_monotonic_time () + (is_first_encode ? 0 : PATIENCE_US);
      self->timer = g_timeout_add (POLL_MS, poll_progress, self);
      poll_progress (self);
    }
}

static void
on_cancel_clicked (FscActivityBar *self)
{
  fsc_document_cancel (self->document, self->activity);
}

static void
fsc_activity_bar_dispose (GObject *object)
{
  g_clear_handle_id (&FSC_ACTIVITY_BAR (object)->timer, g_source_remove);
  G_OBJECT_CLASS (fsc_activity_bar_parent_class)->dispose (object);
}

static void
fsc_activity_bar_class_init (FscActivityBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_activity_bar_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("activity-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscActivityBar, progress_bar);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel_clicked);
}

static void
fsc_activity_bar_init (FscActivityBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_activity_bar_bind (FscActivityBar *self, FscDocument *document, FscActivity activity)
{
  self->document = document;
  self->activity = activity;
  fsc_follow (document, "activity-changed", on_activity_changed, self);
}
