#include "ui/demonstration/timeline.h"

#include "ui/demonstration/chapters.h"

#include <math.h>

/* A chapter fades in during its first beat, and out after its last. */
#define FADE_SECONDS 0.3

/* A cue lies this far before the end of its beat. */
#define CUE_SECONDS 1e-4

#define MOST_BEATS 20

#define FLIGHT(pace) 1.1 * (pace), 0.8 * (pace), 1.1 * (pace), 0.9 * (pace), 1.0 * (pace)
#define ITERATIONS 1.4, 1.2, 1.1, 1.1, 1.1, 1.0, 1.0, 0.6, 0.5, 0.4, 1.2

static const struct
{
  const char *title;
  void (*draw) (FscSlide *slide, const FscMoment *moment);
  gboolean joins_next;          /* with the same picture in the same place, and no fade */
  double beats[MOST_BEATS + 1]; /* seconds; 0 ends the list */
} chapters[FSC_N_CHAPTERS] = {
  { "The image", fsc_chapter_draw_image, TRUE, { 3.6 } },
  { "Its partition", fsc_chapter_draw_partition, FALSE, { 3.0, 3.6 } },
  { "The maps", fsc_chapter_draw_maps, FALSE, { FLIGHT (1), FLIGHT (0.6), FLIGHT (0.5), 5.5, 1 } },
  { "The decode", fsc_chapter_draw_decode, FALSE, { ITERATIONS } },
  { "Three start images", fsc_chapter_draw_starts, FALSE, { ITERATIONS } },
  { "The plot", fsc_chapter_draw_plot, FALSE, { 4.0, 0.9 } },
  { "The zoom", fsc_chapter_draw_zoom, FALSE, { 6.5, 1.6 } },
};

const char *
fsc_chapter_get_title (FscChapter chapter)
{
  return chapters[chapter].title;
}

double
fsc_timeline_get_start (FscChapter chapter)
{
  double seconds = 0;

  for (FscChapter i = 0; i < chapter; i++)
    {
      for (const double *beat = chapters[i].beats; *beat > 0; beat++)
        seconds += *beat;
      seconds += chapters[i].joins_next ? 0 : FADE_SECONDS;
    }
  return seconds;
}

FscChapter
fsc_timeline_find_chapter (double seconds)
{
  FscChapter chapter = 0;

  while (chapter + 1 < FSC_N_CHAPTERS && fsc_timeline_get_start (chapter + 1) <= seconds)
    chapter++;
  return chapter;
}

static double
find_cue (double seconds, int direction)
{
  double length = fsc_timeline_get_start (FSC_N_CHAPTERS), best = 0, least = INFINITY;

  for (FscChapter chapter = 0; chapter < FSC_N_CHAPTERS; chapter++)
    {
      double cue = fsc_timeline_get_start (chapter) - CUE_SECONDS;

      for (const double *beat = chapters[chapter].beats; *beat > 0; beat++)
        {
          cue += *beat;

          double distance = fmod (direction * (cue - seconds) - CUE_SECONDS + 2 * length, length);

          if (distance < least)
            {
              least = distance;
              best = cue;
            }
        }
    }
  return best;
}

double
fsc_timeline_get_next_cue (double seconds)
{
  return find_cue (seconds, 1);
}

double
fsc_timeline_get_previous_cue (double seconds)
{
  return find_cue (seconds, -1);
}

static double
get_brightness (FscChapter chapter, double seconds)
{
  gboolean joined = chapter > 0 && chapters[chapter - 1].joins_next;
  double since = joined ? INFINITY : seconds - fsc_timeline_get_start (chapter);
  double until
      = chapters[chapter].joins_next ? INFINITY : fsc_timeline_get_start (chapter + 1) - seconds;

  return fsc_chapter_ease (fmin (since, until) / FADE_SECONDS);
}

FscSlide *
fsc_timeline_draw (const FscDemonstration *demonstration, double seconds, gboolean fades)
{
  FscChapter chapter = fsc_timeline_find_chapter (seconds);
  const double *beats = chapters[chapter].beats;
  double within = seconds - fsc_timeline_get_start (chapter);
  FscMoment moment = { demonstration, .fades = fades };
  FscSlide *slide = fsc_slide_new ();

  while (within >= beats[moment.beat] && beats[moment.beat + 1] > 0)
    within -= beats[moment.beat++];
  moment.fraction = CLAMP (within / beats[moment.beat], 0, 1);
  chapters[chapter].draw (slide, &moment);
  if (fades)
    slide->brightness = get_brightness (chapter, seconds);
  return slide;
}
