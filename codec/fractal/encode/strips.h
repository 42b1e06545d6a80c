/* From the quantiser's code to the strips of a group. */
#pragma once

#include "codec/fractal/stages/batch.h"

G_BEGIN_DECLS

/* Of all planes, in the back end's memory; see FscPlane. */
typedef struct
{
  FscBuffer roots, work, leaves, indices;
} FscGroupCode;

void fsc_group_code_clear (FscGroupCode *code);

/* Fills in the header's strips, and adds them to `summary`. It may move `code` to the host. */
gboolean fsc_strips_write (FscGroupHeader *header, FscGroupCode *code, const FscBuffer *tables,
                           FscEffort effort, FscCodeSummary *summary, GError **error);

G_END_DECLS
