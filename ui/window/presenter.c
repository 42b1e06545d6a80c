#include "ui/window/presenter.h"

#include "ui/tools/corner-text.h"
#include "ui/viewport/paint.h"
#include "ui/window/window.h"

#include <math.h>

#define ZOOM_POWER 6
#define START_SECONDS 1.2
#define REST_SECONDS 1.5
#define ZOOM_SECONDS 4.0
#define LOOK_SECONDS 3.0
#define RETURN_SECONDS 1.5

/* In their order. */
typedef enum
{
  SCENE_START,
  SCENE_CONVERGE,
  SCENE_REST,
  SCENE_ZOOM,
  SCENE_RETURN,
  N_SCENES,
} Scene;

struct _FscPresenter
{
  FscTool parent;

  Scene scene;
  guint timer;
  FscCamera target;
  FscComparison comparison; /* to go back to */
};

G_DEFINE_FINAL_TYPE (FscPresenter, fsc_presenter, FSC_TYPE_TOOL)

static void enter_scene (FscPresenter *self, Scene scene);

static gboolean
on_timeout (gpointer data)
{
  FscPresenter *self = data;

  self->timer = 0;
  enter_scene (self, (self->scene + 1) % N_SCENES);
  return G_SOURCE_REMOVE;
}

static void
enter_scene (FscPresenter *self, Scene scene)
{
  static const double seconds[N_SCENES] = {
    [SCENE_START] = START_SECONDS,
    [SCENE_REST] = REST_SECONDS,
    [SCENE_ZOOM] = ZOOM_SECONDS + LOOK_SECONDS,
    [SCENE_RETURN] = RETURN_SECONDS,
  };

  g_clear_handle_id (&self->timer, g_source_remove);
  self->scene = scene;
  if (seconds[scene] > 0)
    self->timer = g_timeout_add (seconds[scene] * 1000, on_timeout, self);
  if (scene == SCENE_START)
    fsc_playback_seek (self->parent.playback, 0);
  else if (scene == SCENE_CONVERGE)
    fsc_playback_play (self->parent.playback);
  else if (scene == SCENE_ZOOM)
    fsc_view_state_fly_to (self->parent.view, self->target, ZOOM_SECONDS);
  else if (scene == SCENE_RETURN)
    fsc_view_state_fit (self->parent.view, RETURN_SECONDS);
}

static void
on_ended (FscPresenter *self)
{
  if (fsc_tool_is_on (FSC_TOOL (self), "present") && self->scene == SCENE_CONVERGE)
    enter_scene (self, SCENE_REST);
}

/* Where the user has zoomed in; or else fine detail near the middle, which small blocks betray. */
static FscCamera
choose_target (FscTool *tool, const FscCode *code)
{
  const FscShape *shape = fsc_code_get_shape (code);
  FscCamera camera = fsc_view_state_get_camera (tool->view);
  double fit = fsc_view_state_get_fit_zoom (tool->view), best = INFINITY;

  if (camera.zoom > 2 * fit)
    return camera;
  for (gsize i = 0; i < fsc_code_get_n_blocks (code); i++)
    {
      FscRect range = fsc_code_get_block (code, i).range;
      double cost = range.width
                    * (0.1
                       + hypot ((double)range.x / shape->width - 0.5,
                                (double)range.y / shape->height - 0.5));

      if (cost < best)
        {
          best = cost;
          camera = (FscCamera){ range.x, range.y, fmax (fit, 1) * ZOOM_POWER };
        }
    }
  return camera;
}

static void
change_presenting (GSimpleAction *action, GVariant *state, gpointer data)
{
  FscPresenter *self = data;
  FscTool *tool = data;
  gboolean on = g_variant_get_boolean (state);

  if (on == fsc_tool_is_on (tool, "present"))
    return;
  g_simple_action_set_state (action, state);
  fsc_corner_text_set_privacy (fsc_tool_find (tool->viewport, FSC_TYPE_CORNER_TEXT),
                               on ? FSC_PRIVACY_ANONYMOUS : FSC_PRIVACY_AS_SET);
  fsc_window_set_bare (FSC_WINDOW (tool->workspace->window), on);
  if (on)
    {
      self->target = choose_target (tool, tool->model->slice->code);
      self->comparison = fsc_view_state_get_choices (tool->view)->comparison;
      g_object_set (tool->view, "comparison", FSC_COMPARISON_RECONSTRUCTION, NULL);
      enter_scene (self, SCENE_START);
    }
  else
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      g_object_set (tool->view, "comparison", self->comparison, NULL);
      fsc_playback_seek (self->parent.playback, fsc_playback_get_length (self->parent.playback));
    }
  fsc_view_state_fit (tool->view, 0);
}

static void
stop (FscTool *tool)
{
  g_action_change_state (fsc_tool_get_action (tool, "present"), g_variant_new_boolean (FALSE));
}

/* Escape ends the presentation and leaves the window and level alone. */
static gboolean
on_key_press (FscTool *tool, const GdkEventKey *event)
{
  if (event->keyval != GDK_KEY_Escape || !fsc_tool_is_on (tool, "present"))
    return GDK_EVENT_PROPAGATE;
  stop (tool);
  return GDK_EVENT_STOP;
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  if (fsc_tool_is_on (tool, "present") && FSC_PRESENTER (tool)->scene == SCENE_START)
    fsc_paint_label (
        cr, "Esc ends the presentation", FSC_INK_QUIET,
        (FscAnchor){ pane->area.x + FSC_PAINT_MARGIN, pane->area.y + FSC_PAINT_CARD_TOP },
        &pane->area);
}

static void
attach (FscTool *tool)
{
  fsc_follow (tool->playback, "ended", on_ended, tool);
  fsc_follow (tool->workspace->window, "key-press-event", on_key_press, tool);
}

/* Another slice starts the loop again. */
static void
refresh (FscTool *tool, const FscSlice *slice)
{
  if (!slice || !slice->code)
    stop (tool);
  else if (fsc_tool_is_on (tool, "present"))
    enter_scene (FSC_PRESENTER (tool), SCENE_RETURN);
  fsc_tool_enable (tool, "present", slice && slice->code);
}

static void
fsc_presenter_dispose (GObject *object)
{
  g_clear_handle_id (&FSC_PRESENTER (object)->timer, g_source_remove);
  G_OBJECT_CLASS (fsc_presenter_parent_class)->dispose (object);
}

static void
fsc_presenter_class_init (FscPresenterClass *class)
{
  static const GActionEntry actions[] = { { "present", NULL, NULL, "false", change_presenting } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_presenter_dispose;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->attach = attach;
  tool_class->refresh = refresh;
  tool_class->draw = draw;
}

static void
fsc_presenter_init (FscPresenter *self)
{
}
