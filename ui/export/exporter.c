#include "ui/export/exporter.h"

#include "codec/analysis/roi.h"
#include "ui/export/export-dialog.h"
#include "ui/tools/corner-text.h"

#include <math.h>

#define JOB_TITLE "Exporting"

struct _FscExporter
{
  FscTool parent;
  GtkWidget *dialog;             /* while it is open */
  cairo_surface_t *snapshots[2]; /* of the view, without and with the patient's details */
};

G_DEFINE_FINAL_TYPE (FscExporter, fsc_exporter, FSC_TYPE_TOOL)

static void ask (GSimpleAction *action, GVariant *parameter, gpointer data);

static const GActionEntry actions[FSC_N_SUBJECTS] = {
  [FSC_SUBJECT_SLICE] = { "export-slice", ask },
  [FSC_SUBJECT_SERIES] = { "export-series", ask },
  [FSC_SUBJECT_MAGNIFIED] = { "export-magnified", ask },
  [FSC_SUBJECT_CONVERGENCE] = { "export-convergence", ask },
  [FSC_SUBJECT_VIEW] = { "export-view", ask },
};

static void
refresh (FscTool *tool, const FscSlice *slice)
{
  for (FscSubject subject = 0; subject < FSC_N_SUBJECTS; subject++)
    fsc_tool_enable (tool, actions[subject].name,
                     slice && (subject != FSC_SUBJECT_CONVERGENCE || slice->code)
                         && (subject != FSC_SUBJECT_SERIES || tool->model->n_frames > 1));
}

/* The pixels of the frame that are on screen. */
static FscRect
get_visible_region (FscTool *tool, const FscShape *shape)
{
  FscPane panes[FSC_MAX_PANES];

  if (fsc_viewport_get_panes (tool->viewport, panes) == 0)
    return (FscRect){ 0, 0, shape->width, shape->height };

  cairo_rectangle_t seen = fsc_rectangle_transform (panes[0].area, &panes[0].to_image);

  return fsc_roi_get_pixels (&(FscRoi){ floor (seen.x), floor (seen.y), ceil (seen.x + seen.width),
                                        ceil (seen.y + seen.height) },
                             shape);
}

static void
gather_convergence (FscTool *tool, const FscSlice *slice, FscExportRequest *request)
{
  FscPlayback *playback = tool->playback;
  FscImage *start = fsc_playback_get_start (playback);

  request->code = fsc_code_ref (slice->code);
  request->start = start ? fsc_image_ref (start) : NULL;
  request->iterations = g_array_new (FALSE, FALSE, sizeof (int));
  for (int position = 0; position <= fsc_playback_get_length (playback); position++)
    {
      int iteration = fsc_playback_get_iteration (playback, position);

      g_array_append_val (request->iterations, iteration);
    }
}

static void
drop_snapshots (FscExporter *self)
{
  g_clear_pointer (&self->snapshots[FALSE], cairo_surface_destroy);
  g_clear_pointer (&self->snapshots[TRUE], cairo_surface_destroy);
}

/* Before the dialog opens: it takes the pointer and the loupe away, and a cine loop moves on. */
static void
take_snapshots (FscExporter *self)
{
  FscTool *tool = FSC_TOOL (self);
  FscCornerText *corners = fsc_tool_find (tool->viewport, FSC_TYPE_CORNER_TEXT);
  FscPrivacy before = fsc_corner_text_set_privacy (corners, FSC_PRIVACY_ANONYMOUS);

  self->snapshots[FALSE] = fsc_viewport_snapshot (tool->viewport);
  fsc_corner_text_set_privacy (
      corners, fsc_tool_is_on (tool, "patient-details") ? before : FSC_PRIVACY_PERSONAL);
  self->snapshots[TRUE] = fsc_viewport_snapshot (tool->viewport);
  fsc_corner_text_set_privacy (corners, before);
}

/* The reconstruction is what is exported; before an encode, the image itself. */
static void
gather (FscTool *tool, FscExportRequest *request)
{
  const FscSlice *slice = tool->model->slice;
  FscSeries *series = tool->model->pair.reconstruction;

  request->inputs = fsc_store_list_inputs (tool->model->store);
  request->context = fsc_store_get_context (tool->model->store);
  request->series = fsc_series_ref (series ? series : tool->model->pair.original);
  request->image = fsc_image_ref (slice->reconstruction ? slice->reconstruction : slice->original);
  request->region = get_visible_region (tool, &request->image->shape);
  request->display = fsc_view_state_get_display (tool->view);
  if (request->subject == FSC_SUBJECT_CONVERGENCE)
    gather_convergence (tool, slice, request);
  if (request->subject == FSC_SUBJECT_VIEW)
    request->view = g_steal_pointer (&FSC_EXPORTER (tool)->snapshots[request->personal]);
}

static gboolean
run_export (gpointer data, const FscProgress *progress, GError **error)
{
  return fsc_export_request_run (data, progress, error);
}

static void
export_done (gpointer owner, gpointer data, const GError *error)
{
  FscTool *tool = owner;
  const FscExportRequest *request = data;
  g_autofree char *name = g_filename_display_basename (request->path);
  g_autofree char *text
      = g_strconcat ("Exported ", name, request->notices ? ". " : NULL, request->notices, NULL);

  if (!error)
    fsc_workspace_show_message (tool->workspace,
                                request->notices ? GTK_MESSAGE_WARNING : GTK_MESSAGE_INFO, text);
}

static void
on_response (FscExporter *self, int response)
{
  static const FscJobKind kind
      = { run_export, export_done, (GDestroyNotify)fsc_export_request_free };
  FscTool *tool = FSC_TOOL (self);
  g_autoptr (FscExportRequest) request
      = response == GTK_RESPONSE_ACCEPT
            ? fsc_export_dialog_make_request (FSC_EXPORT_DIALOG (self->dialog))
            : NULL;

  gtk_widget_destroy (g_steal_pointer (&self->dialog));

  /* A load may have brought another series into view meanwhile. */
  if (request && g_action_get_enabled (fsc_tool_get_action (tool, actions[request->subject].name)))
    {
      gather (tool, request);
      fsc_tool_start_job (tool, JOB_TITLE, &kind, g_steal_pointer (&request));
    }
  drop_snapshots (self);
}

static void
ask (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscExporter *self = data;
  FscTool *tool = data;
  FscSubject subject = 0;
  const FscJob *running = fsc_job_queue_find (tool->model->store->jobs, JOB_TITLE);

  if (running)
    fsc_workspace_show_message (tool->workspace, GTK_MESSAGE_INFO,
                                "The last export is still running");
  if (running || self->dialog)
    return;
  while (!g_str_equal (actions[subject].name, g_action_get_name (G_ACTION (action))))
    subject++;
  if (subject == FSC_SUBJECT_VIEW)
    take_snapshots (self);
  self->dialog = fsc_export_dialog_new (GTK_WINDOW (tool->workspace->window), subject,
                                        fsc_store_item_get_series (tool->model->item));
  fsc_follow (self->dialog, "response", on_response, tool);
  gtk_widget_show (self->dialog);
}

static void
fsc_exporter_finalize (GObject *object)
{
  drop_snapshots (FSC_EXPORTER (object));
  G_OBJECT_CLASS (fsc_exporter_parent_class)->finalize (object);
}

static void
fsc_exporter_class_init (FscExporterClass *class)
{
  FscToolClass *tool_class = FSC_TOOL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_exporter_finalize;
  tool_class->actions = actions;
  tool_class->n_actions = G_N_ELEMENTS (actions);
  tool_class->refresh = refresh;
}

static void
fsc_exporter_init (FscExporter *self)
{
}
