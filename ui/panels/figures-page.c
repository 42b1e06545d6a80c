#include "ui/panels/figures-page.h"

#include "codec/analysis/figures.h"
#include "ui/resources.h"
#include "ui/study/presets.h"
#include "ui/study/units.h"
#include "ui/tools/measurer.h"

#include <math.h>

#define NO_FIGURE "–"

/* The columns and the rows of the table, below its headings. */
enum
{
  COLUMN_SLICE = 1,
  COLUMN_REGION,
};

enum
{
  ROW_PSNR = 1,
  ROW_WINDOWED_PSNR,
  ROW_SSIM,
  ROW_LARGEST_ERROR,
  ROW_TEXTURE,
  N_ROWS,
};

struct _FscFiguresPage
{
  GtkBox parent;
  GtkGrid *figures_table;
  GtkLabel *hint;
  FscWorkspace *workspace; /* outlives it */

  FscJob *job;
  struct Comparison *shown; /* what the table stands for, or NULL */
};

G_DEFINE_FINAL_TYPE (FscFiguresPage, fsc_figures_page, GTK_TYPE_BOX)

typedef struct Comparison
{
  FscSlice *slice;
  FscDisplay display;
  FscRect region;
  FscContext *context;
  FscFigures whole, part;
} Comparison;

static void
comparison_clear (gpointer data)
{
  fsc_slice_unref (((Comparison *)data)->slice);
}

static void
comparison_unref (gpointer data)
{
  g_rc_box_release_full (data, comparison_clear);
}

static gboolean
has_region (const Comparison *comparison)
{
  return comparison->region.width > 0 && comparison->region.height > 0;
}

static gboolean
compare (gpointer data, const FscProgress *progress, GError **error)
{
  Comparison *comparison = data;
  const FscImage *original = comparison->slice->original,
                 *other = comparison->slice->reconstruction;
  g_autofree guint8 *levels
      = fsc_display_make_table (&comparison->display, &original->shape, original->meta);

  return fsc_figures_add_pair (&comparison->whole, original, other, NULL, levels,
                               comparison->context, error)
         && (!has_region (comparison)
             || fsc_figures_add_pair (&comparison->part, original, other, &comparison->region,
                                      levels, comparison->context, error));
}

static char *
format_psnr (const FscDifference *difference)
{
  double psnr = fsc_difference_get_psnr (difference);

  return isinf (psnr) ? g_strdup ("exact") : g_strdup_printf ("%.2f dB", psnr);
}

/* `figures` is NULL for an empty column. */
static void
fill_column (FscFiguresPage *self, int column, const FscFigures *figures)
{
  char *texts[N_ROWS] = { NULL };

  if (figures)
    {
      texts[ROW_PSNR] = format_psnr (&figures->stored);
      texts[ROW_WINDOWED_PSNR] = format_psnr (&figures->windowed);
      texts[ROW_SSIM] = g_strdup_printf ("%.4f", fsc_ssim_get_mean (&figures->ssim));
      texts[ROW_LARGEST_ERROR]
          = fsc_amount_describe (self->shown->slice->original->meta, figures->stored.largest_error);
      texts[ROW_TEXTURE] = g_strdup_printf ("%.3f", fsc_figures_get_texture_distance (figures));
    }
  for (int row = ROW_PSNR; row < N_ROWS; row++)
    {
      gtk_label_set_text (GTK_LABEL (gtk_grid_get_child_at (self->figures_table, column, row)),
                          texts[row] ? texts[row] : NO_FIGURE);
      g_free (texts[row]);
    }
}

/* `comparison` is NULL where there are no figures. */
static void
show (FscFiguresPage *self, Comparison *comparison, const char *hint)
{
  g_clear_pointer (&self->shown, comparison_unref);
  self->shown = comparison ? g_rc_box_acquire (comparison) : NULL;
  fill_column (self, COLUMN_SLICE, comparison ? &comparison->whole : NULL);
  fill_column (self, COLUMN_REGION,
               comparison && has_region (comparison) ? &comparison->part : NULL);
  gtk_label_set_text (self->hint, hint);
}

static gboolean
is_shown (FscFiguresPage *self, const Comparison *wanted)
{
  const Comparison *shown = self->shown;

  return shown && shown->slice == wanted->slice
         && fsc_display_is_same (&shown->display, &wanted->display)
         && memcmp (&shown->region, &wanted->region, sizeof shown->region) == 0;
}

static void update (FscFiguresPage *self);

static void
comparison_done (gpointer owner, gpointer data, const GError *error)
{
  Comparison *comparison = data;
  g_autofree char *hint
      = has_region (comparison)
            ? g_strdup_printf ("The region is the box of %d × %d pixels at %d, %d.",
                               comparison->region.width, comparison->region.height,
                               comparison->region.x, comparison->region.y)
            : g_strdup ("Draw a rectangle or an ellipse for the figures of a region.");

  show (owner, error ? NULL : comparison, error ? error->message : hint);
  if (!error)
    update (owner);
}

/* While one comparison runs, changes wait for it: a drag of the window starts few. */
static void
update (FscFiguresPage *self)
{
  static const FscJobKind kind = { compare, comparison_done, comparison_unref };

  if (self->job || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  Comparison wanted = {
    self->workspace->model->slice,
    fsc_view_state_get_display (self->workspace->view),
    fsc_measurer_get_region (fsc_tool_find (self->workspace->viewport, FSC_TYPE_MEASURER)),
    fsc_store_get_context (self->workspace->model->store),
  };

  if (!wanted.slice || !wanted.slice->original || !wanted.slice->reconstruction)
    show (self, NULL,
          wanted.slice && wanted.slice->reconstruction
              ? "Pair this file with its original to compare them."
              : "Encode an image to compare it with its reconstruction.");
  else if (!is_shown (self, &wanted))
    {
      fsc_slice_ref (wanted.slice);
      fsc_job_start (&self->job, &kind, self, g_rc_box_dup (sizeof wanted, &wanted));
    }
}

static void
fsc_figures_page_dispose (GObject *object)
{
  FscFiguresPage *self = FSC_FIGURES_PAGE (object);

  fsc_job_cancel (&self->job);
  g_clear_pointer (&self->shown, comparison_unref);
  G_OBJECT_CLASS (fsc_figures_page_parent_class)->dispose (object);
}

static void
fsc_figures_page_class_init (FscFiguresPageClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_figures_page_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("figures-page"));
  gtk_widget_class_bind_template_child (widget_class, FscFiguresPage, figures_table);
  gtk_widget_class_bind_template_child (widget_class, FscFiguresPage, hint);
  gtk_widget_class_bind_template_callback (widget_class, update);
}

static void
fsc_figures_page_init (FscFiguresPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int row = ROW_PSNR; row < N_ROWS; row++)
    for (int column = COLUMN_SLICE; column <= COLUMN_REGION; column++)
      gtk_grid_attach (
          self->figures_table,
          g_object_new (GTK_TYPE_LABEL, "label", NO_FIGURE, "xalign", 1.0, "visible", TRUE, NULL),
          column, row, 1, 1);
}

GtkWidget *
fsc_figures_page_new (FscWorkspace *workspace)
{
  FscFiguresPage *self = g_object_new (FSC_TYPE_FIGURES_PAGE, NULL);

  self->workspace = workspace;
  /* The view changes with the slice too. */
  fsc_follow (workspace, "view-changed", update, self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_tool_find (workspace->viewports[i], FSC_TYPE_MEASURER), "changed", update,
                self);
  return GTK_WIDGET (self);
}
