/* A difference between stored values, as the user reads it. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

typedef struct
{
  double value;
  const char *units; /* lent by the metadata, or constant */
} FscAmount;

/* In the image's units where a straight rescale gives it any, and else in levels. */
FscAmount fsc_amount_make (const FscMeta *meta, double samples);

/* Its size, such as "12 HU". */
char *fsc_amount_describe (const FscMeta *meta, double samples);

G_END_DECLS
