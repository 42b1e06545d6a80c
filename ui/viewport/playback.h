/* The decode of the slice on screen, as an animation. Properties: "playing" (boolean), "position"
 * and "speed" (doubles; iterations, and iterations a second), "length" (integer), "start" (a name
 * that fsc_start_image_new () takes, or "file"). It emits "ended" () when playing reaches the end,
 * and "animation-changed" () when it has another code or start image. */
#pragma once

#include "ui/viewport/viewport-model.h"

G_BEGIN_DECLS

#define FSC_TYPE_PLAYBACK (fsc_playback_get_type ())
G_DECLARE_FINAL_TYPE (FscPlayback, fsc_playback, FSC, PLAYBACK, GObject)

/* It stands at its end whenever another slice comes on screen. */
FscPlayback *fsc_playback_new (FscViewportModel *model);

/* Position 0 is the start image, and this one is the finished frame. 0 where there is no code, or
 * one without blocks. */
int fsc_playback_get_length (FscPlayback *self);

/* A position between two whole ones shows a cross-fade. */
double fsc_playback_get_position (FscPlayback *self);

/* What fsc_player_draw () takes for a whole position. */
int fsc_playback_get_iteration (FscPlayback *self, int position);

/* What fsc_player_new () takes as its start; may be NULL. */
FscImage *fsc_playback_get_start (FscPlayback *self);

/* Takes the start image from a file, in the background. */
void fsc_playback_load_start (FscPlayback *self, const char *path);

gboolean fsc_playback_is_playing (FscPlayback *self);

/* For the viewport, which lets time pass only while it can show the position. */
void fsc_playback_advance (FscPlayback *self, double seconds);

/* Plays on, or from the start when at the end. */
void fsc_playback_play (FscPlayback *self);

/* Rests on the iteration that the label names, never on a fade between two. */
void fsc_playback_pause (FscPlayback *self);

/* Pauses there. */
void fsc_playback_seek (FscPlayback *self, double position);

G_END_DECLS
