/* The palettes of PNG and BMP files, which a lossless file keeps with their indices. Private to
 * codec/io. */
#pragma once

#include "codec/io/format.h"

G_BEGIN_DECLS

/* An FSC_HEADER_PALETTE is one to FSC_PALETTE_SIZE of these. */
typedef struct
{
  guint8 rgb[3], alpha;
} FscPaletteEntry;

/* Puts the first `count` colours into the layout's metadata, unless each is the grey of its own
 * index. Those beyond `n_alphas` are opaque. */
void fsc_palette_describe (FscFileLayout *layout, const FscColours *colours, int count,
                           const guint8 *alphas, int n_alphas);

/* As fsc_colours_apply (), and keeps the indices where the layout's metadata says so. */
gboolean fsc_palette_apply (const FscFileLayout *layout, const FscColours *colours, FscImage *image,
                            GError **error);

/* The number of entries of the palette that still describes a frame, which are lent; or 0. */
int fsc_palette_get_entries (const FscMeta *meta, const FscPaletteEntry **entries);

G_END_DECLS
