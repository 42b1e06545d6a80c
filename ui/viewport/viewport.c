#include "ui/viewport/viewport.h"

#include "ui/viewport/paint.h"
#include "ui/viewport/view-labels.h"

#include <epoxy/gl.h>

#define FLICKER_MS 400
#define LEAST_GL_VERSION 32

struct _FscViewport
{
  GtkGLArea parent;
  FscViewportModel *model;
  FscViewState *view;
  FscPlayback *playback;
  GSimpleActionGroup *actions;
  FscScene *scene;
  FscPaneLayout layout;
  FscGlPath path;

  GPtrArray *overlays;
  FscOverlay *dragger; /* took the press that is still held; one of `overlays` */
  guint drag_button;
  int drag_pane;
  const char *resting_cursor, *cursor;

  gboolean undrawn; /* the framebuffer lags behind the models */
  guint update_idle, flicker_timer, tick;
  gint64 last_tick_us;
};

G_DEFINE_FINAL_TYPE (FscViewport, fsc_viewport, GTK_TYPE_GL_AREA)

static gboolean
is_animating (FscViewport *self)
{
  return fsc_view_state_is_flying (self->view) || fsc_playback_is_playing (self->playback);
}

static gboolean
on_tick (GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  FscViewport *self = FSC_VIEWPORT (widget);
  gint64 now_us = gdk_frame_clock_get_frame_time (clock);
  double seconds = (double)MAX (now_us - self->last_tick_us, 0) / G_USEC_PER_SEC;

  self->last_tick_us = now_us;
  if (self->scene && fsc_scene_can_play (self->scene))
    fsc_playback_advance (self->playback, seconds);
  fsc_view_state_advance (self->view, seconds);
  if (is_animating (self))
    return G_SOURCE_CONTINUE;
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

static void refresh (FscViewport *self);

static gboolean
on_flicker (gpointer data)
{
  FscViewport *self = data;

  self->layout.flicker_on_original = !self->layout.flicker_on_original;
  refresh (self);
  return G_SOURCE_CONTINUE;
}

static void
keep_time (FscViewport *self)
{
  if (self->layout.n_panes == 0 || self->layout.comparison != FSC_COMPARISON_FLICKER)
    g_clear_handle_id (&self->flicker_timer, g_source_remove);
  else if (!self->flicker_timer)
    self->flicker_timer = g_timeout_add (FLICKER_MS, on_flicker, self);
  if (!self->tick && is_animating (self))
    {
      self->last_tick_us = g_get_monotonic_time ();
      self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self), on_tick, NULL, NULL);
    }
}

static void
update (FscViewport *self)
{
  g_clear_handle_id (&self->update_idle, g_source_remove);
  fsc_pane_layout_update (&self->layout, self->view, self->model->slice);
  if (!self->scene)
    return;
  fsc_scene_update (self->scene, &self->layout);
  keep_time (self);
}

static gboolean
on_update_idle (gpointer data)
{
  update (data);
  return G_SOURCE_REMOVE;
}

/* The workers hear of a change once all the models have, and need not wait for the next frame. */
static void
queue_update (FscViewport *self)
{
  if (!self->update_idle && self->scene)
    self->update_idle = g_idle_add_full (G_PRIORITY_HIGH_IDLE, on_update_idle, self, NULL);
}

static void
refresh (FscViewport *self)
{
  self->undrawn = TRUE;
  queue_update (self);
  gtk_gl_area_queue_render (GTK_GL_AREA (self));
}

static void
on_scene_changed (gpointer owner, const char *failure)
{
  refresh (owner);
  if (failure)
    g_signal_emit_by_name (FSC_VIEWPORT (owner)->model->store, "failed", failure);
}

/* Where it gets no 3.2 context, GDK falls back on an older one. */
static gboolean
has_modern_gl (GtkGLArea *area)
{
  if (gtk_gl_area_get_error (area))
    return FALSE;
  gtk_gl_area_make_current (area);
  return epoxy_is_desktop_gl () && epoxy_gl_version () >= LEAST_GL_VERSION;
}

static void
fsc_viewport_realize (GtkWidget *widget)
{
  FscViewport *self = FSC_VIEWPORT (widget);

  GTK_WIDGET_CLASS (fsc_viewport_parent_class)->realize (widget);
  if (!has_modern_gl (GTK_GL_AREA (self)))
    {
      g_autoptr (GError) error = g_error_new_literal (
          GDK_GL_ERROR, GDK_GL_ERROR_UNSUPPORTED_PROFILE,
          "Images cannot be shown, because this display has no OpenGL 3.2. Install your graphics "
          "driver or Mesa. The command line, fractoscope-cli, needs no display.");

      gtk_gl_area_set_error (GTK_GL_AREA (self), error);
      on_scene_changed (self, error->message);
      return;
    }
  self->scene = fsc_scene_new (self->model, self->view, self->playback, on_scene_changed, self);
  refresh (self);
}

