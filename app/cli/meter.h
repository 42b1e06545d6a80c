/* Standard error: messages, and on a terminal a progress bar with the time left. */
#pragma once

#include "codec/base/progress.h"

G_BEGIN_DECLS

/* The progress of the whole command. It draws nothing unless standard error is a terminal. */
FscProgress fsc_meter_start (GCancellable *cancellable);

/* Shows what is being done, for work that knows no fraction. */
void fsc_meter_show (const char *activity);

/* Wipes the bar from the screen. */
void fsc_meter_wipe (void);

/* Prints a message in place of the bar, after the program's name. */
void fsc_complain (const char *message);

G_END_DECLS
