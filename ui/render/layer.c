#include "ui/render/layer.h"

#include "ui/model/job.h"

/* Slow work begins only once the view has been still for this long. */
#define REST_MS 80

typedef struct
{
  FscOrder wanted, made;
  FscPainting painting; /* made, and not yet in the texture */
  FscGlPicture picture;
} Sheet;

/* Quick work is left to finish, and is then followed by the latest request. Slow work, which is
 * the fractal magnifier on the CPU, is cancelled as soon as it is stale. */
struct FscLayer
{
  FscLayerFunc changed;
  gpointer owner;
  FscPainter *painter;
  FscPaintSource wanted, shown;
  Sheet sheets[FSC_N_SHEETS];
  FscGreyTable table;
  FscJob *quick_job, *slow_job;
  guint rest_timer;
  gboolean failed; /* on the latest request */
};

typedef struct
{
  FscPainter *painter;
  FscPaintSource source;
  FscOrder orders[FSC_N_SHEETS];
  FscPainting paintings[FSC_N_SHEETS];
} Batch;

static void schedule (FscLayer *layer);

static void
forget_pictures (FscLayer *layer)
{
  for (int i = 0; i < FSC_N_SHEETS; i++)
    {
      layer->sheets[i].made = (FscOrder){ 0 };
      fsc_painting_clear (&layer->sheets[i].painting);
    }
  fsc_paint_source_clear (&layer->shown);
}

static gboolean
batch_work (gpointer data, const FscProgress *progress, GError **error)
{
  Batch *batch = data;

  for (int i = 0; i < FSC_N_SHEETS; i++)
    if (!fsc_order_is_empty (&batch->orders[i])
        && !fsc_painter_paint (batch->painter, &batch->source, &batch->orders[i],
                               &batch->paintings[i], progress, error))
      return FALSE;
  return TRUE;
}

static void
take_paintings (FscLayer *layer, Batch *batch)
{
  if (!fsc_paint_source_equal (&batch->source, &layer->shown))
    {
      forget_pictures (layer);
      fsc_paint_source_set (&layer->shown, &batch->source);
    }
  for (int i = 0; i < FSC_N_SHEETS; i++)
    if (!fsc_order_is_empty (&batch->orders[i]))
      {
        fsc_painting_clear (&layer->sheets[i].painting);
        layer->sheets[i].made = batch->orders[i];
        layer->sheets[i].painting = batch->paintings[i];
        batch->paintings[i] = (FscPainting){ 0 };
      }
}

static void
batch_done (gpointer owner, gpointer data, const GError *error)
{
  FscLayer *layer = owner;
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

  for (int i = 0; i < FSC_N_SHEETS; i++)
    fsc_painting_clear (&batch->paintings[i]);
  fsc_paint_source_clear (&batch->source);
  fsc_painter_unref (batch->painter);
  g_free (batch);
}

static gboolean
is_due (const FscLayer *layer, int i, gboolean slow)
{
  const Sheet *sheet = &layer->sheets[i];
  gboolean is_slow = sheet->wanted.magnification == FSC_MAGNIFICATION_FRACTAL
                     && layer->wanted.context && !layer->wanted.context->device;

  return !layer->failed && !fsc_order_is_empty (&sheet->wanted) && is_slow == slow
         && !(fsc_paint_source_equal (&layer->wanted, &layer->shown)
              && fsc_order_equal (&sheet->wanted, &sheet->made));
}

static gboolean
has_work (const FscLayer *layer, gboolean slow)
{
  for (int i = 0; i < FSC_N_SHEETS; i++)
    if (is_due (layer, i, slow))
      return TRUE;
  return FALSE;
}

static void
start_batch (FscLayer *layer, gboolean slow)
{
  static const FscJobKind kind = { batch_work, batch_done, batch_free };
  Batch *batch = g_new0 (Batch, 1);

  if (!layer->painter)
    layer->painter = fsc_painter_new ();
  batch->painter = fsc_painter_ref (layer->painter);
  fsc_paint_source_set (&batch->source, &layer->wanted);
  for (int i = 0; i < FSC_N_SHEETS; i++)
    if (is_due (layer, i, slow))
      batch->orders[i] = layer->sheets[i].wanted;
  fsc_job_start (slow ? &layer->slow_job : &layer->quick_job, &kind, layer, batch);
}

