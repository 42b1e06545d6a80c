#include "ui/pacs/servers-dialog.h"

#include "ui/pacs/dialog.h"
#include "ui/pacs/server-chooser.h"
#include "ui/pacs/transfers.h"
#include "ui/resources.h"
#include "ui/window/file-dialog.h"

struct _FscServersDialog
{
  GtkDialog parent;
  FscServerChooser *chooser;
  GtkWidget *form, *remove_button;
  GtkEntry *name, *ae_title, *host, *port, *trust;
  GtkToggleButton *tls, *move;
  GtkLabel *status;
  GtkEntry *own_ae_title, *certificate, *key, *folder;
  GtkSpinButton *own_port, *timeout;
  GSettings *settings; /* outlives it */
  gboolean loading;    /* the form is being filled */
  FscJob *echo;
};

G_DEFINE_FINAL_TYPE (FscServersDialog, fsc_servers_dialog, GTK_TYPE_DIALOG)

static int
get_index (FscServersDialog *self)
{
  return gtk_combo_box_get_active (GTK_COMBO_BOX (self->chooser));
}

/* Puts `server` at `index`, which may be the end of the list. NULL removes what is there. */
static void
replace (FscServersDialog *self, gsize index, GVariant *server)
{
  g_autoptr (GVariant) old = g_settings_get_value (self->settings, FSC_SERVERS_KEY);
  GVariantBuilder list;

  g_variant_builder_init (&list, G_VARIANT_TYPE ("a" FSC_SERVER_FORMAT));
  for (gsize i = 0; i < MAX (g_variant_n_children (old), index + 1); i++)
    {
      g_autoptr (GVariant) kept = i == index ? NULL : g_variant_get_child_value (old, i);

      if (kept || server)
        g_variant_builder_add_value (&list, kept ? kept : server);
    }
  g_settings_set_value (self->settings, FSC_SERVERS_KEY, g_variant_builder_end (&list));
}

static void
forget_test (FscServersDialog *self)
{
  fsc_job_cancel (&self->echo);
  fsc_pacs_dialog_tell (self->status, "", FALSE);
}

static void
save_server (FscServersDialog *self)
{
  if (self->loading || get_index (self) < 0)
    return;

  g_autofree char *title = g_strstrip (g_strdup (gtk_entry_get_text (self->ae_title)));
  g_autofree char *host = g_strstrip (g_strdup (gtk_entry_get_text (self->host)));
  g_autofree char *address
      = g_strdup_printf ("%s@%s:%s", title, host, gtk_entry_get_text (self->port));

  forget_test (self);
  replace (self, get_index (self),
           g_variant_new (FSC_SERVER_FORMAT, gtk_entry_get_text (self->name), address,
                          gtk_toggle_button_get_active (self->tls),
                          gtk_entry_get_text (self->trust),
                          gtk_toggle_button_get_active (self->move)));
}

static void
load_server (FscServersDialog *self)
{
  g_autoptr (GVariant) servers = g_settings_get_value (self->settings, FSC_SERVERS_KEY);
  const char *name = "", *address = "", *trust = "";
  gboolean tls = FALSE, move = FALSE;

  if (get_index (self) >= 0)
    g_variant_get_child (servers, get_index (self), "(&s&sb&sb)", &name, &address, &tls, &trust,
                         &move);

  /* The parts follow an empty one. An address may be unfinished, so it is not parsed strictly. */
  g_auto (GStrv) parts = g_regex_split_simple ("^(.*)@(.*):(.*)$", address, 0, 0);
  GtkEntry *entries[] = { self->ae_title, self->host, self->port };

  self->loading = TRUE;
  gtk_entry_set_text (self->name, name);
  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    gtk_entry_set_text (entries[i], i + 1 < g_strv_length (parts) ? parts[i + 1] : "");
  gtk_entry_set_text (self->trust, trust);
  gtk_toggle_button_set_active (self->tls, tls);
  gtk_toggle_button_set_active (self->move, move);
  self->loading = FALSE;
  gtk_widget_set_sensitive (self->form, get_index (self) >= 0);
  gtk_widget_set_sensitive (self->remove_button, get_index (self) >= 0);
  forget_test (self);
}

