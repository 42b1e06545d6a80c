#include "codec/pacs/server.h"

#include "codec/base/error.h"
#include "codec/pacs/status.h"

gboolean
fsc_pacs_check_ae_title (const char *title, GError **error)
{
  if (g_regex_match_simple ("^(?! )[ -\\[\\]-~]{1,16}(?<! )\\z", title, G_REGEX_RAW, 0))
    return TRUE;
  return fsc_fail (error, FSC_ERROR_REQUEST,
                   "\"%s\" is no AE title: that has 1 to 16 ASCII characters, and no backslash",
                   title);
}

FscPacsServer *
fsc_pacs_server_new (const char *address, const char *own_ae_title, GError **error)
{
  g_autoptr (FscPacsServer) server = g_new0 (FscPacsServer, 1);
  const char *at = strrchr (address, '@'), *colon = at ? strchr (at, ':') : NULL;
  guint64 port;

  if (!colon || colon == at + 1 || !g_utf8_validate (address, -1, NULL)
      || !g_ascii_string_to_unsigned (colon + 1, 10, 1, G_MAXUINT16, &port, NULL))
    {
      fsc_fail (error, FSC_ERROR_REQUEST,
                "A server is written AE@HOST:PORT, with a port from 1 to 65535, and not \"%s\"",
                address);
      return NULL;
    }
  *server = (FscPacsServer){
    .address = g_strdup (address),
    .ae_title = g_strndup (address, at - address),
    .host = g_strndup (at + 1, colon - at - 1),
    .port = port,
    .timeout_s = FSC_PACS_DEFAULT_TIMEOUT_S,
    .own_ae_title = g_strdup (own_ae_title),
    .own_port = FSC_PACS_DEFAULT_PORT,
  };
  if (!fsc_pacs_check_ae_title (server->ae_title, error)
      || !fsc_pacs_check_ae_title (own_ae_title, error))
    return NULL;
  return g_steal_pointer (&server);
}

void
fsc_pacs_server_free (FscPacsServer *server)
{
  g_free (server->address);
  g_free (server->ae_title);
  g_free (server->host);
  g_free (server->trusted_certificates);
  g_free (server->own_ae_title);
  g_free (server->own_certificate);
  g_free (server->own_key);
  g_free (server);
}

gboolean
fsc_pacs_echo (const FscPacsServer *server, GCancellable *cancellable, GError **error)
{
  FscProposal proposal = { FSC_SOP_VERIFICATION };
  g_autoptr (FscAssociation) association
      = fsc_association_request (server, &proposal, 1, cancellable, error);
  FscDimseMessage message = { FSC_DIMSE_ECHO };

  if (!association || !fsc_association_address (association, FSC_SOP_VERIFICATION, &message, error)
      || !fsc_association_send (association, &message, NULL, error)
      || !fsc_association_receive_response (association, FSC_DIMSE_ECHO, &message, error))
    return FALSE;
  return message.status == FSC_STATUS_SUCCESS
         || fsc_status_fail (error, server, "refused the echo", &message);
}
