#include "gpu/interop/gl-picture.h"

#include "codec/base/error.h"

#include <epoxy/gl.h>

/* A texture that only grows does so in steps of this many pixels. */
#define GROWTH_STEP 256

static gboolean
has_room (const FscGlPicture *self, const FscView *view, int channels)
{
  if (!self->texture || self->channels != channels)
    return FALSE;
  if (self->mipmapped)
    return view->width == self->width && view->height == self->height;
  return view->width <= self->width && view->height <= self->height;
}

static int
grow (int size, int needed)
{
  return MAX (size, (needed + GROWTH_STEP - 1) / GROWTH_STEP * GROWTH_STEP);
}

/* Every level is made now, as the storage cannot change once CUDA shares it. */
static gboolean
allocate (FscGlPicture *self, int width, int height, int channels, GError **error)
{
  int levels = self->mipmapped ? (int)g_bit_storage (MAX (width, height)) : 1;

  fsc_gl_picture_clear (self);
  glGenTextures (1, &self->texture);
  glBindTexture (GL_TEXTURE_2D_ARRAY, self->texture);
  glTexParameteri (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, levels - 1);
  glTexParameteri (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  for (int level = 0; level < levels; level++)
    glTexImage3D (GL_TEXTURE_2D_ARRAY, level, GL_R32F, MAX (width >> level, 1),
                  MAX (height >> level, 1), channels, 0, GL_RED, GL_FLOAT, NULL);
  if (glGetError () != GL_NO_ERROR)
    {
      fsc_gl_picture_clear (self);
      return fsc_fail (error, FSC_ERROR_LIMIT, "OpenGL has no room for a picture of %dx%d", width,
                       height);
    }
  self->width = width;
  self->height = height;
  self->channels = channels;
  return TRUE;
}

static gboolean
reserve (FscGlPicture *self, const FscView *view, int channels, GError **error)
{
  int width = self->mipmapped ? view->width : grow (self->width, view->width);
  int height = self->mipmapped ? view->height : grow (self->height, view->height);

  if (!has_room (self, view, channels) && !allocate (self, width, height, channels, error))
    return FALSE;
  self->view = *view;
  self->path = FSC_GL_PATH_NONE;
  self->has_mipmaps = FALSE;
  return TRUE;
}

static gboolean
write_shared (FscGlPicture *self, const FscPicture *picture)
{
  g_autoptr (GError) error = NULL;

  if (!self->shared)
    self->shared = fsc_shared_texture_new (picture->context, self->texture, &error);
  if (self->shared && fsc_shared_texture_write (self->shared, picture, &error))
    {
      self->path = FSC_GL_PATH_INTEROP;
      return TRUE;
    }
  g_info ("Pictures will be uploaded, as interop failed. %s", error->message);
  return FALSE;
}

static gboolean
upload (FscGlPicture *self, FscPicture *picture, GError **error)
{
  g_autoptr (FscPicture) host = fsc_picture_to_host (picture, error);

  if (!host)
    return FALSE;
  glBindTexture (GL_TEXTURE_2D_ARRAY, self->texture);
  glTexSubImage3D (GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, host->view.width, host->view.height,
                   host->channels, GL_RED, GL_FLOAT, host->values);
  self->path = FSC_GL_PATH_UPLOAD;
  return TRUE;
}

gboolean
fsc_gl_picture_write (FscGlPicture *self, FscPicture *picture, gboolean *interop, GError **error)
{
  if (!reserve (self, &picture->view, picture->channels, error))
    return FALSE;
  if (picture->context->device && *interop)
    {
      *interop = write_shared (self, picture);
      if (*interop)
        return TRUE;
    }
  return upload (self, picture, error);
}

gboolean
fsc_gl_picture_copy (FscGlPicture *self, guint planes, const FscView *view, int channels,
                     GError **error)
{
  GLint old_framebuffer;
  GLuint framebuffer;

  if (!reserve (self, view, channels, error))
    return FALSE;
  glGetIntegerv (GL_READ_FRAMEBUFFER_BINDING, &old_framebuffer);
  glGenFramebuffers (1, &framebuffer);
  glBindFramebuffer (GL_READ_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, planes, 0);
  glBindTexture (GL_TEXTURE_2D_ARRAY, self->texture);
  for (int channel = 0; channel < channels; channel++)
    glCopyTexSubImage3D (GL_TEXTURE_2D_ARRAY, 0, 0, 0, channel, 0, channel * view->height,
                         view->width, view->height);
  glBindFramebuffer (GL_READ_FRAMEBUFFER, old_framebuffer);
  glDeleteFramebuffers (1, &framebuffer);
  self->path = FSC_GL_PATH_SHADER;
  return TRUE;
}

void
fsc_gl_picture_bind (FscGlPicture *self, double zoom, gboolean smooth)
{
  GLint filter = smooth ? GL_LINEAR : GL_NEAREST;
  gboolean reduced = smooth && self->mipmapped && zoom < self->view.scale;

  glBindTexture (GL_TEXTURE_2D_ARRAY, self->texture);
  if (reduced && !self->has_mipmaps)
    {
      glGenerateMipmap (GL_TEXTURE_2D_ARRAY);
      self->has_mipmaps = TRUE;
    }
  glTexParameteri (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, filter);
  glTexParameteri (GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER,
                   reduced ? GL_LINEAR_MIPMAP_LINEAR : filter);
}

void
fsc_gl_picture_clear (FscGlPicture *self)
{
  g_clear_pointer (&self->shared, fsc_shared_texture_free);
  if (self->texture)
    glDeleteTextures (1, &self->texture);
  *self = (FscGlPicture){ .mipmapped = self->mipmapped };
}
