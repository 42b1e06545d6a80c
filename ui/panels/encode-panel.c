#include "ui/panels/encode-panel.h"

#include "codec/assess/recommendation.h"
#include "codec/file/ratio-limits.h"
#include "ui/panels/activity-bar.h"
#include "ui/panels/encode-chooser.h"
#include "ui/panels/report-view.h"
#include "ui/resources.h"
#include "ui/study/encode-list.h"
#include "ui/study/store-encode.h"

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
typedef enum
{
  MODE_FRACTAL,
  MODE_DETAIL,
  MODE_BOUNDED,
  MODE_RECOMMENDED,
  MODE_EXACT,
  N_MODES,
} Mode;

/* The stops of the quality slider, from the smallest file. */
static const double ratios[] = { 100, 80, 60, 50, 40, 30, 25, 20, 15, 12, 10, 8, 7, 6, 5, 4, 3, 2 };
static const double bounds[] = { 64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1, 0 };

struct _FscEncodePanel
{
  GtkBox parent;
  GtkWidget *choices_box, *modes_box, *quality_box, *more_expander;
  GtkRange *quality_slider;
  GtkLabel *mode_label, *quality_label, *warning_label;
  GtkToggleButton *mode_buttons[N_MODES];
  GtkButton *encode_button;
  GtkComboBox *bound_combo, *method_combo, *effort_combo, *range_combo, *step_combo, *domain_combo;
  FscActivityBar *encode_activity;
  FscEncodeChooser *encode_chooser;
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

/* The other methods have one mode. */
static Mode
get_mode (FscEncodePanel *self)
{
  if (gtk_combo_box_get_active (self->method_combo) != METHOD_QUADTREE)
    return MODE_FRACTAL;
  return g_settings_get_enum (self->workspace->settings, "encode-mode");
}

static void
add_window (FscEncodeOptions *options, const FscVoi *window)
{
  options->windows[options->n_windows++] = (FscGreyWindow){ window->centre, window->width };
}

/* No window stands for the file's own, which takes in its VOI LUTs and its curved windows. */
static void
set_bound (FscEncodePanel *self, FscEncodeOptions *options)
{
  FscWorkspace *workspace = self->workspace;
  g_autofree char *kind = g_settings_get_string (workspace->settings, "encode-bound");
  const FscSlice *slice = workspace->model->slice;

  options->bounded = g_str_equal (kind, "values");
  options->grey_bounded = !options->bounded;
  if (options->bounded)
    options->max_error = g_settings_get_int (workspace->settings, "encode-max-error");
  else
    options->max_grey_error = g_settings_get_int (workspace->settings, "encode-max-grey-error");
  if (options->bounded || !slice)
    return;

  FscDisplay display = fsc_view_state_get_display (workspace->view);
  const char *modality = fsc_meta_get_text (fsc_slice_get_image (slice)->meta, FSC_TEXT_MODALITY);

  if (g_str_equal (kind, "presets"))
    for (int i = 0; g_strcmp0 (modality, "CT") == 0 && i < FSC_N_CT_PRESETS; i++)
      add_window (options, &fsc_ct_presets[i].window);
  else if (display.voi_lut == 0 && display.window.function != FSC_VOI_SIGMOID)
    add_window (options, &display.window);
}

static FscEncodeOptions
get_options (FscEncodePanel *self)
{
  GSettings *settings = self->workspace->settings;
  int method = gtk_combo_box_get_active (self->method_combo);
  Mode mode = get_mode (self);
  /* A method that cannot protect a region must refuse, and not pass over it. */
  FscEncodeOptions options = {
    .codec = method == METHOD_STACK ? FSC_CODEC_STACK : FSC_CODEC_FRACTAL,
    .detail = mode == MODE_DETAIL,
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
  else if (mode == MODE_BOUNDED)
    set_bound (self, &options);
  else if (mode == MODE_FRACTAL || mode == MODE_DETAIL)
    options.target
        = (FscTarget){ FSC_TARGET_RATIO, g_settings_get_double (settings, "encode-ratio") };
  return options;
}

static gboolean
has_bound (const FscEncodeOptions *options)
{
  return options->bounded || options->grey_bounded;
}

static int
get_bound (const FscEncodeOptions *options)
{
  return options->grey_bounded ? options->max_grey_error : options->max_error;
}

/* The slider's value, from 0 for the smallest file to 1 for the most faithful. */
static double
get_quality (const FscEncodeOptions *options)
{
  const double *stops = has_bound (options) ? bounds : ratios;
  int last = (has_bound (options) ? G_N_ELEMENTS (bounds) : G_N_ELEMENTS (ratios)) - 1, stop = 0;

  while (stop < last
         && stops[stop] > (has_bound (options) ? get_bound (options) : options->target.value))
    stop++;
  return (double)stop / last;
}

static char *
describe_quality (const FscEncodeOptions *options, const FscMeta *meta)
{
  if (options->preset != FSC_PRESET_NONE)
    return g_strdup ("Set by the preset");
  if (!has_bound (options))
    return g_strdup_printf ("%g:1", options->target.value);
  return fsc_setting_name (&(FscSetting){ .options = *options }, 0, meta);
}

static char *
describe_mode (Mode mode, FscStoreItem *item, const FscMeta *meta)
{
  static const char *const purposes[] = {
    [MODE_FRACTAL] = "Maps alone, for browsing and teaching.",
    [MODE_DETAIL] = "Keeps fine structure and texture.",
    [MODE_BOUNDED] = "No pixel moves more than you allow.",
    [MODE_EXACT] = "Keeps the series’ files in one archive, and gives them back byte for byte.",
  };
  const FscKeptEncode *current = fsc_encode_list_get_current (item);
  FscRecommendation recommendation = fsc_recommendation_make (meta);

  if (mode != MODE_RECOMMENDED)
    return g_strdup (purposes[mode]);
  return g_strdup (current && current->reason ? current->reason : recommendation.reason);
}

/* Of the encoding that is there, or else of the one that the choices would give. */
static char *
make_warning (const FscStoreItem *item, Mode mode, const FscEncodeOptions *options,
              const FscMeta *meta)
{
  const FscReport *report = item->report;

  if (!report
      && (!item->pair.original || mode == MODE_RECOMMENDED || mode == MODE_EXACT
          || (options->bounded && options->max_error == 0)))
    return NULL;
  /* Where only the encode can tell the ratio, warn of what holds at any. */
  if (!report)
    return fsc_ratio_limit_warn (meta, fmax (options->target.value, 1));
  if (!report->context)
    return fsc_ratio_limit_warn_of_file (meta, &report->info);

  GString *all = g_string_new (NULL);

  for (guint i = 0; i < report->notices->len; i++)
    g_string_append_printf (all, "%s%s", i > 0 ? "\n\n" : "", (char *)report->notices->pdata[i]);
  return g_string_free (all, all->len == 0);
}

static void
update (FscEncodePanel *self)
{
  FscStoreItem *item = self->workspace->model->item;

  gtk_toggle_button_set_active (
      self->mode_buttons[g_settings_get_enum (self->workspace->settings, "encode-mode")], TRUE);
  if (!item)
    return;

  const FscMeta *meta = fsc_series_get_meta (fsc_store_item_get_series (item), 0);
  FscEncodeOptions options = get_options (self);
  int method = gtk_combo_box_get_active (self->method_combo);
  Mode mode = get_mode (self);
  g_autofree char *purpose = describe_mode (mode, item, meta);
  g_autofree char *quality = describe_quality (&options, meta);
  g_autofree char *warning = make_warning (item, mode, &options, meta);
  gboolean is_preset = options.preset != FSC_PRESET_NONE;

  gtk_label_set_text (self->mode_label, purpose);
  gtk_button_set_label (self->encode_button,
                        mode == MODE_EXACT ? "_Archive the Files…" : "_Encode");
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->encode_button),
                               mode == MODE_EXACT
                                   ? "Write the archive, and check it (Ctrl+E)"
                                   : "Encode the series, and watch it decode (Ctrl+E)");
  gtk_widget_set_visible (GTK_WIDGET (self->mode_label), method == METHOD_QUADTREE);
  gtk_widget_set_visible (GTK_WIDGET (self->bound_combo), mode == MODE_BOUNDED);
  gtk_widget_set_visible (self->quality_box, mode != MODE_RECOMMENDED && mode != MODE_EXACT);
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
  if (get_mode (self) == MODE_EXACT)
    g_action_group_activate_action (G_ACTION_GROUP (self->workspace->window), "archive-series",
                                    NULL);
  else
    fsc_store_encode (self->workspace->store, self->workspace->model->item, &options,
                      get_mode (self) == MODE_RECOMMENDED);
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
  update (self);
  stop_waiting (self);
  if (get_mode (self) != MODE_EXACT
      && g_action_group_get_action_enabled (G_ACTION_GROUP (self->workspace->window), "encode"))
    self->rest_timer = g_timeout_add (REST_MS, on_rest, self);
}

