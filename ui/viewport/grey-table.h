/* The grey level of every stored value, as a texture for the shader. Every call needs the OpenGL
 * context current. */
#pragma once

#include "ui/viewport/paint-source.h"

#include "codec/image/display.h"

G_BEGIN_DECLS

/* All zero is empty. The texture is 256 entries wide, and starts at the shape's lowest value. */
typedef struct
{
  guint texture;
  FscDisplay display;
  FscShape shape;
  FscMeta *meta;
} FscGreyTable;

/* Binds the table for showing `source` to the active unit, and remakes it only if it must. */
void fsc_grey_table_bind (FscGreyTable *table, const FscPaintSource *source, FscDisplay display);

void fsc_grey_table_clear (FscGreyTable *table);

G_END_DECLS
