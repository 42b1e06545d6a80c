/* The list of measurements in the side panel, and their export as CSV. */
#pragma once

#include "ui/window/window.h"

G_BEGIN_DECLS

/* After the tools have been attached. */
void fsc_window_add_measurement_list (FscWindow *self);

G_END_DECLS
