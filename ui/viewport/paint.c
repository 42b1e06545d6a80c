#include "ui/viewport/paint.h"

#include "codec/base/error.h"

#include <math.h>
#include <pango/pangocairo.h>

#define FONT "Sans 12px"
#define LINE_WIDTH 1.5
#define RIM_ALPHA 0.6
#define SHADE_ALPHA 0.72
#define SHADE_MARGIN 3
#define CARD_ALPHA 0.85
#define CARD_RADIUS 5
#define N_TABS 2
#define COLUMN_GAP 12

void
fsc_paint_set_ink (cairo_t *cr, FscInk ink, double alpha)
{
  cairo_set_source_rgba (cr, (ink >> 16) / 255.0, (ink >> 8 & 255) / 255.0, (ink & 255) / 255.0,
                         alpha);
}

void
fsc_paint_stroke (cairo_t *cr, FscInk ink)
{
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_source_rgba (cr, 0, 0, 0, RIM_ALPHA);
  cairo_set_line_width (cr, LINE_WIDTH + 2);
  cairo_stroke_preserve (cr);
  fsc_paint_set_ink (cr, ink, 1);
  cairo_set_line_width (cr, LINE_WIDTH);
  cairo_stroke (cr);
}

void
fsc_paint_add_rect (cairo_t *cr, const cairo_matrix_t *to_widget, const FscRect *rect)
{
  cairo_save (cr);
  cairo_transform (cr, to_widget);
  cairo_rectangle (cr, rect->x, rect->y, rect->width, rect->height);
  cairo_restore (cr);
}

/* Makes each column as wide as its widest cell. It changes the layout's text. */
static void
fit_tabs (PangoLayout *layout, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  PangoTabArray *tabs = pango_tab_array_new (N_TABS, TRUE);
  int widest[N_TABS] = { 0 };

  for (char **line = lines; *line; line++)
    {
      g_auto (GStrv) cells = g_strsplit (*line, "\t", N_TABS + 1);

      for (int i = 0; i < N_TABS && cells[i] && cells[i + 1]; i++)
        {
          int width;

          pango_layout_set_text (layout, cells[i], -1);
          pango_layout_get_pixel_size (layout, &width, NULL);
          widest[i] = MAX (widest[i], width);
        }
    }
  for (int i = 0, x = 0; i < N_TABS; i++)
    {
      x += widest[i] + COLUMN_GAP;
      pango_tab_array_set_tab (tabs, i, PANGO_TAB_LEFT, x);
    }
  pango_layout_set_tabs (layout, tabs);
  pango_tab_array_free (tabs);
}

/* Also says which area the text takes. */
static PangoLayout *
lay_out (cairo_t *cr, const char *text, FscAnchor anchor, cairo_rectangle_t *area)
{
  PangoLayout *layout = pango_cairo_create_layout (cr);
  PangoFontDescription *font = pango_font_description_from_string (FONT);
  PangoRectangle extents;

  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);
  if (strchr (text, '\t'))
    fit_tabs (layout, text);
  pango_layout_set_text (layout, text, -1);
  pango_layout_set_spacing (layout, PANGO_SCALE);
  if (anchor.max_width > 0)
    {
      pango_layout_set_width (layout, anchor.max_width * PANGO_SCALE);
      pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
      pango_layout_set_alignment (layout,
                                  anchor.x_align == 1 ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
    }
  pango_layout_get_pixel_extents (layout, NULL, &extents);
  *area = (cairo_rectangle_t){ round (anchor.x - anchor.x_align * extents.width) - extents.x,
                               round (anchor.y - anchor.y_align * extents.height), extents.width,
                               extents.height };
  return layout;
}

double
fsc_paint_text (cairo_t *cr, const char *text, FscInk ink, FscAnchor anchor)
{
  if (!text || !*text)
    return 0;

  cairo_rectangle_t area;
  g_autoptr (PangoLayout) layout = lay_out (cr, text, anchor, &area);

  PangoLayoutIter *lines = pango_layout_get_iter (layout);

  /* A shade behind each line, unseen on black, keeps it legible on a bright image. */
  do
    {
      PangoRectangle line;

      pango_layout_iter_get_line_extents (lines, NULL, &line);
      pango_extents_to_pixels (NULL, &line);
      cairo_rectangle (cr, area.x + line.x - SHADE_MARGIN, area.y + line.y,
                       line.width + 2 * SHADE_MARGIN, line.height + 1);
    }
  while (pango_layout_iter_next_line (lines));
  pango_layout_iter_free (lines);
  cairo_set_source_rgba (cr, 0, 0, 0, SHADE_ALPHA);
  cairo_fill (cr);
  fsc_paint_set_ink (cr, ink, 1);
  cairo_move_to (cr, area.x, area.y);
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
  return area.height + 1;
}

