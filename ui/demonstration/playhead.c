#include "ui/demonstration/playhead.h"

#include <math.h>

static double
wrap (double seconds)
{
  double length = fsc_timeline_get_start (FSC_N_CHAPTERS);

  return fmod (seconds + length, length);
}

gboolean
fsc_playhead_advance (FscPlayhead *playhead, double seconds)
{
  if (playhead->paused)
    {
      seconds = fmin (seconds, playhead->seconds_to_cue);
      playhead->seconds_to_cue -= seconds;
    }
  if (seconds > 0)
    playhead->seconds = wrap (playhead->seconds + seconds);
  return seconds > 0;
}

void
fsc_playhead_toggle_pause (FscPlayhead *playhead)
{
  playhead->paused = !playhead->paused;
  playhead->seconds_to_cue = 0;
}

static void
play_to_cue (FscPlayhead *playhead)
{
  playhead->seconds_to_cue
      = wrap (fsc_timeline_get_next_cue (playhead->seconds) - playhead->seconds);
}

void
fsc_playhead_step_forward (FscPlayhead *playhead)
{
  playhead->paused = TRUE;
  fsc_playhead_advance (playhead, playhead->seconds_to_cue);
  play_to_cue (playhead);
}

void
fsc_playhead_step_back (FscPlayhead *playhead)
{
  *playhead = (FscPlayhead){ fsc_timeline_get_previous_cue (playhead->seconds), TRUE };
}

void
fsc_playhead_skip (FscPlayhead *playhead, int chapters)
{
  int chapter = ((int)fsc_timeline_find_chapter (playhead->seconds) + chapters) % FSC_N_CHAPTERS;

  playhead->seconds = fsc_timeline_get_start ((chapter + FSC_N_CHAPTERS) % FSC_N_CHAPTERS);
  if (playhead->paused)
    play_to_cue (playhead);
}
