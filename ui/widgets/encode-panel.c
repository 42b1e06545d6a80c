#include "ui/widgets/encode-panel.h"

#include "codec/file/guidance.h"
#include "ui/model/recipe.h"
#include "ui/resources.h"
#include "ui/widgets/activity-bar.h"
#include "ui/widgets/report-view.h"

/* An encode begins this long after the last change of a choice. */
#define REST_MS 100

struct _FscEncodePanel
{
  GtkBox parent;
  GtkWidget *choices_box, *modes_box, *quality_box, *more_expander;
  GtkRange *quality_slider;
  GtkLabel *quality_label, *warning_label;
  GtkComboBox *method_combo, *effort_combo, *range_combo, *step_combo, *domain_combo;
  FscActivityBar *encode_activity;
  FscReportView *report_view;
  FscDocument *document; /* both outlive the panel */
  GSettings *settings;
  guint rest_timer;
};

G_DEFINE_FINAL_TYPE (FscEncodePanel, fsc_encode_panel, GTK_TYPE_BOX)

static int
get_number (GtkComboBox *combo)
{
  return g_ascii_strtoll (gtk_combo_box_get_active_id (combo), NULL, 10);
}

static FscRecipe
get_recipe (FscEncodePanel *self)
{
  return (FscRecipe){
    .method = gtk_combo_box_get_active (self->method_combo),
    .mode = g_settings_get_enum (self->settings, "encode-mode"),
    .ratio = g_settings_get_double (self->settings, "encode-ratio"),
    .max_error = g_settings_get_int (self->settings, "encode-max-error"),
    .effort = g_settings_get_enum (self->settings, "encode-effort"),
    .range = get_number (self->range_combo),
    .step = get_number (self->step_combo),
    .domain_ranges = get_number (self->domain_combo),
    .protect = fsc_document_get_protect (self->document),
  };
}

/* Of the encoding that is there, or else of the one that the choices would give. */
static char *
make_warning (const FscEntry *entry, const FscRecipe *recipe, const FscMeta *meta)
{
  const FscReport *report = entry->report;

  if (!report)
    return entry->original ? fsc_recipe_warn (recipe, meta) : NULL;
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
  const FscEntry *entry = fsc_document_get_entry (self->document);

  if (!entry)
    return;

  const FscMeta *meta = fsc_series_get_meta (fsc_entry_get_series (entry), 0);
  FscRecipe recipe = get_recipe (self);
  g_autofree char *quality = fsc_recipe_describe_quality (&recipe, meta);
  g_autofree char *warning = make_warning (entry, &recipe, meta);
  gboolean is_preset = fsc_recipe_is_preset (&recipe);

  gtk_range_set_value (self->quality_slider, fsc_recipe_get_quality (&recipe));
  gtk_label_set_text (self->quality_label, quality);
  gtk_label_set_text (self->warning_label, warning ? warning : "");
  gtk_widget_set_visible (GTK_WIDGET (self->warning_label), warning != NULL);
  gtk_widget_set_visible (self->choices_box, entry->original != NULL);
  gtk_widget_set_visible (self->more_expander, entry->original != NULL);
  gtk_widget_set_sensitive (self->modes_box, recipe.method == FSC_METHOD_QUADTREE);
  gtk_widget_set_sensitive (self->quality_box, !is_preset);
  gtk_widget_set_visible (GTK_WIDGET (self->effort_combo), recipe.method != FSC_METHOD_STACK);
  gtk_widget_set_visible (GTK_WIDGET (self->range_combo), is_preset);
  gtk_widget_set_visible (GTK_WIDGET (self->step_combo), recipe.method == FSC_METHOD_PAPER);
  gtk_widget_set_visible (GTK_WIDGET (self->domain_combo), recipe.method == FSC_METHOD_CMU);
}

static void
stop_waiting (FscEncodePanel *self)
{
  g_clear_handle_id (&self->rest_timer, g_source_remove);
}

void
fsc_encode_panel_encode (FscEncodePanel *self)
{
  FscRecipe recipe = get_recipe (self);
  FscEncodeOptions options = fsc_recipe_to_options (&recipe);

  stop_waiting (self);
  fsc_document_encode (self->document, &options);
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
  const FscEntry *entry = fsc_document_get_entry (self->document);

  update (self);
  stop_waiting (self);
  if (entry
      && ((entry->report && entry->report->context)
          || fsc_document_is_encoding (self->document, entry)))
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
  FscRecipe before = get_recipe (self), recipe = before;

  fsc_recipe_set_quality (&recipe, value);
  if (recipe.ratio != before.ratio)
    g_settings_set_double (self->settings, "encode-ratio", recipe.ratio);
  if (recipe.max_error != before.max_error)
    g_settings_set_int (self->settings, "encode-max-error", recipe.max_error);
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
fsc_encode_panel_bind (FscEncodePanel *self, FscDocument *document, GSettings *settings)
{
  self->document = document;
  self->settings = settings;
  fsc_activity_bar_bind (self->encode_activity, document, FSC_ACTIVITY_ENCODE);
  fsc_report_view_bind (self->report_view, document);
  g_settings_bind (settings, "encode-effort", self->effort_combo, "active-id",
                   G_SETTINGS_BIND_DEFAULT);
  fsc_follow (settings, "changed", on_setting_changed, self);
  fsc_follow (document, "notify::protect", on_choice_changed, self);
  fsc_follow (document, "series-changed", stop_waiting, self);
  fsc_follow (document, "report-changed", update, self);
}
