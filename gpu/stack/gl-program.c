#include "gpu/stack/gl-program.h"

#include "codec/base/error.h"

#include <epoxy/gl.h>
#include <gio/gio.h>

#define LOG_SIZE 1024

static gboolean
attach_shader (GLuint program, GLenum type, const char *name, const char *defines, GError **error)
{
  g_autofree char *path = g_strconcat ("/org/fractoscope/Fractoscope/shaders/", name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
  char log[LOG_SIZE] = "";
  GLint compiled = GL_FALSE;

  if (!bytes)
    return FALSE;

  const char *text = g_bytes_get_data (bytes, NULL);
  GLint lengths[] = { strcspn (text, "\n") + 1, -1, -1 };
  const char *parts[] = { text, defines ? defines : "", text + lengths[0] - 1 };
  GLuint shader = glCreateShader (type);

  glShaderSource (shader, G_N_ELEMENTS (parts), parts, lengths);
  glCompileShader (shader);
  glGetShaderiv (shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog (shader, sizeof log, NULL, log);
  glAttachShader (program, shader);
  glDeleteShader (shader);
  return compiled || fsc_fail (error, FSC_ERROR_DEVICE, "OpenGL refuses %s: %s", name, log);
}

static gboolean
link_program (GLuint program, const char *name, GError **error)
{
  char log[LOG_SIZE] = "";
  GLint linked = GL_FALSE;

  glLinkProgram (program);
  glGetProgramiv (program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog (program, sizeof log, NULL, log);
  return linked || fsc_fail (error, FSC_ERROR_DEVICE, "OpenGL cannot link %s: %s", name, log);
}

guint
fsc_gl_program_new (const char *vertex_name, const char *fragment_name, const char *defines,
                    GError **error)
{
  GLuint program = glCreateProgram ();

  if (attach_shader (program, GL_VERTEX_SHADER, vertex_name, defines, error)
      && attach_shader (program, GL_FRAGMENT_SHADER, fragment_name, defines, error)
      && link_program (program, fragment_name, error))
    return program;
  glDeleteProgram (program);
  return 0;
}
