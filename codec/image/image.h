/* One frame of pixels. An image is filled by whoever makes it, and is read-only and safe to share
 * between threads from then on. */
#pragma once

#include "codec/base/rect.h"

G_BEGIN_DECLS

typedef struct FscMeta FscMeta;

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

#define FSC_PALETTE_SIZE 256

/* A 256-colour image as its file holds it. */
typedef struct
{
  guint8 colours[FSC_PALETTE_SIZE][3]; /* red, green, blue; unused entries are black */
  guint8 indices[];                    /* one a pixel, rows without gaps */
} FscPalette;

typedef struct FscImage
{
  FscShape shape;
  gint32 *samples; /* stored values, a plane a channel, rows without gaps */
  FscPadding padding;
  FscMeta *meta; /* owned; NULL where the source has none */

  /* Owned, and NULL but for floating-point and 32-bit sources: the true stored values, laid out
   * as `samples`, which then hold them scaled to 16 bits (see FscQuantiser). */
  double *values;

  FscPalette *palette; /* owned; NULL but for a 256-colour source, whose RGB is in `samples` */

  /* Owned, or NULL: the palette indices or YBR samples from which a DICOM frame's RGB was made. */
  struct FscImage *unconverted;

  struct FscImage *owner; /* where the pixels are shared, the image that they belong to */
} FscImage;

/* The shape of `bits` stored bits, from 1 to 16. */
FscShape fsc_shape_make (int width, int height, int channels, int bits, gboolean is_signed);

/* Refuses a shape that is empty, inconsistent or beyond the limits. */
gboolean fsc_shape_check (const FscShape *shape, GError **error);

gboolean fsc_shape_equal (const FscShape *a, const FscShape *b);

/* Whether width, height and channels agree, whatever the depth. */
gboolean fsc_shape_has_size (const FscShape *shape, const FscShape *other);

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

/* Gives the image a reference to `meta`, which may be NULL, and the padding that it names. For
 * whoever makes the image, before it is shared. */
void fsc_image_set_meta (FscImage *image, FscMeta *meta);

/* The same pixels, shared and not copied, under other metadata and its padding. */
FscImage *fsc_image_new_with_meta (FscImage *image, FscMeta *meta);

/* The stored value at `index` of `samples`: the true one for floating-point and 32-bit data, also
 * after such a frame has been encoded and decoded. */
double fsc_image_get_stored (const FscImage *image, gsize index);

/* Samples in all planes. */
static inline gsize
fsc_shape_get_n_samples (const FscShape *shape)
{
  return fsc_shape_get_area (shape) * shape->channels;
}

static inline gboolean
fsc_padding_contains (const FscPadding *padding, int sample)
{
  return padding->present && sample >= padding->lowest && sample <= padding->highest;
}

static inline gint32 *
fsc_image_get_plane (const FscImage *image, int channel)
{
  return image->samples + channel * fsc_shape_get_area (&image->shape);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscImage, fsc_image_unref)

G_END_DECLS
