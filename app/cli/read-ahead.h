/* Reading a series in order, on all cores. */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* The `count` frames of `series` from `first` on. Reading one reads the next few beside it, in
 * bounded memory, and keeps them until they are asked for. */
FscSeries *fsc_read_ahead_new (FscSeries *series, int first, int count, FscContext *context);

G_END_DECLS
