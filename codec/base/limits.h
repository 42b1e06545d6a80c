/* The largest things that Fractoscope reads, makes or writes. */
#pragma once

#define FSC_MAX_SIDE 65535
#define FSC_MAX_PIXELS (1 << 28) /* of one frame, or of one magnified output */
#define FSC_MAX_FRAMES (1 << 20)
#define FSC_MAX_ITERATIONS 255
#define FSC_MAX_SCALE 64
