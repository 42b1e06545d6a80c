/* One run of a command: the arguments that all commands share, and what it has to tell. */
#pragma once

#include "app/cli/result.h"
#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"
#include "codec/io/atomic-file.h"

G_BEGIN_DECLS

typedef struct FscDeviceStart FscDeviceStart;

typedef struct
{
  const char *const *inputs; /* ends with NULL */
  const char *output;
  int frame; /* from 1; 0 where none was chosen */
  FscOverwrite overwrite;
  const char *backend_name;
  int device;
  gboolean names_device;
  FscProgress progress;

  /* The command may set this before it starts: the CPU's time for a sample of its input, on one
   * core. Under "auto" a job too small to repay starting CUDA then stays on the CPU. */
  double sample_ns;

  FscContext *context; /* NULL until it is started */
  char *backend_reason;
  JsonObject *result;
  char *table;               /* where the command lays out its own result for a terminal */
  gboolean tells_of_failure; /* the result is printed even if the command fails */

  /* Private. */
  FscContext *host;
  gboolean expects;
  FscDeviceStart *device_start;
} FscInvocation;

/* Starts the CPU as `context`, for the work that comes before the size of the job is known. */
void fsc_invocation_start_host (FscInvocation *invocation);

/* The same, and starts the device in the background if a job of so many samples is worth it. It may
 * be called again as more becomes known. */
void fsc_invocation_expect (FscInvocation *invocation, double samples);

gboolean fsc_invocation_is_starting (const FscInvocation *invocation);

/* Waits for the back end, which then is `context`. Without an expectation the job counts as large.
 * Commands call this once their usage is known to be right. */
gboolean fsc_invocation_start (FscInvocation *invocation, GError **error);

/* Goes on with the CPU after the device has failed. */
void fsc_invocation_fall_back (FscInvocation *invocation, const char *reason);

void fsc_invocation_stop (FscInvocation *invocation);

double fsc_count_samples (const FscSeries *series);

/* Opens one of the inputs, of any format, as a series, and adds its notices to the result. Where
 * there is no `context` yet, starts the back end that suits its size. */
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
