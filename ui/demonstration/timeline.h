/* The demonstration's chapters in time. Every frame is a function of the time alone, so the screen
 * and an export show the same. Times are in seconds from the start. */
#pragma once

#include "ui/demonstration/slide.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_CHAPTER_IMAGE,
  FSC_CHAPTER_PARTITION,
  FSC_CHAPTER_MAPS,
  FSC_CHAPTER_DECODE,
  FSC_CHAPTER_STARTS,
  FSC_CHAPTER_PLOT,
  FSC_CHAPTER_ZOOM,
  FSC_N_CHAPTERS,
} FscChapter;

const char *fsc_chapter_get_title (FscChapter chapter);

/* For FSC_N_CHAPTERS, the length of the whole. */
double fsc_timeline_get_start (FscChapter chapter);

FscChapter fsc_timeline_find_chapter (double seconds);

/* The nearest time after or before `seconds` at which a presenter may stop: every picture is then
 * a real iteration, and at rest. Both go round the loop, and so may lie on the other side. */
double fsc_timeline_get_next_cue (double seconds);
double fsc_timeline_get_previous_cue (double seconds);

/* Without `fades`, iterations and chapters cut from one to the next. */
FscSlide *fsc_timeline_draw (const FscDemonstration *demonstration, double seconds, gboolean fades);

G_END_DECLS
