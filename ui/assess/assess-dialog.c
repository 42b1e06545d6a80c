#include "ui/assess/assess-dialog.h"

#include "codec/assess/assessment-file.h"
#include "codec/assess/assessment-text.h"
#include "codec/assess/chart.h"
#include "ui/panels/activity-bar.h"
#include "ui/resources.h"
#include "ui/window/file-dialog.h"

#define JOB_TITLE "Assessing"
#define RATIOS_KEY "assess-ratios"
#define LEGEND_HEIGHT 28
#define CHART_GAP 10
#define GROUP_GAP 6

struct _FscAssessDialog
{
  GtkWindow parent;
  GtkEntry *ratios_entry;
  GtkWidget *start_button, *save_box, *csv_button, *result_box, *charts;
  GtkToggleButton *patient_check;
  GtkLabel *scope_label, *outcome_label, *status_label, *limits_label;
  GtkGrid *table;
  FscActivityBar *activity;

  FscWorkspace *workspace; /* outlives it */
  FscJobQueue *jobs;
  FscSeries *series;
  FscAssessOptions options;
  FscAssessment *assessment; /* or NULL */
  const char *ending;        /* of the file that is being chosen */
};

G_DEFINE_FINAL_TYPE (FscAssessDialog, fsc_assess_dialog, GTK_TYPE_WINDOW)

typedef struct
{
  FscBackendLoader *loader;
  FscSeries *series;
  FscAssessOptions options;
  FscAssessment *assessment;
} Assessing;

static void
assessing_free (gpointer data)
{
  Assessing *assessing = data;

  g_object_unref (assessing->loader);
  fsc_series_unref (assessing->series);
  g_clear_pointer (&assessing->assessment, fsc_assessment_free);
  g_free (assessing);
}

static gboolean
assess_work (gpointer data, const FscProgress *progress, GError **error)
{
  Assessing *assessing = data;
  FscContext *context = fsc_backend_loader_wait (assessing->loader, progress, error);

  if (context)
    assessing->assessment
        = fsc_assessment_new (assessing->series, &assessing->options, context, progress, error);
  return assessing->assessment != NULL;
}

/* NULL takes the last one away. */
static void
show_status (FscAssessDialog *self, const char *text)
{
  gtk_label_set_text (self->status_label, text ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->status_label), text != NULL);
}

/* Line 0 has the headings. */
static void
add_table_line (FscAssessDialog *self, guint line)
{
  const FscAssessmentRow *row = line ? fsc_assessment_get_row (self->assessment, line - 1) : NULL;
  gboolean starts_method = row && (line == 1 || row->method != row[-1].method);
  gboolean fails = row && (row->lesions.lost > 0 || row->lesions.leaked > 0);

  for (int column = 0; column < FSC_ASSESSMENT_COLUMNS; column++)
    {
      g_autofree char *text = row ? fsc_assessment_format_cell (row, column)
                                  : fsc_assessment_format_heading (self->assessment, column);
      GtkWidget *label
          = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", column ? 1.0 : 0.0, "margin-top",
                          starts_method ? GROUP_GAP : 0, "visible", TRUE, NULL);

      if (!row || fails)
        gtk_style_context_add_class (gtk_widget_get_style_context (label),
                                     row ? "warning-ink" : "quiet");
      gtk_grid_attach (self->table, label, column, line, 1, 1);
    }
}

static void
assess_done (gpointer owner, gpointer data, const GError *error)
{
  FscAssessDialog *self = owner;

  if (error)
    return;
  g_clear_pointer (&self->assessment, fsc_assessment_free);
  self->assessment = g_steal_pointer (&((Assessing *)data)->assessment);

  const FscAssessment *assessment = self->assessment;
  g_autofree char *scope = fsc_assessment_describe_scope (assessment);
  g_autoptr (GString) outcome = g_string_new (NULL);
  g_autofree char *verdict = fsc_assessment_describe_outcome (assessment);

  g_string_append (outcome, verdict);
  for (guint i = 0; i < assessment->notices->len; i++)
    g_string_append_printf (outcome, "\n%s", (char *)assessment->notices->pdata[i]);
  gtk_label_set_text (self->scope_label, g_strdelimit (scope, "\n", ' '));
  gtk_label_set_text (self->outcome_label, outcome->str);
  while (gtk_grid_get_child_at (self->table, 0, 0))
    gtk_grid_remove_row (self->table, 0);
  for (guint line = 0; line <= assessment->rows->len; line++)
    add_table_line (self, line);
  gtk_widget_show (self->result_box);
  gtk_widget_set_sensitive (self->save_box, TRUE);
  gtk_widget_queue_draw (self->charts);
}

static void
on_start (FscAssessDialog *self)
{
  static const FscJobKind kind = { assess_work, assess_done, assessing_free };
  const char *ratios = gtk_entry_get_text (self->ratios_entry);
  g_autoptr (GError) error = NULL;

  if (!fsc_assess_options_parse_ratios (&self->options, ratios, &error))
    {
      show_status (self, error->message);
      return;
    }

  Assessing assessing = { g_object_ref (self->workspace->store->loader),
                          fsc_series_ref (self->series), self->options };

  show_status (self, NULL);
  g_settings_set_string (self->workspace->settings, RATIOS_KEY, ratios);
  fsc_job_queue_start (self->jobs, JOB_TITLE, &kind, self,
                       g_memdup2 (&assessing, sizeof assessing));
}

