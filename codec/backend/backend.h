/* The back-end table. Each subject declares its own part beside its public calls, which check
 * their arguments and then dispatch. Every function in it may be called from any thread. */
#pragma once

#include "codec/base/parallel.h"

G_BEGIN_DECLS

typedef struct FscSearchOps FscSearchOps;
typedef struct FscOperatorOps FscOperatorOps;
typedef struct FscZoomOps FscZoomOps;
typedef struct FscAnalysisOps FscAnalysisOps;
typedef struct FscStackOps FscStackOps;

/* The memory that a back end computes in. Copies are complete when they return. */
typedef struct
{
  gboolean on_device;
  gpointer (*allocate) (gsize size, GError **error);
  void (*release) (gpointer memory);
  gboolean (*upload) (gpointer memory, gconstpointer host, gsize size, GError **error);
  gboolean (*download) (gpointer host, gconstpointer memory, gsize size, GError **error);
} FscMemoryOps;

/* New memory that holds a copy of `host`. */
gpointer fsc_memory_copy_in (const FscMemoryOps *memory, gconstpointer host, gsize size,
                             GError **error);

/* Allocates `*values` unless it is there already. */
gboolean fsc_memory_ensure (const FscMemoryOps *memory, gint32 **values, gsize size,
                            GError **error);

typedef struct
{
  const char *name;
  /* Runs the work that stays on the host. */
  void (*for_each) (int count, FscWorkFunc work, gpointer data);
  const FscMemoryOps *memory;
  const FscSearchOps *search;
  const FscOperatorOps *fractal;
  const FscZoomOps *zoom;
  const FscAnalysisOps *analysis;
  const FscStackOps *stack;
} FscBackend;

/* Plain sequential C, which defines the answer. */
extern const FscBackend fsc_backend_reference;

/* All cores, with AVX2 where the processor has it. */
extern const FscBackend fsc_backend_cpu;

G_END_DECLS