static void
fsc_viewport_unrealize (GtkWidget *widget)
{
  FscViewport *self = FSC_VIEWPORT (widget);

  g_clear_handle_id (&self->update_idle, g_source_remove);
  g_clear_handle_id (&self->flicker_timer, g_source_remove);
  if (self->scene)
    {
      gtk_gl_area_make_current (GTK_GL_AREA (self));
      g_clear_pointer (&self->scene, fsc_scene_free);
    }
  GTK_WIDGET_CLASS (fsc_viewport_parent_class)->unrealize (widget);
}

static void
note_size (FscViewport *self)
{
  FscPaneLayout *layout = &self->layout;

  layout->width = gtk_widget_get_allocated_width (GTK_WIDGET (self));
  layout->height = gtk_widget_get_allocated_height (GTK_WIDGET (self));
  layout->scale_factor = gtk_widget_get_scale_factor (GTK_WIDGET (self));
  fsc_view_state_set_size (self->view, layout->width * layout->scale_factor,
                           layout->height * layout->scale_factor);
}

static void
fsc_viewport_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  GTK_WIDGET_CLASS (fsc_viewport_parent_class)->size_allocate (widget, allocation);
  note_size (FSC_VIEWPORT (widget));
}

static gboolean
fsc_viewport_render (GtkGLArea *area, GdkGLContext *context)
{
  FscViewport *self = FSC_VIEWPORT (area);

  update (self);
  self->undrawn = FALSE;
  fsc_scene_draw (self->scene, &self->layout);
  if (self->path != fsc_scene_get_path (self->scene))
    {
      self->path = fsc_scene_get_path (self->scene);
      g_signal_emit_by_name (self, "path-changed");
    }
  return TRUE;
}

static void
draw_overlays (FscViewport *self, cairo_t *cr, const FscPane *pane)
{
  for (guint i = 0; i < self->overlays->len; i++)
    {
      FscOverlay *overlay = self->overlays->pdata[i];

      if (!FSC_OVERLAY_GET_IFACE (overlay)->draw)
        continue;
      cairo_save (cr);
      fsc_view_labels_clip_to_image (cr, &self->layout, pane);
      FSC_OVERLAY_GET_IFACE (overlay)->draw (overlay, cr, pane);
      cairo_restore (cr);
      cairo_new_path (cr);
    }
}

static void
draw_inset (FscViewport *self, cairo_t *cr, const FscPaneRegion *inset)
{
  for (guint i = 0; i < self->overlays->len; i++)
    {
      FscOverlay *overlay = self->overlays->pdata[i];

      if (!FSC_OVERLAY_GET_IFACE (overlay)->draw_inset)
        continue;
      cairo_save (cr);
      fsc_view_labels_clip_to_inset (cr, &self->layout, inset);
      FSC_OVERLAY_GET_IFACE (overlay)->draw_inset (overlay, cr, inset);
      cairo_restore (cr);
      cairo_new_path (cr);
    }
}

