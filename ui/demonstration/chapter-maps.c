/* The chapter in which domains fly from the image, shrink and turn onto their ranges: a few slowly,
 * and then all of them. What lands is the maps' real output. */
#include "ui/demonstration/chapters.h"

#include <math.h>

#define PANE_SIDE 700
#define PANE_TOP 200
#define LIFTED_SIDE 280

/* A flight takes this share of the beat in which all ranges are filled. */
#define FLIGHT_SHARE 0.16

/* Where a flying domain is. It is mirrored first, and then turned. */
typedef struct
{
  double x, y, width, height;
  double angle;
  double mirror; /* from 1 to -1 */
} Pose;

typedef struct
{
  FscSlide *slide;
  const FscDemonstration *demonstration;
  FscArea from, to; /* the panes of the domains and of the ranges */
} Stage;

static FscArea
to_area (FscRect rect)
{
  return (FscArea){ rect.x, rect.y, rect.width, rect.height };
}

static Pose
pose_upright (FscArea area)
{
  return (Pose){ area.x + area.width / 2, area.y + area.height / 2, area.width, area.height, 0, 1 };
}

/* The isometry takes a range to its domain: it flips, then transposes. This is its inverse. */
static Pose
pose_turn (Pose pose, int isometry)
{
  double across = isometry & 1 ? -1 : 1, down = isometry & 2 ? -1 : 1;

  pose.mirror = isometry & 4 ? -across * down : across * down;
  pose.angle = isometry & 4 ? -across * G_PI_2 : down < 0 ? G_PI : 0;
  return pose;
}

static double
mix (double from, double to, double way)
{
  return from + way * (to - from);
}

static Pose
pose_mix (Pose from, Pose to, double way)
{
  return (Pose){ mix (from.x, to.x, way),         mix (from.y, to.y, way),
                 mix (from.width, to.width, way), mix (from.height, to.height, way),
                 mix (from.angle, to.angle, way), mix (from.mirror, to.mirror, way) };
}

static cairo_matrix_t
pose_place (Pose pose)
{
  cairo_matrix_t matrix = fsc_slide_place ((FscArea){ pose.x, pose.y, pose.width, pose.height });

  cairo_matrix_rotate (&matrix, pose.angle);
  cairo_matrix_scale (&matrix, pose.mirror, 1);
  cairo_matrix_translate (&matrix, -0.5, -0.5);
  return matrix;
}

static Pose
get_departure (const Stage *stage, const FscBlockInfo *block)
{
  return pose_upright (fsc_chapter_locate (stage->demonstration, stage->from, block->domain));
}

static Pose
get_arrival (const Stage *stage, const FscBlockInfo *block)
{
  return pose_turn (
      pose_upright (fsc_chapter_locate (stage->demonstration, stage->to, block->range)),
      block->isometry);
}

static void
add_landed (const Stage *stage, FscRect rect)
{
  fsc_slide_add_picture (
      stage->slide, stage->demonstration->collage, to_area (rect),
      fsc_slide_place (fsc_chapter_locate (stage->demonstration, stage->to, rect)), 1);
}

static void
add_ends (const Stage *stage, const FscBlockInfo *block, double width)
{
  Pose domain = get_departure (stage, block), range = get_arrival (stage, block);

  domain.width += width;
  domain.height += width;
  range.width += width;
  range.height += width;
  fsc_slide_add_outline (stage->slide, (FscSlidePen){ FSC_SLIDE_AMBER, width, 1 },
                         pose_place (domain));
  fsc_slide_add_outline (stage->slide, (FscSlidePen){ FSC_SLIDE_BLUE, width, 1 },
                         pose_place (range));
}

static void
add_example (const Stage *stage, const FscBlockInfo *block, FscFlightBeat beat, double fraction)
{
  Pose departure = get_departure (stage, block);
  double zoom = LIFTED_SIDE / fmax (departure.width, departure.height);
  Pose lifted = { FSC_SLIDE_WIDTH / 2.0,
                  PANE_TOP + PANE_SIDE / 2.0 - 40,
                  zoom * departure.width,
                  zoom * departure.height,
                  0,
                  1 };
  Pose shrunk = { lifted.x, lifted.y, lifted.width / 2, lifted.height / 2, 0, 1 };
  Pose turned = pose_turn (shrunk, block->isometry);
  Pose poses[] = { departure, lifted, shrunk, turned, turned, get_arrival (stage, block) };
  double way = fsc_chapter_ease (fraction / 0.8);
  Pose pose = pose_mix (poses[beat], poses[beat + 1], way);
  Pose upright = { pose.x, pose.y, pose.width, pose.height, 0, 1 };
  double done = beat == FSC_FLIGHT_CONTRAST ? way : beat == FSC_FLIGHT_LAND;
  g_autofree char *contrast = g_strdup_printf ("× %.2f", block->contrast);
  const char *words[]
      = { "Take", "Shrink", turned.mirror < 0 ? "Mirror" : "Turn", "Contrast", "Place" };

  fsc_slide_add_picture (stage->slide, stage->demonstration->image, to_area (block->domain),
                         pose_place (pose), 1);
  fsc_slide_add_picture (stage->slide, stage->demonstration->collage, to_area (block->range),
                         pose_place (upright), done);
  add_ends (stage, block, 6);
  fsc_slide_add_outline (stage->slide,
                         (FscSlidePen){ done > 0.5 ? FSC_SLIDE_BLUE : FSC_SLIDE_AMBER, 4, 1 },
                         pose_place (pose));
  fsc_slide_add_text (stage->slide, (FscSlideFont){ 60, FSC_SLIDE_WHITE, TRUE, 0.5 }, lifted.x, 740,
                      "%s", words[beat]);
  if (beat == FSC_FLIGHT_CONTRAST)
    fsc_chapter_add_label (stage->slide, FSC_SLIDE_QUIET, lifted.x, 810, contrast);
}

