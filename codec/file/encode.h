/* Encoding a whole series into one .fsc file. */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/file/archive.h"
#include "codec/file/digest.h"

G_BEGIN_DECLS

/* Every figure comes from decoded pixels. */
typedef struct
{
  FscArchiveInfo info;
  FscDifference difference;
  FscDifference *frame_differences; /* info.frames of them */
  FscCodeSummary summary;           /* of all frames; zero with the stack codec */
  double step;                      /* the geometric mean of the groups'; 0 where the codec chose */
  double seconds;
  FscContext *context; /* the one that finished the work */
  GPtrArray *notices;  /* sentences for the user, those of fsc_ratio_limit_warn () among them */
} FscReport;

/* Refuses options that contradict each other, with FSC_ERROR_REQUEST. */
gboolean fsc_encode_options_check (const FscEncodeOptions *options, GError **error);

/* Refuses options that this series cannot be given, and fills in those that depend on it, as the
 * file will record them. */
gboolean fsc_encode_options_resolve (FscEncodeOptions *settings, FscSeries *series, GError **error);

/* Streams the file to `stream`, on all cores and in bounded memory, and leaves the stream open.
 * `stream` must be seekable and able to truncate (a file, or a resizable GMemoryOutputStream):
 * groups that miss the target are written again. A target that nothing meets is FSC_ERROR_REQUEST,
 * with a message that names what can be met. */
FscReport *fsc_series_encode (FscSeries *series, const FscEncodeOptions *options,
                              FscContext *context, GOutputStream *stream,
                              const FscProgress *progress, GError **error);

/* The same for a caller that has started on the digests of the series' files already. */
FscReport *fsc_series_encode_with_sources (FscSeries *series, FscSources *sources,
                                           const FscEncodeOptions *options, FscContext *context,
                                           GOutputStream *stream, const FscProgress *progress,
                                           GError **error);

/* The same into a nameless temporary file, which is then opened as `archive`, for a caller that
 * looks first and may call fsc_archive_save () later. */
FscReport *fsc_series_encode_to_archive (FscSeries *series, const FscEncodeOptions *options,
                                         FscContext *context, FscArchive **archive,
                                         const FscProgress *progress, GError **error);

void fsc_report_free (FscReport *report);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscReport, fsc_report_free)

G_END_DECLS
