/* A bar divided into shares, in the colours that the style sheet names fsc_share_0 and on. */
#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define FSC_TYPE_SHARE_BAR (fsc_share_bar_get_type ())
G_DECLARE_FINAL_TYPE (FscShareBar, fsc_share_bar, FSC, SHARE_BAR, GtkDrawingArea)

#define FSC_N_SHARES 4

/* The shares add up to 1. */
void fsc_share_bar_set_shares (FscShareBar *self, const double shares[FSC_N_SHARES]);

G_END_DECLS
