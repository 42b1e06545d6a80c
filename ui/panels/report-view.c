#include "ui/panels/report-view.h"

#include "ui/panels/share-bar.h"
#include "ui/panels/slice-figures.h"
#include "ui/resources.h"
#include "ui/study/encode-list.h"
#include "ui/study/units.h"

#define UNKNOWN "–"

struct _FscReportView
{
  GtkBox parent;
  GtkLabel *rms_label, *error_label, *psnr_label, *ssim_label, *ratio_label, *size_label;
  GtkLabel *scope_label, *series_label;
  GtkWidget *shares_box;
  FscShareBar *share_bar;
  GtkLabel *maps_label, *cosines_label, *bounded_label, *rest_label, *area_label;
  FscWorkspace *workspace; /* outlives it */
};

G_DEFINE_FINAL_TYPE (FscReportView, fsc_report_view, GTK_TYPE_BOX)

/* Takes `text`, which is NULL where it is unknown. */
static void
take_text (GtkLabel *label, char *text)
{
  gtk_label_set_text (label, text ? text : UNKNOWN);
  g_free (text);
}

static void
show_slice (GtkWidget *widget, const FscSliceFigures *figures)
{
  FscReportView *self = FSC_REPORT_VIEW (widget);
  const FscStoreItem *item = self->workspace->model->item;
  GtkLabel *labels[FSC_N_HEADLINE_FIGURES]
      = { self->rms_label, self->error_label, self->psnr_label, self->ssim_label };

  for (int i = 0; i < FSC_N_HEADLINE_FIGURES; i++)
    take_text (labels[i], figures ? fsc_slice_figures_format (figures, 0, i) : NULL);
  take_text (self->scope_label,
             figures ? fsc_slice_figures_describe (figures, item)
                     : g_strdup ("Pair this file with its original to measure its errors."));
  gtk_widget_set_visible (GTK_WIDGET (self->scope_label), figures || !item || !item->pair.original);
}

static char *
describe_series (const FscViewportModel *model)
{
  FscStoreItem *item = model->item;
  const FscReport *report = item->report;
  const FscMeta *meta = fsc_series_get_meta (fsc_store_item_get_series (item), 0);
  FscSetting setting;

  if (fsc_encode_list_is_previewing (item)
      && !fsc_encode_list_get_shown (item, model->cut).is_preview)
    return g_strdup ("This plane crosses too many slices for a preview. It shows the new setting "
                     "once the series is encoded.");
  if (!fsc_encode_list_get_setting (item, &setting))
    return g_strdup (item->names[1] ? item->names[1] : "");

  g_autofree char *settings = fsc_setting_describe (&setting, meta);
  g_autofree char *error = report ? fsc_amount_describe (meta, report->info.largest_error) : NULL;
  GString *text = g_string_new (NULL);

  g_string_printf (text, "Settings: %s.", settings);
  if (report && report->info.largest_error > 0)
    g_string_append_printf (text, " No pixel of the series moved more than %s.", error);
  if (report && report->context)
    g_string_append_printf (text, " Encoded in %.*f s (%s).", report->seconds < 1 ? 2 : 1,
                            report->seconds, fsc_backend_get_title (report->context));
  return g_string_free (text, FALSE);
}

static void
show_shares (FscReportView *self, const FscCodeSummary *summary)
{
  static const char *const names[] = { "Maps", "DCT", "Error bound", "Tree, means" };
  GtkLabel *labels[]
      = { self->maps_label, self->cosines_label, self->bounded_label, self->rest_label };
  double shares[FSC_N_SHARES]
      = { summary->map_bytes, summary->cosine_bytes, summary->bounded_bytes, summary->frame_bytes };
  double total = 0;
  /* Under a bound alone, the bytes have one use. */
  gboolean is_divided = summary->map_bytes + summary->cosine_bytes > 0;

  for (int i = 0; i < FSC_N_SHARES; i++)
    total += shares[i];
  gtk_widget_set_visible (self->shares_box, is_divided);
  if (!is_divided)
    return;
  for (int i = 0; i < FSC_N_SHARES; i++)
    {
      shares[i] /= total;
      take_text (labels[i], g_strdup_printf ("%s %.0f%%", names[i], 100 * shares[i]));
    }
  fsc_share_bar_set_shares (self->share_bar, shares);
  take_text (self->area_label,
             g_strdup_printf ("Maps draw %.0f%% of the area.", 100 * summary->map_share));
}

/* A preview and JPEG 2000 have no file, but their pixels know their ratio. */
static double
get_ratio (const FscViewportModel *model)
{
  const FscImage *image = model->slice ? model->slice->reconstruction : NULL;
  const GArray *steps = fsc_meta_or_default (image ? image->meta : NULL)->lossy_steps;
  FscArchive *archive = fsc_store_item_get_archive (model->item);

  if (archive)
    return fsc_archive_get_info (archive)->ratio;
  return image && steps->len > 0 ? g_array_index (steps, FscLossyStep, steps->len - 1).ratio : 0;
}

static void
update (FscReportView *self)
{
  FscStoreItem *item = self->workspace->model->item;

  gtk_widget_set_visible (GTK_WIDGET (self), item && item->pair.reconstruction);
  if (!item || !item->pair.reconstruction)
    return;

  FscArchive *archive = fsc_store_item_get_archive (item);
  double ratio = get_ratio (self->workspace->model);

  take_text (self->ratio_label, ratio > 0 ? g_strdup_printf ("%.1f:1", ratio) : NULL);
  take_text (self->size_label,
             archive ? g_format_size (fsc_archive_get_info (archive)->bytes) : NULL);
  take_text (self->series_label, describe_series (self->workspace->model));
  show_shares (self, item->report ? &item->report->summary : &(FscCodeSummary){ 0 });
}

static void
fsc_report_view_class_init (FscReportViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (FSC_TYPE_SHARE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("report-view"));
  gtk_widget_class_bind_template_child (widget_class, FscReportView, rms_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, error_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, psnr_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, ssim_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, ratio_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, size_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, scope_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, series_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, shares_box);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, share_bar);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, maps_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, cosines_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, bounded_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, rest_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, area_label);
}

static void
fsc_report_view_init (FscReportView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_report_view_bind (FscReportView *self, FscWorkspace *workspace)
{
  self->workspace = workspace;
  fsc_follow (workspace, "report-changed", update, self);
  fsc_follow (workspace, "slice-changed", update, self);
  fsc_slice_figures_watch (GTK_WIDGET (self), workspace, FALSE, show_slice);
}
