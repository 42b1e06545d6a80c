#include "ui/panels/activity-bar.h"

#include "ui/resources.h"
#include "ui/study/follow.h"

#define POLL_MS 40

struct _FscActivityBar
{
  GtkBox parent;
  GtkProgressBar *progress_bar;
  FscJobQueue *jobs; /* outlives the bar */
  const char *title;
  int patience_ms;
  gint64 show_from_us;
  guint timer;
};

G_DEFINE_FINAL_TYPE (FscActivityBar, fsc_activity_bar, GTK_TYPE_BOX)

static gboolean
poll_progress (gpointer data)
{
  FscActivityBar *self = data;
  const FscJob *job = fsc_job_queue_find (self->jobs, self->title);
  double fraction = job ? fsc_job_get_progress (job) : 1;
  g_autofree char *text = g_strdup_printf ("%s, %.0f%%", self->title, 100 * fraction);

  gtk_progress_bar_set_fraction (self->progress_bar, fraction);
  gtk_progress_bar_set_text (self->progress_bar, text);
  if (g_get_monotonic_time () >= self->show_from_us)
    gtk_widget_show (GTK_WIDGET (self));
  return G_SOURCE_CONTINUE;
}

static void
on_activity_changed (FscActivityBar *self)
{
  if (!fsc_job_queue_find (self->jobs, self->title))
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      gtk_widget_hide (GTK_WIDGET (self));
    }
  else if (!self->timer)
    {
      self->show_from_us = g_get_monotonic_time () + self->patience_ms * G_TIME_SPAN_MILLISECOND;
      self->timer = g_timeout_add (POLL_MS, poll_progress, self);
      poll_progress (self);
    }
}

static void
on_cancel_clicked (FscActivityBar *self)
{
  fsc_job_queue_cancel (self->jobs, self->title);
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
fsc_activity_bar_bind (FscActivityBar *self, FscJobQueue *jobs, const char *title, int patience_ms)
{
  self->jobs = jobs;
  self->title = title;
  self->patience_ms = patience_ms;
  fsc_follow (jobs, "changed", on_activity_changed, self);
  on_activity_changed (self);
}
