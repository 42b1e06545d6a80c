/* A small picture of a series. */
#pragma once

#include "codec/base/progress.h"
#include "codec/image/series.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

G_BEGIN_DECLS

/* The middle slice in its own window and true proportions, with its longer side `side` pixels. It
 * decodes the slice, which is a worker's job. */
GdkPixbuf *fsc_thumbnail_make (FscSeries *series, int side, const FscProgress *progress,
                               GError **error);

G_END_DECLS
