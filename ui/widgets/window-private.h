/* What the window's frame (window.c) shares with its commands (window-*.c). */
#pragma once

#include "ui/widgets/activity-bar.h"
#include "ui/widgets/encode-panel.h"
#include "ui/widgets/message-bar.h"
#include "ui/widgets/playback-bar.h"
#include "ui/widgets/series-list.h"
#include "ui/widgets/slice-bar.h"
#include "ui/widgets/status-line.h"
#include "ui/widgets/tool-bar.h"
#include "ui/widgets/window.h"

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
  GtkWidget *main_menu_button, *welcome, *tool_holder, *slice_holder, *playback_holder;
  GtkRevealer *series_revealer, *panel_revealer;
  GtkStack *pages;
  GMenu *recent_section, *export_section, *view_section, *tools_section;
  FscViewport *viewport;
  FscToolBar *tool_bar;
  FscSeriesList *series_list;
  FscSliceBar *slice_bar;
  FscPlaybackBar *playback_bar;
  FscEncodePanel *encode_panel;
  FscMessageBar *message_bar;
  FscActivityBar *open_activity, *save_activity;
  FscStatusLine *status_line;

  GSettings *settings;
  FscDocument *document;
  FscViewState *view;
  FscPlayback *playback;
  gboolean bare, was_full_screen;
  gboolean play_after_encode;
  FscClosing closing;
};

/* Each adds its actions, and keeps them enabled while they apply. */
void fsc_window_add_view_actions (FscWindow *self);
void fsc_window_add_file_actions (FscWindow *self);
void fsc_window_add_close_actions (FscWindow *self);

/* `names` ends with NULL. */
void fsc_window_enable_actions (FscWindow *self, const char *const *names, gboolean enabled);

gboolean fsc_window_is_full_screen (FscWindow *self);