/* Ranges are filled row by row. Only those with much in them are seen to fly, in an arc. */
static void
add_all (const Stage *stage, double fraction)
{
  const FscDemonstration *demonstration = stage->demonstration;
  const int side = FSC_DEMONSTRATION_RANGE, columns = demonstration->columns;
  int count = columns * demonstration->rows;
  double in_flight = count * FLIGHT_SHARE / (1 - FLIGHT_SHARE);
  double front = fraction * (count + in_flight) - in_flight;
  int landed = CLAMP ((int)lround (front), 0, count);

  add_landed (stage, (FscRect){ 0, 0, columns * side, landed / columns * side });
  add_landed (stage, (FscRect){ 0, landed / columns * side, landed % columns * side, side });
  for (int i = landed; i < count && i < front + in_flight; i++)
    {
      const FscBlockInfo *block = &demonstration->maps[i].block;
      double way = fsc_chapter_ease (1 - (i - front) / in_flight), arc = 4 * way * (1 - way);

      if (demonstration->maps[i].deviation <= demonstration->least_flying_deviation
          || block->domain.width == 0)
        continue;

      Pose pose = pose_mix (get_departure (stage, block), get_arrival (stage, block), way);

      pose.y -= 50 * arc;
      pose.width *= 1 + 0.5 * arc;
      pose.height *= 1 + 0.5 * arc;
      fsc_slide_add_picture (stage->slide, demonstration->image, to_area (block->domain),
                             pose_place (pose), 1);
      fsc_slide_add_outline (stage->slide,
                             (FscSlidePen){ way < 0.5 ? FSC_SLIDE_AMBER : FSC_SLIDE_BLUE, 2, 1 },
                             pose_place (pose));
    }
}

void
fsc_chapter_draw_maps (FscSlide *slide, const FscMoment *moment)
{
  const FscDemonstration *demonstration = moment->demonstration;
  const double right = FSC_SLIDE_WIDTH - FSC_CHAPTER_MARGIN - PANE_SIDE;
  Stage stage = { slide, demonstration,
                  fsc_chapter_fit (demonstration, FSC_CHAPTER_MARGIN, PANE_TOP, PANE_SIDE),
                  fsc_chapter_fit (demonstration, right, PANE_TOP, PANE_SIDE) };
  int example = moment->beat / FSC_FLIGHT_BEATS, beat = moment->beat % FSC_FLIGHT_BEATS;
  gboolean all = example == FSC_DEMONSTRATION_EXAMPLES;

  fsc_chapter_add_heading (slide, all ? "The image is a collage of itself"
                                      : "A map copies a domain onto a range");
  fsc_chapter_add_label (slide, FSC_SLIDE_AMBER, FSC_CHAPTER_MARGIN + PANE_SIDE / 2.0, 990,
                         "Domains");
  fsc_chapter_add_label (slide, FSC_SLIDE_BLUE, right + PANE_SIDE / 2.0, 990, "Ranges");
  fsc_chapter_add_border (slide, stage.from, FSC_SLIDE_RULE);
  fsc_chapter_add_border (slide, stage.to, FSC_SLIDE_RULE);
  fsc_slide_add_picture (slide, demonstration->image, fsc_chapter_get_whole (demonstration),
                         fsc_slide_place (stage.from), 1);
  for (int i = 0; i < example; i++)
    add_landed (&stage, demonstration->maps[demonstration->examples[i]].block.range);
  if (all)
    {
      add_all (&stage, beat == 0 ? moment->fraction : 1);
      return;
    }

  const FscBlockInfo *block = &demonstration->maps[demonstration->examples[example]].block;

  /* A flat image has no maps. */
  if (block->domain.width > 0)
    add_example (&stage, block, beat, moment->fraction);
}
