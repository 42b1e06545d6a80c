/* The benchmarks behind `fractoscope-cli bench`. */
#pragma once

#include "codec/backend/context.h"

#include <json-glib/json-glib.h>

typedef struct
{
  const char *const *paths;  /* of images, ending with NULL; NULL or none for a generated one */
  const char *const *suites; /* listed names, ending with NULL; NULL or none for all */
  FscContext *context;       /* rows on the device are measured only where this is CUDA */
  void (*on_suite) (const char *name); /* told of each suite as it starts; or NULL */
} FscBenchOptions;

GStrv fsc_bench_list_suites (void);

/* The report, as docs/benchmarks.md describes it. */
JsonNode *fsc_bench_run (const FscBenchOptions *options, GError **error);

/* The same report as tables for a terminal. */
char *fsc_bench_format (JsonNode *report);
