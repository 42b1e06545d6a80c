/* The files that a user means by some paths: those named, those below a folder, and those that a
 * DICOMDIR lists. Private to codec/io. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* `error` is NULL for a file, which need not exist, and else says why a folder or a DICOMDIR could
 * not be listed. Returns FALSE to end the walk. */
typedef gboolean (*FscVisitFunc) (const char *path, const GError *error, gpointer data);

/* Visits each file once, those of a folder in the order of their names, with "2" before "10". */
void fsc_walk (const char *const *paths, FscVisitFunc visit, gpointer data);

/* Orders names so, with numbers by their value. Unlike a collation key, the same in every locale.
 */
int fsc_compare_naturally (const char *first, const char *second);

G_END_DECLS