static gboolean
on_draw (FscAssessDialog *self, cairo_t *cr, GtkWidget *area)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (area, NULL);
  double width = gtk_widget_get_allocated_width (area);
  double height = (gtk_widget_get_allocated_height (area) - LEGEND_HEIGHT - CHART_GAP) / 2.0;
  GtkStyleContext *style = gtk_widget_get_style_context (area);
  GdkRGBA ink;

  gtk_style_context_get_color (style, gtk_style_context_get_state (style), &ink);
  gdk_cairo_set_source_rgba (cr, &ink);
  fsc_chart_draw_legend (cr, layout, width);
  for (FscChart chart = 0; self->assessment && chart < FSC_N_CHARTS; chart++)
    {
      cairo_save (cr);
      cairo_translate (cr, chart % 2 ? width / 2 : 0,
                       LEGEND_HEIGHT + (chart >= 2 ? height + CHART_GAP : 0));
      fsc_chart_draw (cr, layout, self->assessment, chart, width / 2, height);
      cairo_restore (cr);
    }
  return TRUE;
}

static void
save_chosen (gpointer data, const char *const *paths)
{
  FscAssessDialog *self = data;

  if (!paths[0])
    return;

  /* The chooser has asked about overwriting only the name as it was typed. */
  gboolean as_typed = fsc_assessment_check_name (paths[0], NULL);
  FscOverwrite overwrite = as_typed ? FSC_OVERWRITE_ALLOWED : FSC_OVERWRITE_NEVER;
  g_autofree char *path = g_strconcat (paths[0], as_typed ? "" : self->ending, NULL);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *saved = g_strdup_printf ("Saved %s", name);
  g_auto (GStrv) inputs = fsc_store_list_inputs (self->workspace->store);
  g_autoptr (GError) error = NULL;

  if (fsc_output_check (path, overwrite, (const char *const *)inputs, &error))
    fsc_assessment_save (self->assessment, path, gtk_toggle_button_get_active (self->patient_check),
                         overwrite, &error);
  show_status (self, error ? error->message : saved);
}

static void
on_save (FscAssessDialog *self, GtkWidget *button)
{
  self->ending = button == self->csv_button ? ".csv" : ".pdf";

  g_autofree char *name = g_strconcat ("assessment", self->ending, NULL);

  gtk_file_chooser_set_current_name (fsc_file_dialog_show (GTK_WINDOW (self), "Save the Assessment",
                                                           GTK_FILE_CHOOSER_ACTION_SAVE,
                                                           save_chosen, self),
                                     name);
}

static gboolean
fsc_assess_dialog_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  if (event->keyval != GDK_KEY_Escape)
    return GTK_WIDGET_CLASS (fsc_assess_dialog_parent_class)->key_press_event (widget, event);
  gtk_window_close (GTK_WINDOW (widget));
  return TRUE;
}

static void
fsc_assess_dialog_dispose (GObject *object)
{
  g_object_run_dispose (G_OBJECT (FSC_ASSESS_DIALOG (object)->jobs));
  G_OBJECT_CLASS (fsc_assess_dialog_parent_class)->dispose (object);
}

static void
fsc_assess_dialog_finalize (GObject *object)
{
  FscAssessDialog *self = FSC_ASSESS_DIALOG (object);

  g_object_unref (self->jobs);
  g_clear_pointer (&self->series, fsc_series_unref);
  g_clear_pointer (&self->assessment, fsc_assessment_free);
  G_OBJECT_CLASS (fsc_assess_dialog_parent_class)->finalize (object);
}

static void
fsc_assess_dialog_class_init (FscAssessDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_assess_dialog_dispose;
  G_OBJECT_CLASS (class)->finalize = fsc_assess_dialog_finalize;
  widget_class->key_press_event = fsc_assess_dialog_key_press_event;
  g_type_ensure (FSC_TYPE_ACTIVITY_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("assess-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, ratios_entry);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, start_button);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, save_box);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, csv_button);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, result_box);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, charts);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, patient_check);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, scope_label);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, outcome_label);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, status_label);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, limits_label);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, table);
  gtk_widget_class_bind_template_child (widget_class, FscAssessDialog, activity);
  gtk_widget_class_bind_template_callback (widget_class, on_start);
  gtk_widget_class_bind_template_callback (widget_class, on_draw);
  gtk_widget_class_bind_template_callback (widget_class, on_save);
}

static void
fsc_assess_dialog_init (FscAssessDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_label_set_text (self->limits_label, fsc_assessment_limits);
  self->jobs = g_object_new (FSC_TYPE_JOB_QUEUE, NULL);
  fsc_activity_bar_bind (self->activity, self->jobs, JOB_TITLE, 0);
  fsc_follow (self->jobs, "failed", show_status, self);
}

GtkWidget *
fsc_assess_dialog_new (FscWorkspace *workspace, const FscLesionOptions *lesion)
{
  FscAssessDialog *self
      = g_object_new (FSC_TYPE_ASSESS_DIALOG, "transient-for", workspace->window, NULL);
  FscSeries *series = workspace->model->item->pair.original;
  const FscMeta *meta = fsc_series_get_meta (series, 0);
  FscDisplay display = fsc_view_state_get_display (workspace->view);
  g_autofree char *ratios = g_settings_get_string (workspace->settings, RATIOS_KEY);
  g_autofree char *window = fsc_display_describe (&display, meta);
  g_autofree char *discs = fsc_lesion_options_describe (lesion, meta);
  g_autofree char *plan = g_strdup_printf (
      "Fractal, Detail, Bounded and JPEG 2000 each code this series at these ratios. They are "
      "judged in the window %s, and by lesions of %s.",
      window, discs);

  self->workspace = workspace;
  self->series = fsc_series_ref (series);
  self->options = (FscAssessOptions){ .display = display, .lesion = *lesion };
  gtk_entry_set_text (self->ratios_entry, ratios);
  gtk_label_set_text (self->scope_label, plan);
  gtk_widget_grab_focus (self->start_button);
  return GTK_WIDGET (self);
}
