/* The DICOM instances that are to be sent. Those that are not yet files are written to a private
 * temporary folder, which goes when this is freed. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

typedef struct
{
  char *path;
  char *name; /* for messages */
  char *sop_class, *sop_instance, *syntax;
} FscOutgoingFile;

typedef struct
{
  GPtrArray *files;   /* FscOutgoingFile */
  GPtrArray *notices; /* sentences: what was left out, or goes otherwise than it came */
  int derived;        /* how many of the files are new instances, with pixels that differ */
  char *scratch;
  int n_scratch_folders;
} FscOutgoing;

FscOutgoing *fsc_outgoing_new (void);
void fsc_outgoing_free (FscOutgoing *outgoing);

/* DICOM files go as they are, and .fsc files as their series. Folders and DICOMDIRs stand for their
 * files, of which those of other kinds are left out with a notice. Fails on a damaged file, and on
 * one of another kind that is named itself. */
gboolean fsc_outgoing_add_paths (FscOutgoing *outgoing, const char *const *paths,
                                 FscContext *context, const FscProgress *progress, GError **error);

/* As its DICOM files, or else as its export: exact pixels keep their UIDs, and others become a
 * derived series. */
gboolean fsc_outgoing_add_series (FscOutgoing *outgoing, FscSeries *series,
                                  const FscProgress *progress, GError **error);

/* The path of an uncompressed copy of `file`, with the same UIDs. */
char *fsc_outgoing_decompress (FscOutgoing *outgoing, const FscOutgoingFile *file,
                               const FscProgress *progress, GError **error);

/* Adds a notice, unless it is there. */
void fsc_outgoing_add_notice (FscOutgoing *outgoing, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscOutgoing, fsc_outgoing_free)

G_END_DECLS
