/* The shared layout, and the chapters that only show pictures. */
#include "ui/demonstration/chapters.h"

#include "ui/demonstration/dive.h"

#include <math.h>

#define MARGIN FSC_CHAPTER_MARGIN
#define COLUMN_WIDTH 780
#define BORDER 3

/* The share of a beat in which one iteration fades into the next. */
#define FADE_SHARE 0.4

/* The start image of the decode that is shown alone. */
#define SOLO_RUN 1

/* An inset shows its last steps, which change only the finest detail. It reaches this many pixels
 * of the coded image beyond one range. */
#define INSET_REACH (FSC_DEMONSTRATION_RANGE * 3 / 2)
#define INSET_SIDE 330

static const FscSlideFont title_font = { 96, FSC_SLIDE_WHITE, TRUE, 0, COLUMN_WIDTH };
static const FscSlideFont body_font = { 54, FSC_SLIDE_QUIET, FALSE, 0, COLUMN_WIDTH };
static const guint32 run_colours[] = { FSC_SLIDE_AMBER, FSC_SLIDE_BLUE, FSC_SLIDE_PINK };

double
fsc_chapter_ease (double fraction)
{
  double t = CLAMP (fraction, 0, 1);

  return t * t * (3 - 2 * t);
}

void
fsc_chapter_add_heading (FscSlide *slide, const char *heading)
{
  fsc_slide_add_text (slide, (FscSlideFont){ 72, FSC_SLIDE_WHITE, TRUE, 0.5 },
                      FSC_SLIDE_WIDTH / 2.0, 124, "%s", heading);
}

void
fsc_chapter_add_label (FscSlide *slide, guint32 colour, double x, double y, const char *label)
{
  fsc_slide_add_text (slide, (FscSlideFont){ 54, colour, FALSE, 0.5 }, x, y, "%s", label);
}

FscArea
fsc_chapter_fit (const FscDemonstration *demonstration, double x, double y, double side)
{
  double width = side * fmin (demonstration->aspect, 1);
  double height = side / fmax (demonstration->aspect, 1);

  return (FscArea){ x + (side - width) / 2, y + (side - height) / 2, width, height };
}

FscArea
fsc_chapter_get_whole (const FscDemonstration *demonstration)
{
  return (FscArea){ 0, 0, demonstration->columns * FSC_DEMONSTRATION_RANGE,
                    demonstration->rows * FSC_DEMONSTRATION_RANGE };
}

FscArea
fsc_chapter_locate (const FscDemonstration *demonstration, FscArea pane, FscRect rect)
{
  FscArea whole = fsc_chapter_get_whole (demonstration);
  double across = pane.width / whole.width, down = pane.height / whole.height;

  return (FscArea){ pane.x + rect.x * across, pane.y + rect.y * down, rect.width * across,
                    rect.height * down };
}

static FscArea
grow (FscArea area, double margin)
{
  return (FscArea){ area.x - margin, area.y - margin, area.width + 2 * margin,
                    area.height + 2 * margin };
}

void
fsc_chapter_add_border (FscSlide *slide, FscArea pane, guint32 colour)
{
  fsc_slide_add_outline (slide, (FscSlidePen){ colour, BORDER, 1 },
                         fsc_slide_place (grow (pane, BORDER / 2.0)));
}

/* A title of two lines and a paragraph, and the pane beside them. */
static FscArea
add_column (FscSlide *slide, const FscMoment *moment, const char *title, const char *body)
{
  FscArea pane
      = fsc_chapter_fit (moment->demonstration, FSC_SLIDE_WIDTH - MARGIN - FSC_SLIDE_LARGE_PANE,
                         MARGIN, FSC_SLIDE_LARGE_PANE);

  fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_AMBER, 10, 1 },
                         (FscSlidePoint){ MARGIN + 6, 200 }, (FscSlidePoint){ MARGIN + 126, 200 });
  fsc_slide_add_text (slide, title_font, MARGIN, 330, "%s", title);
  fsc_slide_add_text (slide, body_font, MARGIN, 560, "%s", body);
  return pane;
}

void
fsc_chapter_draw_image (FscSlide *slide, const FscMoment *moment)
{
  FscArea pane = add_column (slide, moment, "Fractal\ncompression",
                             "An image is full of parts that look like larger parts of itself.");
  FscArea whole = fsc_chapter_get_whole (moment->demonstration);
  double crop = 0.12 * pow (1 - moment->fraction, 2);

  fsc_slide_add_picture (slide, moment->demonstration->image,
                         (FscArea){ crop * whole.width, crop * whole.height,
                                    (1 - 2 * crop) * whole.width, (1 - 2 * crop) * whole.height },
                         fsc_slide_place (pane), 1);
}

