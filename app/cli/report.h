/* What is told of encoded files: in a command's result, and in the file of --report. */
#pragma once

#include "app/cli/invocation.h"
#include "codec/archive/exact.h"
#include "codec/file/encode.h"

G_BEGIN_DECLS

/* The file's size and, unless `summary` is NULL, its mode and where its bytes go. */
void fsc_report_tell_file (JsonObject *result, const FscArchiveInfo *info,
                           const FscCodeSummary *summary);

/* That, and what the encoder measured. */
void fsc_report_tell (JsonObject *result, const FscReport *report);

void fsc_report_tell_exact (JsonObject *result, const FscExactReport *report);

/* Whether `path` ends in `ending`, such as ".csv", in either case. */
gboolean fsc_path_has_ending (const char *path, const char *ending);

/* Refuses a report that is neither .csv nor .json, as bad usage. */
gboolean fsc_report_check_name (const char *path, GError **error);

/* Writes `rows`, an object for each series. Where `path` exists and may not be overwritten, as in
 * the second run of a batch, it takes the first free one of NAME.2.csv, NAME.3.csv and so on. */
gboolean fsc_report_save (FscInvocation *invocation, JsonArray *rows, const char *path,
                          GError **error);

G_END_DECLS
