/* Proving that a file of one series is sound, and that it is a true code of a source. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* Decodes everything. Given `source`, it also checks each frame's pixels against the recorded
 * bounds, its attributes, and the digests of the files. Adds a sentence to `faults` for each thing
 * that is wrong, and to `notices` for what is only worth knowing. FALSE where it could not look. */
gboolean fsc_archive_verify (FscArchive *archive, FscSeries *source, GPtrArray *faults,
                             GPtrArray *notices, const FscProgress *progress, GError **error);

/* Whether `candidate` is what was encoded: the same files, or else the same patient and every sound
 * frame within the recorded error. If not, FSC_ERROR_REQUEST says why. */
gboolean fsc_archive_check_original (FscArchive *archive, FscSeries *candidate,
                                     const FscProgress *progress, GError **error);

G_END_DECLS
