/* What encoding a group would come to. */
#pragma once

/* The error is summed over all samples. */
typedef struct
{
  double bytes, squared_error;
} FscEstimate;
