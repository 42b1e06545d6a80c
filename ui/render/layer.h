/* The pictures of one source, kept up to date in the background. A layer goes on showing what it
 * has until the next pictures are there, so that nothing waits and nothing blinks. */
#pragma once

#include "ui/render/renderer.h"

G_BEGIN_DECLS

typedef struct FscLayer FscLayer;

typedef enum
{
  FSC_SHEET_BASE, /* the whole frame; the others refine what is visible of it */
  FSC_SHEET_MAIN,
  FSC_SHEET_SECOND, /* by the second magnifier */
  FSC_SHEET_LOUPE,
  FSC_N_SHEETS,
} FscSheet;

/* Called from the main loop when there are new pictures, or with the reason why there are none. */
typedef void (*FscLayerFunc) (gpointer owner, const GError *error);

FscLayer *fsc_layer_new (FscLayerFunc changed, gpointer owner);

/* This and fsc_layer_flush () need the OpenGL context current. */
void fsc_layer_free (FscLayer *layer);

/* Says what to show from now on; the layer makes the base order itself. An empty source frees all
 * that the layer holds. */
void fsc_layer_request (FscLayer *layer, const FscPaintSource *source,
                        const FscOrder orders[FSC_N_SHEETS]);

/* Moves the new pictures into their textures. */
gboolean fsc_layer_flush (FscLayer *layer, FscRenderer *renderer, GError **error);

/* Whether it has the pictures that were last requested, or has failed to get them. */
gboolean fsc_layer_is_settled (const FscLayer *layer);

/* The source of the pictures that it has; empty while there are none. */
const FscPaintSource *fsc_layer_get_shown (const FscLayer *layer);

/* The picture of a sheet, or NULL unless it has one by the magnifier that is requested. */
FscGlPicture *fsc_layer_get_picture (FscLayer *layer, FscSheet sheet);

FscGreyTable *fsc_layer_get_table (FscLayer *layer);

G_END_DECLS
