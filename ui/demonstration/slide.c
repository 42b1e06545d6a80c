#include "ui/demonstration/slide.h"

#include <math.h>

static void
clear_text (gpointer text)
{
  g_free (((FscSlideText *)text)->text);
}

FscSlide *
fsc_slide_new (void)
{
  FscSlide *slide = g_new (FscSlide, 1);

  *slide = (FscSlide){
    .pictures = g_array_new (FALSE, FALSE, sizeof (FscSlidePicture)),
    .points = g_array_new (FALSE, FALSE, sizeof (FscSlidePoint)),
    .lines = g_array_new (FALSE, FALSE, sizeof (FscSlideLine)),
    .texts = g_array_new (FALSE, FALSE, sizeof (FscSlideText)),
    .brightness = 1,
  };
  g_array_set_clear_func (slide->texts, clear_text);
  return slide;
}

void
fsc_slide_free (FscSlide *slide)
{
  g_array_unref (slide->pictures);
  g_array_unref (slide->points);
  g_array_unref (slide->lines);
  g_array_unref (slide->texts);
  g_free (slide);
}

cairo_matrix_t
fsc_slide_place (FscArea area)
{
  return (cairo_matrix_t){ .xx = area.width, .yy = area.height, .x0 = area.x, .y0 = area.y };
}

/* A picture that is seen edge on, or not at all, is left out: cairo needs an inverse. */
void
fsc_slide_add_picture (FscSlide *slide, FscPicture *picture, FscArea source,
                       cairo_matrix_t placement, double opacity)
{
  FscSlidePicture item = { picture, source, placement, opacity };

  if (opacity > 0 && fabs (placement.xx * placement.yy - placement.xy * placement.yx) >= 1)
    g_array_append_val (slide->pictures, item);
}

void
fsc_slide_add_line (FscSlide *slide, FscSlidePen pen, const FscSlidePoint *points, int count)
{
  FscSlideLine line = { pen, slide->points->len, count };

  g_array_append_vals (slide->points, points, count);
  g_array_append_val (slide->lines, line);
}

void
fsc_slide_add_segment (FscSlide *slide, FscSlidePen pen, FscSlidePoint from, FscSlidePoint to)
{
  fsc_slide_add_line (slide, pen, (FscSlidePoint[]){ from, to }, 2);
}

void
fsc_slide_add_outline (FscSlide *slide, FscSlidePen pen, cairo_matrix_t placement)
{
  FscSlidePoint corners[] = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } };

  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
    cairo_matrix_transform_point (&placement, &corners[i].x, &corners[i].y);
  fsc_slide_add_line (slide, pen, corners, G_N_ELEMENTS (corners));
  g_array_index (slide->lines, FscSlideLine, slide->lines->len - 1).closed = TRUE;
}

void
fsc_slide_add_text (FscSlide *slide, FscSlideFont font, double x, double y, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  FscSlideText text = { g_strdup_vprintf (format, arguments), { x, y }, font };

  va_end (arguments);
  g_array_append_val (slide->texts, text);
}

cairo_matrix_t
fsc_slide_fit (int width, int height)
{
  double scale = fmin ((double)width / FSC_SLIDE_WIDTH, (double)height / FSC_SLIDE_HEIGHT);

  return fsc_slide_place ((FscArea){ floor ((width - scale * FSC_SLIDE_WIDTH) / 2),
                                     floor ((height - scale * FSC_SLIDE_HEIGHT) / 2), scale,
                                     scale });
}
