/* A PACS, and how we appear to it. There is no default one. Errors of the link are G_IO_ERRORs that
 * name the server and the cause. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define FSC_PACS_DEFAULT_AE_TITLE "FRACTOSCOPE"
#define FSC_PACS_DEFAULT_PORT 11112
#define FSC_PACS_DEFAULT_TIMEOUT_S 30

/* It owns its strings. Certificates and keys are PEM files. */
typedef struct
{
  char *address; /* AE@HOST:PORT */
  char *ae_title, *host;
  int port;
  int timeout_s;      /* for which it may be silent */
  gboolean uses_move; /* retrieve by C-MOVE, even where it offers C-GET */
  gboolean uses_tls;
  char *trusted_certificates; /* NULL for those of the system */

  char *own_ae_title;
  int own_port;                    /* open during a C-MOVE */
  char *own_certificate, *own_key; /* NULL for none; the key may be in the certificate's file */
} FscPacsServer;

/* From AE@HOST:PORT. A fault in it or in `own_ae_title` is an FSC_ERROR_REQUEST. */
FscPacsServer *fsc_pacs_server_new (const char *address, const char *own_ae_title, GError **error);

void fsc_pacs_server_free (FscPacsServer *server);

gboolean fsc_pacs_check_ae_title (const char *title, GError **error);

/* C-ECHO. */
gboolean fsc_pacs_echo (const FscPacsServer *server, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscPacsServer, fsc_pacs_server_free)

G_END_DECLS
