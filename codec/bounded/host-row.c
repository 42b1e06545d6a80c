#include "codec/bounded/host-row.h"

#include "codec/bounded/row.h"
#include "codec/search/lanes.h"

/* Each direction gets code of its own. */
void
FSC_LANES_NAME (fsc_bounded_code_row) (const FscStream *stream, FscStreamWorkspace *workspace,
                                       int y, gboolean reading)
{
  if (reading)
    fsc_row_code (stream, &workspace->state, &workspace->scratch, y, TRUE);
  else
    fsc_row_code (stream, &workspace->state, &workspace->scratch, y, FALSE);
}
