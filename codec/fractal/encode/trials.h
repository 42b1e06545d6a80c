/* The predictions that the encoder tries for a block. Each trial starts from the best so far. */
#pragma once

#include "codec/fractal/encode/motion-search.h"

enum
{
  FSC_TRIAL_PARENT,
  FSC_TRIAL_SEARCHED,                       /* in each reference, and then both together */
  FSC_TRIAL_STILL = FSC_TRIAL_SEARCHED + 3, /* no displacement, in all references */
  FSC_TRIAL_HALF_PIXEL,                     /* two ways along x, and two along y */
  FSC_TRIAL_BLUR = FSC_TRIAL_HALF_PIXEL + 4,
  FSC_TRIAL_BLEND = FSC_TRIAL_BLUR + FSC_BLURS - 1,
  FSC_TRIAL_PLANAR
  = FSC_TRIAL_BLEND + FSC_BLENDS - 1, /* this and the rest have no map across slices */
  FSC_TRIAL_FLAT,
  FSC_TRIAL_DIRECTION,
  FSC_TRIAL_TURN, /* two ways */
  FSC_TRIALS = FSC_TRIAL_TURN + 2,
};

/* A prediction, as far as a trial chooses it. */
typedef struct
{
  FscMotion motion;
  int edge;
  float cost;
} FscPrediction;

typedef struct
{
  FscMotion parent;
  FscPrediction across, directed,
      best;         /* the best with a map across slices, with a direction, of all */
  FscMotion varied; /* what a run of trials changes */
  FscDisplacements displacements;
  int direction;
} FscTrials;

/* Sets of trials. */
enum
{
  FSC_TRIALS_LEAST = 1 << FSC_TRIAL_PARENT | 1 << FSC_TRIAL_PLANAR,
  FSC_TRIALS_SEARCHED = 7 << FSC_TRIAL_SEARCHED,
  FSC_TRIALS_HALF_PIXEL = 15 << FSC_TRIAL_HALF_PIXEL,
  FSC_TRIALS_BLUR = 3 << FSC_TRIAL_BLUR,
  FSC_TRIALS_BLEND = 7 << FSC_TRIAL_BLEND,
  FSC_TRIALS_DIRECTED = 7 << FSC_TRIAL_DIRECTION,
};

/* Fast effort spends its trials on the sizes at which most leaves end, which in Fractal are one
 * smaller. */
FSC_STAGE int
fsc_trials_select_fast (gboolean detail, int level)
{
  switch (level + !detail)
    {
    case 2:
      return FSC_TRIALS_LEAST | 1 << FSC_TRIAL_DIRECTION;
    case 3:
      return FSC_TRIALS_LEAST | FSC_TRIALS_SEARCHED | FSC_TRIALS_BLUR | FSC_TRIALS_DIRECTED;
    case 4:
      return FSC_TRIALS_LEAST | FSC_TRIALS_SEARCHED | FSC_TRIALS_BLUR
             | (detail ? FSC_TRIALS_HALF_PIXEL : 0);
    default:
      return FSC_TRIALS_LEAST | (level < FSC_ROOT_LEVEL ? FSC_TRIALS_SEARCHED : 0);
    }
}

/* A bit for each trial that is worth its time. */
FSC_STAGE int
fsc_trials_select (const FscRootJob *job, int level)
{
  int references = fsc_plane_get_references (job->plane), selected = (1 << FSC_TRIALS) - 1;

  if (references == 0)
    return selected & -(1 << FSC_TRIAL_PLANAR);
  if (job->batch->effort == FSC_EFFORT_FAST)
    selected = fsc_trials_select_fast (job->batch->detail, level);
  else if (level == FSC_CELL_LEVEL && job->batch->effort == FSC_EFFORT_NORMAL && job->batch->detail)
    selected &= ~(FSC_TRIALS_SEARCHED | FSC_TRIALS_HALF_PIXEL | FSC_TRIALS_BLEND | FSC_TRIALS_BLUR);
  if (references != 3)
    selected &= ~((7 ^ references) << FSC_TRIAL_SEARCHED);
  return selected;
}

FSC_STAGE void
fsc_motion_set_vectors (FscMotion *motion, int references, int x, int y, int second_x, int second_y)
{
  motion->references = references;
  motion->vectors[0][0] = references & 1 ? x : 0;
  motion->vectors[0][1] = references & 1 ? y : 0;
  motion->vectors[1][0] = references & 2 ? second_x : 0;
  motion->vectors[1][1] = references & 2 ? second_y : 0;
}

