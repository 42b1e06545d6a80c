/* What the window's frame (window.c) shares with its commands (*-actions.c). */
#pragma once

#include "ui/panels/activity-bar.h"
#include "ui/panels/encode-panel.h"
#include "ui/panels/message-bar.h"
#include "ui/panels/playback-bar.h"
#include "ui/panels/series-list.h"
#include "ui/panels/slice-bar.h"
#include "ui/panels/status-line.h"
#include "ui/panels/tool-bar.h"
#include "ui/panels/volume-bar.h"
#include "ui/tools/tool.h"
#include "ui/window/window.h"

/* What the user asked for, and what waits until the unsaved work is saved or given up. */
typedef enum
{
  FSC_CLOSING_NOTHING,
  FSC_CLOSING_SERIES,
  FSC_CLOSING_WINDOW,
} FscClosing;

struct _FscWindow
{
  GtkApplicationWindow parent;
  GtkHeaderBar *header_bar;
  GtkWidget *main_menu_button, *welcome, *slice_holder, *playback_holder;
  GtkWidget *layout_box;
  GtkMenuButton *planes_menu_button, *links_menu_button;
  GtkLabel *patients_banner;
  GtkRevealer *series_revealer, *panel_revealer;
  GtkStack *pages;
  GMenu *recent_section, *submenus_section, *general_section;
  GtkContainer *message_box;
  FscWorkspace *workspace;
  FscToolBar *tool_bar;
  FscSeriesList *series_list;
  FscSliceBar *slice_bar;
  FscVolumeBar *volume_bar;
  FscPlaybackBar *playback_bar;
  FscEncodePanel *encode_panel;
  FscMessageBar *message_bar;

  FscStatusLine *status_line;

  GPtrArray *command_tables;

  gboolean play_after_encode;
  FscClosing closing;
};

/* Each adds its actions, and keeps them enabled while they apply. */
void fsc_window_add_encode_actions (FscWindow *self);
void fsc_window_add_file_actions (FscWindow *self);
void fsc_window_add_layout_actions (FscWindow *self);
void fsc_window_add_close_actions (FscWindow *self);
