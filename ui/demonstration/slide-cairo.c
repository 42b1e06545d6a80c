#include "ui/demonstration/slide-cairo.h"

#include <math.h>
#include <pango/pangocairo.h>

/* Below this scale bilinear filtering skips pixels, and a slower filter takes over. */
#define LEAST_BILINEAR_SCALE 0.55

#define LINE_SPACING 1.04F

struct FscSlidePainter
{
  GHashTable *surfaces; /* by FscPicture */
};

FscSlidePainter *
fsc_slide_painter_new (void)
{
  FscSlidePainter *painter = g_new (FscSlidePainter, 1);

  painter->surfaces
      = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)cairo_surface_destroy);
  return painter;
}

void
fsc_slide_painter_free (FscSlidePainter *painter)
{
  g_hash_table_unref (painter->surfaces);
  g_free (painter);
}

static guint32
to_byte (float value)
{
  return fsc_clamp ((int)(value * (255.0F / FSC_DEMONSTRATION_WHITE) + 0.5F), 0, 255);
}

FSC_VECTORISED static void
pack_pixels (const FscPicture *picture, guint32 *pixels)
{
  gsize area = (gsize)picture->view.width * picture->view.height;
  gsize plane = picture->channels == 1 ? 0 : area;
  const float *red = picture->values, *green = red + plane, *blue = green + plane;

  for (gsize i = 0; i < area; i++)
    pixels[i] = 0xff000000 | to_byte (red[i]) << 16 | to_byte (green[i]) << 8 | to_byte (blue[i]);
}

/* ARGB32, although it is opaque, because pixman has more fast paths for it. */
static cairo_surface_t *
get_surface (FscSlidePainter *painter, FscPicture *picture, GError **error)
{
  cairo_surface_t *surface = g_hash_table_lookup (painter->surfaces, picture);

  if (surface)
    return surface;

  g_autoptr (FscPicture) host = fsc_picture_to_host (picture, error);

  if (!host)
    return NULL;
  surface = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, host->view.width, host->view.height);
  pack_pixels (host, (guint32 *)(gpointer)cairo_image_surface_get_data (surface));
  cairo_surface_mark_dirty (surface);
  g_hash_table_insert (painter->surfaces, picture, surface);
  return surface;
}

static void
draw_picture (cairo_t *cr, const FscSlidePicture *item, cairo_surface_t *surface)
{
  const FscView *view = &item->picture->view;
  cairo_matrix_t matrix;

  cairo_save (cr);
  cairo_transform (cr, &item->placement);
  cairo_set_antialias (cr, item->placement.xy == 0 ? CAIRO_ANTIALIAS_NONE : CAIRO_ANTIALIAS_FAST);
  cairo_rectangle (cr, 0, 0, 1, 1);
  cairo_scale (cr, 1 / (item->source.width * view->scale), 1 / (item->source.height * view->scale));
  cairo_set_source_surface (cr, surface, (view->x - item->source.x) * view->scale,
                            (view->y - item->source.y) * view->scale);
  cairo_get_matrix (cr, &matrix);
  cairo_pattern_set_extend (cairo_get_source (cr), CAIRO_EXTEND_PAD);
  cairo_pattern_set_filter (cairo_get_source (cr),
                            matrix.xy == 0 && fabs (matrix.yy) < LEAST_BILINEAR_SCALE
                                    && item->source.width > 2 * FSC_DEMONSTRATION_RANGE
                                ? CAIRO_FILTER_GOOD
                                : CAIRO_FILTER_BILINEAR);
  if (item->opacity < 1)
    {
      cairo_clip (cr);
      cairo_paint_with_alpha (cr, item->opacity);
    }
  else
    cairo_fill (cr);
  cairo_restore (cr);
}

static void
set_colour (cairo_t *cr, guint32 colour, double opacity)
{
  cairo_set_source_rgba (cr, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                         (colour & 255) / 255.0, opacity);
}

