#include "codec/assess/assessment-file.h"

#include "codec/assess/assessment-text.h"
#include "codec/assess/chart.h"
#include "codec/base/error.h"

#include <cairo-pdf.h>

/* In points. */
#define PAGE_WIDTH 595.28
#define PAGE_HEIGHT 841.89
#define MARGIN 48.0
#define TEXT_WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define BODY_SIZE 9.0
#define SMALL_SIZE 7.0
#define ROW_HEIGHT 13.0
#define CHART_HEIGHT 142.0
#define GAP 6.0

#define INK 0.12
#define FAINT_INK 0.42
#define TITLE "Compression assessment"

static const char method_text[]
    = "Each method coded the same frames at each ratio, counted on the bits stored. Bounded used "
      "about the least error bound, in stored values, that reaches the ratio. JPEG 2000 is "
      "OpenJPEG's 9/7 wavelet, a frame at a time. Padding and the air around the body are left out "
      "of every figure. Errors are in rescaled values; PSNR and SSIM are those of the 256 grey "
      "levels that the window shows.\n\n"
      "For the lesion test, discs were added to a copy of the frames, each in one slice, at random "
      "places in uniform tissue that the window shows. The copy was coded at the same quantiser "
      "step or error bound (JPEG 2000: at the same size). The contrast kept is the difference "
      "between the two reconstructions, within the disc less around it, over the contrast planted. "
      "A lesion is lost where less than half is kept, and has leaked where more than half shows in "
      "another slice up to 8 away. No picture in this report holds a planted lesion.";

typedef struct
{
  cairo_t *cr;
  PangoLayout *layout;
  const FscAssessment *assessment;
  double y;
  int page;
} Pages;

/* Lays `text` out, wrapped at `width`, and returns its height. */
static double
lay_out (Pages *pages, const char *text, const char *font, double size, double width,
         PangoAlignment alignment)
{
  PangoFontDescription *description = pango_font_description_from_string (font);
  PangoRectangle box;

  pango_font_description_set_absolute_size (description, size * PANGO_SCALE);
  pango_layout_set_font_description (pages->layout, description);
  pango_font_description_free (description);
  pango_layout_set_width (pages->layout, width > 0 ? width * PANGO_SCALE : -1);
  pango_layout_set_alignment (pages->layout, alignment);
  pango_layout_set_text (pages->layout, text, -1);
  pango_layout_get_extents (pages->layout, NULL, &box);
  return (double)box.height / PANGO_SCALE;
}

static void
show (Pages *pages, double x, double y, double ink)
{
  cairo_set_source_rgb (pages->cr, ink, ink, ink);
  cairo_move_to (pages->cr, x, y);
  pango_cairo_show_layout (pages->cr, pages->layout);
  cairo_new_path (pages->cr);
}

static void
end_page (Pages *pages)
{
  g_autofree char *footer = g_strdup_printf ("Fractoscope " FSC_VERSION " · Not a clinical "
                                             "validation · Page %d",
                                             ++pages->page);

  lay_out (pages, footer, "Sans", SMALL_SIZE, TEXT_WIDTH, PANGO_ALIGN_CENTER);
  show (pages, MARGIN, PAGE_HEIGHT - 0.7 * MARGIN, FAINT_INK);
  cairo_show_page (pages->cr);
  pages->y = MARGIN;
}

static void
make_room (Pages *pages, double height)
{
  if (pages->y + height > PAGE_HEIGHT - MARGIN)
    end_page (pages);
}

static void
add_text (Pages *pages, const char *text, const char *font, double size, double ink)
{
  make_room (pages, lay_out (pages, text, font, size, TEXT_WIDTH, PANGO_ALIGN_LEFT));

  /* A footer may have taken the layout meanwhile. */
  double height = lay_out (pages, text, font, size, TEXT_WIDTH, PANGO_ALIGN_LEFT);

  show (pages, MARGIN, pages->y, ink);
  pages->y += height + GAP;
}

