/* An exact archive: a tree of files in one .fsc file, which gives them back byte for byte.
 * Uncompressed frames go through the lossless coder, and all else is kept as it is. */
#pragma once

#include "codec/file/archive.h"
#include "codec/io/atomic-file.h"
#include "codec/io/open.h"

G_BEGIN_DECLS

typedef struct
{
  int files, series; /* the series are those that go through the lossless coder */
  guint64 source_bytes, bytes;
  GPtrArray *notices; /* sentences for the user */
} FscExactReport;

/* Keeps `paths`, which ends with NULL: what is in a lone folder, or else those files and folders.
 * The file takes its name only after all of it has been decoded and compared with the sources. */
FscExactReport *fsc_exact_encode (const char *const *paths, const char *out, FscOverwrite overwrite,
                                  FscContext *context, const FscProgress *progress, GError **error);

void fsc_exact_report_free (FscExactReport *report);

/* An opened exact archive, for one thread at a time. */
typedef struct FscExact FscExact;

/* Whether the file at `path` is one. */
gboolean fsc_exact_sniff (const char *path);

FscExact *fsc_exact_open (const char *path, FscContext *context, GError **error);
FscExact *fsc_exact_new (FscReader *reader, FscContext *context, GError **error);
void fsc_exact_free (FscExact *exact);

/* Its notices are the damage that was found at opening. */
const FscExactReport *fsc_exact_get_report (const FscExact *exact);

/* Adds its series to `catalogue`, and a failure for each that cannot be opened. Images that are
 * kept as they are go into memory for that. */
gboolean fsc_exact_list_series (FscExact *exact, FscCatalogue *catalogue,
                                const FscProgress *progress, GError **error);

/* Writes the files into `folder`, all or none, each checked against its SHA-256. Given `lost`, it
 * goes on without the files that are damaged, and adds their names there. In a used folder it
 * replaces no file that differs, and adds a notice of those that it leaves. */
gboolean fsc_exact_restore (FscExact *exact, const char *folder, FscOverwrite overwrite,
                            GPtrArray *lost, const FscProgress *progress, GError **error);

/* Decodes everything, and compares it with `paths`, unless that is NULL. Adds a sentence to
 * `faults` for each thing that is wrong; FALSE only where it could not look. */
gboolean fsc_exact_verify (FscExact *exact, const char *const *paths, GPtrArray *faults,
                           const FscProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscExactReport, fsc_exact_report_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscExact, fsc_exact_free)

G_END_DECLS
