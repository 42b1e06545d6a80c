/* The decode of the slice on screen, as a film. Properties: "playing" (boolean), "position" and
 * "speed" (doubles; iterations, and iterations a second), "length" (integer). It emits
 * "ended" () when playing reaches the end. */
#pragma once

#include "ui/model/document.h"

G_BEGIN_DECLS

#define FSC_TYPE_PLAYBACK (fsc_playback_get_type ())
G_DECLARE_FINAL_TYPE (FscPlayback, fsc_playback, FSC, PLAYBACK, GObject)

/* Position 0 is the start image, and this one is the finished frame. 0 where there is no code. */
int fsc_playback_get_length (FscPlayback *self);

/* A position between two whole ones shows a cross-fade. */
double fsc_playback_get_position (FscPlayback *self);

/* What fsc_player_draw () takes for a whole position. */
int fsc_playback_get_iteration (FscPlayback *self, int position);

/* What fsc_player_new () takes as its start; may be NULL. */
FscImage *fsc_playback_get_start (FscPlayback *self);

/* Plays on, or from the start when at the end. */
void fsc_playback_play (FscPlayback *self);
void fsc_playback_pause (FscPlayback *self);

/* Pauses there. */
void fsc_playback_seek (FscPlayback *self, double position);

G_END_DECLS
