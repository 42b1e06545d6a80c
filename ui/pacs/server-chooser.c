#include "ui/pacs/server-chooser.h"

#include "codec/base/error.h"
#include "ui/study/follow.h"

struct _FscServerChooser
{
  GtkComboBoxText parent;
  GSettings *settings; /* outlives it */
};

G_DEFINE_FINAL_TYPE (FscServerChooser, fsc_server_chooser, GTK_TYPE_COMBO_BOX_TEXT)

/* Rows are renamed in place, so that editing a server does not change the choice. */
static void
update (FscServerChooser *self)
{
  GtkComboBox *combo = GTK_COMBO_BOX (self);
  GtkTreeModel *rows = gtk_combo_box_get_model (combo);
  g_autoptr (GVariant) servers = g_settings_get_value (self->settings, FSC_SERVERS_KEY);
  g_autofree char *last_used = g_settings_get_string (self->settings, "pacs-server");
  int count = g_variant_n_children (servers), preferred = count == 1 ? 0 : -1;

  if (gtk_tree_model_iter_n_children (rows, NULL) > count)
    gtk_combo_box_text_remove_all (GTK_COMBO_BOX_TEXT (self));
  for (int i = 0; i < count; i++)
    {
      const char *name, *address;
      GtkTreeIter row;

      g_variant_get_child (servers, i, "(&s&sbsb)", &name, &address, NULL, NULL, NULL);
      if (!gtk_tree_model_iter_nth_child (rows, &row, NULL, i))
        gtk_list_store_append (GTK_LIST_STORE (rows), &row);
      gtk_list_store_set (GTK_LIST_STORE (rows), &row, 0, *name ? name : address, -1);
      if (g_str_equal (*name ? name : address, last_used))
        preferred = i;
    }
  if (gtk_combo_box_get_active (combo) < 0)
    gtk_combo_box_set_active (combo, preferred);
}

static void
fsc_server_chooser_class_init (FscServerChooserClass *class)
{
}

static void
fsc_server_chooser_init (FscServerChooser *self)
{
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), "Server");
}

void
fsc_server_chooser_bind (FscServerChooser *self, GSettings *settings)
{
  self->settings = settings;
  fsc_follow (settings, "changed::" FSC_SERVERS_KEY, update, self);
  update (self);
}

static char *
get_path (GSettings *settings, const char *key)
{
  g_autofree char *path = g_settings_get_string (settings, key);

  return *path ? g_steal_pointer (&path) : NULL;
}

FscPacsServer *
fsc_server_chooser_open (FscServerChooser *self, GError **error)
{
  g_autoptr (GVariant) servers = g_settings_get_value (self->settings, FSC_SERVERS_KEY);
  g_autofree char *own_ae_title = g_settings_get_string (self->settings, "pacs-ae-title");
  int index = gtk_combo_box_get_active (GTK_COMBO_BOX (self));
  const char *name, *address, *trusted;
  gboolean uses_tls, uses_move;

  if (index < 0)
    {
      fsc_fail (error, FSC_ERROR_REQUEST, "%s",
                g_variant_n_children (servers) ? "Choose a server."
                                               : "No server is named yet: add one under Servers.");
      return NULL;
    }
  g_variant_get_child (servers, index, "(&s&sb&sb)", &name, &address, &uses_tls, &trusted,
                       &uses_move);

  FscPacsServer *server = fsc_pacs_server_new (address, g_strstrip (own_ae_title), error);

  if (!server)
    return NULL;
  server->uses_tls = uses_tls;
  server->uses_move = uses_move;
  server->trusted_certificates = *trusted ? g_strdup (trusted) : NULL;
  server->timeout_s = g_settings_get_int (self->settings, "pacs-timeout");
  server->own_port = g_settings_get_int (self->settings, "pacs-port");
  server->own_certificate = get_path (self->settings, "pacs-certificate");
  server->own_key = get_path (self->settings, "pacs-key");
  g_settings_set_string (self->settings, "pacs-server", *name ? name : address);
  return server;
}
