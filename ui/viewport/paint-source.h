/* What a layer shows: real pixels, an iterate of a code, or a frame of an archive. */
#pragma once

#include "codec/file/archive.h"

G_BEGIN_DECLS

/* All zero is nothing. A copy made by fsc_paint_source_set () holds references; any other borrows.
 */
typedef struct
{
  FscContext *context; /* that draws it */
  FscShape shape;
  FscMeta *meta;
  FscImage *image; /* NULL for an iterate, and where only the archive is to be drawn */
  gboolean is_substitute;

  FscCode *code; /* with the next two, as codec/fractal/player.h takes them; or NULL */
  FscImage *start;
  int iteration;

  FscArchive *archive; /* to draw frame `index` straight from its code; or NULL */
  int index;
} FscPaintSource;

static inline gboolean
fsc_paint_source_is_empty (const FscPaintSource *source)
{
  return !source->context;
}

static inline gboolean
fsc_paint_source_is_stack (const FscPaintSource *source)
{
  return source->archive && !fsc_archive_get_info (source->archive)->has_maps;
}

gboolean fsc_paint_source_equal (const FscPaintSource *a, const FscPaintSource *b);

/* Makes `copy` a copy of `source`, and drops what it held. */
void fsc_paint_source_set (FscPaintSource *copy, const FscPaintSource *source);
void fsc_paint_source_clear (FscPaintSource *copy);

/* The whole frame at its own size, or smaller where that would be too large or too slow. */
FscView fsc_paint_source_get_base_view (const FscPaintSource *source);

G_END_DECLS
