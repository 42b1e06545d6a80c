/* What the test programs share. */
#pragma once

#include "codec/host/backends.h"
#include "codec/image/series.h"

typedef void (*FscTestBackendFunc) (FscContext *context);

/* Adds `path`/reference, `path`/cpu and `path`/cuda; the last is skipped without a device. */
void fsc_test_add_backends (const char *path, FscTestBackendFunc func);

/* The same without the reference, for a test that compares with it. */
void fsc_test_add_fast_backends (const char *path, FscTestBackendFunc func);

/* Contexts that last as long as the test program. */
FscContext *fsc_test_reference (void);
FscContext *fsc_test_cpu (void);

/* The same on the card; or NULL after marking the test as skipped or, under
 * FSC_TEST_REQUIRE_CUDA=1, as failed. */
FscContext *fsc_test_require_cuda (void);

/* The path of a file of the corpus, or NULL after marking the test as skipped. */
char *fsc_test_require_corpus (const char *name);

/* The running test's own folder, and a path in it. Both last until the test ends. */
const char *fsc_test_get_folder (void);
const char *fsc_test_get_path (const char *name);

GBytes *fsc_test_read_file (const char *path);

/* Uniform noise over the whole range of the shape. */
FscImage *fsc_test_noise_image (FscShape shape, guint32 seed);

/* Something like a scan: shaded ellipses with sharp edges, and a little noise. */
FscImage *fsc_test_phantom_image (FscShape shape, guint32 seed);

/* Another phantom for each frame; all have `meta`, which may be NULL. */
FscSeries *fsc_test_phantom_series (FscShape shape, int n_frames, FscMeta *meta);

FscImage *fsc_test_flat_image (FscShape shape, int value);

void fsc_test_assert_same_pixels (const FscImage *a, const FscImage *b);
void fsc_test_assert_same_frames (FscSeries *a, FscSeries *b);
