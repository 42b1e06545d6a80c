#include "ui/viewport/image-layer.h"

#include "ui/study/job.h"

/* Slow work begins only once the view has been still for this long. */
#define REST_MS 80

typedef struct
{
  FscRenderRequest wanted, made;
  FscPainting painting; /* made, and not yet in the texture */
  FscGlPicture picture;
} Slot;

/* Quick work is left to finish, and is then followed by the latest request. Slow work, which is
 * the fractal magnifier on the CPU, is cancelled as soon as it is stale. */
struct FscImageLayer
{
  FscImageLayerFunc changed;
  gpointer owner;
  FscPainter *painter;
  FscPaintSource wanted, shown;
  Slot slots[FSC_N_TEXTURE_SLOTS];
  FscGreyTable table;
  FscJob *quick_job, *slow_job;
  guint rest_timer;
  gboolean failed; /* on the latest request */
};

typedef struct
{
  FscPainter *painter;
  FscPaintSource source;
  FscRenderRequest requests[FSC_N_TEXTURE_SLOTS];
  FscPainting paintings[FSC_N_TEXTURE_SLOTS];
} Batch;

static void schedule (FscImageLayer *layer);

static void
forget_pictures (FscImageLayer *layer)
{
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    {
      layer->slots[i].made = (FscRenderRequest){ 0 };
      fsc_painting_clear (&layer->slots[i].painting);
    }
  fsc_paint_source_clear (&layer->shown);
}

static gboolean
batch_work (gpointer data, const FscProgress *progress, GError **error)
{
  Batch *batch = data;

  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    if (!fsc_render_request_is_empty (&batch->requests[i])
        && !fsc_painter_paint (batch->painter, &batch->source, &batch->requests[i],
                               &batch->paintings[i], progress, error))
      return FALSE;
  return TRUE;
}

static void
take_paintings (FscImageLayer *layer, Batch *batch)
{
  if (!fsc_paint_source_equal (&batch->source, &layer->shown))
    {
      forget_pictures (layer);
      fsc_paint_source_set (&layer->shown, &batch->source);
    }
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    if (!fsc_render_request_is_empty (&batch->requests[i]))
      {
        fsc_painting_clear (&layer->slots[i].painting);
        layer->slots[i].made = batch->requests[i];
        layer->slots[i].painting = batch->paintings[i];
        batch->paintings[i] = (FscPainting){ 0 };
      }
}

static void
batch_done (gpointer owner, gpointer data, const GError *error)
{
  FscImageLayer *layer = owner;
  Batch *batch = data;

  if (error)
    layer->failed = fsc_paint_source_equal (&batch->source, &layer->wanted);
  else
    take_paintings (layer, batch);
  schedule (layer);
  layer->changed (layer->owner, error);
}

static void
batch_free (gpointer data)
{
  Batch *batch = data;

  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    fsc_painting_clear (&batch->paintings[i]);
  fsc_paint_source_clear (&batch->source);
  fsc_painter_unref (batch->painter);
  g_free (batch);
}

static gboolean
is_due (const FscImageLayer *layer, int i, gboolean slow)
{
  const Slot *slot = &layer->slots[i];
  gboolean is_slow = slot->wanted.magnification == FSC_MAGNIFICATION_FRACTAL
                     && layer->wanted.context && !layer->wanted.context->device;

  return !layer->failed && !fsc_render_request_is_empty (&slot->wanted) && is_slow == slow
         && !(fsc_paint_source_equal (&layer->wanted, &layer->shown)
              && fsc_render_request_equal (&slot->wanted, &slot->made));
}

static gboolean
has_work (const FscImageLayer *layer, gboolean slow)
{
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    if (is_due (layer, i, slow))
      return TRUE;
  return FALSE;
}

static void
start_batch (FscImageLayer *layer, gboolean slow)
{
  static const FscJobKind kind = { batch_work, batch_done, batch_free };
  Batch *batch = g_new0 (Batch, 1);

  if (!layer->painter)
    layer->painter = fsc_painter_new ();
  batch->painter = fsc_painter_ref (layer->painter);
  fsc_paint_source_set (&batch->source, &layer->wanted);
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    if (is_due (layer, i, slow))
      batch->requests[i] = layer->slots[i].wanted;
  fsc_job_start (slow ? &layer->slow_job : &layer->quick_job, &kind, layer, batch);
}

