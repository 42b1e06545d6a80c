#include "ui/widgets/status-line.h"

#include "ui/resources.h"

struct _FscStatusLine
{
  GtkBox parent;
  GtkLabel *backend_label, *path_label;
};

G_DEFINE_FINAL_TYPE (FscStatusLine, fsc_status_line, GTK_TYPE_BOX)

static void
show_engine (FscStatusLine *self, FscEngine *engine)
{
  const char *reason = fsc_engine_get_reason (engine);

  if (!reason)
    return;

  g_autofree char *text
      = g_strdup_printf ("%s: %s", fsc_backend_get_title (fsc_engine_get_context (engine)), reason);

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
fsc_status_line_bind (FscStatusLine *self, FscEngine *engine, FscViewport *viewport)
{
  fsc_follow (engine, "started", show_engine, self);
  fsc_follow (viewport, "path-changed", show_path, self);
  show_engine (self, engine);
}
