/* What a file needs of a decoded frame. */
#pragma once

#include "codec/analysis/difference.h"

typedef struct
{
  FscDifference difference; /* from its original */
  guint32 checksum;         /* as fsc_checksum_pixels () */
} FscFrameFigures;
