#include "ui/panels/playback-bar.h"

#include "ui/panels/plot.h"
#include "ui/resources.h"
#include "ui/study/units.h"
#include "ui/viewport/convergence.h"

#include <math.h>

/* The plot is measured once the user has stayed on a slice for this long. */
#define REST_MS 200

struct _FscPlaybackBar
{
  GtkBox parent;
  GtkImage *play_icon;
  GtkRange *iteration_slider;
  GtkAdjustment *speed;
  FscPlot *convergence_plot;
  GtkLabel *convergence_error_label, *change_label;
  FscWorkspace *workspace; /* outlives it */
  GArray *points;          /* FscConvergencePoint, or NULL until they are measured */
  FscJob *job;
  guint rest_timer;
};

G_DEFINE_FINAL_TYPE (FscPlaybackBar, fsc_playback_bar, GTK_TYPE_BOX)

static void
show_figures (FscPlaybackBar *self)
{
  const FscSlice *slice = self->workspace->model->slice;
  guint position = lround (fsc_playback_get_position (self->workspace->playback));
  g_autofree char *error = NULL, *change = NULL;

  if (slice && self->points && position < self->points->len)
    {
      FscConvergencePoint point = g_array_index (self->points, FscConvergencePoint, position);
      FscAmount amount = fsc_amount_make (fsc_slice_get_image (slice)->meta, point.error);

      if (point.error > 0)
        error = g_strdup_printf ("Frame RMS %s %s", fsc_number_format (fabs (amount.value)).text,
                                 amount.units);
      else
        error = g_strdup (slice->original ? "Exact" : "Finished");
      amount = fsc_amount_make (fsc_slice_get_image (slice)->meta, point.change);
      if (position > 0)
        change = g_strdup_printf ("Change %s %s", fsc_number_format (fabs (amount.value)).text,
                                  amount.units);
    }
  gtk_label_set_text (self->convergence_error_label, error ? error : "Frame RMS");
  gtk_label_set_text (self->change_label, change ? change : "Change");
}

static void
show_points (gpointer owner, GArray *points)
{
  FscPlaybackBar *self = owner;
  int count = points ? (int)points->len : 0;
  g_autofree double *error = g_new (double, count), *change = g_new (double, count);
  double top = 0;

  for (int i = 0; i < count; i++)
    top = fmax (top, fmax (g_array_index (points, FscConvergencePoint, i).error,
                           g_array_index (points, FscConvergencePoint, i).change));

  for (int i = 0; i < count; i++)
    {
      FscConvergencePoint point = g_array_index (points, FscConvergencePoint, i);

      /* Both fall by a factor at each iteration, which a logarithm shows as a line. */
      error[i] = log1p (point.error) / log1p (fmax (top, 1));
      change[i] = i > 0 ? log1p (point.change) / log1p (fmax (top, 1)) : NAN;
    }
  fsc_plot_set_curve (self->convergence_plot, 0, error, count);
  fsc_plot_set_curve (self->convergence_plot, 1, change, count);

  const FscSlice *slice = self->workspace->model->slice;
  FscAmount amount
      = fsc_amount_make (slice ? fsc_slice_get_image (slice)->meta : NULL, fmax (top, 1));
  g_autofree char *legend
      = g_strdup_printf ("0 to %s %s, log · steps 0 to %d",
                         fsc_number_format (fabs (amount.value)).text, amount.units, count - 1);

  fsc_plot_set_legend (self->convergence_plot, count > 0 ? legend : NULL);
  g_clear_pointer (&self->points, g_array_unref);
  self->points = points ? g_array_ref (points) : NULL;
  show_figures (self);
}

static gboolean
on_rest (gpointer data)
{
  FscPlaybackBar *self = data;

  self->rest_timer = 0;
  fsc_convergence_measure (&self->job, self->workspace->model, self->workspace->playback,
                           show_points, self);
  return G_SOURCE_REMOVE;
}

static void
stop_measuring (FscPlaybackBar *self)
{
  fsc_job_cancel (&self->job);
  g_clear_handle_id (&self->rest_timer, g_source_remove);
  g_clear_pointer (&self->points, g_array_unref);
}

/* It stays while any viewport can play, so that choosing another does not resize them. */
static void
update_visible (FscPlaybackBar *self)
{
  gboolean any = FALSE;

  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    any |= fsc_playback_get_length (fsc_viewport_get_playback (self->workspace->viewports[i])) > 0;
  gtk_widget_set_visible (GTK_WIDGET (self), any);
  gtk_widget_set_sensitive (GTK_WIDGET (self),
                            fsc_playback_get_length (self->workspace->playback) > 0);
}

static void
on_animation_changed (FscPlaybackBar *self)
{
  int length = fsc_playback_get_length (self->workspace->playback);

  stop_measuring (self);
  show_points (self, NULL);
  update_visible (self);
  if (length > 0)
    self->rest_timer = g_timeout_add (REST_MS, on_rest, self);
}

static void
on_playback_changed (FscPlaybackBar *self)
{
  double speed;

  gtk_range_set_range (self->iteration_slider, 0,
                       MAX (fsc_playback_get_length (self->workspace->playback), 1));
  gtk_range_set_value (self->iteration_slider,
                       fsc_playback_get_position (self->workspace->playback));
  show_figures (self);
  g_object_get (self->workspace->playback, "speed", &speed, NULL);
  gtk_adjustment_set_value (self->speed, speed);
  g_object_set (self->play_icon, "icon-name",
                fsc_playback_is_playing (self->workspace->playback)
                    ? "media-playback-pause-symbolic"
                    : "media-playback-start-symbolic",
                NULL);
}

static void
on_speed_changed (FscPlaybackBar *self)
{
  g_object_set (self->workspace->playback, "speed", gtk_adjustment_get_value (self->speed), NULL);
}

static gboolean
on_slider_moved (FscPlaybackBar *self, GtkScrollType scroll, double value)
{
  fsc_playback_seek (self->workspace->playback, round (value));
  return TRUE;
}

static void
fsc_playback_bar_dispose (GObject *object)
{
  stop_measuring (FSC_PLAYBACK_BAR (object));
  G_OBJECT_CLASS (fsc_playback_bar_parent_class)->dispose (object);
}

static void
fsc_playback_bar_class_init (FscPlaybackBarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_playback_bar_dispose;
  g_type_ensure (FSC_TYPE_PLOT);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("playback-bar"));
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, play_icon);
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, iteration_slider);
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, speed);
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, convergence_plot);
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, convergence_error_label);
  gtk_widget_class_bind_template_child (widget_class, FscPlaybackBar, change_label);
  gtk_widget_class_bind_template_callback (widget_class, on_slider_moved);
}

static void
fsc_playback_bar_init (FscPlaybackBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  fsc_plot_set_slider (self->convergence_plot, self->iteration_slider);
}

void
fsc_playback_bar_bind (FscPlaybackBar *self, FscWorkspace *workspace)
{
  self->workspace = workspace;

  fsc_follow (workspace, "animation-changed", on_animation_changed, self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_viewport_get_playback (workspace->viewports[i]), "animation-changed",
                update_visible, self);
  fsc_follow (workspace, "playback-changed", on_playback_changed, self);
  on_playback_changed (self);
  fsc_follow (self->speed, "value-changed", on_speed_changed, self);
}
