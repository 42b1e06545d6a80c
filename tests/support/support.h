/* What the test programs share. */
#pragma once

#include "codec/backend/backend.h"
#include "codec/image/image.h"

typedef void (*FscTestBackendFunc) (const FscBackend *backend);

/* Adds `path`/reference, `path`/cpu and `path`/cuda; the last is skipped without a device. */
void fsc_test_add_backends (const char *path, FscTestBackendFunc func);

/* The same without the reference, for a test that compares with it. */
void fsc_test_add_fast_backends (const char *path, FscTestBackendFunc func);

/* The CUDA back end, or NULL after marking the test as skipped. */
const FscBackend *fsc_test_require_cuda (void);

/* The path of a file of the corpus, or NULL after marking the test as skipped. */
char *fsc_test_require_corpus (const char *name);

/* Uniform noise over the whole range of the shape. */
FscImage *fsc_test_noise_image (FscShape shape, guint32 seed);

/* Something like a scan: shaded ellipses with sharp edges, and a little noise. */
FscImage *fsc_test_phantom_image (FscShape shape, guint32 seed);

FscImage *fsc_test_flat_image (FscShape shape, int value);

void fsc_test_assert_same_pixels (const FscImage *a, const FscImage *b);
