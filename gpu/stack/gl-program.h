/* OpenGL programs from the shaders among the resources. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Compiles and links two files of resources/shaders in the current context; 0 on failure. */
guint fsc_gl_program_new (const char *vertex_name, const char *fragment_name, GError **error);

G_END_DECLS
