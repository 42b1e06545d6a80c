/* Local patterns, which describe the texture round a pixel in one byte, and how much of that
 * texture a reconstruction has lost. They read stored values, or the luma of a colour image, and
 * are the same bit for bit on every back end. docs/quality.md has the definitions. */
#pragma once

#include "codec/backend/context.h"
#include "codec/image/image.h"

G_BEGIN_DECLS

#define FSC_PATTERN_CODES 256

/* The loss map has a value for each square of this many codes a side, taken from that cell and the
 * eight round it. */
#define FSC_LOSS_CELL 8

/* The value of the loss map where two textures have no code in common. */
#define FSC_LOSS_FULL 255

typedef enum
{
  FSC_PATTERN_LNDP, /* local neighbourhood difference pattern */
  FSC_PATTERN_LBP,  /* local binary pattern */
  FSC_N_PATTERNS,
} FscPattern;

/* How often each code occurs. */
typedef struct
{
  guint64 counts[FSC_PATTERN_CODES];
} FscCodeHistogram;

/* The histograms of both patterns, which together describe a texture. All zero is the empty sum. */
typedef struct
{
  FscCodeHistogram patterns[FSC_N_PATTERNS];
} FscTexture;

/* The 8-bit image of the codes, which lacks the one-pixel border and has no metadata. Adds its
 * codes to `histogram` (optional). Refuses an image of under 3x3 pixels. */
FscImage *fsc_texture_to_codes (const FscImage *image, FscPattern pattern,
                                FscCodeHistogram *histogram, FscContext *context, GError **error);

/* Adds the codes of `region` (NULL: the image) to `texture`; under 3x3 pixels there are none. */
gboolean fsc_texture_add_image (FscTexture *texture, const FscImage *image, const FscRect *region,
                                FscContext *context, GError **error);

/* The share of codes that would have to change to turn one texture into the other, from 0 to 1.
 * Both come from the same number of pixels. */
double fsc_texture_get_distance (const FscTexture *a, const FscTexture *b);

/* That distance from place to place, as an 8-bit image from 0 to FSC_LOSS_FULL. Its pixel (i, j)
 * stands for the square at (1 + i * FSC_LOSS_CELL, 1 + j * FSC_LOSS_CELL). Refuses images that are
 * no pair, or of under 3x3 pixels. */
FscImage *fsc_texture_map_loss (const FscImage *original, const FscImage *other,
                                FscContext *context, GError **error);

G_END_DECLS
