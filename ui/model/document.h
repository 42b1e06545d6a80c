/* What one window has open: its series, the one in view, and that one's current slice. A window
 * keeps the same document for life. Main thread only; the series, images and codes that it lends
 * are read-only, and a worker may keep references to them.
 *
 * Signals, each after the change:
 *   list-changed ()       series were added or removed
 *   series-changed ()     another series is in view; its notes and protected region come with it
 *   encoding-changed ()   the series in view got another reconstruction, or its original
 *   slice-changed ()      fsc_document_get_slice () gives other pixels; follows the two above too
 *   failed (message)      a job failed, and all is as it was
 * Properties: "unsaved" and "protect" notify. */
#pragma once

#include "ui/model/slice.h"

G_BEGIN_DECLS

#define FSC_TYPE_DOCUMENT (fsc_document_get_type ())
G_DECLARE_FINAL_TYPE (FscDocument, fsc_document, FSC, DOCUMENT, GObject)

/* The back end for workers: the CPU until CUDA has started. */
const FscBackend *fsc_document_get_backend (FscDocument *self);

/* The name of the series in view, as plain text; NULL while nothing is open. */
const char *fsc_document_get_title (FscDocument *self);

/* Either may be NULL: before an encode, and for an .fsc that was opened alone. */
FscSeries *fsc_document_get_original (FscDocument *self);
FscSeries *fsc_document_get_reconstruction (FscDocument *self);

/* The encoded series behind the reconstruction, or NULL. */
FscArchive *fsc_document_get_archive (FscDocument *self);

/* The files that are open, which no export may overwrite. Free with g_strfreev (). */
char **fsc_document_list_inputs (FscDocument *self);

/* 0 while nothing is open. */
int fsc_document_get_n_slices (FscDocument *self);

/* The slice on screen, or NULL. */
FscSlice *fsc_document_get_slice (FscDocument *self);

/* Asks for a slice (from 0, clamped), which comes on screen once it is decoded. */
void fsc_document_go_to_slice (FscDocument *self, int index);

/* Adds a series made in memory, such as a coronal view, to the list and brings it into view.
 * Either series may be NULL; together they have the same frames and shapes. */
void fsc_document_add_derived (FscDocument *self, const char *title, FscSeries *original,
                               FscSeries *reconstruction);

/* The bytes that are saved with the series in view, or NULL. Setting them makes it unsaved. */
GBytes *fsc_document_get_notes (FscDocument *self);
void fsc_document_set_notes (FscDocument *self, GBytes *notes);

/* The region that an encode keeps exact; empty for none. */
FscRect fsc_document_get_protect (FscDocument *self);
void fsc_document_set_protect (FscDocument *self, FscRect region);

G_END_DECLS
