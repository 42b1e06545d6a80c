/* The formats of a looping animation. Each call gives the bytes of one frame, with the header
 * before the first and the trailer after the last. */
#pragma once

#include <cairo.h>
#include <glib.h>

G_BEGIN_DECLS

typedef struct
{
  cairo_surface_t *surface; /* RGB24, of one size throughout */
  int index, count;
  int delay_ms;
} FscFilmFrame;

/* Animated PNG. `sequence` numbers its chunks; it starts at 0, and is kept between calls. */
GBytes *fsc_film_encode_png (const FscFilmFrame *frame, guint32 *sequence);

/* A grey frame is kept exactly; one in colour is dithered to a fixed palette. */
GBytes *fsc_film_encode_gif (const FscFilmFrame *frame);

/* A plain PNG of any image surface. */
GBytes *fsc_film_encode_still (cairo_surface_t *surface);

G_END_DECLS
