/* The images that the benchmarks run on. */
#pragma once

#include "codec/image/image.h"

/* The middle frame of the file or folder at `path`; for NULL, a generated image like a scan. */
FscImage *fsc_subject_open (const char *path, GError **error);

/* As fsc_bench_make_image () describes. Colour gives its green. */
FscImage *fsc_subject_fit (const FscImage *subject, int width, int height, int bits,
                           GError **error);
