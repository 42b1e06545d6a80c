/* Between a file's raw samples and the planes of an image. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_SAMPLE_UNSIGNED,
  FSC_SAMPLE_SIGNED,
  FSC_SAMPLE_FLOAT,
} FscSampleKind;

typedef struct
{
  FscSampleKind kind;
  int bytes; /* 1, 2, 4 or 8; a float has 4 or 8 */
} FscSampleType;

/* Whether it takes an image's `values` to hold such samples. */
static inline gboolean
fsc_sample_type_is_wide (FscSampleType type)
{
  return type.bytes > 2;
}

/* The narrowest type that holds the true stored values of such frames. */
FscSampleType fsc_sample_type_choose (const FscShape *shape, const FscMeta *meta);

/* The floating-point type that holds their rescaled values. */
FscSampleType fsc_sample_type_choose_rescaled (const FscShape *shape, const FscMeta *meta);

/* Reverses the bytes of each of `count` samples. */
void fsc_samples_swap (void *samples, int bytes, gsize count);

/* Copies every `stride`th raw sample, `count` in all, into `image` from index `first` on. Raw
 * samples are in this machine's byte order, at any alignment. */
void fsc_samples_unpack (FscSampleType type, const void *raw, gsize stride, gsize count,
                         FscImage *image, gsize first);

/* Fills row `y` of all planes from raw pixels of `stride` samples each. */
void fsc_samples_unpack_row (FscSampleType type, const void *raw, int stride, FscImage *image,
                             int y);

/* The reverse, for the true stored values of a row. */
void fsc_samples_pack_row (FscSampleType type, const FscImage *image, int y, void *raw);

/* The same for the rescaled values of a grey row; `type` is a floating-point one. */
void fsc_samples_pack_rescaled_row (FscSampleType type, const FscImage *image, int y, void *raw);

/* A row as PNG and PGM hold it: samples less the shape's lowest, of 1 or 2 bytes, big-endian. */
void fsc_samples_unpack_offset_row (const guint8 *raw, int bytes, FscImage *image, int y);

/* The reverse. A grey image fills each of `channels`. */
void fsc_samples_pack_offset_row (const FscImage *image, int y, int channels, int bytes,
                                  guint8 *raw);

/* Sample `index` of a row of `bits`-bit samples, packed from the highest bit of each byte down. */
int fsc_samples_get_packed (const guint8 *row, gsize index, int bits);

/* The colours of a file's palette; unused entries are black. */
typedef struct
{
  guint8 rgb[FSC_PALETTE_SIZE][3];
} FscColours;

/* 1 for a palette of greys, else 3. */
int fsc_colours_count_channels (const FscColours *colours);

/* Replaces the indices in the first plane by their colours. A colour image keeps both as its
 * `palette`. */
void fsc_colours_apply (const FscColours *colours, FscImage *image);

G_END_DECLS
