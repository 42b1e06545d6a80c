/* The options that find, get and send share: how to reach the server, and who we are. */
#pragma once

#include "app/cli/command.h"
#include "codec/pacs/server.h"

G_BEGIN_DECLS

typedef struct
{
  char *address, *ae_title, *timeout, *trust, *certificate, *key;
  gboolean tls;
} FscServerOptions;

/* Entries of a GOptionEntry table. `name` is the option that names the server. */
#define FSC_SERVER_OPTIONS(name, options)                                                          \
  FSC_OPTION (name, &(options).address, "AE@HOST:PORT", "The server"),                             \
      FSC_OPTION ("ae-title", &(options).ae_title, "AE",                                           \
                  "Our own AE title (" FSC_PACS_DEFAULT_AE_TITLE ")"),                             \
      FSC_OPTION (                                                                                 \
          "timeout", &(options).timeout, "SECONDS",                                                \
          "Give up after so long a silence (" G_STRINGIFY (FSC_PACS_DEFAULT_TIMEOUT_S) ")"),       \
      FSC_FLAG ("tls", &(options).tls, "Use TLS, and check the server's certificate"),             \
      FSC_OPTION ("tls-trust", &(options).trust, "FILE",                                           \
                  "Trust these certificates, and not the system's"),                               \
      FSC_OPTION ("tls-certificate", &(options).certificate, "FILE", "Our own certificate"),       \
      FSC_OPTION ("tls-key", &(options).key, "FILE", "Its private key")

/* Errors are bad usage. */
FscPacsServer *fsc_server_options_parse (const FscServerOptions *options, const char *name,
                                         GError **error);

G_END_DECLS
