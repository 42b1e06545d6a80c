/* The least, greatest and mean stored value of frames, over all their channels. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_WITH_PADDING,
  FSC_WITHOUT_PADDING,
} FscPaddingRule;

/* Starts as all zero. Values that are not finite are never counted. */
typedef struct
{
  guint64 count;
  double min, max, sum;
} FscStatistics;

/* Adds the true stored values of one more frame. */
void fsc_statistics_add (FscStatistics *statistics, const FscImage *image, FscPaddingRule rule);

/* 0 where nothing was counted. */
double fsc_statistics_get_mean (const FscStatistics *statistics);

G_END_DECLS
