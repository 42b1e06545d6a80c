/* Draws slides with cairo, which needs no display. One thread at a time may use a painter. */
#pragma once

#include "ui/demonstration/slide.h"

G_BEGIN_DECLS

/* It keeps an 8-bit copy of each picture that it has drawn, and must not outlive them. */
typedef struct FscSlidePainter FscSlidePainter;

FscSlidePainter *fsc_slide_painter_new (void);
void fsc_slide_painter_free (FscSlidePainter *painter);

/* Fills an RGB24 image surface. Fails only where a picture cannot be fetched from its device. */
gboolean fsc_slide_painter_draw (FscSlidePainter *painter, const FscSlide *slide,
                                 cairo_surface_t *surface, GError **error);

/* All that goes over the pictures, in an area of this size. */
void fsc_slide_draw_marks (const FscSlide *slide, cairo_t *cr, int width, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSlidePainter, fsc_slide_painter_free)

G_END_DECLS