void
fsc_paint_card (cairo_t *cr, const cairo_rectangle_t *area)
{
  double left = area->x + CARD_RADIUS, right = area->x + area->width - CARD_RADIUS;
  double top = area->y + CARD_RADIUS, bottom = area->y + area->height - CARD_RADIUS;

  cairo_new_path (cr);
  cairo_arc (cr, right, bottom, CARD_RADIUS, 0, G_PI_2);
  cairo_arc (cr, left, bottom, CARD_RADIUS, G_PI_2, G_PI);
  cairo_arc (cr, left, top, CARD_RADIUS, -G_PI, -G_PI_2);
  cairo_arc (cr, right, top, CARD_RADIUS, -G_PI_2, 0);
  fsc_paint_set_ink (cr, FSC_INK_CARD, CARD_ALPHA);
  cairo_fill (cr);
}

/* Moves a card to the nearest place above or below that is free, if there is one. */
static void
take_free_place (cairo_region_t *taken, cairo_rectangle_t *card, const cairo_rectangle_t *bounds)
{
  for (int step = 0; step < bounds->height / FSC_PAINT_PADDING; step++)
    {
      int shift = (step + 1) / 2 * (step % 2 ? FSC_PAINT_PADDING : -FSC_PAINT_PADDING);
      cairo_rectangle_int_t place = { card->x, card->y + shift, card->width, card->height };

      if (place.y >= bounds->y && place.y + place.height <= bounds->y + bounds->height
          && cairo_region_contains_rectangle (taken, &place) == CAIRO_REGION_OVERLAP_OUT)
        {
          cairo_region_union_rectangle (taken, &place);
          card->y += shift;
          return;
        }
    }
}

void
fsc_paint_label (cairo_t *cr, const char *text, FscInk ink, FscAnchor anchor,
                 const cairo_rectangle_t *bounds)
{
  double across = FSC_PAINT_PADDING, down = FSC_PAINT_PADDING / 2.0;
  cairo_rectangle_t area;
  g_autoptr (PangoLayout) layout = lay_out (cr, text, anchor, &area);

  area.x += across * (1 - 2 * anchor.x_align);
  area.y += down * (1 - 2 * anchor.y_align);
  area.x
      = fmax (fmin (area.x, bounds->x + bounds->width - area.width - across), bounds->x + across);
  area.y = fmax (fmin (area.y, bounds->y + bounds->height - area.height - down), bounds->y + down);

  cairo_rectangle_t card
      = { area.x - across, area.y - down, area.width + 2 * across, area.height + 2 * down };

  if (anchor.taken)
    take_free_place (anchor.taken, &card, bounds);
  area.y = card.y + down;
  fsc_paint_card (cr, &card);
  fsc_paint_set_ink (cr, ink, 1);
  cairo_move_to (cr, area.x, area.y);
  pango_cairo_show_layout (cr, layout);
  cairo_new_path (cr);
}

guint32 *
fsc_paint_get_row (cairo_surface_t *surface, int y)
{
  return (guint32 *)(cairo_image_surface_get_data (surface)
                     + (gsize)y * cairo_image_surface_get_stride (surface));
}

cairo_surface_t *
fsc_paint_to_surface (const FscImage *image, const FscDisplay *display, GError **error)
{
  const FscShape *shape = &image->shape;
  g_autoptr (FscImage) levels = fsc_display_render (display, image, error);

  if (!levels)
    return NULL;

  cairo_surface_t *surface
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, shape->width, shape->height);

  if (cairo_surface_status (surface) != CAIRO_STATUS_SUCCESS)
    {
      fsc_fail (error, FSC_ERROR_LIMIT, "An image of %dx%d is too large to draw", shape->width,
                shape->height);
      cairo_surface_destroy (surface);
      return NULL;
    }
  for (int y = 0; y < shape->height; y++)
    for (int channel = 0; channel < 3; channel++)
      {
        const gint32 *from = fsc_image_get_plane (levels, channel % levels->shape.channels)
                             + (gsize)y * shape->width;
        guint32 *to = fsc_paint_get_row (surface, y);

        for (int x = 0; x < shape->width; x++)
          to[x] = to[x] << 8 | from[x];
      }
  cairo_surface_mark_dirty (surface);
  return surface;
}
