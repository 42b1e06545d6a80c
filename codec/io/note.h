/* The lines that we leave in the comment of a PNG, PGM or TIFF file, for what the format itself
 * cannot say. Private to codec/io. */
#pragma once

#include "codec/io/format.h"

G_BEGIN_DECLS

/* For frames that go into a file whose samples run from `held`'s lowest to its highest value; NULL
 * for `held` means that the file holds their true values. Returns ASCII lines, or an empty string.
 */
char *fsc_note_write (const FscShape *shape, const FscMeta *meta, const FscShape *held);

/* Applies the lines that are ours to a layout that has its shape, and passes over all others. */
void fsc_note_read (const char *comment, FscFileLayout *layout);

/* The comment without our lines. */
char *fsc_note_remove (const char *comment);

G_END_DECLS
