/* The file formats of a looping animation. */
#pragma once

#include "codec/io/atomic-file.h"

#include <cairo.h>

G_BEGIN_DECLS

#define FSC_ANIMATION_INKS 3

typedef struct
{
  FscAtomicFile *file; /* lent */
  int width, height;   /* even for video */
  int rate;            /* frames a second */
  int digits;          /* of the numbers in a folder's names, at least */

  /* For the palette of a GIF. Colours are 0xRRGGBB. */
  gboolean colour; /* the pictures are not grey */
  guint32 background;
  guint32 inks[FSC_ANIMATION_INKS]; /* of lines and texts; 0 for none */
} FscAnimation;

typedef struct
{
  gboolean is_folder;
  /* Gives the writer's state, which borrows `animation`. */
  gpointer (*open) (const FscAnimation *animation, GError **error);
  /* An RGB24 image of the animation's size, which lasts `frames` frames. */
  gboolean (*add) (gpointer writer, cairo_surface_t *image, int frames, GError **error);
  gboolean (*finish) (gpointer writer, GError **error);
  GDestroyNotify free;
} FscAnimationFormat;

/* H.264 in MP4, by the ffmpeg program. The process must ignore SIGPIPE, as GTK makes it do. */
extern const FscAnimationFormat fsc_animation_video;

/* Animated PNG, and a folder of numbered PNGs. Both are exact. */
extern const FscAnimationFormat fsc_animation_png, fsc_animation_frames;

/* Exact where all is grey. Inks or colour leave it 64 greys, and colour is dithered. At most 50
 * frames a second. */
extern const FscAnimationFormat fsc_animation_gif;

/* A temporary file or folder, as the format needs. */
static inline FscAtomicFile *
fsc_animation_create_file (const FscAnimationFormat *format, const char *path,
                           FscOverwrite overwrite, GError **error)
{
  return format->is_folder ? fsc_atomic_file_new_folder (path, overwrite, error)
                           : fsc_atomic_file_new (path, overwrite, error);
}

/* A plain PNG of any image surface. */
GBytes *fsc_animation_encode_still (cairo_surface_t *surface);

static inline guint32 *
fsc_animation_get_pixels (cairo_surface_t *image)
{
  return (guint32 *)(gpointer)cairo_image_surface_get_data (image);
}

G_END_DECLS
