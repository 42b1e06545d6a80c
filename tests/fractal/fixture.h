/* What the fractal codec's tests share. */
#pragma once

#include "codec/fractal/encoder.h"
#include "tests/support/support.h"

#define FRAMES(array) ((FscImage **)(array)->pdata)

/* Also proves that two back ends decode the bytes to the pixels that the encoder reports, one all
 * at once and one slice by slice from the last. */
FscEncoded *fsc_test_encode (FscImage *const *frames, int count, FscEncodeOptions options,
                             double step, FscContext *context);

/* At the finest step that takes at most `bytes`. */
FscEncoded *fsc_test_encode_to_size (FscImage *const *frames, int count, FscEncodeOptions options,
                                     gsize bytes);

double fsc_test_get_psnr (FscImage *const *frames, int count, const FscEncoded *encoded);

/* A phantom that drifts by a pixel from slice to slice, with new noise in each. */
GPtrArray *fsc_test_make_volume (FscShape shape, int count);

/* Declares some of the picture's own values padding, so that it is scattered and decoded pixels
 * come near it: by turns one value, a range, and none. */
void fsc_test_declare_padding (GPtrArray *frames);
