/* The evidence for a setting: the lesion test, the blind test and the assessment. */
#pragma once

#include "ui/window/window.h"

G_BEGIN_DECLS

void fsc_assess_attach (FscWindow *window);

G_END_DECLS