/* A region may be drawn before the first encode, or beside a file that was opened. */
static void
on_protect_changed (FscEncodePanel *self, FscStoreItem *item)
{
  const FscKeptEncode *current = fsc_encode_list_get_current (item);

  if (item == self->workspace->model->item
      && ((current && current->made_here) || fsc_store_is_encoding (self->workspace->store, item)))
    on_choice_changed (self);
}

/* Radio buttons cannot share an action: the one that goes off would activate it too. */
static void
on_mode_toggled (FscEncodePanel *self, GtkToggleButton *button)
{
  for (int mode = 0; self->workspace && mode < N_MODES; mode++)
    if (button == self->mode_buttons[mode] && gtk_toggle_button_get_active (button)
        && mode != g_settings_get_enum (self->workspace->settings, "encode-mode"))
      g_settings_set_enum (self->workspace->settings, "encode-mode", mode);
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

  if (has_bound (&options) && bound != get_bound (&options))
    g_settings_set_int (settings,
                        options.grey_bounded ? "encode-max-grey-error" : "encode-max-error", bound);
  if (!has_bound (&options) && ratio != options.target.value)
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
  static const char *const mode_ids[N_MODES]
      = { "fractal_button", "detail_button", "bounded_button", "recommended_button",
          "exact_button" };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_encode_panel_dispose;
  g_type_ensure (FSC_TYPE_ACTIVITY_BAR);
  g_type_ensure (FSC_TYPE_ENCODE_CHOOSER);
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
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, mode_label);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, bound_combo);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, encode_button);
  gtk_widget_class_bind_template_child (widget_class, FscEncodePanel, encode_chooser);
  for (int mode = 0; mode < N_MODES; mode++)
    gtk_widget_class_bind_template_child_full (widget_class, mode_ids[mode], FALSE,
                                               G_STRUCT_OFFSET (FscEncodePanel, mode_buttons)
                                                   + mode * sizeof (gpointer));
  gtk_widget_class_bind_template_callback (widget_class, on_mode_toggled);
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
  fsc_encode_chooser_bind (self->encode_chooser, workspace);
  fsc_report_view_bind (self->report_view, workspace);
  g_settings_bind (workspace->settings, "encode-effort", self->effort_combo, "active-id",
                   G_SETTINGS_BIND_DEFAULT);
  g_settings_bind (workspace->settings, "encode-bound", self->bound_combo, "active-id",
                   G_SETTINGS_BIND_DEFAULT);
  fsc_follow (workspace->settings, "changed", on_setting_changed, self);
  fsc_follow (workspace->store, "protect-changed", on_protect_changed, self);
  fsc_follow (workspace, "series-changed", stop_waiting, self);
  fsc_follow (workspace, "report-changed", update, self);
  update (self);
}
