#include "ui/panels/slice-figures.h"

#include "codec/analysis/rescale.h"
#include "ui/study/presets.h"
#include "ui/tools/measurer.h"

#include <math.h>

#define KEY "fsc-slice-figures"

typedef struct
{
  GtkWidget *widget;
  FscWorkspace *workspace; /* outlives the widget */
  gboolean in_full;
  FscSliceFiguresFunc func;
  FscJob *job;
  FscSliceFigures *shown; /* or NULL */
} Watch;

static void
figures_clear (gpointer data)
{
  fsc_slice_unref (((FscSliceFigures *)data)->slice);
}

static void
figures_unref (gpointer data)
{
  g_rc_box_release_full (data, figures_clear);
}

static gboolean
measure (gpointer data, const FscProgress *progress, GError **error)
{
  FscSliceFigures *figures = data;
  const FscImage *original = figures->slice->original, *other = figures->slice->reconstruction;
  g_autofree guint8 *levels
      = fsc_display_make_table (&figures->display, &original->shape, original->meta);

  for (int part = 0; part < (figures->region.width > 0 ? 2 : 1); part++)
    {
      const FscRect *region = part ? &figures->region : NULL;
      FscFidelity fidelity = { 0 };

      if (!fsc_fidelity_add_pair (&fidelity, original, other, region, &figures->display,
                                  figures->context, error)
          || (figures->in_full
              && !fsc_figures_add_pair (&figures->figures[part], original, other, region, levels,
                                        figures->context, error)))
        return FALSE;
      figures->headlines[part] = fsc_fidelity_get_headline (&fidelity);
    }
  return TRUE;
}

static void
show (Watch *watch, FscSliceFigures *figures)
{
  g_clear_pointer (&watch->shown, figures_unref);
  watch->shown = figures ? g_rc_box_acquire (figures) : NULL;
  watch->func (watch->widget, figures);
}

static gboolean
is_shown (const Watch *watch, const FscSliceFigures *wanted)
{
  const FscSliceFigures *shown = watch->shown;

  return shown && shown->slice == wanted->slice
         && fsc_display_is_same (&shown->display, &wanted->display)
         && memcmp (&shown->region, &wanted->region, sizeof shown->region) == 0;
}

static void update (GtkWidget *widget);

static void
measure_done (gpointer owner, gpointer data, const GError *error)
{
  Watch *watch = owner;

  show (watch, error ? NULL : data);
  if (error)
    fsc_workspace_show_message (watch->workspace, GTK_MESSAGE_ERROR, error->message);
  else
    update (watch->widget);
}

/* While one measurement runs, changes wait for it: a drag of the window starts few. */
static void
update (GtkWidget *widget)
{
  static const FscJobKind kind = { measure, measure_done, figures_unref };
  Watch *watch = g_object_get_data (G_OBJECT (widget), KEY);

  if (!watch || watch->job || !gtk_widget_get_mapped (widget))
    return;

  FscWorkspace *workspace = watch->workspace;
  FscRect region = fsc_measurer_get_region (fsc_tool_find (workspace->viewport, FSC_TYPE_MEASURER));
  FscSliceFigures wanted = {
    workspace->model->slice,
    fsc_view_state_get_display (workspace->view),
    watch->in_full && region.width > 0 && region.height > 0 ? region : (FscRect){ 0 },
    fsc_store_get_context (workspace->store),
    watch->in_full,
  };

  if (!wanted.slice || !wanted.slice->original || !wanted.slice->reconstruction)
    show (watch, NULL);
  else if (!is_shown (watch, &wanted))
    {
      fsc_slice_ref (wanted.slice);
      fsc_job_start (&watch->job, &kind, watch, g_rc_box_dup (sizeof wanted, &wanted));
    }
}

static void
on_destroy (GtkWidget *widget)
{
  g_autofree Watch *watch = g_object_steal_data (G_OBJECT (widget), KEY);

  if (!watch)
    return;
  fsc_job_cancel (&watch->job);
  g_clear_pointer (&watch->shown, figures_unref);
}

void
fsc_slice_figures_watch (GtkWidget *widget, FscWorkspace *workspace, gboolean in_full,
                         FscSliceFiguresFunc func)
{
  g_object_set_data (G_OBJECT (widget), KEY,
                     g_memdup2 (&(Watch){ widget, workspace, in_full, func }, sizeof (Watch)));
  g_signal_connect_after (widget, "map", G_CALLBACK (update), NULL);
  g_signal_connect (widget, "destroy", G_CALLBACK (on_destroy), NULL);
  /* The view changes with the slice too. */
  fsc_follow (workspace, "view-changed", update, widget);
  for (int i = 0; in_full && i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (fsc_tool_find (workspace->viewports[i], FSC_TYPE_MEASURER), "changed", update,
                widget);
}

char *
fsc_slice_figures_format (const FscSliceFigures *figures, int part, FscHeadlineFigure which)
{
  const FscHeadline *headline = &figures->headlines[part];
  g_autofree char *error = fsc_headline_format_error (
      which == FSC_HEADLINE_RMS_ERROR ? headline->rms_error : headline->largest_error);

  if (which == FSC_HEADLINE_SSIM)
    return g_strdup_printf ("%.4f", headline->windowed_ssim);
  if (which != FSC_HEADLINE_PSNR)
    return g_strjoin (" ", error, fsc_rescale_get_units (figures->slice->original->meta), NULL);
  return isinf (headline->windowed_psnr) ? g_strdup ("Same")
                                         : g_strdup_printf ("%.1f dB", headline->windowed_psnr);
}

char *
fsc_slice_figures_describe (const FscSliceFigures *figures, const FscStoreItem *item)
{
  g_autofree char *area = fsc_headline_describe_area (&figures->headlines[0]);
  gboolean has_reference = item && item->reference;

  return g_strdup_printf ("Of this slice%s%s, over %s. PSNR and SSIM are in this window.",
                          has_reference ? " against " : "", has_reference ? item->names[0] : "",
                          area);
}