static gboolean
on_rest (gpointer data)
{
  FscImageLayer *layer = data;

  layer->rest_timer = 0;
  start_batch (layer, TRUE);
  return G_SOURCE_REMOVE;
}

static void
schedule (FscImageLayer *layer)
{
  if (layer->quick_job || layer->slow_job || layer->rest_timer)
    return;
  if (has_work (layer, FALSE))
    start_batch (layer, FALSE);
  else if (has_work (layer, TRUE))
    layer->rest_timer = g_timeout_add (REST_MS, on_rest, layer);
}

static void
stop_slow_work (FscImageLayer *layer)
{
  fsc_job_cancel (&layer->slow_job);
  g_clear_handle_id (&layer->rest_timer, g_source_remove);
}

/* Drops all that is of no use for a frame of another shape. */
static void
start_afresh (FscImageLayer *layer)
{
  fsc_job_cancel (&layer->quick_job);
  forget_pictures (layer);
  g_clear_pointer (&layer->painter, fsc_painter_unref);
}

static void
delete_textures (FscImageLayer *layer)
{
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    fsc_gl_picture_clear (&layer->slots[i].picture);
  fsc_grey_table_clear (&layer->table);
}

FscImageLayer *
fsc_image_layer_new (FscImageLayerFunc changed, gpointer owner)
{
  FscImageLayer *layer = g_new0 (FscImageLayer, 1);

  layer->changed = changed;
  layer->owner = owner;
  layer->slots[FSC_TEXTURE_BASE].picture.mipmapped = TRUE;
  return layer;
}

void
fsc_image_layer_free (FscImageLayer *layer)
{
  stop_slow_work (layer);
  start_afresh (layer);
  delete_textures (layer);
  fsc_paint_source_clear (&layer->wanted);
  g_free (layer);
}

void
fsc_image_layer_request (FscImageLayer *layer, const FscPaintSource *source,
                         const FscRenderRequest requests[FSC_N_TEXTURE_SLOTS])
{
  gboolean is_news = !fsc_paint_source_equal (source, &layer->wanted);

  if (!fsc_shape_equal (&source->shape, &layer->wanted.shape))
    start_afresh (layer);
  fsc_paint_source_set (&layer->wanted, source);
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    {
      FscRenderRequest request = requests[i];

      if (i == FSC_TEXTURE_BASE)
        request = (FscRenderRequest){ fsc_paint_source_get_base_view (source),
                                      FSC_MAGNIFICATION_PIXELS };
      is_news |= !fsc_render_request_equal (&request, &layer->slots[i].wanted);
      layer->slots[i].wanted = request;
    }
  if (!is_news)
    return;
  layer->failed = FALSE;
  stop_slow_work (layer);
  schedule (layer);
}

gboolean
fsc_image_layer_flush (FscImageLayer *layer, FscRenderer *renderer, GError **error)
{
  if (fsc_paint_source_is_empty (&layer->wanted))
    delete_textures (layer);
  for (int i = 0; i < FSC_N_TEXTURE_SLOTS; i++)
    {
      Slot *slot = &layer->slots[i];

      if (!slot->painting.picture && !slot->painting.group)
        continue;
      if (!fsc_renderer_load (renderer, &slot->picture, &slot->painting, &slot->made.view,
                              layer->shown.shape.channels, error))
        {
          stop_slow_work (layer);
          start_afresh (layer);
          layer->failed = TRUE;
          return FALSE;
        }
      fsc_painting_clear (&slot->painting);
    }
  return TRUE;
}

gboolean
fsc_image_layer_is_settled (const FscImageLayer *layer)
{
  return !has_work (layer, FALSE) && !has_work (layer, TRUE);
}

const FscPaintSource *
fsc_image_layer_get_shown (const FscImageLayer *layer)
{
  return &layer->shown;
}

FscGlPicture *
fsc_image_layer_get_picture (FscImageLayer *layer, FscTextureSlot slot)
{
  const FscRenderRequest *made = &layer->slots[slot].made, *wanted = &layer->slots[slot].wanted;

  if (fsc_render_request_is_empty (made) || fsc_render_request_is_empty (wanted)
      || made->magnification != wanted->magnification)
    return NULL;
  return &layer->slots[slot].picture;
}

FscGreyTable *
fsc_image_layer_get_table (FscImageLayer *layer)
{
  return &layer->table;
}
