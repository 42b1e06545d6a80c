#include "ui/panels/report-view.h"

#include "ui/panels/share-bar.h"
#include "ui/resources.h"
#include "ui/study/units.h"

#include <math.h>

#define UNKNOWN "–"

struct _FscReportView
{
  GtkBox parent;
  GtkLabel *ratio_label, *size_label, *psnr_label, *error_label, *time_label, *encoder_label;
  GtkWidget *shares_box;
  FscShareBar *share_bar;
  GtkLabel *maps_label, *cosines_label, *bounded_label, *rest_label, *area_label;
};

G_DEFINE_FINAL_TYPE (FscReportView, fsc_report_view, GTK_TYPE_BOX)

static void G_GNUC_PRINTF (2, 3) print (GtkLabel *label, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *text = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  gtk_label_set_text (label, text);
}

static void
show_figures (FscReportView *self, const FscReport *report, const FscMeta *meta)
{
  g_autofree char *size = g_format_size (report->info.bytes);
  g_autofree char *error = fsc_amount_describe (meta, report->info.largest_error);

  print (self->ratio_label, "%.1f:1", report->info.ratio);
  gtk_label_set_text (self->size_label, size);
  gtk_label_set_text (self->error_label, error);
  if (report->info.largest_error == 0)
    gtk_label_set_text (self->psnr_label, "Lossless");
  else if (report->difference.samples > 0)
    print (self->psnr_label, "%.1f dB", fsc_difference_get_psnr (&report->difference));
  else
    gtk_label_set_text (self->psnr_label, UNKNOWN);

  if (!report->context)
    gtk_label_set_text (self->time_label, UNKNOWN);
  else if (report->seconds < 1)
    print (self->time_label, "%.0f ms", report->seconds * 1000);
  else
    print (self->time_label, "%.1f s", report->seconds);
  gtk_label_set_text (self->encoder_label,
                      report->context ? fsc_backend_get_title (report->context) : UNKNOWN);
}

static void
show_shares (FscReportView *self, const FscCodeSummary *summary)
{
  static const char *const names[]
      = { "Maps", "DCT coefficients", "Error bound", "Tree and means" };
  GtkLabel *labels[]
      = { self->maps_label, self->cosines_label, self->bounded_label, self->rest_label };
  double shares[FSC_N_SHARES]
      = { summary->map_bytes, summary->cosine_bytes, summary->bounded_bytes, summary->frame_bytes };
  double total = 0;

  for (int i = 0; i < FSC_N_SHARES; i++)
    total += shares[i];
  gtk_widget_set_visible (self->shares_box, total > 0);
  if (total <= 0)
    return;
  for (int i = 0; i < FSC_N_SHARES; i++)
    {
      shares[i] /= total;
      print (labels[i], "%s %.0f%%", names[i], 100 * shares[i]);
    }
  fsc_share_bar_set_shares (self->share_bar, shares);
  print (self->area_label, "Maps draw %.0f%% of the area.", 100 * summary->map_share);
}

static void
on_report_changed (FscReportView *self, FscWorkspace *workspace)
{
  const FscStoreItem *item = workspace->model->item;

  gtk_widget_set_visible (GTK_WIDGET (self), item && item->report);
  if (!item || !item->report)
    return;
  show_figures (self, item->report, fsc_series_get_meta (fsc_store_item_get_series (item), 0));
  show_shares (self, &item->report->summary);
}

static void
fsc_report_view_class_init (FscReportViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  g_type_ensure (FSC_TYPE_SHARE_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("report-view"));
  gtk_widget_class_bind_template_child (widget_class, FscReportView, ratio_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, size_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, psnr_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, error_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, time_label);
  gtk_widget_class_bind_template_child (widget_class, FscReportView, encoder_label);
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
  fsc_follow (workspace, "report-changed", on_report_changed, self);
}