/* Each line is drawn out a little after its neighbour. */
static void
add_grid (FscSlide *slide, const FscDemonstration *demonstration, FscArea pane, double fraction,
          double opacity)
{
  FscSlidePen pen = { FSC_SLIDE_BLUE, 2, opacity };

  for (int i = 1; i < demonstration->columns; i++)
    {
      double share = (double)i / demonstration->columns, x = pane.x + share * pane.width;
      double length = pane.height * fsc_chapter_ease (2 * fraction - share);

      fsc_slide_add_segment (slide, pen, (FscSlidePoint){ x, pane.y },
                             (FscSlidePoint){ x, pane.y + length });
    }
  for (int i = 1; i < demonstration->rows; i++)
    {
      double share = (double)i / demonstration->rows, y = pane.y + share * pane.height;
      double length = pane.width * fsc_chapter_ease (2 * fraction - share);

      fsc_slide_add_segment (slide, pen, (FscSlidePoint){ pane.x, y },
                             (FscSlidePoint){ pane.x + length, y });
    }
}

/* Squares that close in on a range and on its domain, and a line between them. */
static void
add_pair (FscSlide *slide, const FscDemonstration *demonstration, FscArea pane,
          const FscBlockInfo *block, double fraction)
{
  double way = fsc_chapter_ease (fraction), slack = 4 + 50 * (1 - way);
  FscArea range = grow (fsc_chapter_locate (demonstration, pane, block->range), slack);
  FscArea domain = grow (fsc_chapter_locate (demonstration, pane, block->domain), slack);
  FscSlidePoint from = { domain.x + domain.width / 2, domain.y + domain.height / 2 };
  double across = range.x + range.width / 2 - from.x, down = range.y + range.height / 2 - from.y;
  double length = fmax (fabs (across), fabs (down));
  double first = domain.width / 2 / length, last = 1 - range.width / 2 / length;

  if (block->domain.width == 0)
    return;
  if (first < last)
    fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_AMBER, 4, way },
                           (FscSlidePoint){ from.x + first * across, from.y + first * down },
                           (FscSlidePoint){ from.x + last * across, from.y + last * down });
  fsc_slide_add_outline (slide, (FscSlidePen){ FSC_SLIDE_AMBER, 7, way }, fsc_slide_place (domain));
  fsc_slide_add_outline (slide, (FscSlidePen){ FSC_SLIDE_BLUE, 7, way }, fsc_slide_place (range));
}

void
fsc_chapter_draw_partition (FscSlide *slide, const FscMoment *moment)
{
  const FscDemonstration *demonstration = moment->demonstration;
  gboolean pairing = moment->beat > 0;
  g_autofree char *cut = g_strdup_printf ("%d small squares, the ranges, cover the image.",
                                          demonstration->columns * demonstration->rows);
  FscArea pane = pairing ? add_column (slide, moment, "Find each\na match",
                                       "For every range, a square twice as large that resembles "
                                       "it: its domain.")
                         : add_column (slide, moment, "Cut it into\nblocks", cut);

  fsc_slide_add_picture (slide, demonstration->image, fsc_chapter_get_whole (demonstration),
                         fsc_slide_place (pane), 1);
  add_grid (slide, demonstration, pane, pairing ? 1 : moment->fraction,
            pairing ? 0.55 - 0.4 * fsc_chapter_ease (4 * moment->fraction) : 0.55);
  for (int i = 0; pairing && i < FSC_DEMONSTRATION_EXAMPLES; i++)
    add_pair (slide, demonstration, pane, &demonstration->maps[demonstration->examples[i]].block,
              (FSC_DEMONSTRATION_EXAMPLES + 1) * moment->fraction - i);
}

/* How far the beat's iteration has replaced the one before. */
static double
get_fade (const FscMoment *moment)
{
  return moment->beat > 0 && moment->fades ? fsc_chapter_ease (moment->fraction / FADE_SHARE) : 1;
}

static void
add_iteration (FscSlide *slide, const FscMoment *moment, int run, FscArea source, FscArea pane)
{
  FscPicture *const *steps = moment->demonstration->runs[run].steps;

  if (get_fade (moment) < 1)
    fsc_slide_add_picture (slide, steps[moment->beat - 1], source, fsc_slide_place (pane), 1);
  fsc_slide_add_picture (slide, steps[moment->beat], source, fsc_slide_place (pane),
                         get_fade (moment));
}

