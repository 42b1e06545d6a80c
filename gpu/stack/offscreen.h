/* An OpenGL 3.2 core context without a window, through EGL, for tests and benchmarks. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct FscOffscreen FscOffscreen;

/* On the first device that gives one. It is current on the calling thread until it is freed. */
FscOffscreen *fsc_offscreen_new (GError **error);

void fsc_offscreen_free (FscOffscreen *offscreen);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscOffscreen, fsc_offscreen_free)

G_END_DECLS
