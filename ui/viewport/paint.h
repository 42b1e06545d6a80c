/* Text, lines and cards that can be read on any image. It needs no
 * display, and works on any thread. */
#pragma once

#include "codec/image/display.h"

#include <cairo.h>

G_BEGIN_DECLS

/* 0xRRGGBB. They stay apart for colour-blind eyes too. */
typedef enum
{
  FSC_INK_TEXT = 0xdde1e6,
  FSC_INK_QUIET = 0x9aa3ad,
  FSC_INK_WARNING = 0xf5b94a,
  FSC_INK_MEASURE = 0x59c7cc,
  FSC_INK_SELECTED = 0xffffff,
  FSC_INK_PROTECT = 0xaaa7ff,
  FSC_INK_GREEN = 0xa5d977,
  FSC_INK_PINK = 0xf08fb9,
  FSC_INK_ALARM = 0xff6b5e,
  FSC_INK_RULE = 0x4d5461,
  FSC_INK_CARD = 0x12141a,
} FscInk;

/* From the edge of a pane to what is written in it, and from the edge of a card to its content. */
#define FSC_PAINT_MARGIN 12
#define FSC_PAINT_PADDING 8

/* From the top of a pane to a card that stands clear of the corner text. */
#define FSC_PAINT_CARD_TOP 104

/* Where text goes. An alignment of 0 puts its left or top edge at the point, and 1 its right or
 * bottom edge. Lines longer than `max_width` are cut short, unless that is 0. */
typedef struct
{
  double x, y;
  double x_align, y_align;
  double max_width;
  cairo_region_t *taken; /* where other labels lie, which a label avoids and adds to; or NULL */
} FscAnchor;

void fsc_paint_set_ink (cairo_t *cr, FscInk ink, double alpha);

/* Strokes and clears the path, with a dark rim. */
void fsc_paint_stroke (cairo_t *cr, FscInk ink);

/* Adds a rectangle of the frame to the path. */
void fsc_paint_add_rect (cairo_t *cr, const cairo_matrix_t *to_widget, const FscRect *rect);

/* Plain text on a dark shade. Gives the height that it takes, which is 0 for none. */
double fsc_paint_text (cairo_t *cr, const char *text, FscInk ink, FscAnchor anchor);

void fsc_paint_card (cairo_t *cr, const cairo_rectangle_t *area);

/* Plain text on a card, moved as far as it takes to lie inside `bounds`. Tabs make a table. */
void fsc_paint_label (cairo_t *cr, const char *text, FscInk ink, FscAnchor anchor,
                      const cairo_rectangle_t *bounds);

/* An image as it is displayed, a pixel for a pixel. */
cairo_surface_t *fsc_paint_to_surface (const FscImage *image, const FscDisplay *display,
                                       GError **error);

/* The pixels of a row of an image surface of 32 bits. */
guint32 *fsc_paint_get_row (cairo_surface_t *surface, int y);

G_END_DECLS
