/* Runs streams of the bounded layer to their end. */
#pragma once

#include "codec/base/progress.h"
#include "codec/bounded/stream.h"
#include "gpu/runtime/runtime.cuh"

/* A stream codes its first row in step `first_step`, and one more in each step after. */
struct FscStreamTask
{
  FscStream stream;
  int first_step;
};

/* The arrays are on the device, and no work on them is under way. */
struct FscStreamTasks
{
  const FscStreamTask *tasks;
  FscStreamState *states;
  int count, steps;
  bool reading, has_attractors;
};

bool fsc_stream_tasks_run (const FscStreamTasks &tasks, const FscProgress *progress,
                           GError **error);
