/* Where the demonstration is in its loop, and how a presenter's remote moves it. */
#pragma once

#include "ui/demonstration/timeline.h"

G_BEGIN_DECLS

/* All zero plays from the start. */
typedef struct
{
  double seconds;
  gboolean paused;
  double seconds_to_cue; /* that it still plays, although it is paused */
} FscPlayhead;

/* Whether it moved. */
gboolean fsc_playhead_advance (FscPlayhead *playhead, double seconds);

/* Pausing stops at once, wherever that is. */
void fsc_playhead_toggle_pause (FscPlayhead *playhead);

/* Both pause. Forward plays on to the next cue, or if it is on its way there, jumps there and plays
 * on to the one after. Back jumps to the cue before. */
void fsc_playhead_step_forward (FscPlayhead *playhead);
void fsc_playhead_step_back (FscPlayhead *playhead);

/* Jumps so many chapters, round the loop. While paused it plays on to the chapter's first cue. */
void fsc_playhead_skip (FscPlayhead *playhead, int chapters);

G_END_DECLS
