/* A user's target as a limit on one cost: the file's counted bytes, or its summed squared error. */
#pragma once

#include "codec/file/encode.h"

G_BEGIN_DECLS

/* Of kind FSC_TARGET_BYTES or FSC_TARGET_ERROR. Without a target it is the size at about 10:1. */
FscTarget fsc_target_get_limit (FscTarget target, const FscHeader *header);

/* Refuses a result that misses the target, naming what can be met, and adds a notice to one that
 * is much smaller than was allowed. */
gboolean fsc_target_check (const FscEncodeOptions *options, const FscHeader *header,
                           FscReport *report, GError **error);

G_END_DECLS