FSC_STAGE void
fsc_trials_propose_motion (const FscRootJob *job, FscTrials *trials, int trial, FscMotion *motion)
{
  const int *x = trials->displacements.x, *y = trials->displacements.y;

  if (trial == FSC_TRIAL_HALF_PIXEL || trial == FSC_TRIAL_HALF_PIXEL + 2 || trial == FSC_TRIAL_BLUR
      || trial == FSC_TRIAL_BLEND)
    trials->varied = trials->across.motion;
  *motion = trial < FSC_TRIAL_HALF_PIXEL ? trials->across.motion : trials->varied;
  if (trial == FSC_TRIAL_PARENT)
    *motion = trials->parent;
  else if (trial == FSC_TRIAL_STILL)
    fsc_motion_set_vectors (motion, fsc_plane_get_references (job->plane), 0, 0, 0, 0);
  else if (trial < FSC_TRIAL_STILL)
    fsc_motion_set_vectors (motion, trial - FSC_TRIAL_SEARCHED + 1, 2 * x[0], 2 * y[0], 2 * x[1],
                            2 * y[1]);
  else if (trial < FSC_TRIAL_BLUR)
    {
      int k = trial - FSC_TRIAL_HALF_PIXEL, across = k < 2 ? 2 * k - 1 : 0,
          down = k < 2 ? 0 : 2 * k - 5;

      fsc_motion_set_vectors (
          motion, motion->references,
          fsc_clamp (motion->vectors[0][0] + across, -FSC_MAX_VECTOR, FSC_MAX_VECTOR),
          fsc_clamp (motion->vectors[0][1] + down, -FSC_MAX_VECTOR, FSC_MAX_VECTOR),
          fsc_clamp (motion->vectors[1][0] - across, -FSC_MAX_VECTOR, FSC_MAX_VECTOR),
          fsc_clamp (motion->vectors[1][1] - down, -FSC_MAX_VECTOR, FSC_MAX_VECTOR));
    }
  else if (trial < FSC_TRIAL_BLEND)
    motion->blur = (motion->blur + 1 + trial - FSC_TRIAL_BLUR) % FSC_BLURS;
  else
    motion->blend = (motion->blend + 1 + trial - FSC_TRIAL_BLEND) % FSC_BLENDS;
}

/* Fills in a trial's prediction. FALSE where it is none, or one that has been tried. */
FSC_STAGE gboolean
fsc_trials_propose (const FscRootJob *job, FscTrials *trials, int trial, FscPrediction *proposed)
{
  FscPrediction none = { { 0 }, FSC_EDGE_PLANAR, 0 };

  *proposed = none;
  if (trial == FSC_TRIAL_DIRECTION)
    proposed->edge = FSC_EDGE_ANGULAR + trials->direction;
  if (trial < FSC_TRIAL_PLANAR)
    {
      fsc_trials_propose_motion (job, trials, trial, &proposed->motion);
      return proposed->motion.references
             && (trial == FSC_TRIAL_PARENT
                 || !(fsc_motion_equal (&proposed->motion, &trials->across.motion)
                      || fsc_motion_equal (&proposed->motion, &trials->parent)));
    }
  if (trial == FSC_TRIAL_FLAT)
    proposed->edge = FSC_EDGE_FLAT;
  if (trial <= FSC_TRIAL_DIRECTION)
    return TRUE;

  /* A direction that is far behind will not catch up by turning. */
  if (trials->directed.cost > 1.25F * trials->best.cost + 4 * fsc_batch_get_lambda (job->batch))
    return FALSE;
  if (trial == FSC_TRIAL_TURN)
    trials->direction = trials->directed.edge - FSC_EDGE_ANGULAR;
  proposed->edge = FSC_EDGE_ANGULAR
                   + (trials->direction + (trial == FSC_TRIAL_TURN ? 1 : FSC_EDGE_DIRECTIONS - 1))
                         % FSC_EDGE_DIRECTIONS;
  return TRUE;
}

/* Roughly what the syntax spends on a leaf's edge prediction. The source's edges are better
 * than the decoded ones will be, so a prediction from them pays a little more. */
FSC_STAGE float
fsc_edge_count_bits (const FscRootJob *job, const FscMotion *motion, int edge)
{
  float bits = (job->plane->surround == job->plane->source ? 2.25F : 0)
               + (edge == FSC_EDGE_PLANAR ? 1.2F
                  : edge == FSC_EDGE_FLAT ? 4
                                          : 8);

  if (!motion->references)
    return bits + (fsc_plane_get_references (job->plane) ? 1.5F : 0);
  return motion->blend ? bits + 2 : 0;
}

/* And on a map across slices that no neighbour has. */
FSC_STAGE float
fsc_motion_count_bits (const FscMotion *motion)
{
  float bits = motion->references ? 4 : 0;

  if (motion->references & 1)
    bits += fsc_motion_count_vector_bits (motion->vectors[0][0], motion->vectors[0][1]);
  if (motion->references == 2 || (motion->references == 3 && !fsc_motion_is_mirrored (motion)))
    bits += fsc_motion_count_vector_bits (motion->vectors[1][0], motion->vectors[1][1]);
  return bits;
}
