#include "ui/panels/encode-panel.h"

#include "codec/file/guidance.h"
#include "ui/panels/activity-bar.h"
#include "ui/panels/report-view.h"
#include "ui/resources.h"
#include "ui/study/units.h"

#include <math.h>

/* An encode begins this long after the last change of a choice. */
#define REST_MS 100

/* An encode that ends sooner than this shows no progress. */
#define PATIENCE_MS 300

/* In the order of the method list, and of the setting "encode-mode". */
enum
{
  METHOD_QUADTREE,
  METHOD_PAPER,
  METHOD_CMU,
  METHOD_STACK
};
enum
{
  MODE_FRACTAL,
  MODE_DETAIL,
  MODE_BOUNDED
};

/* The stops of the quality slider, from the smallest file. */
static const double ratios[] = { 100, 80, 60, 50, 40, 30, 25, 20, 15, 12, 10, 8, 7, 6, 5, 4, 3, 2 };
static const double bounds[] = { 64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1, 0 };

struct _FscEncodePanel
{
  GtkBox parent;
  GtkWidget *choices_box, *modes_box, *quality_box, *more_expander;
  GtkRange *quality_slider;
  GtkLabel *quality_label, *warning_label;
  GtkComboBox *method_combo, *effort_combo, *range_combo, *step_combo, *domain_combo;
  FscActivityBar *encode_activity;
  FscReportView *report_view;
  FscWorkspace *workspace; /* outlives it */
  guint rest_timer;
};

G_DEFINE_FINAL_TYPE (FscEncodePanel, fsc_encode_panel, GTK_TYPE_BOX)

static int
get_number (GtkComboBox *combo)
{
  return g_ascii_strtoll (gtk_combo_box_get_active_id (combo), NULL, 10);
}

static FscEncodeOptions
get_options (FscEncodePanel *self)
{
  GSettings *settings = self->workspace->settings;
  int method = gtk_combo_box_get_active (self->method_combo);
  int mode
      = method == METHOD_QUADTREE ? g_settings_get_enum (settings, "encode-mode") : MODE_FRACTAL;
  /* A method that cannot protect a region must refuse, and not pass over it. */
  FscEncodeOptions options = {
    .codec = method == METHOD_STACK ? FSC_CODEC_STACK : FSC_CODEC_FRACTAL,
    .detail = mode == MODE_DETAIL,
    .bounded = mode == MODE_BOUNDED,
    .protect = fsc_viewport_model_get_protect (self->workspace->model),
    .fall_back = TRUE,
  };

  if (method != METHOD_STACK)
    options.effort = g_settings_get_enum (settings, "encode-effort");
  if (method == METHOD_PAPER || method == METHOD_CMU)
    {
      options.preset = method == METHOD_PAPER ? FSC_PRESET_PAPER : FSC_PRESET_CMU;
      options.range = get_number (self->range_combo);
      options.step = method == METHOD_PAPER ? get_number (self->step_combo) : 0;
      options.domain = method == METHOD_CMU ? options.range * get_number (self->domain_combo) : 0;
    }
  else if (options.bounded)
    options.max_error = g_settings_get_int (settings, "encode-max-error");
  else
    options.target
        = (FscTarget){ FSC_TARGET_RATIO, g_settings_get_double (settings, "encode-ratio") };
  return options;
}

/* The slider's value, from 0 for the smallest file to 1 for the most faithful. */
static double
get_quality (const FscEncodeOptions *options)
{
  const double *stops = options->bounded ? bounds : ratios;
  int last = (options->bounded ? G_N_ELEMENTS (bounds) : G_N_ELEMENTS (ratios)) - 1, stop = 0;

  while (stop < last
         && stops[stop] > (options->bounded ? options->max_error : options->target.value))
    stop++;
  return (double)stop / last;
}

static char *
describe_quality (const FscEncodeOptions *options, const FscMeta *meta)
{
  g_autofree char *bound = fsc_amount_describe (meta, options->max_error);

  if (options->preset != FSC_PRESET_NONE)
    return g_strdup ("Set by the preset");
  if (!options->bounded)
    return g_strdup_printf ("%g:1", options->target.value);
  return options->max_error > 0 ? g_strconcat ("Within ", bound, NULL) : g_strdup ("Lossless");
}

/* Of the encoding that is there, or else of the one that the choices would give. */
static char *
make_warning (const FscStoreItem *item, const FscEncodeOptions *options, const FscMeta *meta)
{
  const FscReport *report = item->report;

  if (!report && (!item->pair.original || (options->bounded && options->max_error == 0)))
    return NULL;
  /* Where only the encode can tell the ratio, warn of what holds at any. */
  if (!report)
    return fsc_guidance_warn (meta, fmax (options->target.value, 1));
  if (!report->context)
    return fsc_guidance_warn_of_file (meta, &report->info);

  GString *all = g_string_new (NULL);

  for (guint i = 0; i < report->notices->len; i++)
    g_string_append_printf (all, "%s%s", i > 0 ? "\n\n" : "", (char *)report->notices->pdata[i]);
  return g_string_free (all, all->len == 0);
}