static gboolean
on_rest (gpointer data)
{
  FscLayer *layer = data;

  layer->rest_timer = 0;
  start_batch (layer, TRUE);
  return G_SOURCE_REMOVE;
}

static void
schedule (FscLayer *layer)
{
  if (layer->quick_job || layer->slow_job || layer->rest_timer)
    return;
  if (has_work (layer, FALSE))
    start_batch (layer, FALSE);
  else if (has_work (layer, TRUE))
    layer->rest_timer = g_timeout_add (REST_MS, on_rest, layer);
}

static void
stop_slow_work (FscLayer *layer)
{
  fsc_job_cancel (&layer->slow_job);
  g_clear_handle_id (&layer->rest_timer, g_source_remove);
}

/* Drops all that is of no use for a frame of another shape. */
static void
start_afresh (FscLayer *layer)
{
  fsc_job_cancel (&layer->quick_job);
  forget_pictures (layer);
  g_clear_pointer (&layer->painter, fsc_painter_unref);
}

static void
delete_textures (FscLayer *layer)
{
  for (int i = 0; i < FSC_N_SHEETS; i++)
    fsc_gl_picture_clear (&layer->sheets[i].picture);
  fsc_grey_table_clear (&layer->table);
}

FscLayer *
fsc_layer_new (FscLayerFunc changed, gpointer owner)
{
  FscLayer *layer = g_new0 (FscLayer, 1);

  layer->changed = changed;
  layer->owner = owner;
  layer->sheets[FSC_SHEET_BASE].picture.mipmapped = TRUE;
  return layer;
}

void
fsc_layer_free (FscLayer *layer)
{
  stop_slow_work (layer);
  start_afresh (layer);
  delete_textures (layer);
  fsc_paint_source_clear (&layer->wanted);
  g_free (layer);
}

void
fsc_layer_request (FscLayer *layer, const FscPaintSource *source,
                   const FscOrder orders[FSC_N_SHEETS])
{
  gboolean is_news = !fsc_paint_source_equal (source, &layer->wanted);

  if (!fsc_shape_equal (&source->shape, &layer->wanted.shape))
    start_afresh (layer);
  fsc_paint_source_set (&layer->wanted, source);
  for (int i = 0; i < FSC_N_SHEETS; i++)
    {
      FscOrder order = orders[i];

      if (i == FSC_SHEET_BASE)
        order = (FscOrder){ fsc_paint_source_get_base_view (source), FSC_MAGNIFICATION_PIXELS };
      is_news |= !fsc_order_equal (&order, &layer->sheets[i].wanted);
      layer->sheets[i].wanted = order;
    }
  if (!is_news)
    return;
  layer->failed = FALSE;
  stop_slow_work (layer);
  schedule (layer);
}

gboolean
fsc_layer_flush (FscLayer *layer, FscRenderer *renderer, GError **error)
{
  if (fsc_paint_source_is_empty (&layer->wanted))
    delete_textures (layer);
  for (int i = 0; i < FSC_N_SHEETS; i++)
    {
      Sheet *sheet = &layer->sheets[i];

      if (!sheet->painting.picture && !sheet->painting.group)
        continue;
      if (!fsc_renderer_load (renderer, &sheet->picture, &sheet->painting, &sheet->made.view,
                              layer->shown.shape.channels, error))
        {
          stop_slow_work (layer);
          start_afresh (layer);
          layer->failed = TRUE;
          return FALSE;
        }
      fsc_painting_clear (&sheet->painting);
    }
  return TRUE;
}

gboolean
fsc_layer_is_settled (const FscLayer *layer)
{
  return !has_work (layer, FALSE) && !has_work (layer, TRUE);
}

const FscPaintSource *
fsc_layer_get_shown (const FscLayer *layer)
{
  return &layer->shown;
}

FscGlPicture *
fsc_layer_get_picture (FscLayer *layer, FscSheet sheet)
{
  const FscOrder *made = &layer->sheets[sheet].made, *wanted = &layer->sheets[sheet].wanted;

  if (fsc_order_is_empty (made) || fsc_order_is_empty (wanted)
      || made->magnification != wanted->magnification)
    return NULL;
  return &layer->sheets[sheet].picture;
}

FscGreyTable *
fsc_layer_get_table (FscLayer *layer)
{
  return &layer->table;
}
