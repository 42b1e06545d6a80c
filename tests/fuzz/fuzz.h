/* What the fuzzers share. */
#pragma once

#include "codec/image/display.h"
#include "codec/image/series.h"

int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

/* Larger frames take longer, and reach no other code. */
#define FSC_FUZZ_MOST_PIXELS (1 << 16)

/* Does with a frame what the window does first. */
static inline void
fsc_fuzz_show (const FscImage *image)
{
  FscDisplay display = fsc_display_default (image);

  fsc_image_unref (fsc_display_render (&display, image, NULL));
  g_free (fsc_meta_describe_lossy (image->meta));
}

static inline void
fsc_fuzz_read (FscSeries *series)
{
  if (fsc_shape_get_area (fsc_series_get_shape (series)) > FSC_FUZZ_MOST_PIXELS)
    return;

  g_autoptr (FscImage) image = fsc_series_read (series, fsc_series_get_n_frames (series) / 2, NULL);

  if (image)
    fsc_fuzz_show (image);
}
