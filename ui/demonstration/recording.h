/* Writing the demonstration as an animation. It needs no display, and may run on any thread. */
#pragma once

#include "ui/demonstration/timeline.h"
#include "ui/export/animation.h"

G_BEGIN_DECLS

#define FSC_RECORDING_MIN_HEIGHT 90
#define FSC_RECORDING_MAX_HEIGHT 2160
#define FSC_RECORDING_MAX_RATE 60

#define FSC_ALL_CHAPTERS ((1U << FSC_N_CHAPTERS) - 1)

typedef struct
{
  const FscAnimationFormat *format;
  int height;     /* even; the width is 16:9 to it, and even too */
  int rate;       /* frames a second */
  guint chapters; /* a bit for each FscChapter */
  gboolean fades; /* without them a GIF or PNG is much smaller */
  FscOverwrite overwrite;
} FscRecording;

/* After a failure or a cancellation, `path` is as it was. */
gboolean fsc_recording_write (const FscRecording *recording, const FscImage *image,
                              const FscDisplay *display, FscContext *context, const char *path,
                              const FscProgress *progress, GError **error);

G_END_DECLS
