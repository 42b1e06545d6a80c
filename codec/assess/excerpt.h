/* Frames of a series, held in memory so that they can be coded many times. */
#pragma once

#include "codec/backend/context.h"
#include "codec/base/progress.h"
#include "codec/image/series.h"

G_BEGIN_DECLS

/* The length of a run of neighbouring frames, which is that of a coded group. */
#define FSC_EXCERPT_RUN 16

/* Read-only once made. Its frames count from 0, and so do those of the source. */
typedef struct
{
  int count;
  FscImage **images;
  int *source_frames; /* where each lies in the series */
  int source_count;
} FscExcerpt;

/* All of a series of at most `most_frames`, and else runs of neighbours, spread evenly. 0 stands
 * for as many frames as hold the pixels of 48 of 512x512. */
FscExcerpt *fsc_excerpt_new (FscSeries *series, int most_frames, FscContext *context,
                             const FscProgress *progress, GError **error);

/* Of the same frames as `model`, with its images still NULL. */
FscExcerpt *fsc_excerpt_new_like (const FscExcerpt *model);

/* Gives such an excerpt all frames of `series`. */
gboolean fsc_excerpt_fill (FscExcerpt *excerpt, FscSeries *series, FscContext *context,
                           const FscProgress *progress, GError **error);

/* With pixels of its own, which the caller may change before sharing it. */
FscExcerpt *fsc_excerpt_copy (const FscExcerpt *excerpt, GError **error);

FscSeries *fsc_excerpt_to_series (const FscExcerpt *excerpt);

/* "all 28 frames" or "48 of 256 frames (35 to 50, 121 to 136, 206 to 221)". */
char *fsc_excerpt_describe (const FscExcerpt *excerpt);

void fsc_excerpt_free (FscExcerpt *excerpt);

typedef gboolean (*FscFrameWork) (int frame, gpointer data, GError **error);

/* Calls `func` for `count` frames on the context's threads, until one fails or is cancelled. */
gboolean fsc_frames_for_each (int count, FscFrameWork func, gpointer data, FscContext *context,
                              const FscProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscExcerpt, fsc_excerpt_free)

G_END_DECLS