/* The iteration's number, and while it fades in, a line that says so. */
static void
add_counter (FscSlide *slide, const FscMoment *moment, double x, double y, double alignment)
{
  FscSlideFont font = { 84, FSC_SLIDE_AMBER, TRUE, alignment };
  const int *step = &fsc_demonstration_steps[moment->beat];

  if (*step == 0)
    fsc_slide_add_text (slide, font, x, y, "Start image");
  else
    fsc_slide_add_text (slide, font, x, y, "Iteration %d", *step);
  if (get_fade (moment) < 1)
    fsc_slide_add_text (slide, (FscSlideFont){ 42, FSC_SLIDE_QUIET, FALSE, alignment }, x, y + 58,
                        "fading from %d to %d", step[-1], *step);
}

void
fsc_chapter_draw_decode (FscSlide *slide, const FscMoment *moment)
{
  FscArea pane = add_column (slide, moment, "Keep only\nthe maps",
                             "Apply them to any picture, again and again.");

  const FscDemonstration *demonstration = moment->demonstration;
  const FscRect *detail = &demonstration->detail;
  FscRect near = { detail->x - INSET_REACH, detail->y - INSET_REACH,
                   detail->width + 2 * INSET_REACH, detail->height + 2 * INSET_REACH };
  FscArea place = fsc_chapter_locate (demonstration, pane, near);
  double zoom = INSET_SIDE / fmax (place.width, place.height);
  FscArea inset = { FSC_SLIDE_WIDTH - MARGIN / 2.0 - zoom * place.width,
                    FSC_SLIDE_HEIGHT - MARGIN / 2.0 - zoom * place.height, zoom * place.width,
                    zoom * place.height };

  add_iteration (slide, moment, SOLO_RUN, fsc_chapter_get_whole (demonstration), pane);
  add_iteration (slide, moment, SOLO_RUN, (FscArea){ near.x, near.y, near.width, near.height },
                 inset);
  fsc_chapter_add_border (slide, place, FSC_SLIDE_AMBER);
  fsc_chapter_add_border (slide, inset, FSC_SLIDE_AMBER);
  add_counter (slide, moment, MARGIN, 860, 0);
}

void
fsc_chapter_draw_starts (FscSlide *slide, const FscMoment *moment)
{
  const double side = 570, gap = 25;

  fsc_chapter_add_heading (slide, moment->beat < FSC_DEMONSTRATION_STEPS - 3
                                      ? "Start from anything"
                                      : "All reach the same fixed point");
  for (int i = 0; i < FSC_DEMONSTRATION_STARTS; i++)
    {
      double left = MARGIN + i * (side + gap);
      FscArea pane = fsc_chapter_fit (moment->demonstration, left, FSC_CHAPTER_PANE_TOP, side);

      add_iteration (slide, moment, i, fsc_chapter_get_whole (moment->demonstration), pane);
      fsc_chapter_add_border (slide, pane, FSC_SLIDE_RULE);
      fsc_chapter_add_label (slide, FSC_SLIDE_QUIET, left + side / 2, 834,
                             moment->demonstration->runs[i].name);
    }
  add_counter (slide, moment, FSC_SLIDE_WIDTH / 2.0, 966, 0.5);
}

/* The plot's decades run from 100 grey levels down. */
#define TOP_DECADE 2
#define DECADES 5
#define TICK_ITERATIONS 4
#define TIP_RADIUS 12

static const FscArea plot = { 320, 280, 1160, 620 };

static FscSlidePoint
plot_point (double iteration, double change)
{
  double fall = CLAMP (TOP_DECADE - log10 (change), -0.5, DECADES);

  return (FscSlidePoint){ plot.x + plot.width * iteration / FSC_DEMONSTRATION_PLOTTED,
                          plot.y + plot.height * fall / DECADES };
}

static void
add_axes (FscSlide *slide)
{
  for (int decade = TOP_DECADE; decade >= TOP_DECADE - DECADES; decade--)
    {
      FscSlidePoint left = plot_point (0, pow (10, decade));

      fsc_slide_add_segment (slide, (FscSlidePen){ FSC_SLIDE_RULE, 3, 1 }, left,
                             (FscSlidePoint){ plot.x + plot.width, left.y });
      fsc_slide_add_text (slide, (FscSlideFont){ 48, FSC_SLIDE_QUIET, FALSE, 1 }, left.x - 24,
                          left.y + 17, "%s%g", decade == TOP_DECADE - DECADES ? "≤" : "",
                          pow (10, decade));
    }
  for (int i = 0; i <= FSC_DEMONSTRATION_PLOTTED; i += TICK_ITERATIONS)
    fsc_slide_add_text (slide, (FscSlideFont){ 48, FSC_SLIDE_QUIET, FALSE, 0.5 },
                        plot_point (i, 1).x, plot.y + plot.height + 64, "%d", i);
  fsc_slide_add_text (slide, (FscSlideFont){ 48, FSC_SLIDE_QUIET }, plot.x + 200, plot.y - 30,
                      "RMS change, in grey levels");
  fsc_chapter_add_label (slide, FSC_SLIDE_QUIET, plot.x + plot.width / 2, 1036, "Iteration");
}

