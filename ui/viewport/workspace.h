/* The viewports of a window, of which one is active. Panels and commands act on that one, and the
 * window's actions include its actions.
 *
 * The workspace repeats the signals of the active viewport's model, and has "view-changed" () for
 * its view state, and "playback-changed" () and "animation-changed" () for its playback. When
 * another viewport becomes active it emits them all, after "active-changed" (). */
#pragma once

#include "ui/viewport/viewport.h"

G_BEGIN_DECLS

#define FSC_TYPE_WORKSPACE (fsc_workspace_get_type ())
G_DECLARE_FINAL_TYPE (FscWorkspace, fsc_workspace, FSC, WORKSPACE, GtkGrid)

#define FSC_MAX_VIEWPORTS 4

/* Read-only. */
struct _FscWorkspace
{
  GtkGrid parent;
  GtkApplicationWindow *window;
  GSettings *settings;
  FscStore *store;
  FscViewport *viewports[FSC_MAX_VIEWPORTS];

  /* The active viewport, and its parts. */
  FscViewport *viewport;
  FscViewportModel *model;
  FscViewState *view;
  FscPlayback *playback;
};

/* Once. `window` holds the workspace. */
void fsc_workspace_bind (FscWorkspace *self, GtkApplicationWindow *window, FscBackendLoader *loader,
                         GSettings *settings);

void fsc_workspace_activate (FscWorkspace *self, FscViewport *viewport);

/* Plain text above the image. An error stays until it is dismissed; the others go by themselves. */
void fsc_workspace_show_message (FscWorkspace *self, GtkMessageType type, const char *text);

G_END_DECLS
