/* A generated CT in which lesions can be planted. */
#pragma once

#include "codec/image/display.h"
#include "codec/image/series.h"

#define FSC_TEST_LIVER_PATIENT "<b>Doe</b> & Jane"

static const FscDisplay fsc_test_liver_window = { { .centre = 90, .width = 150 } };

/* 12 bits and 0.8 mm pixels: a disc of 90 HU in air, with a rod of bone at its centre, and noise of
 * `noise_hu` that is new in each slice. */
FscSeries *fsc_test_liver_series (int side, int frames, double noise_hu);
