/* A series whose frames are those of another, changed as they are read. */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* The luma of a colour series. */
FscSeries *fsc_series_new_grey (FscSeries *source, FscContext *context);

/* The same pixels, with only the metadata that display and measurement need. */
FscSeries *fsc_series_new_stripped (FscSeries *source);

G_END_DECLS