/* Up to `reached`, which may lie between two iterations. */
static void
add_curve (FscSlide *slide, const FscDecodeRun *run, guint32 colour, double reached)
{
  FscSlidePoint points[FSC_DEMONSTRATION_PLOTTED] = { 0 };
  int last = CLAMP ((int)ceil (reached) - 1, 1, FSC_DEMONSTRATION_PLOTTED - 1);
  double excess = last + 1 - reached;

  for (int i = 0; i <= last; i++)
    points[i] = plot_point (i + 1, run->changes[i]);
  points[last].x -= excess * (points[last].x - points[last - 1].x);
  points[last].y -= excess * (points[last].y - points[last - 1].y);
  fsc_slide_add_line (slide, (FscSlidePen){ colour, 9, 1 }, points, last + 1);
  fsc_slide_add_segment (slide, (FscSlidePen){ colour, 2 * TIP_RADIUS, 1 },
                         (FscSlidePoint){ points[last].x - TIP_RADIUS, points[last].y },
                         (FscSlidePoint){ points[last].x + TIP_RADIUS, points[last].y });
}

void
fsc_chapter_draw_plot (FscSlide *slide, const FscMoment *moment)
{
  const FscDemonstration *demonstration = moment->demonstration;
  const double side = 200, left = 1600;
  double way = moment->beat == 0 ? moment->fraction : 1;

  fsc_chapter_add_heading (slide, "Each iteration changes less");
  add_axes (slide);
  for (int i = 0; i < FSC_DEMONSTRATION_STARTS; i++)
    {
      FscArea pane = fsc_chapter_fit (demonstration, left, FSC_CHAPTER_PANE_TOP + i * 282, side);

      add_curve (slide, &demonstration->runs[i], run_colours[i],
                 1 + way * (FSC_DEMONSTRATION_PLOTTED - 1));
      fsc_slide_add_picture (slide, demonstration->runs[i].thumbnail,
                             fsc_chapter_get_whole (demonstration), fsc_slide_place (pane), 1);
      fsc_chapter_add_border (slide, pane, run_colours[i]);
      fsc_slide_add_text (slide, (FscSlideFont){ 42, run_colours[i], FALSE, 0.5 }, left + side / 2,
                          pane.y + pane.height + 50, "%s", demonstration->runs[i].name);
    }
}

void
fsc_chapter_draw_zoom (FscSlide *slide, const FscMoment *moment)
{
  const double side = FSC_SLIDE_PAIRED_PANE, gap = 40;
  const FscDive *dive = &moment->demonstration->dive;
  double way = moment->beat == 0 ? fsc_chapter_ease (moment->fraction) : 1;
  FscArea area = fsc_dive_get_area (dive, way);
  const FscDiveLevel *level = fsc_dive_get_level (dive, way);

  fsc_chapter_add_heading (slide, "Magnify it");
  for (int fractal = 0; fractal < 2; fractal++)
    {
      FscArea pane
          = { (FSC_SLIDE_WIDTH - gap) / 2 - side + fractal * (side + gap), 170, side, side };

      fsc_slide_add_picture (slide, fractal ? level->fractal : level->lanczos, area,
                             fsc_slide_place (pane), 1);
      fsc_chapter_add_border (slide, pane, fractal ? FSC_SLIDE_AMBER : FSC_SLIDE_RULE);
      fsc_chapter_add_label (slide, fractal ? FSC_SLIDE_AMBER : FSC_SLIDE_WHITE, pane.x + side / 2,
                             980, fractal ? "Fractal" : "Lanczos");
      fsc_slide_add_text (slide, (FscSlideFont){ 42, FSC_SLIDE_QUIET, FALSE, 0.5 },
                          pane.x + side / 2, 1038, "%s",
                          fractal ? "synthesised, not measured" : "interpolated");
    }
  fsc_slide_add_text (slide, (FscSlideFont){ 54, FSC_SLIDE_WHITE, TRUE, 0.5 },
                      FSC_SLIDE_WIDTH / 2.0, 980, "%.1f×", dive->first.width / area.width);
}