static void
draw_line (cairo_t *cr, const FscSlide *slide, const FscSlideLine *line)
{
  const FscSlidePoint *points = &g_array_index (slide->points, FscSlidePoint, line->first);

  double width = line->pen.width, unused = 0;

  /* A wide line along the pixel grid needs no antialiasing, and is drawn much faster without. */
  cairo_user_to_device_distance (cr, &width, &unused);
  cairo_set_antialias (cr, line->count == 2 && width >= 2
                                   && (points[0].x == points[1].x || points[0].y == points[1].y)
                               ? CAIRO_ANTIALIAS_NONE
                               : CAIRO_ANTIALIAS_DEFAULT);
  for (guint i = 0; i < line->count; i++)
    cairo_line_to (cr, points[i].x, points[i].y);
  if (line->closed)
    cairo_close_path (cr);
  set_colour (cr, line->pen.colour, line->pen.opacity);
  cairo_set_line_join (cr, line->closed ? CAIRO_LINE_JOIN_MITER : CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_width (cr, line->pen.width);
  cairo_stroke (cr);
}

static void
draw_text (cairo_t *cr, PangoLayout *layout, const FscSlideText *text)
{
  g_autoptr (PangoFontDescription) font
      = pango_font_description_from_string (text->font.bold ? "Sans Bold" : "Sans");
  int width;

  pango_font_description_set_absolute_size (font, text->font.size * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_width (layout,
                          text->font.wrap_width > 0 ? text->font.wrap_width * PANGO_SCALE : -1);
  pango_layout_set_text (layout, text->text, -1);
  pango_layout_get_pixel_size (layout, &width, NULL);
  set_colour (cr, text->font.colour, 1);
  cairo_move_to (cr, text->at.x - text->font.alignment * width,
                 text->at.y - (double)pango_layout_get_baseline (layout) / PANGO_SCALE);
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
}

/* Without hinting, lines break at the same words at every size. */
static PangoLayout *
create_layout (cairo_t *cr)
{
  PangoLayout *layout = pango_cairo_create_layout (cr);
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options (pango_layout_get_context (layout), options);
  cairo_font_options_destroy (options);
  pango_layout_set_line_spacing (layout, LINE_SPACING);
  return layout;
}

void
fsc_slide_draw_marks (const FscSlide *slide, cairo_t *cr, int width, int height)
{
  cairo_matrix_t fit = fsc_slide_fit (width, height);

  cairo_save (cr);
  cairo_transform (cr, &fit);

  g_autoptr (PangoLayout) layout = create_layout (cr);

  for (guint i = 0; i < slide->lines->len; i++)
    draw_line (cr, slide, &g_array_index (slide->lines, FscSlideLine, i));
  cairo_set_antialias (cr, CAIRO_ANTIALIAS_DEFAULT);
  for (guint i = 0; i < slide->texts->len; i++)
    draw_text (cr, layout, &g_array_index (slide->texts, FscSlideText, i));
  if (slide->brightness < 1)
    {
      set_colour (cr, FSC_SLIDE_BACKGROUND, 1 - slide->brightness);
      cairo_paint (cr);
    }
  cairo_restore (cr);
}

gboolean
fsc_slide_painter_draw (FscSlidePainter *painter, const FscSlide *slide, cairo_surface_t *surface,
                        GError **error)
{
  int width = cairo_image_surface_get_width (surface);
  int height = cairo_image_surface_get_height (surface);
  cairo_matrix_t fit = fsc_slide_fit (width, height);
  cairo_t *cr = cairo_create (surface);
  gboolean drawn = TRUE;

  set_colour (cr, FSC_SLIDE_BACKGROUND, 1);
  cairo_paint (cr);
  cairo_set_matrix (cr, &fit);
  for (guint i = 0; drawn && i < slide->pictures->len; i++)
    {
      const FscSlidePicture *item = &g_array_index (slide->pictures, FscSlidePicture, i);
      cairo_surface_t *source = get_surface (painter, item->picture, error);

      drawn = source != NULL;
      if (drawn)
        draw_picture (cr, item, source);
    }
  cairo_identity_matrix (cr);
  fsc_slide_draw_marks (slide, cr, width, height);
  cairo_destroy (cr);
  cairo_surface_flush (surface);
  return drawn;
}
