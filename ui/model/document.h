/* What one window has open: its series, the one in view, and that one's current slice. A window
 * keeps the same document for life. Main thread only; the series, images and codes that it lends
 * are read-only, and a worker may keep references to them.
 *
 * Signals, each after the change:
 *   list-changed ()       series were added or removed
 *   series-changed ()     another series is in view; its notes and protected region come with it
 *   encoding-changed ()   the series in view got another reconstruction, or its original
 *   slice-changed ()      fsc_document_get_slice () gives other pixels; follows the two above too
 *   index-changed ()      another slice is wanted
 *   report-changed ()     the entry in view has another report
 *   activity-changed ()   a job began or ended
 *   opened (path)         a file or folder was opened by itself
 *   encoded ()            an encode ended well
 *   saved (path)          a save ended well
 *   noticed (message)     something that the user should know
 *   failed (message)      a job failed, and all is as it was
 * Properties: "unsaved" and "protect" notify. */
#pragma once

#include "ui/model/engine.h"
#include "ui/model/entry.h"
#include "ui/model/follow.h"
#include "ui/model/slice.h"

G_BEGIN_DECLS

#define FSC_TYPE_DOCUMENT (fsc_document_get_type ())
G_DECLARE_FINAL_TYPE (FscDocument, fsc_document, FSC, DOCUMENT, GObject)

FscDocument *fsc_document_new (FscEngine *engine);

/* The back end for workers: the CPU until CUDA has started. */
FscContext *fsc_document_get_context (FscDocument *self);

/* Lends the FscEntry of every series. */
GPtrArray *fsc_document_get_entries (FscDocument *self);

/* The one in view, or NULL. */
FscEntry *fsc_document_get_entry (FscDocument *self);

void fsc_document_select (FscDocument *self, FscEntry *entry);

/* Drops a series, with any unsaved work on it. */
void fsc_document_remove (FscDocument *self, FscEntry *entry);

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

/* The slice that was last asked for. */
int fsc_document_get_index (FscDocument *self);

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

/* Whether any series has an encoding or notes that no file holds. */
gboolean fsc_document_is_unsaved (FscDocument *self);

/* The jobs, of which one of each kind may run. Starting another cancels the one that runs. */
typedef enum
{
  FSC_ACTIVITY_OPEN,
  FSC_ACTIVITY_ENCODE,
  FSC_ACTIVITY_SAVE,
  FSC_N_ACTIVITIES,
} FscActivity;

gboolean fsc_document_is_busy (FscDocument *self, FscActivity activity);
double fsc_document_get_progress (FscDocument *self, FscActivity activity);
void fsc_document_cancel (FscDocument *self, FscActivity activity);

gboolean fsc_document_is_encoding (FscDocument *self, const FscEntry *entry);

/* Opens files and folders in place of the series that are open, but for those with unsaved work.
 * One .fsc file and one series of its shape open as a pair. `paths` ends with NULL. */
void fsc_document_open (FscDocument *self, const char *const *paths);

/* Finds the original of the reconstruction in view among `paths`. */
void fsc_document_pair (FscDocument *self, const char *const *paths);

/* Encodes the original in view. Its earlier encoding stays until the new one is there. */
void fsc_document_encode (FscDocument *self, const FscEncodeOptions *options);

/* Writes the archive in view with its notes, in place of any file but an original. */
void fsc_document_save (FscDocument *self, const char *path);

G_END_DECLS
