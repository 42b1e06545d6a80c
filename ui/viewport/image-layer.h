/* The pictures of one source, kept up to date in the background. A layer goes on showing what it
 * has until the next pictures are there, so that nothing waits and nothing blinks. */
#pragma once

#include "ui/viewport/renderer.h"

G_BEGIN_DECLS

typedef struct FscImageLayer FscImageLayer;

typedef enum
{
  FSC_TEXTURE_BASE, /* the whole frame; the others refine what is visible of it */
  FSC_TEXTURE_MAIN,
  FSC_TEXTURE_SECOND, /* by the second magnifier */
  FSC_TEXTURE_LOUPE,
  FSC_N_TEXTURE_SLOTS,
} FscTextureSlot;

/* Called from the main loop when there are new pictures, or with the reason why there are none. */
typedef void (*FscImageLayerFunc) (gpointer owner, const GError *error);

FscImageLayer *fsc_image_layer_new (FscImageLayerFunc changed, gpointer owner);

/* This and fsc_image_layer_flush () need the OpenGL context current. */
void fsc_image_layer_free (FscImageLayer *layer);

/* Says what to show from now on; the layer makes the base request itself. An empty source frees all
 * that the layer holds. */
void fsc_image_layer_request (FscImageLayer *layer, const FscPaintSource *source,
                              const FscRenderRequest requests[FSC_N_TEXTURE_SLOTS]);

/* Moves the new pictures into their textures. */
gboolean fsc_image_layer_flush (FscImageLayer *layer, FscRenderer *renderer, GError **error);

/* Whether it has the pictures that were last requested, or has failed to get them. */
gboolean fsc_image_layer_is_settled (const FscImageLayer *layer);

/* The source of the pictures that it has; empty while there are none. */
const FscPaintSource *fsc_image_layer_get_shown (const FscImageLayer *layer);

/* The picture of a slot, or NULL unless it has one by the magnifier that is requested. */
FscGlPicture *fsc_image_layer_get_picture (FscImageLayer *layer, FscTextureSlot slot);

FscGreyTable *fsc_image_layer_get_table (FscImageLayer *layer);

G_END_DECLS