/* In place of a slice. */
static void
draw_absence (FscViewport *self, cairo_t *cr)
{
  const FscViewportModel *model = self->model;
  const char *hint = !model->item     ? "Drag a series here"
                     : model->waiting ? "Reading the volume…"
                                      : NULL;
  g_autoptr (PangoLayout) text
      = gtk_widget_create_pango_layout (GTK_WIDGET (self), model->fault ? model->fault : hint);
  int height;

  pango_layout_set_width (text, MAX (self->layout.width - 4 * FSC_PAINT_MARGIN, 1) * PANGO_SCALE);
  pango_layout_set_wrap (text, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_alignment (text, PANGO_ALIGN_CENTER);
  pango_layout_get_pixel_size (text, NULL, &height);
  fsc_paint_set_ink (cr, model->fault ? FSC_INK_ALARM : FSC_INK_QUIET, 1);
  cairo_move_to (cr, 2 * FSC_PAINT_MARGIN, (self->layout.height - height) / 2.0);
  pango_cairo_show_layout (cr, text);
}

static gboolean
fsc_viewport_draw (GtkWidget *widget, cairo_t *cr)
{
  FscViewport *self = FSC_VIEWPORT (widget);

  cairo_save (cr);
  GTK_WIDGET_CLASS (fsc_viewport_parent_class)->draw (widget, cr);
  cairo_restore (cr);
  if (!self->scene)
    return FALSE;
  /* GDK shows nothing that Cairo draws over OpenGL's pixels until it is told. */
  gdk_window_mark_paint_from_clip (gtk_widget_get_window (widget), cr);
  if (self->layout.n_panes == 0)
    {
      draw_absence (self, cr);
      return FALSE;
    }
  fsc_view_labels_begin_outside_loupe (cr, &self->layout);
  for (int i = 0; i < self->layout.n_panes; i++)
    draw_overlays (self, cr, &self->layout.panes[i]);
  if (self->layout.has_overview)
    draw_inset (self, cr, &self->layout.overview);
  fsc_view_labels_end_outside_loupe (cr, &self->layout);
  if (self->layout.has_loupe)
    draw_inset (self, cr, &self->layout.loupe);

  FscViewLabels labels = { &self->layout,      self->model->names,
                           self->model->slice, fsc_view_state_get_choices (self->view),
                           self->playback,     fsc_scene_synthesises (self->scene) };

  fsc_view_labels_draw (&labels, cr);
  return FALSE;
}

static gboolean
offer (FscOverlay *overlay, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  FscOverlayInterface *iface = FSC_OVERLAY_GET_IFACE (overlay);

  cairo_matrix_transform_point (&pane->to_image, &x, &y);
  return iface->handle_event && iface->handle_event (overlay, event, pane, x, y);
}

/* The overlay that takes the event, or NULL. */
static FscOverlay *
dispatch (FscViewport *self, const GdkEvent *event, const FscPane *pane, double x, double y)
{
  if (self->dragger && event->type != GDK_SCROLL)
    return offer (self->dragger, event, pane, x, y) ? self->dragger : NULL;
  for (guint i = self->overlays->len; i-- > 0;)
    if (offer (self->overlays->pdata[i], event, pane, x, y))
      return self->overlays->pdata[i];
  return NULL;
}

static void
update_cursor (FscViewport *self)
{
  const FscPaneLayout *layout = &self->layout;
  GdkWindow *window = gtk_widget_get_window (GTK_WIDGET (self));
  const char *name = layout->has_pointer ? self->resting_cursor : NULL;

  if (!name && layout->has_pointer && fsc_pane_layout_is_on_divider (layout, layout->pointer_x))
    name = "col-resize";
  if (!window || name == self->cursor)
    return;

  g_autoptr (GdkCursor) cursor
      = name ? gdk_cursor_new_from_name (gdk_window_get_display (window), name) : NULL;

  gdk_window_set_cursor (window, cursor);
  self->cursor = name;
}

static void
follow_pointer (FscViewport *self, const GdkEvent *event, double x, double y)
{
  self->layout.has_pointer = event->type != GDK_LEAVE_NOTIFY;
  self->layout.pointer_x = x;
  self->layout.pointer_y = y;
  update_cursor (self);
  if (fsc_view_state_get_choices (self->view)->loupe)
    refresh (self);
}

static gboolean
fsc_viewport_event (GtkWidget *widget, GdkEvent *event)
{
  FscViewport *self = FSC_VIEWPORT (widget);
  double x, y;

  if (event->type == GDK_ENTER_NOTIFY || !gdk_event_get_coords (event, &x, &y))
    return FALSE;
  follow_pointer (self, event, x, y);

  const FscPaneLayout *layout = fsc_viewport_get_layout (self);

  if (layout->n_panes == 0)
    {
      self->dragger = NULL;
      return FALSE;
    }

  FscPane pane = self->dragger ? layout->panes[MIN (self->drag_pane, layout->n_panes - 1)]
                               : *fsc_pane_layout_find_pane (layout, x);
  FscOverlay *taker = dispatch (self, event, &pane, x, y);

  if (event->type == GDK_BUTTON_PRESS && !self->dragger)
    {
      gtk_widget_grab_focus (widget);
      self->dragger = taker;
      self->drag_button = event->button.button;
      self->drag_pane = pane.index;
    }
  else if (event->type == GDK_BUTTON_RELEASE && event->button.button == self->drag_button)
    self->dragger = NULL;
  return taker != NULL;
}

static void
fsc_viewport_dispose (GObject *object)
{
  FscViewport *self = FSC_VIEWPORT (object);

  self->dragger = NULL;
  g_ptr_array_set_size (self->overlays, 0);
  G_OBJECT_CLASS (fsc_viewport_parent_class)->dispose (object);
  /* Ends their jobs and their signals now, whoever else still holds them. */
  g_object_run_dispose (G_OBJECT (self->playback));
  g_object_run_dispose (G_OBJECT (self->view));
  g_object_run_dispose (G_OBJECT (self->model));
}

static void
fsc_viewport_finalize (GObject *object)
{
  FscViewport *self = FSC_VIEWPORT (object);

  g_ptr_array_unref (self->overlays);
  g_clear_object (&self->actions);
  g_clear_object (&self->playback);
  g_clear_object (&self->view);
  g_clear_object (&self->model);
  G_OBJECT_CLASS (fsc_viewport_parent_class)->finalize (object);
}

static void
fsc_viewport_class_init (FscViewportClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_viewport_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_viewport_finalize;
  widget_class->realize = fsc_viewport_realize;
  widget_class->unrealize = fsc_viewport_unrealize;
  widget_class->size_allocate = fsc_viewport_size_allocate;
  widget_class->draw = fsc_viewport_draw;
  widget_class->event = fsc_viewport_event;
  GTK_GL_AREA_CLASS (class)->render = fsc_viewport_render;
  gtk_widget_class_set_accessible_role (widget_class, ATK_ROLE_IMAGE);
  fsc_signals_new (FSC_TYPE_VIEWPORT, "path-changed", G_TYPE_NONE);
}

static void
fsc_viewport_init (FscViewport *self)
{
  self->overlays = g_ptr_array_new_with_free_func (g_object_unref);
  self->layout.scale_factor = 1;
  /* An overlay that changes does not make the image draw again. */
  gtk_gl_area_set_auto_render (GTK_GL_AREA (self), FALSE);
  gtk_widget_set_can_focus (GTK_WIDGET (self), TRUE);
  gtk_widget_add_events (GTK_WIDGET (self), GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK
                                                | GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK
                                                | GDK_LEAVE_NOTIFY_MASK);
}

FscViewport *
fsc_viewport_new (FscStore *store)
{
  FscViewport *self = g_object_new (FSC_TYPE_VIEWPORT, "expand", TRUE, NULL);

  self->model = fsc_viewport_model_new (store);
  self->view = fsc_view_state_new (self->model);
  self->playback = fsc_playback_new (self->model);
  self->actions = g_simple_action_group_new ();
  fsc_follow (self->model, "index-changed", queue_update, self);
  fsc_follow (self->view, "changed", refresh, self);
  fsc_follow (self->playback, "notify", refresh, self);
  g_signal_connect (self, "notify::scale-factor", G_CALLBACK (note_size), NULL);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), "Image");
  return self;
}

