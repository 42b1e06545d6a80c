/* The viewports of a window, of which one is active. Panels and commands act on that one, and the
 * window's actions include its actions.
 *
 * The workspace repeats the signals of the active viewport's model, and has "view-changed" () for
 * its view state, and "playback-changed" () and "animation-changed" () for its playback. When
 * another viewport becomes active it emits them all, after "active-changed" (). It emits
 * "layout-changed" () when other viewports show. */
#pragma once

#include "ui/viewport/paint.h"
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
  int n_viewports;   /* those in the layout: the first 1, 2 or 4. The others are empty */
  gboolean enlarged; /* the active one takes the place of them all */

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

/* A viewport that joins the layout takes the next series that is not on screen, or else the active
 * one's. The active one stays in view. */
void fsc_workspace_set_layout (FscWorkspace *self, int n_viewports);
void fsc_workspace_set_enlarged (FscWorkspace *self, gboolean enlarged);

/* Where a viewport stands in the layout, row by row from 0. */
int fsc_workspace_get_place (FscWorkspace *self, const FscViewport *viewport);

/* The model of a viewport, by its place in the layout. */
FscViewportModel *fsc_workspace_get_model (FscWorkspace *self, int place);

/* The colour of a viewport's frame, and of its reference line in the others. */
FscInk fsc_workspace_get_ink (int place);

/* How many patients the layout shows. `numbers`, which may be NULL, gets each viewport's, from 1;
 * 0 where it is empty or its series names nobody. */
int fsc_workspace_count_patients (FscWorkspace *self, int numbers[FSC_MAX_VIEWPORTS]);

/* Plain text above the image. An error stays until it is dismissed; the others go by themselves. */
void fsc_workspace_show_message (FscWorkspace *self, GtkMessageType type, const char *text);

G_END_DECLS
