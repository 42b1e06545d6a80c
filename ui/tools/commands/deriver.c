#include "ui/tools/commands/deriver.h"

#include "ui/tools/model/mapped-series.h"
#include "ui/tools/model/reslice.h"

#define SLAB_BYTES (128 << 20) /* of each of the two series */

struct _FscDeriver
{
  FscTool parent;
};

G_DEFINE_FINAL_TYPE (FscDeriver, fsc_deriver, FSC_TYPE_TOOL)

/* What one command makes. */
typedef struct
{
  char *title;
  FscPlane plane;
  FscDisplay display;
  FscPair source, result;
} Derivation;

static void
derivation_free (gpointer data)
{
  Derivation *derivation = data;

  g_free (derivation->title);
  fsc_pair_clear (&derivation->source);
  fsc_pair_clear (&derivation->result);
  g_free (derivation);
}

static Derivation *
derivation_new (FscTool *tool, const char *kind)
{
  Derivation *derivation = g_new0 (Derivation, 1);

  derivation->title = g_strdup_printf ("%s, %s", fsc_document_get_title (tool->document), kind);
  derivation->display = fsc_view_state_get_display (tool->view);
  derivation->source = fsc_tool_ref_pair (tool);
  return derivation;
}

static void
show_result (FscTool *tool, const Derivation *derivation)
{
  fsc_document_add_derived (tool->document, derivation->title, derivation->result.original,
                            derivation->result.reconstruction);
  fsc_view_state_set_display (tool->view, &derivation->display);
}

static gboolean
reslice_one (FscSeries *source, FscPlane plane, FscSeries **result, FscProgress progress,
             GError **error)
{
  if (source)
    *result = fsc_reslice_series (source, plane, SLAB_BYTES, &progress, error);
  return !source || *result;
}

static gboolean
reslice_pair (gpointer data, const FscProgress *progress, GError **error)
{
  Derivation *derivation = data;
  const FscPair *source = &derivation->source;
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

  if (fsc_tool_report (tool, error))
    return;
  show_result (tool, data);
  fsc_document_go_to_slice (tool->document, fsc_document_get_n_slices (tool->document) / 2);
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

/* Frames are converted as they are read, so there is nothing to wait for. */
static void
show_grey (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscTool *tool = data;
  FscContext *context = fsc_document_get_context (tool->document);
  Derivation *derivation = derivation_new (tool, "grey");
  int slice = fsc_document_get_slice (tool->document)->index;

  if (derivation->source.original)
    derivation->result.original = fsc_series_new_grey (derivation->source.original, context);
  if (derivation->source.reconstruction)
    derivation->result.reconstruction
        = fsc_series_new_grey (derivation->source.reconstruction, context);
  show_result (tool, derivation);
  fsc_document_go_to_slice (tool->document, slice);
  derivation_free (derivation);
}

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  fsc_tool_enable (tool, "plane", slice && fsc_document_get_n_slices (tool->document) > 1);
  fsc_tool_enable (tool, "grey", slice && fsc_slice_get_image (slice)->shape.channels > 1);
}

static void
fsc_deriver_class_init (FscDeriverClass *class)
{
  static const GActionEntry actions[] = { { "plane", show_plane, "s" }, { "grey", show_grey } };
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
}

static void
fsc_deriver_init (FscDeriver *self)
{
}
