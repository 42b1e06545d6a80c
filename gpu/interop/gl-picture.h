/* A picture in an OpenGL texture. Every call needs the texture's context current. */
#pragma once

#include "gpu/interop/shared-texture.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_GL_PATH_NONE,
  FSC_GL_PATH_UPLOAD,  /* through host memory */
  FSC_GL_PATH_INTEROP, /* from device memory to the texture */
  FSC_GL_PATH_SHADER,  /* drawn into the texture by OpenGL itself */
} FscGlPath;

/* All zero is empty. The texture is a GL_TEXTURE_2D_ARRAY of GL_R32F with a layer a channel, and
 * the picture lies at its top left. */
typedef struct
{
  FscView view;
  int channels;
  FscGlPath path; /* by which the picture came; FSC_GL_PATH_NONE while there is none */
  /* Set by the owner while it is empty. With mipmaps the texture has just the picture's size;
   * without, it only grows, because sharing a new one with CUDA takes milliseconds. */
  gboolean mipmapped;

  guint texture;
  int width, height;
  gboolean has_mipmaps;
  FscSharedTexture *shared;
} FscGlPicture;

/* A picture in device memory goes through interop while `*interop` is TRUE. Where interop fails,
 * this clears `*interop` and uploads instead. */
gboolean fsc_gl_picture_write (FscGlPicture *self, FscPicture *picture, gboolean *interop,
                               GError **error);

/* Takes a picture of `view` from a GL_TEXTURE_2D that has its planes one below another. */
gboolean fsc_gl_picture_copy (FscGlPicture *self, guint planes, const FscView *view, int channels,
                              GError **error);

/* Binds it to the active unit, to be drawn at `zoom` screen pixels to an image pixel. */
void fsc_gl_picture_bind (FscGlPicture *self, double zoom, gboolean smooth);

/* Deletes the texture, and leaves it empty. */
void fsc_gl_picture_clear (FscGlPicture *self);

G_END_DECLS
