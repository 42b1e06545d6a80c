#include "app/cli/pacs-server.h"

#include "app/cli/arguments.h"

#define LONGEST_TIMEOUT_S 3600

FscPacsServer *
fsc_server_options_parse (const FscServerOptions *options, const char *name, GError **error)
{
  g_autoptr (GError) fault = NULL;

  if (!options->address)
    {
      fsc_fail_usage (error, "Name the server with --%s AE@HOST:PORT", name);
      return NULL;
    }
  if (options->key && !options->certificate)
    {
      fsc_fail_usage (error, "--tls-key needs --tls-certificate");
      return NULL;
    }

  g_autoptr (FscPacsServer) server = fsc_pacs_server_new (
      options->address, options->ae_title ? options->ae_title : FSC_PACS_DEFAULT_AE_TITLE, &fault);

  if (!server)
    {
      fsc_fail_usage (error, "%s", fault->message);
      return NULL;
    }
  server->uses_tls = options->tls || options->trust || options->certificate;
  server->trusted_certificates = g_strdup (options->trust);
  server->own_certificate = g_strdup (options->certificate);
  server->own_key = g_strdup (options->key);
  if (!fsc_parse_whole ("--timeout", options->timeout, 1, LONGEST_TIMEOUT_S, &server->timeout_s,
                        error))
    return NULL;
  return g_steal_pointer (&server);
}
