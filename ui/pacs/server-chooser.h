/* The servers that the settings name. Its active index is a place in their list. */
#pragma once

#include "codec/pacs/server.h"

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_SERVER_CHOOSER (fsc_server_chooser_get_type ())
G_DECLARE_FINAL_TYPE (FscServerChooser, fsc_server_chooser, FSC, SERVER_CHOOSER, GtkComboBoxText)

/* The key, and one of its entries: name, address, TLS, trusted certificates, C-MOVE. */
#define FSC_SERVERS_KEY "pacs-servers"
#define FSC_SERVER_FORMAT "(ssbsb)"

/* Starts on the server that was used last, and keeps up with the list. */
void fsc_server_chooser_bind (FscServerChooser *self, GSettings *settings);

/* The chosen server, which is noted as the one used last. Fails where there is none, or where its
 * settings are not valid. */
FscPacsServer *fsc_server_chooser_open (FscServerChooser *self, GError **error);

G_END_DECLS
