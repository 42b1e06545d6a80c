/* The time of each stage of the fractal codec. A copy of a context waits for the device after every
 * stage, so that it is for one group at a time, and the sum is more than a real run takes. */
#pragma once

#include "app/bench/suite.h"

/* Runs `work` with such a copy of `context`, and adds a row for each stage that it used and one for
 * the rest, which is the host's: copies, checks, and any entropy coding that it takes on. `label`
 * starts their names. */
gboolean fsc_bench_add_stages (FscBench *bench, FscContext *context, const FscShape *shape,
                               const char *label,
                               gboolean (*work) (FscContext *context, gpointer data,
                                                 GError **error),
                               gpointer data, GError **error);
