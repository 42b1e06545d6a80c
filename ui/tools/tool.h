/* A tool of one viewport: its actions, a place among the overlays, and a slot for one job. Every
 * viewport has its own instance, which is disposed of when the viewport is destroyed. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

#define FSC_TYPE_TOOL (fsc_tool_get_type ())
#define FSC_TOOL(object) G_TYPE_CHECK_INSTANCE_CAST (object, FSC_TYPE_TOOL, FscTool)
#define FSC_TOOL_CLASS(class) G_TYPE_CHECK_CLASS_CAST (class, FSC_TYPE_TOOL, FscToolClass)

typedef struct
{
  GObject parent;
  FscWorkspace *workspace;
  FscViewport *viewport;
  FscViewportModel *model;
  FscViewState *view;
  FscPlayback *playback;
  FscJob *job; /* for work that shows no progress */
} FscTool;

/* Every member is optional. */
typedef struct
{
  GObjectClass parent;
  const GActionEntry *actions; /* for the viewport, with the tool as their data */
  int n_actions;

  void (*attach) (FscTool *tool);
  /* After attaching, and whenever other pixels come on screen; `slice` may be NULL. */
  void (*refresh) (FscTool *tool, const FscSlice *slice);

  /* As in FscOverlayInterface. */
  void (*draw) (FscTool *tool, cairo_t *cr, const FscPane *pane, const FscSlice *slice);
  void (*draw_inset) (FscTool *tool, cairo_t *cr, const FscPaneRegion *inset,
                      const FscSlice *slice);
  gboolean (*handle_event) (FscTool *tool, const GdkEvent *event, const FscPane *pane, double x,
                            double y);
} FscToolClass;

GType fsc_tool_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscTool, g_object_unref)

/* Gives each viewport a tool of this type, which draws above the earlier ones. */
void fsc_tool_attach (FscWorkspace *workspace, GType type);

/* The viewport's tool of this type. */
gpointer fsc_tool_find (FscViewport *viewport, GType type);

gboolean fsc_tool_is_active (FscTool *tool);

/* The viewport's action of this name, or else the window's. */
GAction *fsc_tool_get_action (FscTool *tool, const char *name);

void fsc_tool_redraw (FscTool *tool);

/* `names` are of actions of the viewport, with spaces between them. */
void fsc_tool_enable (FscTool *tool, const char *names, gboolean enabled);

/* The state of an action: whether it is on, or whether it is `choice`. */
gboolean fsc_tool_is_on (FscTool *tool, const char *action);
gboolean fsc_tool_is_chosen (FscTool *tool, const char *action, const char *choice);
void fsc_tool_choose (FscTool *tool, const char *action, const char *choice);

/* Starts a job in the window's queue, which shows its progress and any failure. */
void fsc_tool_start_job (FscTool *tool, const char *title, const FscJobKind *kind, gpointer data);

/* Whether `event` is of this type, and of the primary button. */
static inline gboolean
fsc_event_is_primary (const GdkEvent *event, GdkEventType type)
{
  return event->type == type && event->button.button == GDK_BUTTON_PRIMARY;
}

void fsc_action_map_enable (GActionMap *map, const char *names, gboolean enabled);

/* Adds an action whose state is a property of `object`. */
void fsc_action_map_add_property (GActionMap *map, const char *name, gpointer object,
                                  const char *property);

G_END_DECLS
