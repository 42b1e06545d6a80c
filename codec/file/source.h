/* codec/io/open.h with .fsc files among the formats. `context` decodes their frames. */
#pragma once

#include "codec/file/archive.h"
#include "codec/io/open.h"

G_BEGIN_DECLS

/* As fsc_catalogue_scan (). The series of .fsc files come after the others, and
 * fsc_series_get_archive () tells them apart. */
FscCatalogue *fsc_source_scan (const char *const *paths, FscContext *context,
                               const FscProgress *progress, GError **error);

/* As fsc_open_series (). */
FscSeries *fsc_source_open (const char *path, FscContext *context, GError **error);

G_END_DECLS
