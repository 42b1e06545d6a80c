#include "ui/panels/status-line.h"

#include "ui/resources.h"

struct _FscStatusLine
{
  GtkBox parent;
  GtkLabel *backend_label, *path_label;
};

G_DEFINE_FINAL_TYPE (FscStatusLine, fsc_status_line, GTK_TYPE_BOX)

static void
show_backend (FscStatusLine *self, FscBackendLoader *loader)
{
  const char *reason = fsc_backend_loader_get_reason (loader);

  if (!reason)
    return;

  g_autofree char *text = g_strdup_printf (
      "%s: %s", fsc_backend_get_title (fsc_backend_loader_get_context (loader)), reason);

  gtk_label_set_text (self->backend_label, text);
}

static void
show_path (FscStatusLine *self, FscViewport *viewport)
{
  static const char *const paths[] = {
    [FSC_GL_PATH_NONE] = "",
    [FSC_GL_PATH_UPLOAD] = "Drawn by upload from host memory",
    [FSC_GL_PATH_INTEROP] = "Drawn through CUDA-OpenGL interop",
    [FSC_GL_PATH_SHADER] = "Decoded by a GLSL shader",
  };

  gtk_label_set_text (self->path_label,
                      paths[fsc_scene_get_path (fsc_viewport_get_scene (viewport))]);
}

static void
fsc_status_line_class_init (FscStatusLineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, FSC_TEMPLATE ("status-line"));
  gtk_widget_class_bind_template_child (widget_class, FscStatusLine, backend_label);
  gtk_widget_class_bind_template_child (widget_class, FscStatusLine, path_label);
}

static void
fsc_status_line_init (FscStatusLine *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
fsc_status_line_bind (FscStatusLine *self, FscWorkspace *workspace)
{
  fsc_follow (workspace->store->loader, "started", show_backend, self);
  for (int i = 0; i < FSC_MAX_VIEWPORTS; i++)
    fsc_follow (workspace->viewports[i], "path-changed", show_path, self);
  show_backend (self, workspace->store->loader);
}
