/* OpenGL programs from the shaders among the resources. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Compiles and links two files of resources/shaders in the current context; 0 on failure.
 * `defines` (optional) is put after the first line of each, which gives the version. */
guint fsc_gl_program_new (const char *vertex_name, const char *fragment_name, const char *defines,
                          GError **error);

G_END_DECLS
