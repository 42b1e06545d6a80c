/* Reading a series while the device starts. */
#pragma once

#include "app/cli/invocation.h"

G_BEGIN_DECLS

/* Reads frames on all cores, in bounded memory, for as long as the device is starting. The new
 * series gives each of them once, and otherwise reads `series`. */
FscSeries *fsc_preload (const FscInvocation *invocation, FscSeries *series);

G_END_DECLS
