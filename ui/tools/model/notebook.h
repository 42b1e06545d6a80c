/* The measurements of one series, with their history. They are kept in the notes of an .fsc file as
 * JSON; docs/file-format.md shows it. */
#pragma once

#include "ui/tools/model/measurement.h"

G_BEGIN_DECLS

typedef struct FscNotebook FscNotebook;

/* Takes any bytes, or NULL; what is no measurement is passed over. */
FscNotebook *fsc_notebook_new (GBytes *notes);

void fsc_notebook_free (FscNotebook *notebook);

/* NULL where there are no measurements. */
GBytes *fsc_notebook_to_notes (const FscNotebook *notebook);

int fsc_notebook_get_length (const FscNotebook *notebook);

/* Lent until the next change. */
const FscMeasurement *fsc_notebook_get (const FscNotebook *notebook, int index);

/* Each of these is one step to undo. Setting the index after the last appends. */
void fsc_notebook_set (FscNotebook *notebook, int index, const FscMeasurement *measurement);
void fsc_notebook_remove (FscNotebook *notebook, int index);
void fsc_notebook_remove_all (FscNotebook *notebook);

gboolean fsc_notebook_can_undo (const FscNotebook *notebook);
gboolean fsc_notebook_can_redo (const FscNotebook *notebook);

/* Both give the slice that the step changes. */
int fsc_notebook_undo (FscNotebook *notebook);
int fsc_notebook_redo (FscNotebook *notebook);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscNotebook, fsc_notebook_free)

G_END_DECLS
