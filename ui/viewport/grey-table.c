#include "ui/viewport/grey-table.h"

#include <epoxy/gl.h>

#define TABLE_WIDTH 256

static gboolean
is_up_to_date (const FscGreyTable *table, const FscPaintSource *source, const FscDisplay *display)
{
  const FscDisplay *old = &table->display;

  return table->meta == source->meta && fsc_shape_equal (&table->shape, &source->shape)
         && old->window.centre == display->window.centre
         && old->window.width == display->window.width
         && old->window.function == display->window.function && old->voi_lut == display->voi_lut
         && old->invert == display->invert;
}

static FscDisplay
span_whole_range (const FscShape *shape, gboolean invert)
{
  FscVoi window = { (shape->lowest + shape->highest) / 2.0, MAX (shape->highest - shape->lowest, 1),
                    FSC_VOI_LINEAR_EXACT };

  return (FscDisplay){ .window = window, .invert = invert };
}

static void
fill (const FscGreyTable *table)
{
  int count = table->shape.highest - table->shape.lowest + 1;
  int rows = (count + TABLE_WIDTH - 1) / TABLE_WIDTH;
  g_autofree guint8 *greys = fsc_display_make_table (&table->display, &table->shape, table->meta);

  greys = g_realloc (greys, (gsize)rows * TABLE_WIDTH);
  memset (greys + count, 0, rows * TABLE_WIDTH - count);
  glTexImage2D (GL_TEXTURE_2D, 0, GL_R8, TABLE_WIDTH, rows, 0, GL_RED, GL_UNSIGNED_BYTE, greys);
  glTexParameteri (GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

void
fsc_grey_table_bind (FscGreyTable *table, const FscPaintSource *source, FscDisplay display)
{
  if (source->is_substitute)
    display = span_whole_range (&source->shape, display.invert);
  if (!table->texture)
    glGenTextures (1, &table->texture);
  glBindTexture (GL_TEXTURE_2D, table->texture);
  if (is_up_to_date (table, source, &display))
    return;
  fsc_meta_unref (table->meta);
  *table = (FscGreyTable){ table->texture, display, source->shape, fsc_meta_ref (source->meta) };
  fill (table);
}

void
fsc_grey_table_clear (FscGreyTable *table)
{
  if (table->texture)
    glDeleteTextures (1, &table->texture);
  fsc_meta_unref (table->meta);
  *table = (FscGreyTable){ 0 };
}
