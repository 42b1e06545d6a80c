/* The arithmetic of one doubling, shared by host code and kernels. */
#pragma once

#include "codec/zoom/level.h"

#define FSC_TILE_SOURCE_SIDE (FSC_TILE_SIDE / 2)
#define FSC_ZOOM_MARGIN 1

FSC_INLINE float
fsc_doubling_get (const FscLevel *source, int channel, int x, int y)
{
  int u = x / 2, v = y / 2, du = x % 2 ? 1 : -1, dv = y % 2 ? 1 : -1;

  return fsc_level_get (source, channel, u, v)
         + (fsc_level_get (source, channel, u + du, v) - fsc_level_get (source, channel, u - du, v)
            + fsc_level_get (source, channel, u, v + dv)
            - fsc_level_get (source, channel, u, v - dv))
               / 8;
}
