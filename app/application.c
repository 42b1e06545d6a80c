#include "app/application.h"

#include "gpu/runtime/select.h"
#include "ui/assess/assess.h"
#include "ui/pacs/pacs.h"
#include "ui/resources.h"
#include "ui/study/job.h"
#include "ui/study/preferences.h"

#include "ui/demonstration/demonstration-action.h"
#include "ui/window/window.h"

#define EXIT_USAGE 2
#define KEEP_RUNNING (-1)

struct _FscApplication
{
  GtkApplication parent;
  char *backend_name;
  int device;
  GSettings *settings;
  FscBackendLoader *loader;
};

G_DEFINE_FINAL_TYPE (FscApplication, fsc_application, GTK_TYPE_APPLICATION)

static FscWindow *
open_window (FscApplication *self)
{
  FscWindow *window = fsc_window_new (GTK_APPLICATION (self), self->loader, self->settings);

  fsc_demonstration_attach (window);
  fsc_assess_attach (window);
  fsc_pacs_attach (window);
  gtk_window_present (GTK_WINDOW (window));
  return window;
}

static void
new_window (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  open_window (data);
}

static void
about (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  gtk_show_about_dialog (gtk_application_get_active_window (data), "version", FSC_VERSION,
                         "logo-icon-name", FSC_APP_ID, "license-type", GTK_LICENSE_MIT_X11,
                         "comments",
                         "A fractal image codec and viewer for medical images.\n"
                         "It is not a certified medical device.",
                         NULL);
}

/* Each window may ask about its unsaved work. */
static void
quit (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  for (GList *window = gtk_application_get_windows (data); window; window = window->next)
    gtk_window_close (window->data);
}

static void
apply_style (void)
{
  g_autoptr (GtkCssProvider) style = gtk_css_provider_new ();

  /* A bright surround would dull the eye for the image, whatever the desktop's theme. */
  g_object_set (gtk_settings_get_default (), "gtk-theme-name", "Adwaita",
                "gtk-application-prefer-dark-theme", TRUE, NULL);
  gtk_css_provider_load_from_resource (style, FSC_RESOURCE_ROOT "/style/fractoscope.css");
  gtk_style_context_add_provider_for_screen (gdk_screen_get_default (), GTK_STYLE_PROVIDER (style),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static int
fsc_application_handle_local_options (GApplication *application, GVariantDict *options)
{
  FscApplication *self = FSC_APPLICATION (application);

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("fractoscope %s\n", FSC_VERSION);
      return EXIT_SUCCESS;
    }
  g_variant_dict_lookup (options, "backend", "s", &self->backend_name);
  g_variant_dict_lookup (options, "device", "i", &self->device);
  if (self->backend_name && !g_strv_contains (fsc_backend_names, self->backend_name))
    {
      g_printerr ("fractoscope: --backend takes auto, cuda, cpu or reference\n");
      return EXIT_USAGE;
    }
  return KEEP_RUNNING;
}

static void
fsc_application_startup (GApplication *application)
{
  static const GActionEntry entries[]
      = { { "new-window", new_window }, { "about", about }, { "quit", quit } };
  FscApplication *self = FSC_APPLICATION (application);
  g_autoptr (GError) error = NULL;

  self->settings = fsc_preferences_open (&error);
  if (!self->settings)
    {
      g_printerr ("fractoscope: %s\n", error->message);
      exit (EXIT_FAILURE);
    }
  g_set_application_name ("Fractoscope");
  G_APPLICATION_CLASS (fsc_application_parent_class)->startup (application);
  self->loader
      = fsc_backend_loader_new (self->backend_name ? self->backend_name : "auto", self->device);
  apply_style ();
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}

static void
fsc_application_activate (GApplication *application)
{
  open_window (FSC_APPLICATION (application));
}

static void
fsc_application_open (GApplication *application, GFile **files, int n_files, const char *hint)
{
  FscWindow *window = open_window (FSC_APPLICATION (application));

  fsc_window_open (window, files, n_files);
}

/* No worker may still be inside CUDA or a library when the process ends. */
static void
fsc_application_shutdown (GApplication *application)
{
  while (fsc_job_any_running ())
    g_main_context_iteration (NULL, TRUE);
  G_APPLICATION_CLASS (fsc_application_parent_class)->shutdown (application);
}

static void
fsc_application_finalize (GObject *object)
{
  FscApplication *self = FSC_APPLICATION (object);

  g_free (self->backend_name);
  g_clear_object (&self->settings);
  g_clear_object (&self->loader);
  G_OBJECT_CLASS (fsc_application_parent_class)->finalize (object);
}

static void
fsc_application_class_init (FscApplicationClass *class)
{
  GApplicationClass *application_class = G_APPLICATION_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = fsc_application_finalize;
  application_class->handle_local_options = fsc_application_handle_local_options;
  application_class->startup = fsc_application_startup;
  application_class->activate = fsc_application_activate;
  application_class->open = fsc_application_open;
  application_class->shutdown = fsc_application_shutdown;
}

static void
fsc_application_init (FscApplication *self)
{
  static const GOptionEntry options[] = {
    { "backend", 0, 0, G_OPTION_ARG_STRING, NULL, "auto, cuda, cpu or reference", "NAME" },
    { "device", 0, 0, G_OPTION_ARG_INT, NULL, "The CUDA device, from 0", "N" },
    { "version", 0, 0, G_OPTION_ARG_NONE, NULL, "Print the version" },
    { 0 },
  };

  g_application_add_main_option_entries (G_APPLICATION (self), options);
  g_application_set_option_context_parameter_string (G_APPLICATION (self), "[FILE|FOLDER…]");
}

GApplication *
fsc_application_new (void)
{
  /* Each start is a process of its own, so that its options, such as the device, hold. */
  return g_object_new (FSC_TYPE_APPLICATION, "application-id", FSC_APP_ID, "flags",
                       G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE, NULL);
}
