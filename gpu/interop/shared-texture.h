/* An OpenGL texture that CUDA can write. OpenGL owns it, and CUDA has it mapped only inside
 * fsc_shared_texture_write (). Every call needs the texture's context current. */
#pragma once

#include "codec/backend/picture.h"

G_BEGIN_DECLS

typedef struct FscSharedTexture FscSharedTexture;

/* `texture` is a GL_TEXTURE_2D_ARRAY of GL_R32F, whose storage must stay as it is while shared.
 * Fails where OpenGL draws on another device than CUDA's, as on hybrid laptops. */
FscSharedTexture *fsc_shared_texture_new (FscContext *context, guint texture, GError **error);

void fsc_shared_texture_free (FscSharedTexture *shared);

/* Copies a picture from device memory to the top left of level 0, a channel to a layer. */
gboolean fsc_shared_texture_write (FscSharedTexture *shared, const FscPicture *picture,
                                   GError **error);

G_END_DECLS
