/* The back ends' part: the ranks of one rectangle of a group's frames, to and from their streams.
 */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/base/rect.h"
#include "codec/bounded/stream.h"

G_BEGIN_DECLS

#define FSC_BOUNDED_MAX_FRAMES 16

/* Arrays of `width` by `height`, a plane a channel in the order coded. */
typedef struct
{
  FscRankCoding coding;
  guint16 *ranks;     /* as in FscStream */
  guint16 *attractor; /* or NULL, for all frames alike */
  guint8 *skip;       /* one plane, or NULL */
} FscRankFrame;

typedef struct
{
  gboolean reading;
  int width, height, channels, count;
  FscRankFrame frames[FSC_BOUNDED_MAX_FRAMES];
  GBytes **streams; /* by frame, channel and section; an encoder replaces them */
} FscRankJob;

struct FscBoundedOps
{
  /* Codes all the frames. Reading is safe on any bytes. */
  gboolean (*code) (FscRankJob *job, FscContext *context, const FscProgress *progress,
                    GError **error);
};

extern const FscBoundedOps fsc_bounded_ops_reference, fsc_bounded_ops_host;

int fsc_rank_job_count_sections (const FscRankJob *job);
int fsc_rank_job_count_streams (const FscRankJob *job);

/* A plane is `frame * channels + channel`. */
GBytes **fsc_rank_job_get_stream (const FscRankJob *job, int plane, int section);

/* Where one section keeps the errors and weights of its last `planes` planes. */
typedef struct
{
  int planes, rows; /* `rows` is a power of two */
  gint32 *errors;
  gint16 *weights;
} FscSectionHistory;

#define FSC_HISTORY_ROW_ERRORS ((gsize)FSC_SECTION_SIDE)
#define FSC_HISTORY_ROW_WEIGHTS ((gsize)FSC_CELLS * FSC_TERMS)

/* All of a stream but its bytes. It follows no pointer, so `job` may point to a device's memory. */
FscStream fsc_rank_job_describe (const FscRankJob *job, int plane, int section,
                                 const FscSectionHistory *history);

/* Sets the error for a stream that has overrun. */
gboolean fsc_rank_job_fail_damaged (GError **error);

/* Codes a job on the host's threads, some frames at a time. */
typedef struct FscHostRankCoder FscHostRankCoder;

FscHostRankCoder *fsc_host_rank_coder_new (FscRankJob *job);
void fsc_host_rank_coder_free (FscHostRankCoder *coder);

/* Codes the frames from where the last call stopped up to `end`. Once damage is found, every call
 * fails; after a cancelled one the coder is of no use. */
gboolean fsc_host_rank_coder_advance (FscHostRankCoder *coder, int end, FscContext *context,
                                      const FscProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscHostRankCoder, fsc_host_rank_coder_free)

G_END_DECLS
