/* Between a frame's samples and the planes that are coded. Colour is coded as the mean of red,
 * green and blue and two differences. These are orthogonal and nearly of one length, so one
 * quantiser step suits all three. */
#pragma once

#include "codec/image/image.h"

/* Whatever its depth, a plane is worked on in this many bits; the low ones are a fraction. */
#define FSC_WORK_BITS 20
#define FSC_WORK_MAX ((1 << FSC_WORK_BITS) - 1)

#define FSC_CHROMA_ZERO (1 << (FSC_WORK_BITS - 1))

/* A stored value v is worked on as (v - lowest) << this. */
FSC_INLINE int
fsc_colour_get_fraction_bits (const FscShape *shape)
{
#ifdef __CUDA_ARCH__
  return FSC_WORK_BITS - 32 + __clz (shape->highest - shape->lowest);
#else
  return FSC_WORK_BITS - (int)g_bit_storage (shape->highest - shape->lowest);
#endif
}

FSC_INLINE void
fsc_colour_from_rgb (gint32 values[3])
{
  int red = values[0], green = values[1], blue = values[2];

  values[0] = (red + green + blue) / 3;
  values[1] = FSC_CHROMA_ZERO + (red - blue) / 2;
  values[2] = FSC_CHROMA_ZERO + (2 * green - red - blue) / 4;
}

FSC_INLINE void
fsc_colour_to_rgb (gint32 values[3])
{
  int luma = values[0], orange = values[1] - FSC_CHROMA_ZERO;
  int green = 2 * (values[2] - FSC_CHROMA_ZERO) / 3;

  values[0] = luma + orange - green;
  values[1] = luma + 2 * green;
  values[2] = luma - orange - green;
}
