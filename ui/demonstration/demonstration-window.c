#include "ui/demonstration/demonstration-window.h"

#include "ui/demonstration/recording-dialog.h"
#include "ui/demonstration/recording.h"
#include "ui/demonstration/slide-view.h"
#include "ui/study/job.h"

#include <math.h>

#define CONTROLS_MS 2500

/* After a stall the demonstration goes on from where it was. */
#define LONGEST_FRAME_SECONDS 0.25

typedef struct
{
  FscImage *image;
  FscDisplay display;
  FscContext *context;
  int height;
  FscDemonstration *demonstration;
} Preparation;

struct _FscDemonstrationWindow
{
  GtkWindow parent;
  Preparation subject;
  FscJob *job;
  char *failure;
  FscPlayhead playhead;
  gint64 last_tick_us;
  guint tick, controls_timer;

  FscSlideView *view;
  GtkWidget *controls;
  GtkImage *pause_icon;
};

G_DEFINE_FINAL_TYPE (FscDemonstrationWindow, fsc_demonstration_window, GTK_TYPE_WINDOW)

static void
add_bar (FscSlide *slide, double left, double right, double y, double fraction)
{
  FscSlidePoint start = { left, y };

  fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_RULE, 6, 1 }, start,
                         (FscSlidePoint){ right, y });
  fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_AMBER, 6, 1 }, start,
                         (FscSlidePoint){ left + CLAMP (fraction, 0, 1) * (right - left), y });
}

static FscSlide *
draw_waiting (FscDemonstrationWindow *self)
{
  const double middle = FSC_SLIDE_WIDTH / 2.0;
  FscSlide *slide = fsc_slide_new ();

  fsc_slide_add_text (slide, (FscSlideFont){ 72, FSC_SLIDE_WHITE, TRUE, 0.5 }, middle, 460, "%s",
                      self->failure ? "The demonstration cannot run" : "Finding the maps");
  if (self->job)
    add_bar (slide, middle - 400, middle + 400, 540, fsc_job_get_progress (self->job));
  fsc_slide_add_text (
      slide, (FscSlideFont){ 42, FSC_SLIDE_QUIET, FALSE, 0.5, 1600 }, middle, 650, "%s",
      self->failure ? self->failure : "Page Down and Page Up step · Space pauses · Esc closes");
  return slide;
}

/* With a bar for each chapter along the bottom edge, and a sign that it is paused. */
static FscSlide *
draw_playing (FscDemonstrationWindow *self)
{
  double seconds = self->playhead.seconds;
  double scale = FSC_SLIDE_WIDTH / fsc_timeline_get_start (FSC_N_CHAPTERS);
  FscSlide *slide = fsc_timeline_draw (self->subject.demonstration, seconds, TRUE);

  for (FscChapter chapter = 0; chapter < FSC_N_CHAPTERS; chapter++)
    {
      double start = fsc_timeline_get_start (chapter), end = fsc_timeline_get_start (chapter + 1);

      add_bar (slide, scale * start + 4, scale * end - 4, FSC_SLIDE_HEIGHT - 7,
               (seconds - start) / (end - start));
    }
  for (int x = 30; self->playhead.paused && x <= 46; x += 16)
    fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_QUIET, 8, 1 },
                           (FscSlidePoint){ x, 1022 }, (FscSlidePoint){ x, 1050 });
  return slide;
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  FscDemonstrationWindow *self = FSC_DEMONSTRATION_WINDOW (widget);
  gint64 now_us = gdk_frame_clock_get_frame_time (clock);
  double seconds = (double)(now_us - self->last_tick_us) / G_USEC_PER_SEC;
  gboolean playing = self->subject.demonstration && !self->failure;

  self->last_tick_us = now_us;
  if (playing)
    fsc_playhead_advance (&self->playhead, CLAMP (seconds, 0, LONGEST_FRAME_SECONDS));
  fsc_slide_view_show (self->view, playing ? draw_playing (self) : draw_waiting (self));
  if (self->job || (playing && (!self->playhead.paused || self->playhead.seconds_to_cue > 0)))
    return G_SOURCE_CONTINUE;
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

