/* The stack decoder in GLSL, for a machine without CUDA. It needs OpenGL 3.2 core, and every call,
 * freeing too, needs the context in which the decoder was made to be current. */
#pragma once

#include "codec/stack/stack.h"

G_BEGIN_DECLS

typedef struct FscStackGlsl FscStackGlsl;

/* Compiles the shader. The groups drawn last stay in the card's memory, up to `cache_bytes`. */
FscStackGlsl *fsc_stack_glsl_new (gsize cache_bytes, GError **error);

void fsc_stack_glsl_free (FscStackGlsl *glsl);

/* Draws the values of fsc_stack_group_draw () into `texture`, a GL_TEXTURE_2D that it makes R32F,
 * as wide as the view and as high as its planes stacked, with the view's top row at t = 0. `group`
 * must have been parsed into host memory; no reference to it is kept. The framebuffer, viewport,
 * program, vertex array, active texture unit and enabled tests are left as they were; the textures
 * bound to units 0 to 2 are not. Fails where the view or the group exceeds the driver's limits. */
gboolean fsc_stack_glsl_draw (FscStackGlsl *glsl, const FscStackGroup *group, int slice,
                              const FscView *view, guint texture, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscStackGlsl, fsc_stack_glsl_free)

G_END_DECLS
