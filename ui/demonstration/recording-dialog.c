#include "ui/demonstration/recording-dialog.h"

#include "ui/demonstration/recording.h"
#include "ui/study/job.h"
#include "ui/window/file-dialog.h"

#define PROGRESS_MS 100

/* In the order of the template's list. */
static const struct
{
  const FscAnimationFormat *format;
  const char *name;
} formats[] = {
  { &fsc_animation_video, "demonstration.mp4" },
  { &fsc_animation_png, "demonstration.png" },
  { &fsc_animation_gif, "demonstration.gif" },
  { &fsc_animation_frames, "demonstration" },
};

typedef struct
{
  FscRecording recording;
  FscImage *image;
  FscDisplay display;
  FscContext *context;
  char *path;
} Request;

struct _FscRecordingDialog
{
  GtkDialog parent;
  Request request; /* without the recording and the path */
  FscJob *job;
  guint timer;

  GtkComboBox *format, *size, *rate;
  GtkToggleButton *fades, *chapters[FSC_N_CHAPTERS];
  GtkWidget *choices, *chapter_list, *progress, *outcome;
};

G_DEFINE_FINAL_TYPE (FscRecordingDialog, fsc_recording_dialog, GTK_TYPE_DIALOG)

static gboolean
run_request (gpointer data, const FscProgress *progress, GError **error)
{
  Request *request = data;

  return fsc_recording_write (&request->recording, request->image, &request->display,
                              request->context, request->path, progress, error);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  fsc_image_unref (request->image);
  fsc_context_unref (request->context);
  g_free (request->path);
  g_free (request);
}

static gboolean
show_progress (gpointer data)
{
  FscRecordingDialog *self = data;

  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress),
                                 fsc_job_get_progress (self->job));
  return G_SOURCE_CONTINUE;
}

/* `outcome` is NULL while the job runs. */
static void
show_state (FscRecordingDialog *self, const char *outcome)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  if (self->job)
    self->timer = g_timeout_add (PROGRESS_MS, show_progress, self);
  gtk_widget_set_visible (self->progress, self->job != NULL);
  gtk_widget_set_visible (self->outcome, outcome != NULL);
  gtk_label_set_text (GTK_LABEL (self->outcome), outcome);
  gtk_widget_set_sensitive (self->choices, !self->job);
  gtk_dialog_set_response_sensitive (GTK_DIALOG (self), GTK_RESPONSE_ACCEPT, !self->job);
}

static void
on_written (gpointer owner, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_name (((Request *)data)->path);
  g_autofree char *success = g_strdup_printf ("Wrote %s", name);

  show_state (owner, error ? error->message : success);
}

static int
get_number (GtkComboBox *list)
{
  return (int)g_ascii_strtoll (gtk_combo_box_get_active_id (list), NULL, 10);
}

void
fsc_recording_dialog_write (FscRecordingDialog *self, const char *path)
{
  static const FscJobKind kind = { run_request, on_written, free_request };
  Request *request = g_memdup2 (&self->request, sizeof *request);
  const FscAnimationFormat *format = formats[gtk_combo_box_get_active (self->format)].format;

  /* The chooser asks before it replaces a file, but not before it fills a folder. */
  request->recording = (FscRecording){
    .format = format,
    .height = get_number (self->size),
    .rate = get_number (self->rate),
    .fades = gtk_toggle_button_get_active (self->fades),
    .overwrite = format->is_folder ? FSC_OVERWRITE_NEVER : FSC_OVERWRITE_ALLOWED,
  };
  for (int i = 0; i < FSC_N_CHAPTERS; i++)
    request->recording.chapters |= gtk_toggle_button_get_active (self->chapters[i]) ? 1U << i : 0;
  request->path = g_strdup (path);
  fsc_image_ref (request->image);
  fsc_context_ref (request->context);
  fsc_job_start (&self->job, &kind, self, request);
  show_state (self, NULL);
}

static void
on_chosen (gpointer data, const char *const *paths)
{
  if (paths[0])
    fsc_recording_dialog_write (data, paths[0]);
}

static void
fsc_recording_dialog_response (GtkDialog *dialog, int response)
{
  FscRecordingDialog *self = FSC_RECORDING_DIALOG (dialog);

  if (response != GTK_RESPONSE_ACCEPT)
    {
      gtk_widget_destroy (GTK_WIDGET (self));
      return;
    }
  gtk_file_chooser_set_current_name (
      fsc_file_dialog_show (GTK_WINDOW (self), "Export the Demonstration",
                            GTK_FILE_CHOOSER_ACTION_SAVE, on_chosen, self),
      formats[gtk_combo_box_get_active (self->format)].name);
}

FscRecordingDialog *
fsc_recording_dialog_show (GtkWindow *parent, FscImage *image, const FscDisplay *display,
                           FscContext *context)
{
  FscRecordingDialog *self = g_object_new (FSC_TYPE_RECORDING_DIALOG, "transient-for", parent,
                                           "use-header-bar", TRUE, NULL);

  self->request = (Request){
    .image = fsc_image_ref (image),
    .display = *display,
    .context = fsc_context_ref (context),
  };
  gtk_window_present (GTK_WINDOW (self));
  return self;
}

static void
fsc_recording_dialog_dispose (GObject *object)
{
  FscRecordingDialog *self = FSC_RECORDING_DIALOG (object);

  fsc_job_cancel (&self->job);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->request.image, fsc_image_unref);
  g_clear_pointer (&self->request.context, fsc_context_unref);
  G_OBJECT_CLASS (fsc_recording_dialog_parent_class)->dispose (object);
}

static void
fsc_recording_dialog_class_init (FscRecordingDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = fsc_recording_dialog_dispose;
  GTK_DIALOG_CLASS (class)->response = fsc_recording_dialog_response;
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/fractoscope/Fractoscope/demonstration/recording-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, format);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, size);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, rate);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, fades);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, choices);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, chapter_list);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, progress);
  gtk_widget_class_bind_template_child (widget_class, FscRecordingDialog, outcome);
}

static void
fsc_recording_dialog_init (FscRecordingDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (FscChapter chapter = 0; chapter < FSC_N_CHAPTERS; chapter++)
    {
      self->chapters[chapter]
          = g_object_new (GTK_TYPE_CHECK_BUTTON, "label", fsc_chapter_get_title (chapter), "active",
                          TRUE, "visible", TRUE, NULL);
      gtk_container_add (GTK_CONTAINER (self->chapter_list), GTK_WIDGET (self->chapters[chapter]));
    }
}
