/* The measurements of one series, with their history. They are kept in the notes of an .fsc file as
 * JSON; docs/file-format.md shows it. */
#pragma once

#include "ui/study/measurement.h"

G_BEGIN_DECLS

typedef struct FscAnnotations FscAnnotations;

/* Takes any bytes, or NULL; what is no measurement is passed over. */
FscAnnotations *fsc_annotations_new (GBytes *notes);

void fsc_annotations_free (FscAnnotations *annotations);

/* NULL where there are no measurements. */
GBytes *fsc_annotations_to_notes (const FscAnnotations *annotations);

int fsc_annotations_get_length (const FscAnnotations *annotations);

/* Lent until the next change. */
const FscMeasurement *fsc_annotations_get (const FscAnnotations *annotations, int index);

/* Each of these is one step to undo. Setting the index after the last appends. */
void fsc_annotations_set (FscAnnotations *annotations, int index,
                          const FscMeasurement *measurement);
void fsc_annotations_remove (FscAnnotations *annotations, int index);
void fsc_annotations_remove_all (FscAnnotations *annotations);

gboolean fsc_annotations_can_undo (const FscAnnotations *annotations);
gboolean fsc_annotations_can_redo (const FscAnnotations *annotations);

/* Both give the slice that the step changes. */
int fsc_annotations_undo (FscAnnotations *annotations);
int fsc_annotations_redo (FscAnnotations *annotations);

/* The measurement that the step to be undone next has changed. */
FscMeasurement fsc_annotations_get_changed (const FscAnnotations *annotations);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscAnnotations, fsc_annotations_free)

G_END_DECLS