static void
refresh (FscDemonstrationWindow *self)
{
  gtk_image_set_from_icon_name (self->pause_icon,
                                self->playhead.paused ? "media-playback-start-symbolic"
                                                      : "media-playback-pause-symbolic",
                                GTK_ICON_SIZE_BUTTON);
  if (self->tick)
    return;
  self->last_tick_us = g_get_monotonic_time ();
  self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
}

static void
on_failed (FscDemonstrationWindow *self, const char *message)
{
  g_free (self->failure);
  self->failure = g_strdup (message);
  refresh (self);
}

static gboolean
prepare (gpointer data, const FscProgress *progress, GError **error)
{
  Preparation *job = data;

  job->demonstration = fsc_demonstration_new (job->image, &job->display, job->height, job->context,
                                              progress, error);
  return job->demonstration != NULL;
}

static void
on_prepared (gpointer owner, gpointer data, const GError *error)
{
  FscDemonstrationWindow *self = owner;

  if (error)
    {
      on_failed (self, error->message);
      return;
    }
  self->subject.demonstration = g_steal_pointer (&((Preparation *)data)->demonstration);
  fsc_slide_view_set_demonstration (self->view, self->subject.demonstration,
                                    self->subject.context->device != NULL);
  refresh (self);
}

static void
preparation_clear (Preparation *preparation)
{
  g_clear_pointer (&preparation->demonstration, fsc_demonstration_free);
  g_clear_pointer (&preparation->image, fsc_image_unref);
  g_clear_pointer (&preparation->context, fsc_context_unref);
}

static void
preparation_free (gpointer preparation)
{
  preparation_clear (preparation);
  g_free (preparation);
}

static void
move_playhead (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscDemonstrationWindow *self = data;
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "pause"))
    fsc_playhead_toggle_pause (&self->playhead);
  else if (g_str_equal (name, "forward"))
    fsc_playhead_step_forward (&self->playhead);
  else if (g_str_equal (name, "back"))
    fsc_playhead_step_back (&self->playhead);
  else
    fsc_playhead_skip (&self->playhead, g_str_equal (name, "next-chapter") ? 1 : -1);
  refresh (self);
}

/* It pauses, which leaves the processor to the export. */
static void
show_export (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscDemonstrationWindow *self = data;

  self->playhead.paused = TRUE;
  refresh (self);
  fsc_recording_dialog_show (GTK_WINDOW (self), self->subject.image, &self->subject.display,
                             self->subject.context);
}

static void
toggle_full_screen (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  if (gdk_window_get_state (gtk_widget_get_window (data)) & GDK_WINDOW_STATE_FULLSCREEN)
    gtk_window_unfullscreen (data);
  else
    gtk_window_fullscreen (data);
}

static void
close_window (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_window_close (data);
}

static gboolean
fsc_demonstration_window_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  static const struct
  {
    guint key;
    const char *action;
  } keys[] = {
    { GDK_KEY_space, "pause" },         { GDK_KEY_Page_Down, "forward" },
    { GDK_KEY_Page_Up, "back" },        { GDK_KEY_Right, "forward" },
    { GDK_KEY_Left, "back" },           { GDK_KEY_Down, "next-chapter" },
    { GDK_KEY_Up, "previous-chapter" }, { GDK_KEY_e, "export" },
    { GDK_KEY_F11, "full-screen" },     { GDK_KEY_Escape, "close" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (keys[i].key == gdk_keyval_to_lower (event->keyval))
      {
        g_action_group_activate_action (gtk_widget_get_action_group (widget, "demonstration"),
                                        keys[i].action, NULL);
        return GDK_EVENT_STOP;
      }
  return GTK_WIDGET_CLASS (fsc_demonstration_window_parent_class)->key_press_event (widget, event);
}

static void
show_controls (FscDemonstrationWindow *self, gboolean shown)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GdkCursor) cursor
      = shown ? NULL
              : gdk_cursor_new_for_display (gtk_widget_get_display (widget), GDK_BLANK_CURSOR);

  gtk_widget_set_visible (self->controls, shown);
  gdk_window_set_cursor (gtk_widget_get_window (widget), cursor);
}

static gboolean
hide_controls (gpointer data)
{
  FscDemonstrationWindow *self = data;

  self->controls_timer = 0;
  show_controls (self, FALSE);
  return G_SOURCE_REMOVE;
}

