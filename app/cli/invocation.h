/* One run of a command: the arguments that all commands share, and what it has to tell. */
#pragma once

#include "app/cli/result.h"
#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"
#include "codec/io/atomic-file.h"

G_BEGIN_DECLS

typedef struct
{
  const char *const *inputs; /* ends with NULL */
  const char *output;
  int frame; /* from 1; 0 where none was chosen */
  FscOverwrite overwrite;
  const char *backend_name;
  int device;
  FscProgress progress;

  FscContext *context; /* NULL until it is started */
  char *backend_reason;
  JsonObject *result;
  char *table;               /* where the command lays out its own result for a terminal */
  gboolean tells_of_failure; /* the result is printed even if the command fails */
} FscInvocation;

/* Starts the back end; commands call this once their usage is known to be right. */
gboolean fsc_invocation_start (FscInvocation *invocation, GError **error);

/* Starts the back end, and opens one of the inputs, of any format, as a series. */
FscSeries *fsc_invocation_open (FscInvocation *invocation, int input, GError **error);

/* The frames of `series` that --frame leaves, counted from 0. */
gboolean fsc_invocation_get_frames (const FscInvocation *invocation, const FscSeries *series,
                                    int *first, int *count, GError **error);

/* Adds to the result which back end did the work, and why. */
void fsc_invocation_tell_backend (FscInvocation *invocation);

/* The index of the first of `inputs` that is `path` or a folder above it, as they are spelt; -1
 * where there is none. */
int fsc_inputs_find (const char *const *inputs, const char *path);

G_END_DECLS
