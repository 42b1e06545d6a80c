#include "ui/tools/widgets/job-indicator.h"

#include "ui/resources.h"

#define POLL_MS 100
#define PATIENCE_MS 500

struct _FscJobIndicator
{
  GtkBox parent;
  GtkProgressBar *bar;
  FscJob **slot;
  guint timer;
  int waited_ms;
};

G_DEFINE_FINAL_TYPE (FscJobIndicator, fsc_job_indicator, GTK_TYPE_BOX)

static gboolean
poll_job (gpointer data)
{
  FscJobIndicator *self = data;

  self->waited_ms += POLL_MS;
  gtk_widget_set_visible (GTK_WIDGET (self), *self->slot && self->waited_ms >= PATIENCE_MS);
  if (!*self->slot)
    {
      self->timer = 0;
      return G_SOURCE_REMOVE;
    }
  gtk_progress_bar_set_fraction (self->bar, fsc_job_get_progress (*self->slot));
  return G_SOURCE_CONTINUE;
}

static void
on_cancel (FscJobIndicator *self)
{
  fsc_job_cancel (self->slot);
}

static void
fsc_job_indicator_dispose (GObject *object)
{
  g_clear_handle_id (&FSC_JOB_INDICATOR (object)->timer, g_source_remove);
  G_OBJECT_CLASS (fsc_job_indicator_parent_class)->dispose (object);
}

static void
fsc_job_indicator_class_init (FscJobIndicatorClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_job_indicator_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("job-indicator"));
  gtk_widget_class_bind_template_child (widget_class, FscJobIndicator, bar);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
}

static void
fsc_job_indicator_init (FscJobIndicator *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_job_indicator_new (FscJob **slot)
{
  FscJobIndicator *self = g_object_new (FSC_TYPE_JOB_INDICATOR, NULL);

  self->slot = slot;
  return GTK_WIDGET (self);
}

void
fsc_job_indicator_follow (FscJobIndicator *self, const char *title)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  gtk_widget_hide (GTK_WIDGET (self));
  gtk_progress_bar_set_text (self->bar, title);
  self->waited_ms = 0;
  self->timer = g_timeout_add (POLL_MS, poll_job, self);
}
