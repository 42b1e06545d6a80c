/* What the PACS dialogs share. */
#pragma once

#include "ui/viewport/workspace.h"

G_BEGIN_DECLS

/* A dialog of `type` above the workspace's window, whose actions its buttons can name. */
static inline gpointer
fsc_pacs_dialog_new (GType type, FscWorkspace *workspace)
{
  GtkWidget *dialog
      = g_object_new (type, "use-header-bar", TRUE, "transient-for", workspace->window, NULL);

  gtk_widget_insert_action_group (dialog, "win", G_ACTION_GROUP (workspace->window));
  return dialog;
}

/* Plain text in a line of status. */
static inline void
fsc_pacs_dialog_tell (GtkLabel *label, const char *text, gboolean is_warning)
{
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (label));

  gtk_label_set_text (label, text);
  gtk_style_context_remove_class (style, is_warning ? "quiet" : "warning-ink");
  gtk_style_context_add_class (style, is_warning ? "warning-ink" : "quiet");
}

G_END_DECLS
