#pragma once

#include "codec/base/portable.h"

typedef struct
{
  int x, y, width, height;
} FscRect;
