/* What each chapter of the demonstration draws, and the layout that they share. */
#pragma once

#include "ui/demonstration/slide.h"

G_BEGIN_DECLS

/* A chapter is a sequence of beats. A paused demonstration rests at the end of one. */
typedef struct
{
  const FscDemonstration *demonstration;
  int beat;
  double fraction; /* of the beat, from 0 to 1 */
  gboolean fades;  /* FALSE cuts from one iteration to the next */
} FscMoment;

/* The beats in which one example of a map is shown. */
typedef enum
{
  FSC_FLIGHT_LIFT,
  FSC_FLIGHT_SHRINK,
  FSC_FLIGHT_TURN,
  FSC_FLIGHT_CONTRAST,
  FSC_FLIGHT_LAND,
  FSC_FLIGHT_BEATS,
} FscFlightBeat;

void fsc_chapter_draw_image (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_partition (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_maps (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_decode (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_starts (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_plot (FscSlide *slide, const FscMoment *moment);
void fsc_chapter_draw_zoom (FscSlide *slide, const FscMoment *moment);

#define FSC_CHAPTER_MARGIN 80

#define FSC_CHAPTER_PANE_TOP 190

/* Slow at both ends. Fractions outside 0 to 1 are clamped. */
double fsc_chapter_ease (double fraction);

void fsc_chapter_add_heading (FscSlide *slide, const char *heading);
void fsc_chapter_add_label (FscSlide *slide, guint32 colour, double x, double y, const char *label);

/* Where the coded image lies in a square. */
FscArea fsc_chapter_fit (const FscDemonstration *demonstration, double x, double y, double side);

/* All of the coded image; and where a rectangle of it lies in `pane`. */
FscArea fsc_chapter_get_whole (const FscDemonstration *demonstration);
FscArea fsc_chapter_locate (const FscDemonstration *demonstration, FscArea pane, FscRect rect);

void fsc_chapter_add_border (FscSlide *slide, FscArea pane, guint32 colour);

G_END_DECLS
