#include "ui/window/file-dialog.h"

typedef struct
{
  FscPathsFunc chosen;
  gpointer data;
} Question;

static void
on_response (GtkFileChooser *chooser, int response, const Question *asked)
{
  Question question = *asked;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  GSList *names = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filenames (chooser) : NULL;

  for (GSList *name = names; name; name = name->next)
    g_strv_builder_add (builder, name->data);
  g_slist_free_full (names, g_free);
  gtk_widget_destroy (GTK_WIDGET (chooser));

  g_auto (GStrv) paths = g_strv_builder_end (builder);

  question.chosen (question.data, (const char *const *)paths);
}

GtkFileChooser *
fsc_file_dialog_show (GtkWindow *parent, const char *title, GtkFileChooserAction action,
                      FscPathsFunc chosen, gpointer data)
{
  const char *verb = action == GTK_FILE_CHOOSER_ACTION_SAVE ? "_Save" : "_Open";
  GtkWidget *dialog = gtk_file_chooser_dialog_new (
      title, parent, action, "_Cancel", GTK_RESPONSE_CANCEL, verb, GTK_RESPONSE_ACCEPT, NULL);
  Question *question = g_new (Question, 1);

  *question = (Question){ chosen, data };
  g_object_set_data_full (G_OBJECT (dialog), "question", question, g_free);
  g_object_set (dialog, "modal", TRUE, "destroy-with-parent", TRUE, "do-overwrite-confirmation",
                TRUE, NULL);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), question);
  gtk_widget_show (dialog);
  return GTK_FILE_CHOOSER (dialog);
}
