/* What the document's state (document.c) shares with its jobs (document-*.c). */
#pragma once

#include "ui/model/document.h"
#include "ui/model/job.h"
#include "ui/model/slice-cache.h"

struct _FscDocument
{
  GObject parent;
  FscEngine *engine;
  GPtrArray *entries;
  FscEntry *entry;      /* in view; one of `entries`, or NULL */
  FscSliceCache *cache; /* of `entry` */
  FscSlice *slice;

  FscJob *jobs[FSC_N_ACTIVITIES];
  FscJob *preview_job, *survey_job, *resident_job;
  FscEntry *preview;  /* one of `entries` that stands in for what is being opened, or NULL */
  FscEntry *encoding; /* what the encode job works on; meaningless while none runs */
};

/* Brings `entry` (or NULL) into view. `slice` is its wanted slice, or NULL if not at hand. */
void fsc_document_show (FscDocument *self, FscEntry *entry, FscSlice *slice);

/* After a series of `entry` was replaced. `slice` is any slice of the new pair. */
void fsc_document_show_encoding (FscDocument *self, FscEntry *entry, FscSlice *slice);

void fsc_document_set_unsaved (FscDocument *self, FscEntry *entry, gboolean unsaved);

/* Starts the job of an activity. Its `done` begins with fsc_document_end_activity (). */
void fsc_document_begin_activity (FscDocument *self, FscActivity activity, const FscJobKind *kind,
                                  gpointer data);

/* Tells of the end, and of `error` if there is one; TRUE where there is none. */
gboolean fsc_document_end_activity (FscDocument *self, const GError *error);

/* Works out the report of the entry in view, if it lacks one, and moves a stack to the device. */
void fsc_document_survey (FscDocument *self);
