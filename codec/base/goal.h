/* What an encoder aims at. */
#pragma once

typedef enum
{
  FSC_GOAL_AUTO,  /* about 10:1 on the bits stored; under an error bound, the smallest file */
  FSC_GOAL_BYTES, /* at most `value` bytes, and near that unless fewer already give the best */
  FSC_GOAL_ERROR, /* a mean squared error of at most `value` */
  FSC_GOAL_STEP,  /* the quantiser step `value`, in stored values: even quality over a series */
} FscGoalKind;

/* A goal that cannot be met gives the nearest result, not an error: the caller compares. */
typedef struct
{
  FscGoalKind kind;
  double value;
} FscGoal;
