#include "ui/tools/links.h"

#include "ui/study/presets.h"
#include "ui/tools/tool.h"

#include <math.h>

/* One viewport's end of the links. It draws nothing. */
#define FSC_TYPE_LINK (fsc_link_get_type ())
G_DECLARE_FINAL_TYPE (FscLink, fsc_link, FSC, LINK, FscTool)

struct _FscLink
{
  FscTool parent;
  int slice; /* as last seen; -1 at first, where it does not lead */
  /* What the view was last joined to the others for; only compared. A view that starts on another
   * series follows the others, and does not lead them to its first settings. */
  const FscStoreItem *joined_item;

  gboolean lined_up;
  int anchor_slice;
  FscVector anchor;
};

G_DEFINE_FINAL_TYPE (FscLink, fsc_link, FSC_TYPE_TOOL)

static FscLink *
get_link (FscWorkspace *workspace, int place)
{
  return fsc_tool_find (workspace->viewports[place], FSC_TYPE_LINK);
}

static int
get_slice (const FscLink *link)
{
  return link->parent.model->index - link->parent.model->first;
}

/* By distance where both know their places, so that series with other gaps stay level. */
static void
follow_anchor (FscLink *self, const FscLink *leader, gboolean by_distance)
{
  FscPlacement placement = fsc_viewport_model_get_placement (leader->parent.model);

  if (by_distance)
    fsc_viewport_model_go_to_point (
        self->parent.model,
        fsc_vector_step (self->anchor, placement.normal,
                         -fsc_placement_to_frame (&placement, leader->anchor).z));
  else
    fsc_viewport_model_go_to_slice (self->parent.model,
                                    self->anchor_slice + get_slice (leader) - leader->anchor_slice);
}

/* FALSE where the two are not linked. */
static gboolean
follow_scroll (FscLink *self, FscLink *leader)
{
  FscViewportModel *model = self->parent.model, *other = leader->parent.model;

  if (self == leader || !model->item || !other->item
      || !fsc_tool_is_on (FSC_TOOL (self), "link-scroll"))
    return FALSE;

  FscPlacement own = fsc_viewport_model_get_placement (model),
               others = fsc_viewport_model_get_placement (other);
  gboolean parallel = fsc_placement_is_parallel (&own, &others);
  gboolean in_patient = own.in_patient && others.in_patient;

  if (self->lined_up && leader->lined_up
      && (parallel || (!in_patient && model->item != other->item)))
    follow_anchor (self, leader, parallel && in_patient);
  else if (parallel && fsc_viewport_model_shares_space (model, other))
    fsc_viewport_model_go_to_point (model, fsc_viewport_model_get_centre (other));
  else
    return FALSE;
  return TRUE;
}

/* The zoom at which both are as large in mm; or else as much larger than they fit. */
static double
match_zoom (const FscTool *tool, const FscTool *leader, double zoom)
{
  const FscGeometry *own
      = &fsc_meta_or_default (fsc_slice_get_image (tool->model->slice)->meta)->geometry;
  const FscGeometry *others
      = &fsc_meta_or_default (fsc_slice_get_image (leader->model->slice)->meta)->geometry;

  if (own->spacing_kind >= FSC_SPACING_DETECTOR && others->spacing_kind >= FSC_SPACING_DETECTOR)
    return zoom * fmin (own->spacing_x, own->spacing_y)
           / fmin (others->spacing_x, others->spacing_y);
  return zoom * fsc_view_state_get_fit_zoom (tool->view)
         / fsc_view_state_get_fit_zoom (leader->view);
}

/* The same point of the patient; or else the same share of the frame. A crossing plane stays. */
static void
match_pan (const FscTool *tool, const FscTool *leader, FscCamera from, FscCamera *camera)
{
  FscPlacement own = fsc_viewport_model_get_placement (tool->model);
  FscPlacement others = fsc_viewport_model_get_placement (leader->model);
  const FscShape *shape = &fsc_slice_get_image (tool->model->slice)->shape;
  const FscShape *other_shape = &fsc_slice_get_image (leader->model->slice)->shape;
  FscVector point = { from.x * shape->width / other_shape->width,
                      from.y * shape->height / other_shape->height };

  if (fsc_viewport_model_shares_space (tool->model, leader->model))
    point = fsc_placement_to_frame (&own, fsc_placement_to_space (&others, from.x, from.y));
  if (fsc_placement_is_parallel (&own, &others))
    *camera = (FscCamera){ point.x, point.y, camera->zoom };
}

static void
follow_camera (FscTool *tool, const FscTool *leader)
{
  gboolean zoom = fsc_tool_is_on (tool, "link-zoom"), pan = fsc_tool_is_on (tool, "link-pan");
  FscCamera from = fsc_view_state_get_camera (leader->view);
  FscCamera before = fsc_view_state_get_camera (tool->view), camera = before;

  if (zoom)
    camera.zoom = match_zoom (tool, leader, from.zoom);
  if (pan)
    match_pan (tool, leader, from, &camera);
  if (camera.x != before.x || camera.y != before.y || camera.zoom != before.zoom)
    fsc_view_state_fly_to (tool->view, camera, 0);
}