static void
add_server (FscServersDialog *self)
{
  GtkComboBox *combo = GTK_COMBO_BOX (self->chooser);
  int count = gtk_tree_model_iter_n_children (gtk_combo_box_get_model (combo), NULL);

  replace (self, count, g_variant_new (FSC_SERVER_FORMAT, "New server", "@:104", FALSE, "", FALSE));
  gtk_combo_box_set_active (combo, count);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

static void
remove_server (FscServersDialog *self)
{
  replace (self, get_index (self), NULL);
}

static gboolean
echo_work (gpointer server, const FscProgress *progress, GError **error)
{
  return fsc_pacs_echo (server, progress->cancellable, error);
}

static void
echo_done (gpointer owner, gpointer server, const GError *error)
{
  fsc_pacs_dialog_tell (FSC_SERVERS_DIALOG (owner)->status,
                        error ? error->message : "The server answers.", error != NULL);
}

static void
test_server (FscServersDialog *self)
{
  static const FscJobKind kind = { echo_work, echo_done, (GDestroyNotify)fsc_pacs_server_free };
  g_autoptr (GError) error = NULL;
  FscPacsServer *server = fsc_server_chooser_open (self->chooser, &error);

  fsc_pacs_dialog_tell (self->status, server ? "Asking…" : error->message, !server);
  if (server)
    fsc_job_start (&self->echo, &kind, self, server);
}

static void
on_path_chosen (gpointer entry, const char *const *paths)
{
  g_autofree char *text = paths[0] ? g_filename_display_name (paths[0]) : NULL;

  if (text)
    gtk_entry_set_text (entry, text);
}

static void
browse (FscServersDialog *self, GtkEntryIconPosition position, GdkEvent *event, GtkEntry *entry)
{
  gboolean is_folder = entry == self->folder;

  fsc_file_dialog_show (GTK_WINDOW (self), is_folder ? "Choose a Folder" : "Choose a PEM File",
                        is_folder ? GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER
                                  : GTK_FILE_CHOOSER_ACTION_OPEN,
                        on_path_chosen, entry);
}

static void
fsc_servers_dialog_response (GtkDialog *dialog, int response)
{
  gtk_widget_destroy (GTK_WIDGET (dialog));
}

static void
fsc_servers_dialog_dispose (GObject *object)
{
  fsc_job_cancel (&FSC_SERVERS_DIALOG (object)->echo);
  G_OBJECT_CLASS (fsc_servers_dialog_parent_class)->dispose (object);
}

static void
fsc_servers_dialog_class_init (FscServersDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_servers_dialog_dispose;
  GTK_DIALOG_CLASS (class)->response = fsc_servers_dialog_response;
  g_type_ensure (FSC_TYPE_SERVER_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("servers-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, chooser);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, form);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, remove_button);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, name);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, ae_title);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, host);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, port);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, trust);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, tls);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, move);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, status);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, own_ae_title);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, certificate);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, key);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, own_port);
  gtk_widget_class_bind_template_child (widget_class, FscServersDialog, timeout);
  gtk_widget_class_bind_template_callback (widget_class, add_server);
  gtk_widget_class_bind_template_callback (widget_class, browse);
  gtk_widget_class_bind_template_callback (widget_class, load_server);
  gtk_widget_class_bind_template_callback (widget_class, remove_server);
  gtk_widget_class_bind_template_callback (widget_class, save_server);
  gtk_widget_class_bind_template_callback (widget_class, test_server);
}

static void
fsc_servers_dialog_init (FscServersDialog *self)
{
  g_autofree char *folder = fsc_transfer_get_default_folder ();
  g_autofree char *hint = g_filename_display_name (folder);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_entry_set_placeholder_text (self->folder, hint);
  g_object_bind_property (self->tls, "active", self->trust, "sensitive", G_BINDING_SYNC_CREATE);
}

GtkWidget *
fsc_servers_dialog_new (FscWorkspace *workspace)
{
  FscServersDialog *self = fsc_pacs_dialog_new (FSC_TYPE_SERVERS_DIALOG, workspace);
  GSettings *settings = workspace->settings;

  self->settings = settings;
  g_settings_bind (settings, "pacs-ae-title", self->own_ae_title, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "pacs-port", self->own_port, "value", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "pacs-timeout", self->timeout, "value", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "pacs-certificate", self->certificate, "text",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "pacs-key", self->key, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (settings, "pacs-folder", self->folder, "text", G_SETTINGS_BIND_DEFAULT);
  fsc_server_chooser_bind (self->chooser, settings);
  load_server (self);
  return GTK_WIDGET (self);
}
