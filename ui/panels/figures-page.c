#include "ui/panels/figures-page.h"

#include "ui/panels/slice-figures.h"
#include "ui/resources.h"

#include <math.h>

#define NO_FIGURE "–"
#define GROUP_GAP 8

/* The table's rows, after those of FscHeadlineFigure. Its headings lie above them. */
enum
{
  ROW_STORED_PSNR = FSC_N_HEADLINE_FIGURES,
  ROW_STORED_SSIM,
  ROW_TEXTURE,
  N_ROWS,
};

static const struct
{
  const char *title, *tooltip;
} rows[N_ROWS] = {
  { "RMS error", "The root of the mean squared change of a pixel in the body" },
  { "Largest error", "The largest change of any pixel in the body" },
  { "PSNR in window", "Peak signal-to-noise ratio of the grey levels on the screen, in the body" },
  { "SSIM in window", "Structural similarity of those grey levels; 1 for equal images" },
  { "PSNR as stored", "Of all pixels, against the peak of the bits stored, as papers give it" },
  { "SSIM as stored", "Of all pixels, against the peak of the bits stored, as papers give it" },
  { "Texture distance",
    "The share of LNDP and LBP codes by which the histograms differ; 0 for equal textures" },
};

struct _FscFiguresPage
{
  GtkBox parent;
  GtkGrid *figures_table;
  GtkLabel *hint;
  FscWorkspace *workspace; /* outlives it */
};

G_DEFINE_FINAL_TYPE (FscFiguresPage, fsc_figures_page, GTK_TYPE_BOX)

static char *
format_cell (const FscSliceFigures *all, int part, int row)
{
  const FscFigures *figures = &all->figures[part];
  double psnr = fsc_difference_get_psnr (&figures->stored);

  switch (row)
    {
    case ROW_STORED_PSNR:
      return isinf (psnr) ? g_strdup ("Same") : g_strdup_printf ("%.1f dB", psnr);
    case ROW_STORED_SSIM:
      return g_strdup_printf ("%.4f", fsc_ssim_get_mean (&figures->ssim));
    case ROW_TEXTURE:
      return g_strdup_printf ("%.3f", fsc_figures_get_texture_distance (figures));
    default:
      return fsc_slice_figures_format (all, part, row);
    }
}

static char *
make_hint (FscFiguresPage *self, const FscSliceFigures *figures)
{
  const FscViewportModel *model = self->workspace->model;

  if (!figures && model->pair.original && model->pair.reconstruction)
    return g_strdup ("There is no slice on screen to compare.");
  if (!figures)
    return g_strdup (model->pair.reconstruction
                         ? "Pair this file with its original to compare them."
                         : "Encode an image to compare it with its reconstruction.");

  const FscRect *region = &figures->region;
  g_autofree char *scope = fsc_slice_figures_describe (figures, model->item);

  if (region->width == 0)
    return g_strconcat (scope, " Draw a rectangle or an ellipse for the figures of a region.",
                        NULL);
  return g_strdup_printf ("%s The region is the box of %d × %d pixels at %d, %d.", scope,
                          region->width, region->height, region->x, region->y);
}

static void
show (GtkWidget *widget, const FscSliceFigures *figures)
{
  FscFiguresPage *self = FSC_FIGURES_PAGE (widget);
  g_autofree char *hint = make_hint (self, figures);

  for (int part = 0; part < 2; part++)
    for (int row = 0; row < N_ROWS; row++)
      {
        g_autofree char *text = figures && (part == 0 || figures->region.width > 0)
                                    ? format_cell (figures, part, row)
                                    : NULL;

        gtk_label_set_text (
            GTK_LABEL (gtk_grid_get_child_at (self->figures_table, part + 1, row + 1)),
            text ? text : NO_FIGURE);
      }
  gtk_label_set_text (self->hint, hint);
}

static void
fsc_figures_page_class_init (FscFiguresPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("figures-page"));
  gtk_widget_class_bind_template_child (widget_class, FscFiguresPage, figures_table);
  gtk_widget_class_bind_template_child (widget_class, FscFiguresPage, hint);
}

static void
fsc_figures_page_init (FscFiguresPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int row = 0; row < N_ROWS; row++)
    for (int column = 0; column < 3; column++)
      {
        GtkWidget *label = g_object_new (
            GTK_TYPE_LABEL, "label", column ? NO_FIGURE : rows[row].title, "tooltip-text",
            rows[row].tooltip, "xalign", column ? 1.0 : 0.0, "hexpand", column == 0, "ellipsize",
            column ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END, "margin-top",
            row == ROW_STORED_PSNR ? GROUP_GAP : 0, "visible", TRUE, NULL);

        if (row >= ROW_STORED_PSNR)
          gtk_style_context_add_class (gtk_widget_get_style_context (label), "quiet");
        gtk_grid_attach (self->figures_table, label, column, row + 1, 1, 1);
      }
}

GtkWidget *
fsc_figures_page_new (FscWorkspace *workspace)
{
  FscFiguresPage *self = g_object_new (FSC_TYPE_FIGURES_PAGE, NULL);

  self->workspace = workspace;
  fsc_slice_figures_watch (GTK_WIDGET (self), workspace, TRUE, show);
  return GTK_WIDGET (self);
}