/* A window means nothing in another modality. A VOI LUT belongs to its own file. */
static void
follow_window (FscTool *tool, const FscTool *leader)
{
  FscDisplay display = fsc_view_state_get_display (leader->view),
             own = fsc_view_state_get_display (tool->view);

  if (!fsc_tool_is_on (tool, "link-window")
      || g_strcmp0 (fsc_store_item_get_text (tool->model->item, FSC_TEXT_MODALITY),
                    fsc_store_item_get_text (leader->model->item, FSC_TEXT_MODALITY))
             != 0)
    return;
  if (tool->model->item != leader->model->item)
    display.voi_lut = 0;
  if (!fsc_display_is_same (&display, &own) || display.invert != own.invert)
    fsc_view_state_set_display (tool->view, &display);
}

/* FALSE where one of them has no slice. */
static gboolean
follow_view (FscLink *self, FscLink *leader)
{
  if (self == leader || !self->parent.model->slice || !leader->parent.model->slice)
    return FALSE;
  follow_camera (FSC_TOOL (self), FSC_TOOL (leader));
  follow_window (FSC_TOOL (self), FSC_TOOL (leader));
  return TRUE;
}

typedef gboolean (*FollowFunc) (FscLink *self, FscLink *leader);

/* Only the active viewport leads, so a change never comes back to where it began. */
static void
lead (FscLink *self, FollowFunc follow)
{
  FscWorkspace *workspace = self->parent.workspace;

  for (int i = 0; fsc_tool_is_active (FSC_TOOL (self)) && i < workspace->n_viewports; i++)
    follow (get_link (workspace, i), self);
}

/* Follows the active viewport, or else the first that it can. */
static void
join (FscLink *self, FollowFunc follow)
{
  FscWorkspace *workspace = self->parent.workspace;
  gboolean joined = follow (self, fsc_tool_find (workspace->viewport, FSC_TYPE_LINK));

  for (int i = 0; !joined && i < workspace->n_viewports; i++)
    joined = follow (self, get_link (workspace, i));
}

static void
on_index_changed (FscLink *self)
{
  int before = self->slice;

  self->slice = get_slice (self);
  if (before >= 0 && before != self->slice)
    lead (self, follow_scroll);
}

static void
on_view_changed (FscLink *self)
{
  const FscViewportModel *model = self->parent.model;

  if (model->item == self->joined_item)
    lead (self, follow_view);
}

/* The slices that were lined up are gone, for this viewport. */
static void
on_frames_changed (FscLink *self)
{
  int lined_up = 0;

  self->lined_up = FALSE;
  self->joined_item = NULL;
  self->slice = -1;
  join (self, follow_scroll);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    lined_up += get_link (self->parent.workspace, i)->lined_up;
  if (lined_up < 2)
    g_action_change_state (fsc_tool_get_action (FSC_TOOL (self), "line-up"),
                           g_variant_new_boolean (FALSE));
}

static void
on_line_up (FscLink *self)
{
  self->lined_up = self->parent.model->item && fsc_tool_is_on (FSC_TOOL (self), "line-up");
  if (!self->lined_up)
    return;
  self->anchor_slice = get_slice (self);
  self->anchor = fsc_viewport_model_get_centre (self->parent.model);
}

static void
on_switched (FscLink *self)
{
  lead (self, follow_scroll);
  lead (self, follow_view);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  FscLink *self = FSC_LINK (tool);

  if (!slice || self->joined_item == tool->model->item)
    return;
  join (self, follow_view);
  self->joined_item = tool->model->item;
}

static void
attach (FscTool *tool)
{
  static const char *const switches[] = { "link-scroll", "link-zoom", "link-pan", "link-window" };

  fsc_follow (tool->model, "series-changed", on_frames_changed, tool);
  fsc_follow (tool->model, "plane-changed", on_frames_changed, tool);
  fsc_follow (tool->model, "index-changed", on_index_changed, tool);
  fsc_follow (tool->view, "changed", on_view_changed, tool);
  fsc_follow (fsc_tool_get_action (tool, "line-up"), "notify::state", on_line_up, tool);
  for (gsize i = 0; i < G_N_ELEMENTS (switches); i++)
    fsc_follow (fsc_tool_get_action (tool, switches[i]), "notify::state", on_switched, tool);
}

static void
fsc_link_class_init (FscLinkClass *class)
{
  FSC_TOOL_CLASS (class)->attach = attach;
  FSC_TOOL_CLASS (class)->refresh = refresh;
}

static void
fsc_link_init (FscLink *self)
{
}

/* Lining up is asking to scroll together. */
static void
change_line_up (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_simple_action_set_state (action, state);
  if (g_variant_get_boolean (state))
    g_action_group_change_action_state (window, "link-scroll", state);
}

void
fsc_links_attach (FscWorkspace *workspace)
{
  static const GActionEntry actions[] = {
    { "link-scroll", NULL, NULL, "true" },
    { "link-zoom", NULL, NULL, "false" },
    { "link-pan", NULL, NULL, "false" },
    { "link-window", NULL, NULL, "false" },
    { "line-up", NULL, NULL, "false", change_line_up },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (workspace->window), actions,
                                   G_N_ELEMENTS (actions), workspace->window);
  fsc_tool_attach (workspace, FSC_TYPE_LINK);
}
