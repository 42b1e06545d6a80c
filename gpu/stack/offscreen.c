#include "gpu/stack/offscreen.h"

#include "codec/base/error.h"

#include <epoxy/egl.h>

#define MOST_DEVICES 16

struct FscOffscreen
{
  EGLDisplay display;
  EGLContext context;
};

static gboolean
open_device (FscOffscreen *offscreen, EGLDeviceEXT device)
{
  /* clang-format off */
  static const EGLint CORE_3_2[] = {
    EGL_CONTEXT_MAJOR_VERSION, 3,
    EGL_CONTEXT_MINOR_VERSION, 2,
    EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
    EGL_NONE,
  };
  /* clang-format on */
  EGLDisplay display = eglGetPlatformDisplayEXT (EGL_PLATFORM_DEVICE_EXT, device, NULL);

  if (!eglInitialize (display, NULL, NULL))
    return FALSE;
  eglBindAPI (EGL_OPENGL_API);
  offscreen->display = display;
  offscreen->context = eglCreateContext (display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, CORE_3_2);
  if (offscreen->context
      && eglMakeCurrent (display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context))
    return TRUE;
  eglTerminate (display);
  return FALSE;
}

FscOffscreen *
fsc_offscreen_new (GError **error)
{
  g_autofree FscOffscreen *offscreen = g_new (FscOffscreen, 1);
  EGLDeviceEXT devices[MOST_DEVICES];
  EGLint count = 0;

  if (epoxy_has_egl () && epoxy_has_egl_extension (EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
    eglQueryDevicesEXT (MOST_DEVICES, devices, &count);
  for (int i = 0; i < count; i++)
    if (open_device (offscreen, devices[i]))
      return g_steal_pointer (&offscreen);
  fsc_fail (error, FSC_ERROR_DEVICE, "EGL has no device with OpenGL 3.2");
  return NULL;
}

void
fsc_offscreen_free (FscOffscreen *offscreen)
{
  eglMakeCurrent (offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext (offscreen->display, offscreen->context);
  /* The display belongs to the whole process, and stays. */
  eglReleaseThread ();
  g_free (offscreen);
}
