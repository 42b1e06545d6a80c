/* One frame of the demonstration, as lists of what to draw: pictures, then lines, then texts.
 * Lengths are in the pixels of a full-HD screen, whatever the size at which it is drawn. */
#pragma once

#include "ui/demonstration/demonstration.h"

#include <cairo.h>

G_BEGIN_DECLS

#define FSC_SLIDE_WIDTH 1920
#define FSC_SLIDE_HEIGHT 1080

/* The side of a picture that stands alone, and of each of two. */
#define FSC_SLIDE_LARGE_PANE 920
#define FSC_SLIDE_PAIRED_PANE 740

/* Colours are 0xRRGGBB. Those that are not grey stay distinct to the colour-blind. */
#define FSC_SLIDE_BACKGROUND 0x101010
#define FSC_SLIDE_RULE 0x3c3c3c
#define FSC_SLIDE_QUIET 0xb8b8b8
#define FSC_SLIDE_WHITE 0xffffff
#define FSC_SLIDE_AMBER 0xffb43c
#define FSC_SLIDE_BLUE 0x4cc2ff
#define FSC_SLIDE_PINK 0xff7ab8

typedef struct
{
  FscPicture *picture;      /* lent */
  FscArea source;           /* in the pixels of the frame that the picture shows */
  cairo_matrix_t placement; /* from the unit square, which stands for `source`, to the slide */
  double opacity;
} FscSlidePicture;

typedef struct
{
  double x, y;
} FscSlidePoint;

typedef struct
{
  guint32 colour;
  double width, opacity;
} FscSlidePen;

typedef struct
{
  FscSlidePen pen;
  guint first, count; /* of the slide's points */
  gboolean closed;
} FscSlideLine;

typedef struct
{
  double size;
  guint32 colour;
  gboolean bold;
  double alignment;  /* 0 puts the left edge at the point, and 1 the right */
  double wrap_width; /* 0 for one line */
} FscSlideFont;

typedef struct
{
  char *text;       /* not markup */
  FscSlidePoint at; /* on the first baseline */
  FscSlideFont font;
} FscSlideText;

typedef struct
{
  GArray *pictures, *points, *lines, *texts;
  double brightness; /* 0 is the background alone */
} FscSlide;

FscSlide *fsc_slide_new (void);
void fsc_slide_free (FscSlide *slide);

/* The placement of an upright rectangle. */
cairo_matrix_t fsc_slide_place (FscArea area);

void fsc_slide_add_picture (FscSlide *slide, FscPicture *picture, FscArea source,
                            cairo_matrix_t placement, double opacity);
void fsc_slide_add_line (FscSlide *slide, FscSlidePen pen, const FscSlidePoint *points, int count);
void fsc_slide_add_segment (FscSlide *slide, FscSlidePen pen, FscSlidePoint from, FscSlidePoint to);
void fsc_slide_add_outline (FscSlide *slide, FscSlidePen pen, cairo_matrix_t placement);
void fsc_slide_add_text (FscSlide *slide, FscSlideFont font, double x, double y, const char *format,
                         ...) G_GNUC_PRINTF (5, 6);

/* From the slide to the middle of a surface that it fits. */
cairo_matrix_t fsc_slide_fit (int width, int height);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscSlide, fsc_slide_free)

G_END_DECLS
