/* What the test programs share. */
#pragma once

#include "codec/backend/backend.h"
#include "codec/image/series.h"

typedef void (*FscTestBackendFunc) (const FscBackend *backend);

/* Adds `path`/reference, `path`/cpu and `path`/cuda; the last is skipped without a device. */
void fsc_test_add_backends (const char *path, FscTestBackendFunc func);

/* The same without the reference, for a test that compares with it. */
void fsc_test_add_fast_backends (const char *path, FscTestBackendFunc func);

/* The CUDA back end, or NULL after marking the test as skipped. */
const FscBackend *fsc_test_require_cuda (void);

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