/* `following` is the height that must stay with it on its page. */
static void
add_heading (Pages *pages, const char *text, double following)
{
  pages->y += GAP;
  make_room (pages, 2 * ROW_HEIGHT + following);
  add_text (pages, text, "Sans Bold", 11, INK);
}

static void
add_rule (Pages *pages, double ink)
{
  cairo_set_source_rgb (pages->cr, ink, ink, ink);
  cairo_rectangle (pages->cr, MARGIN, pages->y - 1.5, TEXT_WIDTH, 0.4);
  cairo_fill (pages->cr);
}

/* `row` is NULL for the headings. */
static void
add_table_line (Pages *pages, const FscAssessmentRow *row)
{
  static const double shares[FSC_ASSESSMENT_COLUMNS]
      = { 0.15, 0.08, 0.18, 0.16, 0.12, 0.08, 0.14, 0.09 };
  gboolean fails = row && (row->lesions.lost > 0 || row->lesions.leaked > 0);
  double x = MARGIN;

  if (fails)
    {
      cairo_set_source_rgb (pages->cr, 0.99, 0.93, 0.90);
      cairo_rectangle (pages->cr, MARGIN, pages->y - 1, TEXT_WIDTH, ROW_HEIGHT - 0.5);
      cairo_fill (pages->cr);
    }
  pango_layout_set_ellipsize (pages->layout, PANGO_ELLIPSIZE_END);
  for (int column = 0; column < FSC_ASSESSMENT_COLUMNS; column++)
    {
      g_autofree char *text = row ? fsc_assessment_format_cell (row, column)
                                  : fsc_assessment_format_heading (pages->assessment, column);

      lay_out (pages, text, row ? "Sans" : "Sans Bold", 8, shares[column] * TEXT_WIDTH,
               column ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT);
      show (pages, x, pages->y, INK);
      x += shares[column] * TEXT_WIDTH;
    }
  pango_layout_set_ellipsize (pages->layout, PANGO_ELLIPSIZE_NONE);
  pages->y += ROW_HEIGHT;
}

static void
add_table (Pages *pages)
{
  const FscAssessment *assessment = pages->assessment;

  pages->y += GAP;
  for (guint i = 0; i < assessment->rows->len; i++)
    {
      const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

      make_room (pages, (i ? 1 : 2) * ROW_HEIGHT);
      if (i == 0 || pages->y == MARGIN)
        add_table_line (pages, NULL);
      if (i == 0 || row->method != row[-1].method)
        add_rule (pages, i ? 0.75 : INK);
      add_table_line (pages, row);
    }
  add_rule (pages, INK);
  pages->y += GAP / 2;
  add_text (pages,
            "Shaded rows lost or leaked lesions. A dashed line in the curves is the "
            "published limit.",
            "Sans", SMALL_SIZE, FAINT_INK);
}

static void
add_charts (Pages *pages)
{
  cairo_t *cr = pages->cr;

  pages->y += GAP;
  make_room (pages, 2 * CHART_HEIGHT + 2 * GAP + ROW_HEIGHT);
  lay_out (pages, "", "Sans", 8, 0, PANGO_ALIGN_LEFT);
  cairo_save (cr);
  cairo_set_source_rgb (cr, INK, INK, INK);
  cairo_translate (cr, MARGIN, pages->y);
  fsc_chart_draw_legend (cr, pages->layout, TEXT_WIDTH);
  for (FscChart chart = 0; chart < FSC_N_CHARTS; chart++)
    {
      cairo_save (cr);
      cairo_translate (cr, chart % 2 ? TEXT_WIDTH / 2 : 0,
                       ROW_HEIGHT + GAP + (chart >= 2 ? CHART_HEIGHT + GAP : 0));
      fsc_chart_draw (cr, pages->layout, pages->assessment, chart, TEXT_WIDTH / 2, CHART_HEIGHT);
      cairo_restore (cr);
    }
  cairo_restore (cr);
  pages->y += 2 * CHART_HEIGHT + 3 * GAP + ROW_HEIGHT;
}

