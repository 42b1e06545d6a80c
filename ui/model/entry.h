/* One line of the series list: a series, its encoding, and what the user has added to them. The
 * document changes it, and everyone else only reads it. Main thread only. */
#pragma once

#include "codec/file/encode.h"

G_BEGIN_DECLS

typedef struct
{
  char *title;
  FscSeries *original, *reconstruction; /* at least one */
  /* Of the reconstruction, or NULL while unknown. For a file that was opened rather than encoded
   * here it has no back end, and has differences only once the original is there. */
  FscReport *report;
  GBytes *notes;
  FscRect protect;
  int index;  /* of the slice that is wanted */
  char *path; /* of the .fsc file that it came from or went to, or NULL */
  gboolean unsaved;
} FscEntry;

FscEntry *fsc_entry_new (const char *title, FscSeries *original, FscSeries *reconstruction);

/* For a series from a file, which is a reconstruction if that file is an .fsc. */
FscEntry *fsc_entry_new_for_series (FscSeries *series);

FscEntry *fsc_entry_ref (FscEntry *entry);
void fsc_entry_unref (FscEntry *entry);

/* The original where there is one. */
FscSeries *fsc_entry_get_series (const FscEntry *entry);

/* The encoded series behind the reconstruction, or NULL. */
FscArchive *fsc_entry_get_archive (const FscEntry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscEntry, fsc_entry_unref)

G_END_DECLS