static void
update (FscEncodePanel *self)
{
  const FscStoreItem *item = self->workspace->model->item;

  if (!item)
    return;

  const FscMeta *meta = fsc_series_get_meta (fsc_store_item_get_series (item), 0);
  FscEncodeOptions options = get_options (self);
  int method = gtk_combo_box_get_active (self->method_combo);
  g_autofree char *quality = describe_quality (&options, meta);
  g_autofree char *warning = make_warning (item, &options, meta);
  gboolean is_preset = options.preset != FSC_PRESET_NONE;

  gtk_range_set_value (self->quality_slider, get_quality (&options));
  gtk_label_set_text (self->quality_label, quality);
  gtk_label_set_text (self->warning_label, warning ? warning : "");
  gtk_widget_set_visible (GTK_WIDGET (self->warning_label), warning != NULL);
  gtk_widget_set_visible (self->choices_box, item->pair.original != NULL);
  gtk_widget_set_visible (self->more_expander, item->pair.original != NULL);
  gtk_widget_set_sensitive (self->modes_box, method == METHOD_QUADTREE);
  gtk_widget_set_sensitive (self->quality_box, !is_preset);
  gtk_widget_set_visible (GTK_WIDGET (self->effort_combo), method != METHOD_STACK);
  gtk_widget_set_visible (GTK_WIDGET (self->range_combo), is_preset);
  gtk_widget_set_visible (GTK_WIDGET (self->step_combo), method == METHOD_PAPER);
  gtk_widget_set_visible (GTK_WIDGET (self->domain_combo), method == METHOD_CMU);
}

static void
stop_waiting (FscEncodePanel *self)
{
  g_clear_handle_id (&self->rest_timer, g_source_remove);
}

void
fsc_encode_panel_encode (FscEncodePanel *self)
{
  FscEncodeOptions options = get_options (self);

  stop_waiting (self);
  fsc_store_encode (self->workspace->store, self->workspace->model->item, &options);
}

static gboolean
on_rest (gpointer data)
{
  fsc_encode_panel_encode (data);
  return G_SOURCE_REMOVE;
}

static void
on_choice_changed (FscEncodePanel *self)
{
  const FscStoreItem *item = self->workspace->model->item;

  update (self);
  stop_waiting (self);
  if (item
      && ((item->report && item->report->context)
          || fsc_store_is_encoding (self->workspace->store, item)))
    self->rest_timer = g_timeout_add (REST_MS, on_rest, self);
}

static void
on_setting_changed (FscEncodePanel *self, const char *key)
{
  if (!g_str_has_prefix (key, "encode-"))
    return;
  /* The settings are shared, and a change in one window must not set the others to work. */
  if (gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()))
      == GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))))
    on_choice_changed (self);
  else
    update (self);
}

static gboolean
on_slider_moved (FscEncodePanel *self, GtkScrollType scroll, double value)
{
  GSettings *settings = self->workspace->settings;
  FscEncodeOptions options = get_options (self);
  int bound = bounds[lround (CLAMP (value, 0, 1) * (G_N_ELEMENTS (bounds) - 1))];
  double ratio = ratios[lround (CLAMP (value, 0, 1) * (G_N_ELEMENTS (ratios) - 1))];

  if (options.bounded && bound != options.max_error)
    g_settings_set_int (settings, "encode-max-error", bound);
  if (!options.bounded && ratio != options.target.value)
    g_settings_set_double (settings, "encode-ratio", ratio);
  return TRUE;
}

static void
fsc_encode_panel_dispose (GObject *object)
{
  stop_waiting (FSC_ENCODE_PANEL (object));
  G_OBJECT_CLASS (fsc_encode_panel_parent_class)->dispose (object);
}

static void
fsc_encode_panel_class_init (FscEncodePanelClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_encode_panel_dispose;
  g_type_ensure (FSC_TYPE_ACTIVITY_BAR);
  g_type_ensure (FSC_TYPE_REPORT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("encode-panel"));
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, choices_box);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, modes_box);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, quality_box);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, more_expander);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, quality_slider);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, quality_label);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, warning_label);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, method_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, effort_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, range_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, step_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, domain_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, encode_activity);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, report_view);
  gtk_widget_class_bind_template_callback (widget_class, on_choice_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_slider_moved);
}

static void
fsc_encode_panel_init (FscEncodePanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_encode_panel_bind (FscEncodePanel *self, FscWorkspace *workspace)
{
  self->workspace = workspace;

  fsc_activity_bar_bind (self->encode_activity, workspace->store->jobs, FSC_JOB_ENCODE,
                         PATIENCE_MS);
  fsc_report_view_bind (self->report_view, workspace);
  g_settings_bind (workspace->settings, "encode-effort", self->effort_combo, "active-id",
                   G_SETTINGS_BIND_DEFAULT);
  fsc_follow (workspace->settings, "changed", on_setting_changed, self);
  fsc_follow (workspace->store, "protect-changed", on_choice_changed, self);
  fsc_follow (workspace, "series-changed", stop_waiting, self);
  fsc_follow (workspace, "report-changed", update, self);
}
