/* The back-end table. Each subject declares its own part beside its public calls, which check
 * their arguments and then dispatch. Every function in it may be called from any thread. */
#pragma once

#include "codec/base/portable.h"

G_BEGIN_DECLS

typedef struct FscContext FscContext;

typedef struct FscSearchOps FscSearchOps;
typedef struct FscFractalOps FscFractalOps;
typedef struct FscV1OperatorOps FscV1OperatorOps;
typedef struct FscZoomOps FscZoomOps;
typedef struct FscAnalysisOps FscAnalysisOps;
typedef struct FscStackOps FscStackOps;
typedef struct FscBoundedOps FscBoundedOps;

/* The memory that a back end computes in. Copies are complete when they return. */
typedef struct
{
  gpointer (*allocate) (FscContext *context, gsize size, GError **error);
  void (*release) (FscContext *context, gpointer memory);
  gboolean (*upload) (FscContext *context, gpointer memory, gconstpointer host, gsize size,
                      GError **error);
  gboolean (*download) (FscContext *context, gpointer host, gconstpointer memory, gsize size,
                        GError **error);
} FscMemoryOps;

typedef struct
{
  const char *name;
  const FscMemoryOps *memory;
  const FscSearchOps *search;
  const FscFractalOps *(*get_fractal) (void); /* the CPU's depend on the processor */
  const FscV1OperatorOps *version_1;
  const FscZoomOps *zoom;
  const FscAnalysisOps *analysis;
  const FscStackOps *stack;
  const FscBoundedOps *bounded;
} FscBackend;

G_END_DECLS
