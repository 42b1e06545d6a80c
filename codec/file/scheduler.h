/* Encodes the groups of a series, several at once and in bounded memory, and writes them in order.
 * The rate controller decides the steps. */
#pragma once

#include "codec/analysis/difference.h"
#include "codec/file/writer.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

typedef struct
{
  int first, count; /* its frames */
  double step;      /* to encode it at */

  /* From the last estimate or encode. The bytes are those of its chunk. */
  FscGroupCost cost;
  FscCodeSummary summary;

  gboolean ready; /* it was encoded ahead, and is written as it is unless this is cleared */

  /* Private. */
  gboolean kept; /* its frames and its encoder stay between calls */
  FscImage **frames;
  gpointer encoder;
  GBytes *chunk;   /* until it is written */
  double fraction; /* of its progress */
} FscGroupTask;

typedef struct
{
  FscSeries *series;
  const FscEncodeOptions *options;
  const FscCodecOps *codec;
  FscContext *context; /* becomes the CPU's where the device fails and the options allow */
  FscWriter *writer;
  GPtrArray *notices;
  FscDifference *differences; /* of each frame, from its last encode */
  double easing;              /* see FscCodecOps */
  gboolean starts_afresh;     /* every encode has a new encoder, which knows no earlier one */

  /* Set by fsc_scheduler_start (). */
  int n_groups;
  FscGroupTask *groups;
  double group_samples; /* of the longest group */
  int in_flight;        /* the most groups that are in work at once */
} FscScheduler;

/* Called in order, when `group` is written. It may set the step of group `group + in_flight`, which
 * has not started; the file then does not depend on the timing of threads. */
typedef void (*FscSteerFunc) (int group, gpointer data);

/* Divides the series into groups, of which the first is the longest. */
void fsc_scheduler_start (FscScheduler *scheduler);
void fsc_scheduler_clear (FscScheduler *scheduler);

/* Estimates the cost of `count` groups at their steps. Where memory allows, their encoders stay. */
gboolean fsc_scheduler_estimate (FscScheduler *scheduler, const int *groups, int count,
                                 const FscProgress *progress, GError **error);

/* Encodes `count` groups at their steps, and leaves them ready. */
gboolean fsc_scheduler_encode_ahead (FscScheduler *scheduler, const int *groups, int count,
                                     const FscProgress *progress, GError **error);

/* Lends the middle frame of a group that is about to be estimated. */
const FscImage *fsc_scheduler_peek (FscScheduler *scheduler, int group, GError **error);

/* Encodes the groups from `first` on, in place of any that were written. `steer` may be NULL. */
gboolean fsc_scheduler_encode (FscScheduler *scheduler, int first, FscSteerFunc steer,
                               gpointer data, const FscProgress *progress, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscScheduler, fsc_scheduler_clear)

G_END_DECLS
