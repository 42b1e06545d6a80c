#include "ui/tools/reformat-actions.h"

#include "codec/analysis/grey.h"
#include "codec/volume/reslice.h"

#define SLAB_BYTES (128 << 20) /* of each of the two series */

struct _FscReformatActions
{
  FscTool parent;
};

G_DEFINE_FINAL_TYPE (FscReformatActions, fsc_reformat_actions, FSC_TYPE_TOOL)

/* What one command makes. */
typedef struct
{
  char *title;
  FscAnatomicalPlane plane;
  FscDisplay display;
  FscSeriesPair source, result;
} Derivation;

static void
derivation_free (gpointer data)
{
  Derivation *derivation = data;

  g_free (derivation->title);
  fsc_series_pair_clear (&derivation->source);
  fsc_series_pair_clear (&derivation->result);
  g_free (derivation);
}

static Derivation *
derivation_new (FscTool *tool, const char *kind)
{
  Derivation *derivation = g_new0 (Derivation, 1);

  derivation->title = g_strdup_printf ("%s, %s", tool->model->item->title, kind);
  derivation->display = fsc_view_state_get_display (tool->view);
  derivation->source = fsc_series_pair_ref (&tool->model->pair);
  return derivation;
}

static void
show_result (FscTool *tool, const Derivation *derivation)
{
  fsc_store_add (tool->model->store, fsc_store_item_new (derivation->title, &derivation->result));
  fsc_view_state_set_display (tool->view, &derivation->display);
}

static gboolean
reslice_one (FscSeries *source, FscAnatomicalPlane plane, FscSeries **result, FscProgress progress,
             GError **error)
{
  if (source)
    *result = fsc_series_new_resliced (source, plane, SLAB_BYTES, &progress, error);
  return !source || *result;
}

static gboolean
reslice_pair (gpointer data, const FscProgress *progress, GError **error)
{
  Derivation *derivation = data;
  const FscSeriesPair *source = &derivation->source;
  double share = source->original ? source->reconstruction ? 0.5 : 1 : 0;

  return reslice_one (source->original, derivation->plane, &derivation->result.original,
                      fsc_progress_part (progress, 0, share), error)
         && reslice_one (source->reconstruction, derivation->plane,
                         &derivation->result.reconstruction, fsc_progress_part (progress, share, 1),
                         error);
}

static void
reslice_done (gpointer owner, gpointer data, const GError *error)
{
  FscTool *tool = owner;

  if (error)
    return;
  show_result (tool, data);
  fsc_viewport_model_go_to (tool->model, tool->model->n_frames / 2);
}

static void
show_plane (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  static const FscJobKind kind = { reslice_pair, reslice_done, derivation_free };
  const char *name = g_variant_get_string (parameter, NULL);
  Derivation *derivation = derivation_new (data, name);

  derivation->plane = g_str_equal (name, "coronal")    ? FSC_PLANE_CORONAL
                      : g_str_equal (name, "sagittal") ? FSC_PLANE_SAGITTAL
                                                       : FSC_PLANE_AXIAL;
  fsc_tool_start_job (data, "Reslicing", &kind, derivation);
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
  FscContext *context = fsc_store_get_context (tool->model->store);
  Derivation *derivation = derivation_new (tool, "grey");
  int slice = tool->model->slice->index;

  if (derivation->source.original)
    derivation->result.original = make_grey (derivation->source.original, context);
  if (derivation->source.reconstruction)
    derivation->result.reconstruction = make_grey (derivation->source.reconstruction, context);
  show_result (tool, derivation);
  fsc_viewport_model_go_to (tool->model, slice);
  derivation_free (derivation);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  fsc_tool_enable (tool, "plane", slice && tool->model->n_frames > 1);
  fsc_tool_enable (tool, "grey", slice && fsc_slice_get_image (slice)->shape.channels > 1);
}

static void
fsc_reformat_actions_class_init (FscReformatActionsClass *class)
{
  static const GActionEntry actions[] = { { "plane", show_plane, "s" }, { "grey", show_grey } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
}

static void
fsc_reformat_actions_init (FscReformatActions *self)
{
}
