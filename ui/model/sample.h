/* The scan that the window offers when nothing is open. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Its path: in the checkout of a program that runs from build/, or else where it is installed. */
char *fsc_sample_find (void);

G_END_DECLS
