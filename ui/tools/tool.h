/* What every tool of the reading room has: its window, its actions, a place among the overlays of
 * the viewport, and a slot for one job. A tool is disposed of when its window is destroyed. */
#pragma once

#include "ui/model/follow.h"
#include "ui/model/job.h"
#include "ui/widgets/window.h"

G_BEGIN_DECLS

#define FSC_TYPE_TOOL (fsc_tool_get_type ())
#define FSC_TOOL(object) G_TYPE_CHECK_INSTANCE_CAST (object, FSC_TYPE_TOOL, FscTool)
#define FSC_TOOL_CLASS(class) G_TYPE_CHECK_CLASS_CAST (class, FSC_TYPE_TOOL, FscToolClass)

typedef struct
{
  GObject parent;
  FscWindow *window;
  FscDocument *document;
  FscViewState *view;
  FscJob *job;
  GtkWidget *indicator; /* of that job; NULL until it is needed */
} FscTool;

/* Every member is optional. */
typedef struct
{
  GObjectClass parent;
  const GActionEntry *actions; /* for the window, with the tool as their data */
  int n_actions;

  void (*attach) (FscTool *tool);
  /* After attaching, and whenever other pixels come on screen; `slice` may be NULL. */
  void (*refresh) (FscTool *tool, const FscSlice *slice);

  /* As in FscOverlayInterface. */
  void (*draw) (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice);
  gboolean (*handle_event) (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x,
                            double y);
} FscToolClass;

GType fsc_tool_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscTool, g_object_unref)

/* Gives the window a tool of this type, which draws above the earlier ones. */
void fsc_tool_attach (FscWindow *window, GType type);

/* The window's tool of this type. */
gpointer fsc_tool_find (FscWindow *window, GType type);

void fsc_tool_redraw (FscTool *tool);
void fsc_tool_enable (FscTool *tool, const char *action, gboolean enabled);

/* The state of one of the window's actions: whether it is on, or whether it is `choice`. */
gboolean fsc_tool_is_on (FscTool *tool, const char *action);
gboolean fsc_tool_is_chosen (FscTool *tool, const char *action, const char *choice);
void fsc_tool_choose (FscTool *tool, const char *action, const char *choice);

/* Starts a job in the tool's slot. If it lasts, `title` shows with its progress and a way to stop.
 */
void fsc_tool_start_job (FscTool *tool, const char *title, const FscJobKind *kind, gpointer data);

/* The series in view, for a job to keep. Either may be NULL. */
typedef struct
{
  FscSeries *original, *reconstruction;
} FscPair;

FscPair fsc_tool_ref_pair (FscTool *tool);
void fsc_pair_clear (FscPair *pair);

/* Whether `event` is of this type, and of the primary button. */
static inline gboolean
fsc_event_is_primary (const GdkEvent *event, GdkEventType type)
{
  return event->type == type && event->button.button == GDK_BUTTON_PRIMARY;
}

/* Shows `error` and gives TRUE, unless it is NULL. */
gboolean fsc_tool_report (FscTool *tool, const GError *error);

G_END_DECLS
