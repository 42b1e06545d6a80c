/* The formats of a looping animation. */
#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  cairo_surface_t *surface; /* RGB24, of one size throughout */
  int index, count;
  int delay_ms;
} FscAnimationFrame;

/* One frame of an animated PNG, with the header before the first and the trailer after the last.
 * `sequence` numbers its chunks; it starts at 0, and is kept between calls. */
GBytes *fsc_animation_encode_png (const FscAnimationFrame *frame, guint32 *sequence);

/* A whole GIF, or NULL without the memory for it. A grey frame is kept exactly; one in colour is
 * dithered to a fixed palette. */
GBytes *fsc_animation_encode_gif (const FscAnimationFrame *frames, int count);

/* A plain PNG of any image surface. */
GBytes *fsc_animation_encode_still (cairo_surface_t *surface);

G_END_DECLS