/* Each pixel is a square, and corner marks outside the place leave the place itself uncovered. */
static void
draw_crop (cairo_t *cr, const FscAssessmentRow *row, int which, double x, double y, double side)
{
  const FscImage *crop = row->crops[which];
  int pixels = crop->shape.width;
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, pixels, pixels);
  guint32 *data = (guint32 *)cairo_image_surface_get_data (surface);

  for (int i = 0; data && i < pixels * pixels; i++)
    for (int channel = 0; channel < 3; channel++)
      data[i] = data[i] << 8 | fsc_image_get_plane (crop, channel % crop->shape.channels)[i];
  cairo_surface_mark_dirty (surface);
  cairo_save (cr);
  cairo_translate (cr, x, y);
  cairo_scale (cr, side / pixels, side / pixels);
  cairo_rectangle (cr, 0, 0, pixels, pixels);
  cairo_clip (cr);
  cairo_set_source_surface (cr, surface, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr), CAIRO_FILTER_NEAREST);
  cairo_paint (cr);
  cairo_translate (cr, row->worst.x - row->crop.x + 0.5, row->worst.y - row->crop.y + 0.5);
  for (int corner = 0; corner < 4; corner++)
    {
      cairo_move_to (cr, 0.9 * row->worst.side, 1.4 * row->worst.side);
      cairo_rel_line_to (cr, 0.5 * row->worst.side, 0);
      cairo_rel_line_to (cr, 0, -0.5 * row->worst.side);
      cairo_rotate (cr, G_PI_2);
    }
  cairo_set_source_rgb (cr, 1, 0.72, 0.1);
  cairo_set_line_width (cr, 0.7 * pixels / side);
  cairo_stroke (cr);
  cairo_restore (cr);
  cairo_surface_destroy (surface);
}

static void
add_crop_pair (Pages *pages, const FscAssessmentRow *row, double x, double width, double side)
{
  g_autofree char *name = fsc_assessment_format_cell (row, 0);
  g_autofree char *caption
      = row->crops[0] ? g_strdup_printf ("%s, %.1f:1\nFrame %d: %.0f%% of %.0f levels kept", name,
                                         row->ratio, row->worst.frame + 1, 100 * row->worst.kept,
                                         ABS (row->worst.contrast))
                      : g_strdup_printf ("%s, %.1f:1\nNo spot has faded", name, row->ratio);

  if (row->crops[0])
    for (int i = 0; i < 2; i++)
      draw_crop (pages->cr, row, i, x + i * (side + 1), pages->y, side);
  else
    {
      cairo_set_source_rgb (pages->cr, 0.95, 0.95, 0.95);
      cairo_rectangle (pages->cr, x, pages->y, 2 * side + 1, side);
      cairo_fill (pages->cr);
    }
  lay_out (pages, caption, "Sans", 6.5, width, PANGO_ALIGN_LEFT);
  show (pages, x, pages->y + side + 2, INK);
}

/* A line of pairs for each ratio, with a column for each method. */
static void
add_crops (Pages *pages)
{
  const FscAssessment *assessment = pages->assessment;
  double pitch = (TEXT_WIDTH + GAP) / FSC_N_ASSESS_METHODS, side = (pitch - GAP - 1) / 2;
  double height = side + 2 * ROW_HEIGHT + GAP;

  add_heading (pages, "Where most contrast was lost", height + 3 * ROW_HEIGHT);
  add_text (pages,
            "For each setting, the spot of a lesion's size that lost most contrast in this "
            "window: the original on the left, the reconstruction on the right. A spot may "
            "be noise.",
            "Sans", BODY_SIZE, INK);
  for (int ratio = 0; ratio < assessment->options.n_ratios; ratio++)
    {
      make_room (pages, height);
      for (guint i = 0; i < assessment->rows->len; i++)
        {
          const FscAssessmentRow *row = fsc_assessment_get_row (assessment, i);

          if (row->asked_ratio == assessment->options.ratios[ratio])
            add_crop_pair (pages, row, MARGIN + row->method * pitch, pitch - GAP, side);
        }
      pages->y += height;
    }
}

