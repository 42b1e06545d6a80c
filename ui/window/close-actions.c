/* Closing a series or the window, which asks first where work would be lost. */
#include "ui/window/window-private.h"

/* The first series that stands in the way of closing, and how many do. */
static FscStoreItem *
find_unsaved (FscWindow *self, int *count)
{
  GPtrArray *items = self->workspace->store->items;
  FscStoreItem *first = NULL;

  *count = 0;
  for (guint i = items->len; i-- > 0;)
    {
      FscStoreItem *item = items->pdata[i];

      if (item->unsaved
          && (self->closing == FSC_CLOSING_WINDOW || item == self->workspace->model->item))
        {
          first = item;
          ++*count;
        }
    }
  return first;
}

static void
stay_open (FscWindow *self)
{
  self->closing = FSC_CLOSING_NOTHING;
}

static void
close_now (FscWindow *self)
{
  FscClosing closing = self->closing;
  FscStoreItem *item = self->workspace->model->item;

  stay_open (self);
  if (closing == FSC_CLOSING_WINDOW)
    gtk_widget_destroy (GTK_WIDGET (self));
  else if (closing == FSC_CLOSING_SERIES && item)
    fsc_store_remove (self->workspace->store, item);
}

static void
on_answer (FscWindow *self, int response, GtkWidget *dialog)
{
  gtk_widget_destroy (dialog);
  if (response == GTK_RESPONSE_ACCEPT)
    g_action_group_activate_action (G_ACTION_GROUP (self), "save", NULL);
  else if (response == GTK_RESPONSE_REJECT)
    close_now (self);
  else
    stay_open (self);
}

static void
ask (FscWindow *self, const FscStoreItem *item, int count)
{
  gboolean can_save = fsc_store_item_get_archive (item) != NULL;
  g_autofree char *others
      = count > 1 ? g_strdup_printf (" %d series have unsaved work in all.", count) : NULL;
  GtkWidget *dialog = gtk_message_dialog_new (
      GTK_WINDOW (self), GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_WARNING,
      GTK_BUTTONS_NONE, "“%s” has unsaved work", item->title);
  GtkWidget *discard
      = gtk_dialog_add_button (GTK_DIALOG (dialog), "Close _without Saving", GTK_RESPONSE_REJECT);

  gtk_message_dialog_format_secondary_text (
      GTK_MESSAGE_DIALOG (dialog), "%s%s",
      can_save ? "Its encoding and measurements are lost unless you save them."
               : "Measurements are saved with an encoding. To keep them, encode and then save.",
      others ? others : "");
  gtk_style_context_add_class (gtk_widget_get_style_context (discard), "destructive-action");
  gtk_dialog_add_button (GTK_DIALOG (dialog), "_Cancel", GTK_RESPONSE_CANCEL);
  if (can_save)
    gtk_dialog_add_button (GTK_DIALOG (dialog), "_Save", GTK_RESPONSE_ACCEPT);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog),
                                   can_save ? GTK_RESPONSE_ACCEPT : GTK_RESPONSE_CANCEL);
  fsc_follow (dialog, "response", on_answer, self);
  gtk_widget_show (dialog);
}

/* Takes the next step toward closing; a save that ends well comes back here. */
static void
proceed (FscWindow *self)
{
  int count;
  FscStoreItem *item = find_unsaved (self, &count);

  if (self->closing == FSC_CLOSING_NOTHING
      || fsc_job_queue_find (self->workspace->store->jobs, FSC_JOB_SAVE))
    return;
  if (!item)
    {
      close_now (self);
      return;
    }
  fsc_viewport_model_show (self->workspace->model, item);
  ask (self, item, count);
}

static gboolean
on_delete (FscWindow *self)
{
  self->closing = FSC_CLOSING_WINDOW;
  proceed (self);
  return TRUE;
}

static void
close_series (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  FscWindow *self = data;

  self->closing = self->workspace->store->items->len > 0 ? FSC_CLOSING_SERIES : FSC_CLOSING_WINDOW;
  proceed (self);
}

void
fsc_window_add_close_actions (FscWindow *self)
{
  static const GActionEntry entries[] = { { "close-series", close_series } };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  g_signal_connect (self, "delete-event", G_CALLBACK (on_delete), NULL);
  fsc_follow (self->workspace->store, "saved", proceed, self);
  fsc_follow (self->workspace->store->jobs, "failed", stay_open, self);
}
