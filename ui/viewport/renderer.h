/* Draws pictures into the current OpenGL framebuffer. Every call needs the context current in
 * which the renderer was made. */
#pragma once

#include "gpu/interop/gl-picture.h"
#include "ui/viewport/grey-table.h"
#include "ui/viewport/painter.h"

G_BEGIN_DECLS

typedef struct FscRenderer FscRenderer;

/* One picture laid over part of the framebuffer. Places are in device pixels from the top left. */
typedef struct
{
  FscGlPicture *picture;
  const FscPaintSource *source;
  cairo_matrix_t to_device; /* from image coordinates */
  double zoom;
  cairo_rectangle_t clip;
  gboolean round; /* only the disc inside `clip` */
  gboolean smooth;
  double opacity;

  FscGreyTable *table;
  FscDisplay display;

  /* Or NULL. The picture less this one is then drawn in colours that end at +/- `range`. */
  FscGlPicture *reference;
  int range;
} FscDrawCall;

FscRenderer *fsc_renderer_new (void);
void fsc_renderer_free (FscRenderer *renderer);

/* Interop is tried until it fails, or is turned off here. */
void fsc_renderer_set_interop (FscRenderer *renderer, gboolean interop);

/* Puts a painting of `view` into a texture, by the fastest path that works. */
gboolean fsc_renderer_load (FscRenderer *renderer, FscGlPicture *picture,
                            const FscPainting *painting, const FscView *view, int channels,
                            GError **error);

/* Starts a frame, all black. */
void fsc_renderer_begin (FscRenderer *renderer, int width, int height);

/* Fails where the driver refuses the shader. */
gboolean fsc_renderer_draw (FscRenderer *renderer, const FscDrawCall *call, GError **error);

G_END_DECLS