static void
add_pages (Pages *pages, gboolean with_patient)
{
  const FscAssessment *assessment = pages->assessment;
  g_autofree char *patient = with_patient ? fsc_assessment_describe_patient (assessment) : NULL;
  g_autofree char *scope = fsc_assessment_describe_scope (assessment);
  g_autofree char *outcome = fsc_assessment_describe_outcome (assessment);

  add_text (pages, TITLE, "Sans Bold", 18, INK);
  if (patient)
    add_text (pages, patient, "Sans Bold", BODY_SIZE, INK);
  add_text (pages, scope, "Sans", BODY_SIZE, FAINT_INK);
  add_text (pages, outcome, "Sans", BODY_SIZE, INK);
  for (guint i = 0; i < assessment->notices->len; i++)
    add_text (pages, assessment->notices->pdata[i], "Sans", BODY_SIZE, FAINT_INK);
  add_table (pages);
  add_charts (pages);
  add_crops (pages);
  add_heading (pages, "Method", 12 * ROW_HEIGHT);
  add_text (pages, method_text, "Sans", BODY_SIZE, INK);
  add_heading (pages, "Limits", 3 * ROW_HEIGHT);
  add_text (pages, fsc_assessment_limits, "Sans", BODY_SIZE, INK);
  end_page (pages);
}

static cairo_status_t
on_write (void *bytes, const unsigned char *data, unsigned int size)
{
  g_byte_array_append (bytes, data, size);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
draw_pdf (GByteArray *bytes, const FscAssessment *assessment, gboolean with_patient, GError **error)
{
  cairo_surface_t *surface
      = cairo_pdf_surface_create_for_stream (on_write, bytes, PAGE_WIDTH, PAGE_HEIGHT);
  cairo_t *cr = cairo_create (surface);
  Pages pages = { cr, pango_cairo_create_layout (cr), assessment, MARGIN };

  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_TITLE, TITLE);
  cairo_pdf_surface_set_metadata (surface, CAIRO_PDF_METADATA_CREATOR, "Fractoscope " FSC_VERSION);
  pango_context_set_round_glyph_positions (pango_layout_get_context (pages.layout), FALSE);
  pango_layout_set_wrap (pages.layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_spacing (pages.layout, 1.5 * PANGO_SCALE);
  add_pages (&pages, with_patient);
  cairo_surface_finish (surface);

  cairo_status_t status = cairo_status (cr) ? cairo_status (cr) : cairo_surface_status (surface);

  g_object_unref (pages.layout);
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
  return status == CAIRO_STATUS_SUCCESS
         || fsc_fail (error, FSC_ERROR_LIMIT, "Cannot draw the PDF: %s",
                      cairo_status_to_string (status));
}

static gboolean
has_ending (const char *path, const char *ending)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, ending);
}

gboolean
fsc_assessment_check_name (const char *path, GError **error)
{
  return has_ending (path, ".pdf") || has_ending (path, ".csv")
         || fsc_fail (error, FSC_ERROR_REQUEST,
                      "An assessment takes a name that ends in .pdf or .csv");
}

gboolean
fsc_assessment_save (const FscAssessment *assessment, const char *path, gboolean with_patient,
                     FscOverwrite overwrite, GError **error)
{
  if (has_ending (path, ".csv"))
    {
      g_autofree char *csv = fsc_assessment_format_csv (assessment);

      return fsc_atomic_file_save (path, csv, strlen (csv), overwrite, error);
    }

  g_autoptr (GByteArray) bytes = g_byte_array_new ();

  return fsc_assessment_check_name (path, error)
         && draw_pdf (bytes, assessment, with_patient, error)
         && fsc_atomic_file_save (path, bytes->data, bytes->len, overwrite, error);
}
