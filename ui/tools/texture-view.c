#include "ui/tools/texture-view.h"

#include "codec/analysis/texture.h"
#include "ui/tools/heat-map.h"
#include "ui/viewport/paint.h"

struct _FscTextureView
{
  FscTool parent;
  cairo_surface_t *heat_map; /* of the slice on screen, or NULL */
};

G_DEFINE_FINAL_TYPE (FscTextureView, fsc_texture_view, FSC_TYPE_TOOL)

typedef struct
{
  FscSlice *slice;
  FscContext *context;
  FscPattern pattern;
  FscImage *original, *reconstruction, *loss;
} Analysis;

static gboolean
find_codes_of (const Analysis *analysis, const FscImage *image, FscImage **codes, GError **error)
{
  if (image)
    *codes = fsc_texture_to_codes (image, analysis->pattern, NULL, analysis->context, error);
  return !image || *codes;
}

static gboolean
find_codes (gpointer data, const FscProgress *progress, GError **error)
{
  Analysis *analysis = data;

  return find_codes_of (analysis, analysis->slice->original, &analysis->original, error)
         && find_codes_of (analysis, analysis->slice->reconstruction, &analysis->reconstruction,
                           error);
}

static gboolean
map_loss (gpointer data, const FscProgress *progress, GError **error)
{
  Analysis *analysis = data;

  analysis->loss = fsc_texture_map_loss (analysis->slice->original, analysis->slice->reconstruction,
                                         analysis->context, error);
  return analysis->loss != NULL;
}

static void
analysis_done (gpointer owner, gpointer data, const GError *error)
{
  FscTextureView *self = owner;
  const Analysis *analysis = data;

  if (error)
    {
      fsc_workspace_show_message (self->parent.workspace, GTK_MESSAGE_ERROR, error->message);
      fsc_tool_choose (owner, "texture", "none");
      return;
    }
  if (analysis->loss)
    self->heat_map = fsc_heat_map_new (analysis->loss);
  fsc_view_state_set_substitutes (self->parent.view, analysis->original, analysis->reconstruction);
}

static void
analysis_free (gpointer data)
{
  Analysis *analysis = data;

  fsc_slice_unref (analysis->slice);
  g_clear_pointer (&analysis->original, fsc_image_unref);
  g_clear_pointer (&analysis->reconstruction, fsc_image_unref);
  g_clear_pointer (&analysis->loss, fsc_image_unref);
  g_free (analysis);
}

static gboolean
has_pair (const FscSlice *slice)
{
  return slice && slice->original && slice->reconstruction;
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  static const FscJobKind codes_kind = { find_codes, analysis_done, analysis_free };
  static const FscJobKind loss_kind = { map_loss, analysis_done, analysis_free };
  gboolean loss = fsc_tool_is_chosen (tool, "texture", "loss");

  fsc_job_cancel (&tool->job);
  g_clear_pointer (&FSC_TEXTURE_VIEW (tool)->heat_map, cairo_surface_destroy);
  fsc_tool_enable (tool, "texture", slice != NULL);
  if (!slice || fsc_tool_is_chosen (tool, "texture", "none") || (loss && !has_pair (slice)))
    return;

  Analysis *analysis = g_new0 (Analysis, 1);

  analysis->slice = fsc_slice_ref (tool->model->slice);
  analysis->context = fsc_store_get_context (tool->model->store);
  analysis->pattern
      = fsc_tool_is_chosen (tool, "texture", "lbp") ? FSC_PATTERN_LBP : FSC_PATTERN_LNDP;
  fsc_job_start (&tool->job, loss ? &loss_kind : &codes_kind, tool, analysis);
}

static void
change_texture (GSimpleAction *action, GVariant *choice, gpointer data)
{
  FscTool *tool = data;

  g_simple_action_set_state (action, choice);
  fsc_view_state_set_substitutes (tool->view, NULL, NULL);
  refresh (tool, tool->model->slice);
}

/* Choosing a view again puts it away. */
static void
toggle_texture (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscTool *tool = data;
  const char *choice = g_variant_get_string (parameter, NULL);

  if (fsc_tool_is_chosen (tool, "texture", choice))
    choice = "none";
  if (g_str_equal (choice, "loss") && !has_pair (tool->model->slice))
    fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_INFO,
                                "The loss of texture needs an original and its reconstruction");
  else
    fsc_tool_choose (tool, "texture", choice);
}

static void
draw (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice)
{
  FscTextureView *self = FSC_TEXTURE_VIEW (tool);

  if (self->heat_map && pane->index == pane->count - 1)
    fsc_heat_map_draw (cr, pane, self->heat_map, &fsc_slice_get_image (slice)->shape);
  else if (fsc_view_state_get_choices (tool->view)->substitutes[!slice->original])
    fsc_paint_label (
        cr, fsc_tool_is_chosen (tool, "texture", "lbp") ? "LBP codes" : "LNDP codes", FSC_INK_TEXT,
        (FscAnchor){ pane->area.x + FSC_PAINT_MARGIN, pane->area.y + FSC_PAINT_CARD_TOP },
        &pane->area);
}

static void
fsc_texture_view_finalize (GObject *object)
{
  cairo_surface_destroy (FSC_TEXTURE_VIEW (object)->heat_map);
  G_OBJECT_CLASS (fsc_texture_view_parent_class)->finalize (object);
}

static void
fsc_texture_view_class_init (FscTextureViewClass *class)
{
  static const GActionEntry actions[]
      = { { "texture", toggle_texture, "s", "'none'", change_texture } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_texture_view_finalize;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
  tool_class->draw = draw;
}

static void
fsc_texture_view_init (FscTextureView *self)
{
}
