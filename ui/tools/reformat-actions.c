#include "ui/tools/reformat-actions.h"

#include "codec/analysis/grey.h"

#define THINNEST_SLAB 1.0
#define THICKEST_SLAB 1000.0

/* The states of the action "slab", after "off" in the order of FscProjection. */
static const char *const slab_names[] = { "off", "maximum", "minimum", "mean" };

struct _FscReformatActions
{
  FscTool parent;
};

G_DEFINE_FINAL_TYPE (FscReformatActions, fsc_reformat_actions, FSC_TYPE_TOOL)

static void
set_cut (FscTool *tool, FscCut cut)
{
  g_autoptr (GError) error = NULL;

  if (!fsc_viewport_model_set_cut (tool->model, cut, &error))
    fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_WARNING, error->message);
}

static void
set_state (FscTool *tool, const char *action, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (fsc_tool_get_action (tool, action)), state);
}

/* That of the slab, or else of the last one. */
static double
get_thickness (FscTool *tool)
{
  g_autoptr (GVariant) state = g_action_get_state (fsc_tool_get_action (tool, "slab-thickness"));

  return g_variant_get_double (state);
}

static void
change_plane (GSimpleAction *action, GVariant *name, gpointer data)
{
  FscCut cut = FSC_TOOL (data)->model->cut;

  cut.plane = fsc_anatomical_plane_from_name (g_variant_get_string (name, NULL));
  set_cut (data, cut);
}

static void
change_slab (GSimpleAction *action, GVariant *name, gpointer data)
{
  FscCut cut = { FSC_TOOL (data)->model->cut.plane };

  for (gsize i = 1; i < G_N_ELEMENTS (slab_names); i++)
    if (g_str_equal (g_variant_get_string (name, NULL), slab_names[i]))
      cut = (FscCut){ cut.plane, get_thickness (data), i - 1 };
  set_cut (data, cut);
}

static void
set_thickness (FscTool *tool, double thickness)
{
  FscCut cut = tool->model->cut;

  cut.thickness = thickness > 0 ? CLAMP (thickness, THINNEST_SLAB, THICKEST_SLAB) : 0;
  set_cut (tool, cut);
}

static void
change_thickness (GSimpleAction *action, GVariant *thickness, gpointer data)
{
  set_thickness (data, g_variant_get_double (thickness));
}

static void
thicken (GSimpleAction *action, GVariant *direction, gpointer data)
{
  static const double stops[] = { 0, 2, 3, 5, 8, 10, 15, 20, 30, 50, 75, 100, 150, 200 };
  double thickness = FSC_TOOL (data)->model->cut.thickness;
  gboolean thicker = g_variant_get_int32 (direction) > 0;
  gsize stop = 0;

  while (stop + 1 < G_N_ELEMENTS (stops)
         && (thicker ? stops[stop] <= thickness : stops[stop + 1] < thickness))
    stop++;
  set_thickness (data, stops[stop]);
}

static FscImage *
read_grey (FscSeries *source, int index, gpointer context, GError **error)
{
  g_autoptr (FscImage) image = fsc_series_read (source, index, error);

  return image ? fsc_grey_convert (image, context, error) : NULL;
}

static FscMeta *
derive_grey_meta (FscMeta *meta, gpointer context)
{
  return fsc_grey_make_meta (meta);
}

static FscSeries *
make_grey (FscSeries *source, FscContext *context)
{
  if (!source)
    return NULL;

  FscShape shape = *fsc_series_get_shape (source);

  shape.channels = 1;
  return fsc_series_new_mapped (source, &(FscSeriesMap){ .shape = &shape,
                                                         .read = read_grey,
                                                         .derive_meta = derive_grey_meta,
                                                         .data = context });
}

/* Frames are converted as they are read, so there is nothing to wait for. */
static void
show_grey (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscTool *tool = data;
  const FscViewportModel *model = tool->model;
  FscContext *context = fsc_store_get_context (model->store);
  FscDisplay display = fsc_view_state_get_display (tool->view);
  g_autofree char *title = g_strconcat (model->item->title, ", grey", NULL);
  g_auto (FscSeriesPair) grey = { make_grey (model->pair.original, context),
                                  make_grey (model->pair.reconstruction, context) };
  FscStoreItem *item = fsc_store_item_new (title, &grey);

  item->index = model->index;
  fsc_store_add (model->store, item);
  fsc_view_state_set_display (tool->view, &display);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  FscCut cut = tool->model->cut;

  fsc_tool_enable (tool, "plane slab slab-thickness thicken",
                   tool->model->n_slices > 1 || fsc_cut_is_resliced (cut));
  fsc_tool_enable (tool, "grey", slice && fsc_slice_get_image (slice)->shape.channels > 1);
  set_state (tool, "plane", g_variant_new_string (fsc_anatomical_plane_get_name (cut.plane)));
  set_state (tool, "slab",
             g_variant_new_string (slab_names[cut.thickness > 0 ? cut.projection + 1 : 0]));
  if (cut.thickness > 0)
    set_state (tool, "slab-thickness", g_variant_new_double (cut.thickness));
}

static void
fsc_reformat_actions_class_init (FscReformatActionsClass *class)
{
  static const GActionEntry actions[] = {
    { "plane", NULL, "s", "'acquired'", change_plane },
    { "slab", NULL, "s", "'off'", change_slab },
    { "slab-thickness", NULL, "d", "10.0", change_thickness },
    { "thicken", thicken, "i" },
    { "grey", show_grey },
  };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
}

static void
fsc_reformat_actions_init (FscReformatActions *self)
{
}