FscViewportModel *
fsc_viewport_get_model (FscViewport *self)
{
  return self->model;
}

FscViewState *
fsc_viewport_get_view_state (FscViewport *self)
{
  return self->view;
}

FscPlayback *
fsc_viewport_get_playback (FscViewport *self)
{
  return self->playback;
}

GActionMap *
fsc_viewport_get_actions (FscViewport *self)
{
  return G_ACTION_MAP (self->actions);
}

void
fsc_viewport_add_overlay (FscViewport *self, FscOverlay *overlay)
{
  g_ptr_array_add (self->overlays, g_object_ref (overlay));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
fsc_viewport_set_cursor (FscViewport *self, const char *name)
{
  self->resting_cursor = name;
  update_cursor (self);
}

const FscPaneLayout *
fsc_viewport_get_layout (FscViewport *self)
{
  fsc_pane_layout_update (&self->layout, self->view, self->model->slice);
  return &self->layout;
}

int
fsc_viewport_get_panes (FscViewport *self, FscPane panes[FSC_MAX_PANES])
{
  const FscPaneLayout *layout = fsc_viewport_get_layout (self);

  for (int i = 0; i < layout->n_panes; i++)
    panes[i] = layout->panes[i];
  return layout->n_panes;
}

FscScene *
fsc_viewport_get_scene (FscViewport *self)
{
  return self->scene;
}

gboolean
fsc_viewport_is_settled (FscViewport *self)
{
  if (gtk_gl_area_get_error (GTK_GL_AREA (self)) || !gtk_widget_get_visible (GTK_WIDGET (self)))
    return TRUE;
  return self->scene && !self->undrawn && !self->update_idle && !is_animating (self)
         && fsc_scene_is_settled (self->scene);
}

cairo_surface_t *
fsc_viewport_snapshot (FscViewport *self)
{
  const FscPaneLayout *layout = &self->layout;
  int factor = layout->scale_factor;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, layout->width * factor,
                                                         layout->height * factor);

  cairo_surface_set_device_scale (surface, factor, factor);

  cairo_t *cr = cairo_create (surface);

  fsc_viewport_draw (GTK_WIDGET (self), cr);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return surface;
}
