#pragma once
#include <stdlib.h>
#define TUNE(name, value)                                                                          \
  ({                                                                                               \
    static double v_ = -1e30;                                                                      \
    if (v_ == -1e30)                                                                               \
      {                                                                                            \
        const char *e_ = getenv (#name);                                                           \
        v_ = e_ ? atof (e_) : (value);                                                             \
      }                                                                                            \
    v_;                                                                                            \
  })
