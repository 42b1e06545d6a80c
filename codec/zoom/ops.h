/* The magnifier's part of the back-end table. Arrays are on the host; the pixels that they point
 * to are in the back end's memory. Each call is complete when it returns. */
#pragma once

#include "codec/backend/picture.h"
#include "codec/zoom/network.h"
#include "codec/zoom/taps.h"

G_BEGIN_DECLS

/* A rectangle of a picture, and how it is drawn from a level. */
typedef struct
{
  FscTaps across, down;
  float *values; /* its top left pixel in the first channel */
  int stride;
  gsize plane;
} FscResampling;

struct FscZoomOps
{
  /* So many tiles keep the back end busy for a few milliseconds; cancelling waits for them. */
  int (*get_batch_size) (FscContext *context);

  /* Makes tiles of the level above `source`, which holds FSC_ZOOM_MARGIN pixels around each.
   * `network` is on the host, or NULL. */
  gboolean (*double_tiles) (FscContext *context, const FscLevel *source, const FscNetwork *network,
                            const FscTile *tiles, int count, GError **error);

  gboolean (*resample) (FscContext *context, const FscLevel *source,
                        const FscResampling *resampling, GError **error);
};

extern const FscZoomOps fsc_zoom_ops_reference, fsc_zoom_ops_cpu;

G_END_DECLS
