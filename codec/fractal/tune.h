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
#include <stdio.h>
typedef struct { const char *n; gint64 t; } Stage;
static inline void stage_end (Stage *s) { if (TUNE (T, 0)) printf ("%s %.2f, ", s->n, (g_get_monotonic_time () - s->t) / 1000.); }
#define STAGE(name) __attribute__ ((cleanup (stage_end))) Stage stage_ = { name, g_get_monotonic_time () }
