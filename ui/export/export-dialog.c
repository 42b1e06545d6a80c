#include "ui/export/export-dialog.h"

#include "codec/image/spacing.h"
#include "ui/resources.h"

#define STILLS (1 << FSC_SUBJECT_SLICE | 1 << FSC_SUBJECT_MAGNIFIED)
#define SERIES (1 << FSC_SUBJECT_SERIES)
#define ANIMATION (1 << FSC_SUBJECT_CONVERGENCE)
#define VIEW (1 << FSC_SUBJECT_VIEW)

static const struct
{
  const char *ending;
  const char *name; /* NULL for an ending that is not listed, but may be typed */
  guint subjects;
} formats[] = {
  { ".png", "PNG", STILLS | VIEW },
  { ".png", "Animated PNG", ANIMATION },
  { ".gif", "Animated GIF", ANIMATION },
  { "", "A folder of numbered PNG frames", ANIMATION },
  { "", "DICOM, a folder with a file a slice", SERIES },
  { ".dcm", "DICOM, one file", STILLS | SERIES },
  { ".tif", "TIFF", STILLS | SERIES },
  { ".nii.gz", "NIfTI", STILLS | SERIES },
  { ".pnm", "PGM or PPM", STILLS },
  { ".pgm", NULL, STILLS },
  { ".ppm", NULL, STILLS },
  { ".tiff", NULL, STILLS | SERIES },
  { ".nii", NULL, STILLS | SERIES },
  { ".dicom", NULL, STILLS | SERIES },
};

/* The first names say nothing of the patient, as that of the series might. */
static const struct
{
  const char *title, *first_name;
} subjects[FSC_N_SUBJECTS] = {
  [FSC_SUBJECT_SLICE] = { "Export the Slice", "slice" },
  [FSC_SUBJECT_SERIES] = { "Export the Series", "series" },
  [FSC_SUBJECT_MAGNIFIED] = { "Export the Visible Region, Magnified", "magnified" },
  [FSC_SUBJECT_CONVERGENCE] = { "Export the Convergence", "convergence" },
  [FSC_SUBJECT_VIEW] = { "Export the View", "view" },
};

struct _FscExportDialog
{
  GtkFileChooserDialog parent;
  GtkComboBoxText *format;
  GtkSpinButton *scale;
  GtkWidget *scale_box;
  GtkToggleButton *windowed, *resample, *personal;
  FscSubject subject;
};

G_DEFINE_FINAL_TYPE (FscExportDialog, fsc_export_dialog, GTK_TYPE_FILE_CHOOSER_DIALOG)

/* The length of the ending of `name`, where that is one of the subject's formats; else 0. */
static gsize
measure_ending (FscExportDialog *self, const char *name)
{
  g_autofree char *lower = g_ascii_strdown (name, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].subjects & 1 << self->subject && *formats[i].ending
        && g_str_has_suffix (lower, formats[i].ending))
      return strlen (formats[i].ending);
  return 0;
}

static char *
change_ending (FscExportDialog *self, const char *name)
{
  return g_strdup_printf ("%.*s%s", (int)(strlen (name) - measure_ending (self, name)), name,
                          gtk_combo_box_get_active_id (GTK_COMBO_BOX (self->format)));
}

static void
on_format_changed (FscExportDialog *self)
{
  g_autofree char *before = gtk_file_chooser_get_current_name (GTK_FILE_CHOOSER (self));
  g_autofree char *after
      = change_ending (self, before && *before ? before : subjects[self->subject].first_name);

  gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (self), after);
}

static void
fsc_export_dialog_class_init (FscExportDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("export-dialog"));
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, format);
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, scale);
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, scale_box);
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, personal);
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, windowed);
  gtk_widget_class_bind_template_child (widget_class, FscExportDialog, resample);
  gtk_widget_class_bind_template_callback (widget_class, on_format_changed);
}

static void
fsc_export_dialog_init (FscExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
fsc_export_dialog_new (GtkWindow *parent, FscSubject subject, const FscSeries *series)
{
  FscSliceSpacing spacing;
  FscExportDialog *self
      = g_object_new (FSC_TYPE_EXPORT_DIALOG, "transient-for", parent, "title",
                      subjects[subject].title, "action", GTK_FILE_CHOOSER_ACTION_SAVE, NULL);

  self->subject = subject;
  gtk_dialog_add_buttons (GTK_DIALOG (self), "_Cancel", GTK_RESPONSE_CANCEL, "_Export",
                          GTK_RESPONSE_ACCEPT, NULL);
  gtk_dialog_set_default_response (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].name && formats[i].subjects & 1 << subject)
      gtk_combo_box_text_append (self->format, formats[i].ending, formats[i].name);
  gtk_combo_box_set_active (GTK_COMBO_BOX (self->format), 0);
  gtk_widget_set_visible (self->scale_box, subject == FSC_SUBJECT_MAGNIFIED);
  gtk_widget_set_visible (GTK_WIDGET (self->windowed), (STILLS & 1 << subject) != 0);
  gtk_widget_set_visible (GTK_WIDGET (self->resample),
                          subject == FSC_SUBJECT_SERIES
                              && fsc_series_measure_spacing (series, &spacing) && !spacing.is_even);
  return GTK_WIDGET (self);
}

FscExportRequest *
fsc_export_dialog_make_request (FscExportDialog *self)
{
  g_autofree char *typed = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (self));

  if (!typed)
    return NULL;

  FscExportRequest *request = g_new0 (FscExportRequest, 1);

  request->subject = self->subject;
  request->path = measure_ending (self, typed) ? g_strdup (typed) : change_ending (self, typed);
  /* The chooser has asked about overwriting only the name as it was typed. */
  request->overwrite
      = g_str_equal (request->path, typed) ? FSC_OVERWRITE_ALLOWED : FSC_OVERWRITE_NEVER;
  request->scale = gtk_spin_button_get_value (self->scale);
  request->windowed = gtk_toggle_button_get_active (self->windowed);
  request->resample = gtk_toggle_button_get_active (self->resample);
  request->personal = gtk_toggle_button_get_active (self->personal);
  return request;
}
