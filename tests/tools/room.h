/* What the tests of the tools in the real window share. */
#pragma once

#include "tests/ui/fixture.h"

#define FSC_ROOM_SIDE 96
#define FSC_ROOM_PATIENT "Testcase^Zed"

/* Writes and opens a CT series of phantoms with pixels of 0.5 mm, and gives its path. */
char *fsc_room_open_ct (FscFixture *fixture, int n_slices);

/* Drags between two points of the image. */
void fsc_room_drag (FscFixture *fixture, double x0, double y0, double x1, double y1);

/* How many pixels of the viewport have about this colour. */
int fsc_room_count_ink (FscFixture *fixture, guint32 ink);

void fsc_room_type (FscFixture *fixture, const char *letters);
