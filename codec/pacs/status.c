#include "codec/pacs/status.h"

static const struct
{
  int first, last;
  FscDimseCommand command; /* 0 for any */
  const char *meaning;
} meanings[] = {
  { 0x0111, 0x0111, 0, "it has this instance already" },
  { 0x0117, 0x0117, 0, "the instance's UID is invalid" },
  { 0x0122, 0x0122, 0, "it does not support this SOP class" },
  { 0x0124, 0x0124, 0, "we are not authorised" },
  { 0xa702, 0xa702, 0, "it could not deliver the images" },
  { 0xa700, 0xa7ff, 0, "it is out of resources" },
  { 0xa801, 0xa801, 0, "it does not know our AE title as a destination" },
  { 0xa800, 0xa8ff, 0, "it does not support this SOP class" },
  { 0xa900, 0xa9ff, 0, "the data does not match the SOP class" },
  { 0xb000, 0xb000, FSC_DIMSE_STORE, "it changed some attributes" },
  { 0xb000, 0xb000, 0, "it could not deliver some of the images" },
  { 0xb006, 0xb006, 0, "it discarded some attributes" },
  { 0xb007, 0xb007, 0, "the data does not match the SOP class" },
  { 0xc000, 0xcfff, 0, "it could not process the request" },
  { 0xfe00, 0xfe00, 0, "it cancelled the request" },
};

gboolean
fsc_status_is_pending (int status)
{
  return status == 0xff00 || status == 0xff01;
}

gboolean
fsc_status_is_warning (int status)
{
  return status >> 12 == 0xb || status == 0x0001 || status == 0x0107 || status == 0x0116;
}

static const char *
find_meaning (const FscDimseMessage *response)
{
  for (gsize i = 0; i < G_N_ELEMENTS (meanings); i++)
    if (response->status >= meanings[i].first && response->status <= meanings[i].last
        && (!meanings[i].command || meanings[i].command == response->command))
      return meanings[i].meaning;
  return fsc_status_is_warning (response->status) ? "it gave a warning" : "it reported a failure";
}

char *
fsc_status_describe (const FscDimseMessage *response)
{
  return g_strdup_printf ("%s (status %04X%s%s)", find_meaning (response), response->status,
                          *response->comment ? ": " : "", response->comment);
}

gboolean
fsc_status_fail (GError **error, const FscPacsServer *server, const char *did,
                 const FscDimseMessage *response)
{
  g_autofree char *cause = fsc_status_describe (response);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s %s: %s", server->address, did, cause);
  return FALSE;
}
