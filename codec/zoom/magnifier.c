#include "codec/zoom/magnifier.h"

#include "codec/base/limits.h"
#include "codec/zoom/doubling-buffers.h"
#include "codec/zoom/ops.h"
#include "codec/zoom/tile-cache.h"

#include <math.h>

/* A picture is drawn in panels of at most this side, which bounds the tiles in use at once. */
#define PANEL_SIDE 2048

/* Just above a power of two a view needs 5.3 tile pixels for each of its own, and margins. */
#define CACHED_PIXELS_PER_VIEW_PIXEL 8
#define CACHED_TILES_AT_LEAST 128
#define CACHED_VIEW_PIXELS_AT_MOST (3840 * 2160)

/* One tile of this size holds any image. */
#define WHOLE_IMAGE_SHIFT 16

struct FscMagnifier
{
  FscContext *context;
  FscShape shape;
  FscPicture *source;
  FscTileCache *cache;
  gsize largest_view_pixels;
};

static void
level_clear (FscLevel *level)
{
  g_clear_pointer (&level->tiles, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscLevel, level_clear)

FscMagnifier *
fsc_magnifier_new_from_picture (FscPicture *picture, const FscShape *shape)
{
  g_return_val_if_fail (picture->view.width == shape->width && picture->view.height == shape->height
                            && picture->channels == shape->channels,
                        NULL);

  FscMagnifier *magnifier = g_new0 (FscMagnifier, 1);

  magnifier->context = picture->context;
  magnifier->shape = *shape;
  magnifier->source = fsc_picture_ref (picture);
  magnifier->cache = fsc_tile_cache_new (picture->context);
  return magnifier;
}

FscMagnifier *
fsc_magnifier_new (const FscImage *image, FscContext *context, GError **error)
{
  const FscShape *shape = &image->shape;
  FscView view = { 0, 0, 1, shape->width, shape->height };
  g_autoptr (FscPicture) host = fsc_picture_new (context->host, &view, shape->channels, error);
  gsize count = fsc_shape_get_n_samples (shape);

  if (!host)
    return NULL;
  for (gsize i = 0; i < count; i++)
    host->values[i] = image->samples[i];
  if (!context->device)
    return fsc_magnifier_new_from_picture (host, shape);

  g_autoptr (FscPicture) copy = fsc_picture_new (context, &view, shape->channels, error);

  if (!copy
      || !fsc_context_upload (context, copy->values, host->values, count * sizeof (float), error))
    return NULL;
  return fsc_magnifier_new_from_picture (copy, shape);
}

void
fsc_magnifier_free (FscMagnifier *magnifier)
{
  fsc_tile_cache_free (magnifier->cache);
  fsc_picture_unref (magnifier->source);
  g_free (magnifier);
}

/* Describes the tiles of level `depth` that `area` touches, and leaves their pointers NULL. */
static void
level_init (FscLevel *level, const FscShape *image, int depth, const FscRect *area)
{
  *level = (FscLevel){
    .shape = *image,
    .tile_shift = depth ? FSC_TILE_SHIFT : WHOLE_IMAGE_SHIFT,
    .stride = depth ? FSC_TILE_SIDE : image->width,
    .plane = depth ? FSC_TILE_AREA : fsc_shape_get_area (image),
  };
  level->shape.width <<= depth;
  level->shape.height <<= depth;

  int left = MAX (area->x, 0) >> level->tile_shift;
  int top = MAX (area->y, 0) >> level->tile_shift;
  int right = (MIN (area->x + area->width, level->shape.width) - 1) >> level->tile_shift;
  int bottom = (MIN (area->y + area->height, level->shape.height) - 1) >> level->tile_shift;

  level->grid = (FscRect){ left, top, right - left + 1, bottom - top + 1 };
  level->tiles = g_new0 (const float *, (gsize)level->grid.width * level->grid.height);
}

/* Fills the level's grid from the cache, and lists the tiles that are not there. */
static GArray *
find_tiles (FscMagnifier *magnifier, int depth, FscLevel *level)
{
  GArray *missing = g_array_new (FALSE, FALSE, sizeof (FscTile));
  const FscRect *grid = &level->grid;

  for (int i = 0; i < grid->width * grid->height; i++)
    {
      FscTile tile = { grid->x + i % grid->width, grid->y + i / grid->width };

      level->tiles[i] = depth ? fsc_tile_cache_get (magnifier->cache, depth, tile.column, tile.row)
                              : magnifier->source->values;
      if (!level->tiles[i])
        g_array_append_val (missing, tile);
    }
  return missing;
}

/* The pixels of the level below that `tiles` are made from. */
static FscRect
get_source_area (const FscTile *tiles, int count)
{
  int left = G_MAXINT, right = 0;
  int top = tiles[0].row, bottom = tiles[count - 1].row;

  for (int i = 0; i < count; i++)
    {
      left = MIN (left, tiles[i].column);
      right = MAX (right, tiles[i].column);
    }
  return (FscRect){
    left * FSC_TILE_SOURCE_SIDE - FSC_ZOOM_MARGIN,
    top * FSC_TILE_SOURCE_SIDE - FSC_ZOOM_MARGIN,
    (right - left + 1) * FSC_TILE_SOURCE_SIDE + 2 * FSC_ZOOM_MARGIN,
    (bottom - top + 1) * FSC_TILE_SOURCE_SIDE + 2 * FSC_ZOOM_MARGIN,
  };
}

static gboolean
make_tiles (FscMagnifier *magnifier, int depth, const FscLevel *source, FscTile *tiles, int count,
            GError **error)
{
  FscContext *context = magnifier->context;
  gsize size = sizeof (float) * FSC_TILE_AREA * magnifier->shape.channels;
  int allocated = 0;

  while (allocated < count
         && (tiles[allocated].values = fsc_context_allocate (context, size, error)))
    allocated++;

  gboolean made = allocated == count
                  && context->backend->zoom->double_tiles (
                      context, source, fsc_network_for_level (depth - 1), tiles, count, error);

  for (int i = 0; i < allocated; i++)
    if (made)
      fsc_tile_cache_take (magnifier->cache, depth, &tiles[i]);
    else
      fsc_context_release (context, tiles[i].values);
  return made;
}

/* Gives `area` of level `depth`, making what is missing of it and of the levels below. */
static gboolean
provide_level (FscMagnifier *magnifier, int depth, const FscRect *area, FscLevel *level,
               const FscProgress *progress, GError **error)
{
  level_init (level, &magnifier->shape, depth, area);

  g_autoptr (GArray) missing = find_tiles (magnifier, depth, level);
  FscTile *tiles = (FscTile *)(gpointer)missing->data;
  int count = missing->len;

  if (count == 0)
    return TRUE;

  /* All the levels below have a third as many pixels as this one. */
  FscProgress below = fsc_progress_part (progress, 0, 0.25);
  FscProgress here = fsc_progress_part (progress, 0.25, 1);
  FscRect source_area = get_source_area (tiles, count);
  g_auto (FscLevel) source = { 0 };
  int batch = magnifier->context->backend->zoom->get_batch_size (magnifier->context);

  if (!provide_level (magnifier, depth - 1, &source_area, &source, &below, error))
    return FALSE;
  for (int done = 0; done < count; done += batch)
    if (!fsc_progress_report (&here, (double)done / count, error)
        || !make_tiles (magnifier, depth, &source, tiles + done, MIN (batch, count - done), error))
      return FALSE;
  g_array_unref (find_tiles (magnifier, depth, level));
  return TRUE;
}

static FscFilter
choose_filter (FscZoomMethod method, double scale)
{
  if (scale < 1 || method == FSC_ZOOM_FRACTAL)
    return FSC_FILTER_AREA;
  return method == FSC_ZOOM_LANCZOS ? FSC_FILTER_LANCZOS : FSC_FILTER_NEAREST;
}

/* The first level that is at least as fine as the picture. */
static int
choose_depth (FscZoomMethod method, double scale)
{
  int depth = 0;

  while (method == FSC_ZOOM_FRACTAL && (1 << depth) < scale * (1 - FLT_EPSILON))
    depth++;
  return depth;
}

static gboolean
draw_panel (FscMagnifier *magnifier, FscZoomMethod method, FscPicture *picture,
            const FscRect *panel, const FscProgress *progress, GError **error)
{
  const FscView *view = &picture->view;
  FscFilter filter = choose_filter (method, view->scale);
  int depth = choose_depth (method, view->scale);
  double pitch = ldexp (1 / view->scale, depth);
  g_auto (FscTaps) across, down;

  fsc_taps_init (&across, filter, ldexp (view->x, depth), pitch, panel->x, panel->width,
                 magnifier->shape.width << depth);
  fsc_taps_init (&down, filter, ldexp (view->y, depth), pitch, panel->y, panel->height,
                 magnifier->shape.height << depth);

  FscRect area = { across.first[0], down.first[0], fsc_taps_get_reach (&across),
                   fsc_taps_get_reach (&down) };
  FscResampling resampling = {
    .across = across,
    .down = down,
    .values = picture->values + (gsize)panel->y * view->width + panel->x,
    .stride = view->width,
    .plane = (gsize)view->width * view->height,
  };
  g_auto (FscLevel) level = { 0 };

  return fsc_progress_report (progress, 0, error)
         && provide_level (magnifier, depth, &area, &level, progress, error)
         && magnifier->context->backend->zoom->resample (magnifier->context, &level, &resampling,
                                                         error);
}

static gsize
get_cache_size (FscMagnifier *magnifier, const FscView *view)
{
  gsize pixels = MIN ((gsize)view->width * view->height, (gsize)CACHED_VIEW_PIXELS_AT_MOST);

  magnifier->largest_view_pixels = MAX (magnifier->largest_view_pixels, pixels);
  return CACHED_TILES_AT_LEAST
         + magnifier->largest_view_pixels * CACHED_PIXELS_PER_VIEW_PIXEL / FSC_TILE_AREA;
}

FscPicture *
fsc_magnifier_draw (FscMagnifier *magnifier, FscZoomMethod method, const FscView *view,
                    const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (view->width > 0 && view->height > 0, NULL);
  g_return_val_if_fail (view->scale > 0 && view->scale <= FSC_MAX_SCALE, NULL);

  g_autoptr (FscPicture) picture
      = fsc_picture_new (magnifier->context, view, magnifier->shape.channels, error);
  int columns = fsc_divide_up (view->width, PANEL_SIDE);
  int panels = columns * fsc_divide_up (view->height, PANEL_SIDE);
  gboolean drawn = picture != NULL;

  for (int i = 0; drawn && i < panels; i++)
    {
      int x = i % columns * PANEL_SIDE, y = i / columns * PANEL_SIDE;
      FscRect panel
          = { x, y, MIN (PANEL_SIDE, view->width - x), MIN (PANEL_SIDE, view->height - y) };
      FscProgress part = fsc_progress_part (progress, (double)i / panels, (i + 1.0) / panels);

      drawn = draw_panel (magnifier, method, picture, &panel, &part, error);
      fsc_tile_cache_trim (magnifier->cache, get_cache_size (magnifier, view));
    }
  return drawn && fsc_progress_report (progress, 1, error) ? g_steal_pointer (&picture) : NULL;
}
