/* The status of a DIMSE response (PS3.7 annex C, PS3.4). Private to codec/pacs. */
#pragma once

#include "codec/pacs/association.h"

G_BEGIN_DECLS

enum
{
  FSC_STATUS_SUCCESS = 0x0000,
  FSC_STATUS_NOT_AUTHORISED = 0x0124,
  FSC_STATUS_OUT_OF_RESOURCES = 0xa700,
  FSC_STATUS_UNKNOWN_DESTINATION = 0xa801,
  FSC_STATUS_CANCELLED = 0xfe00,
};

gboolean fsc_status_is_pending (int status);
gboolean fsc_status_is_warning (int status);

/* "it is out of resources (status A700: Disk full)". */
char *fsc_status_describe (const FscDimseMessage *response);

/* Always FALSE: "SERVER `did`: the description". */
gboolean fsc_status_fail (GError **error, const FscPacsServer *server, const char *did,
                          const FscDimseMessage *response);

G_END_DECLS