static gboolean
on_motion (FscDemonstrationWindow *self)
{
  show_controls (self, TRUE);
  g_clear_handle_id (&self->controls_timer, g_source_remove);
  self->controls_timer = g_timeout_add (CONTROLS_MS, hide_controls, self);
  return GDK_EVENT_PROPAGATE;
}

static GdkMonitor *
find_monitor (GtkWindow *parent)
{
  GdkDisplay *display = gdk_display_get_default ();
  GdkWindow *surface = parent ? gtk_widget_get_window (GTK_WIDGET (parent)) : NULL;

  return surface ? gdk_display_get_monitor_at_window (display, surface)
                 : gdk_display_get_monitor (display, 0);
}

FscDemonstrationWindow *
fsc_demonstration_open (GtkWindow *parent, FscImage *image, const FscDisplay *display,
                        FscContext *context)
{
  static const FscJobKind kind = { prepare, on_prepared, preparation_free };
  FscDemonstrationWindow *self
      = g_object_new (FSC_TYPE_DEMONSTRATION_WINDOW, "transient-for", parent, NULL);
  GdkMonitor *monitor = find_monitor (parent);
  GdkRectangle screen;

  gdk_monitor_get_geometry (monitor, &screen);

  int height = (int)(fsc_slide_fit (screen.width, screen.height).yy * FSC_SLIDE_HEIGHT)
               * gdk_monitor_get_scale_factor (monitor);

  self->subject = (Preparation){
    fsc_image_ref (image),
    *display,
    fsc_context_ref (context),
    CLAMP (height, FSC_RECORDING_MIN_HEIGHT, FSC_RECORDING_MAX_HEIGHT),
  };
  fsc_image_ref (image);
  fsc_context_ref (context);
  fsc_job_start (&self->job, &kind, self, g_memdup2 (&self->subject, sizeof self->subject));

  /* Without a window manager, nothing else would make it fill the screen. */
  gtk_window_set_default_size (GTK_WINDOW (self), screen.width, screen.height);
  gtk_window_move (GTK_WINDOW (self), screen.x, screen.y);
  gtk_window_fullscreen (GTK_WINDOW (self));
  gtk_window_present (GTK_WINDOW (self));
  on_motion (self);
  refresh (self);
  return self;
}

const FscPlayhead *
fsc_demonstration_window_get_playhead (FscDemonstrationWindow *self)
{
  return self->subject.demonstration ? &self->playhead : NULL;
}

const char *
fsc_demonstration_window_get_route (FscDemonstrationWindow *self)
{
  return fsc_slide_view_get_route (self->view);
}

static void
fsc_demonstration_window_dispose (GObject *object)
{
  FscDemonstrationWindow *self = FSC_DEMONSTRATION_WINDOW (object);

  fsc_job_cancel (&self->job);
  g_clear_handle_id (&self->controls_timer, g_source_remove);
  if (self->tick)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self), self->tick);
  self->tick = 0;
  G_OBJECT_CLASS (fsc_demonstration_window_parent_class)->dispose (object);
  preparation_clear (&self->subject);
  g_clear_pointer (&self->failure, g_free);
}

static void
fsc_demonstration_window_class_init (FscDemonstrationWindowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_demonstration_window_dispose;
  widget_class->key_press_event = fsc_demonstration_window_key_press_event;
  g_type_ensure (FSC_TYPE_SLIDE_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/fractoscope/Fractoscope/demonstration/window.ui");
  gtk_widget_class_bind_template_child (widget_class, FscDemonstrationWindow, view);
  gtk_widget_class_bind_template_child (widget_class, FscDemonstrationWindow, controls);
  gtk_widget_class_bind_template_child (widget_class, FscDemonstrationWindow, pause_icon);
  gtk_widget_class_bind_template_callback (widget_class, on_failed);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
}

static void
fsc_demonstration_window_init (FscDemonstrationWindow *self)
{
  static const GActionEntry entries[] = {
    { "pause", move_playhead },
    { "forward", move_playhead },
    { "back", move_playhead },
    { "next-chapter", move_playhead },
    { "previous-chapter", move_playhead },
    { "export", show_export },
    { "full-screen", toggle_full_screen },
    { "close", close_window },
  };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "demonstration", G_ACTION_GROUP (actions));
  gtk_widget_init_template (GTK_WIDGET (self));
}
