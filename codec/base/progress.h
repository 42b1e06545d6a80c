/* How a long job tells its progress and learns that it is cancelled. Every function here takes
 * NULL for a job that nobody watches. */
#pragma once

#include "codec/base/portable.h"

#include <gio/gio.h>

G_BEGIN_DECLS

/* Called on any thread, from several at once, so fractions may arrive out of order. */
typedef void (*FscProgressFunc) (double fraction, gpointer data);

typedef struct
{
  GCancellable *cancellable; /* or NULL */
  FscProgressFunc func;      /* or NULL */
  gpointer data;
  double start, span; /* the share of the whole job that this part covers */
} FscProgress;

FscProgress fsc_progress_make (GCancellable *cancellable, FscProgressFunc func, gpointer data);

/* The part of `whole` between two of its fractions. */
FscProgress fsc_progress_part (const FscProgress *whole, double from, double to);

/* Reports `fraction` of this part; FALSE, with G_IO_ERROR_CANCELLED, when the job must stop. */
gboolean fsc_progress_report (const FscProgress *progress, double fraction, GError **error);

/* The same without a report. */
gboolean fsc_progress_check (const FscProgress *progress, GError **error);

gboolean fsc_progress_is_cancelled (const FscProgress *progress);

G_END_DECLS
