/* Timing a kernel that streams samples in and out, which memory bandwidth bounds. */
#pragma once

#include "app/bench/suite.h"
#include "codec/analysis/kernels.h"

typedef struct
{
  const char *name;
  const FscSamples *input; /* on the host */
  FscSampleLayout output;
  const FscSamples *table; /* on the host; or NULL */
  gboolean (*run) (FscContext *context, const FscSamples *input, const FscSamples *table,
                   FscSamples *output, GError **error);
} FscTrial;

/* Adds a row for sequential code, one for all cores, and two for the device: the kernel alone, and
 * from host memory to host memory. */
gboolean fsc_trial_add_rows (FscBench *bench, const FscTrial *trial, GError **error);

/* fsc_bench_make_image () as samples on the host. */
FscSamples *fsc_trial_make_input (const FscBench *bench, int width, int height, int bits,
                                  GError **error);
