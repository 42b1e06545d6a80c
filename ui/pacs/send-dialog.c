#include "ui/pacs/send-dialog.h"

#include "ui/pacs/dialog.h"
#include "ui/pacs/server-chooser.h"
#include "ui/pacs/transfers.h"
#include "ui/resources.h"

struct _FscSendDialog
{
  GtkDialog parent;
  GtkLabel *patient, *series, *effect;
  GtkWidget *choice;
  GtkToggleButton *original;
  FscServerChooser *chooser;
  GtkButton *send_button;
  FscWorkspace *workspace; /* outlives it */
  FscSeriesPair pair;
};

G_DEFINE_FINAL_TYPE (FscSendDialog, fsc_send_dialog, GTK_TYPE_DIALOG)

static FscSeries *
get_series (FscSendDialog *self)
{
  gboolean wants_original = gtk_toggle_button_get_active (self->original);

  return (wants_original && self->pair.original) || !self->pair.reconstruction
             ? self->pair.original
             : self->pair.reconstruction;
}

static void
update (FscSendDialog *self)
{
  const FscMeta *meta = fsc_meta_or_default (fsc_series_get_meta (get_series (self), 0));
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (self->effect));
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);
  gboolean is_derived = fsc_meta_get_text (meta, FSC_TEXT_DERIVATION) != NULL;
  gboolean is_complete = meta->n_missing_files == 0;
  g_autoptr (GString) text = g_string_new (NULL);

  if (!is_complete)
    g_string_append (text, "The series is incomplete: some of its files are missing. ");
  if (lossy)
    g_string_append_printf (text, "%s. ", lossy);
  if (!meta->attributes)
    g_string_append (text, "The series has no DICOM attributes, so it goes as a new study of "
                           "Secondary Captures, which no order is linked to.");
  else if (is_derived)
    g_string_append (text, "These are not the original pixels. They go as a new series of the "
                           "study, with new UIDs, and marked accordingly.");
  else
    g_string_append (text, "The images go as they are, with their own UIDs.");
  gtk_label_set_text (self->effect, text->str);
  if (lossy || !is_complete || !meta->attributes)
    gtk_style_context_add_class (style, "caution");
  else
    gtk_style_context_remove_class (style, "caution");
  gtk_button_set_label (self->send_button, lossy ? "_Send Lossy Images" : "_Send");
  gtk_widget_set_sensitive (GTK_WIDGET (self->send_button),
                            gtk_combo_box_get_active (GTK_COMBO_BOX (self->chooser)) >= 0);
}

static void
fsc_send_dialog_response (GtkDialog *dialog, int response)
{
  FscSendDialog *self = FSC_SEND_DIALOG (dialog);

  if (response == GTK_RESPONSE_ACCEPT)
    {
      g_autoptr (GError) error = NULL;
      FscPacsServer *server = fsc_server_chooser_open (self->chooser, &error);

      if (server)
        fsc_transfer_send (self->workspace, server, get_series (self));
      else
        fsc_workspace_show_message (self->workspace, GTK_MESSAGE_ERROR, error->message);
    }
  gtk_widget_destroy (GTK_WIDGET (self));
}

static void
fsc_send_dialog_finalize (GObject *object)
{
  fsc_series_pair_clear (&FSC_SEND_DIALOG (object)->pair);
  G_OBJECT_CLASS (fsc_send_dialog_parent_class)->finalize (object);
}

static void
fsc_send_dialog_class_init (FscSendDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_send_dialog_finalize;
  GTK_DIALOG_CLASS (class)->response = fsc_send_dialog_response;
  g_type_ensure (FSC_TYPE_SERVER_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("send-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, patient);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, series);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, effect);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, choice);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, original);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, chooser);
  gtk_widget_class_bind_template_child (widget_class, FscSendDialog, send_button);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
fsc_send_dialog_init (FscSendDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
describe_item (FscSendDialog *self, const FscStoreItem *item)
{
  const FscSeries *series = fsc_store_item_get_series (item);
  const char *name = fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_PATIENT_NAME);
  const char *id = fsc_meta_get_text (fsc_series_get_meta (series, 0), FSC_TEXT_PATIENT_ID);
  int count = fsc_series_get_n_frames (series);
  g_autofree char *patient = g_strjoin (" · ", name ? name : "No patient's name", id, NULL);
  g_autofree char *what
      = g_strdup_printf ("%s · %d %s", item->title, count, count == 1 ? "image" : "images");

  gtk_label_set_text (self->patient, patient);
  gtk_label_set_text (self->series, what);
}

GtkWidget *
fsc_send_dialog_new (FscWorkspace *workspace)
{
  FscSendDialog *self = fsc_pacs_dialog_new (FSC_TYPE_SEND_DIALOG, workspace);

  self->workspace = workspace;
  self->pair = fsc_series_pair_ref (&workspace->model->item->pair);
  describe_item (self, workspace->model->item);
  gtk_widget_set_visible (self->choice, self->pair.original && self->pair.reconstruction);
  fsc_server_chooser_bind (self->chooser, workspace->settings);
  update (self);
  return GTK_WIDGET (self);
}
