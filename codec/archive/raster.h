/* The ways in which a file lays out the samples of a frame, uncompressed and without gaps. */
#pragma once

#include "codec/image/image.h"

G_BEGIN_DECLS

/* Without any: a byte a sample, rows from the top, and the channels of a pixel together. */
typedef enum
{
  FSC_RASTER_WORDS = 1 << 0, /* the low 16 bits of a sample, and not the low 8 */
  FSC_RASTER_BIG_ENDIAN = 1 << 1,
  FSC_RASTER_PLANAR = 1 << 2,
  FSC_RASTER_FROM_LOWEST = 1 << 3, /* samples less the shape's lowest value */
  FSC_RASTER_BOTTOM_UP = 1 << 4,
  FSC_RASTER_MIRRORED = 1 << 5,
  FSC_N_RASTERS = 1 << 6,
} FscRaster;

/* Whether a file could hold such frames so, and no raster of a lower number is the same. */
gboolean fsc_raster_suits (FscRaster raster, const FscShape *shape);

gsize fsc_raster_get_size (FscRaster raster, const FscShape *shape);

GBytes *fsc_raster_lay_out (FscRaster raster, const FscImage *image, GError **error);

G_END_DECLS
