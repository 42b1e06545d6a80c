/* One frame of pixels. An image is filled by whoever makes it, and is read-only and safe to share
 * between threads from then on. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct FscMeta FscMeta;

typedef struct
{
  int x, y, width, height;
} FscRect;

/* What a decoder must know of a frame before it reads its code. */
typedef struct
{
  int width, height;
  int channels;        /* 1, or 3 for red, green and blue */
  int lowest, highest; /* the values that a sample may take; at most 65536 of them */
} FscShape;

/* Stored values that are no part of the picture (DICOM's pixel padding). */
typedef struct
{
  gboolean present;
  int lowest, highest;
} FscPadding;

typedef struct
{
  FscShape shape;
  gint32 *samples; /* stored values, a plane a channel, rows without gaps */
  FscPadding padding;
  FscMeta *meta; /* owned; NULL where the source has none */
} FscImage;

/* The shape of `bits` stored bits, from 1 to 16. */
FscShape fsc_shape_make (int width, int height, int channels, int bits, gboolean is_signed);

/* Refuses a shape that is empty, inconsistent or beyond the limits. */
gboolean fsc_shape_check (const FscShape *shape, GError **error);

gboolean fsc_shape_equal (const FscShape *a, const FscShape *b);
int fsc_shape_get_bits (const FscShape *shape);

/* 2^bits - 1, the peak of PSNR. */
int fsc_shape_get_peak (const FscShape *shape);

/* Pixels in one plane. */
static inline gsize
fsc_shape_get_area (const FscShape *shape)
{
  return (gsize)shape->width * shape->height;
}

/* All zero. Checks the shape, and fails with a message where memory is short. */
FscImage *fsc_image_new (const FscShape *shape, GError **error);

FscImage *fsc_image_ref (FscImage *image);
void fsc_image_unref (FscImage *image);

static inline gint32 *
fsc_image_get_plane (const FscImage *image, int channel)
{
  return image->samples + channel * fsc_shape_get_area (&image->shape);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscImage, fsc_image_unref)

G_END_DECLS
