#include "codec/fractal/player.h"

#include "codec/base/error.h"
#include "codec/fractal/decode/iterator.h"
#include "codec/fractal/group-private.h"
#include "codec/fractal/stages/frames.h"
#include "codec/image/colour.h"
#include "codec/version-1/fractal/player.h"

#include <math.h>

struct FscPlayer
{
  FscCode *code;
  FscV1Player *version_1; /* which does all the work, where there is one */
  FscImage *start;        /* NULL for grey, until that is needed */
  FscIterator iterator;
  FscBuffer finished;
};

/* The darkest and the brightest value that an iterate can have. */
static void
get_range (const FscCode *code, int *darkest, int *brightest)
{
  const FscShape *shape = fsc_code_get_shape (code);
  int bits = fsc_colour_get_fraction_bits (shape);

  *darkest
      = shape->lowest
        + ((code->version_1 ? code->version_1->planes[0].low : code->group->header.low) >> bits);
  *brightest
      = shape->lowest
        + ((code->version_1 ? code->version_1->planes[0].high : code->group->header.high) >> bits);
  *brightest = code->version_1 || code->tree ? MIN (*brightest, shape->highest) : shape->highest;
  *darkest = MIN (*darkest, *brightest);
}

static FscImage *
stretch (const FscCode *code, const FscImage *start, GError **error)
{
  int darkest, brightest;

  get_range (code, &darkest, &brightest);
  return fsc_start_image_stretch (start, fsc_code_get_shape (code), darkest, brightest, error);
}

FscPlayer *
fsc_player_new (FscCode *code, const FscImage *start, FscContext *context, GError **error)
{
  g_autoptr (FscPlayer) player = g_new0 (FscPlayer, 1);
  g_autoptr (FscImage) finished = NULL;

  player->code = fsc_code_ref (code);
  player->start = start ? stretch (code, start, error) : NULL;
  if (start && !player->start)
    return NULL;
  if (!code->version_1)
    {
      fsc_iterator_init (&player->iterator, &code->group->decoder, code->slice);
      return g_steal_pointer (&player);
    }
  if (code->group && (code->group->header.bounded || code->group->header.padding[0]))
    {
      finished = fsc_code_decode (code, context, NULL, error);
      if (!finished)
        return NULL;
    }
  player->version_1 = fsc_v1_player_new (code->version_1, player->start, finished, context, error);
  return player->version_1 ? g_steal_pointer (&player) : NULL;
}

void
fsc_player_free (FscPlayer *player)
{
  g_clear_pointer (&player->version_1, fsc_v1_player_free);
  g_clear_pointer (&player->start, fsc_image_unref);
  fsc_iterator_clear (&player->iterator);
  fsc_buffer_clear (&player->finished);
  fsc_code_unref (player->code);
  g_free (player);
}

static gboolean
load_start (FscPlayer *player, GError **error)
{
  FscGroup *group = player->code->group;

  if (player->iterator.start.data)
    return TRUE;
  if (!player->start)
    {
      g_autoptr (FscImage) grey = fsc_start_image_new ("grey", &(FscShape){ 1, 1, 1, 0, 254 });

      player->start = stretch (player->code, grey, error);
    }
  if (player->start
      && fsc_frames_upload (&group->header, &player->start, NULL, 1, &player->iterator.start, NULL,
                            group->decoder.context, error))
    return TRUE;
  fsc_buffer_clear (&player->iterator.start);
  return FALSE;
}

/* The bounded layer is applied on the host. Any other slice stays where it is. */
static gboolean
load_finished (FscPlayer *player, const FscProgress *progress, GError **error)
{
  const FscCode *code = player->code;
  const FscGroupHeader *header = &code->group->header;
  const FscDecoder *decoder = &code->group->decoder;
  const FscPaddingMask *mask;
  gboolean loaded = player->finished.data != NULL;

  if (!loaded && header->bounded)
    {
      g_autoptr (FscImage) frame = fsc_group_decode (code->group, code->slice, progress, error);

      loaded = frame
               && fsc_frames_upload (header, &frame, NULL, 1, &player->finished, NULL,
                                     decoder->context, error);
    }
  else if (!loaded)
    loaded = fsc_group_get_mask (code->group, code->slice, &mask, error)
             && fsc_frames_round (
                 header,
                 fsc_decoder_get_plane (decoder, code->slice * header->shape.channels).restored,
                 mask, &player->finished, decoder->context, error);
  if (!loaded)
    fsc_buffer_clear (&player->finished);
  return loaded;
}

static gboolean
prepare (FscPlayer *player, int iteration, FscDrawing *drawing, const FscProgress *progress,
         GError **error)
{
  gboolean has_maps = player->code->tree != NULL;
  gboolean finished = has_maps ? iteration == FSC_ITERATION_FINISHED : iteration != 0;

  if (iteration < FSC_ITERATION_FINISHED || iteration > FSC_MAX_ITERATIONS)
    return fsc_fail (error, FSC_ERROR_LIMIT, "A decode has from 0 to %d iterations, not %d",
                     FSC_MAX_ITERATIONS, iteration);
  if (finished
          ? !load_finished (player, progress, error)
          : !load_start (player, error)
                || (has_maps && !fsc_iterator_seek (&player->iterator, iteration, progress, error)))
    return FALSE;
  if (has_maps)
    {
      fsc_iterator_describe (&player->iterator, !finished, drawing);
      drawing->depth
          = CLAMP (ceil (log2 (drawing->view.scale)), 0, finished ? FSC_MAX_ITERATIONS : iteration);
    }
  for (int channel = 0; (finished || !has_maps) && channel < drawing->shape.channels; channel++)
    drawing->planes[channel][0].restored
        = fsc_buffer_get (finished ? &player->finished : &player->iterator.start, gint32)
          + (gsize)channel * drawing->width * drawing->height;
  return TRUE;
}

FscPicture *
fsc_player_draw (FscPlayer *player, int iteration, const FscView *view, const FscProgress *progress,
                 GError **error)
{
  if (player->version_1)
    return fsc_v1_player_draw (player->version_1, iteration, view, progress, error);

  const FscGroupHeader *header = &player->code->group->header;
  FscContext *context = player->code->group->decoder.context;
  FscDrawing drawing = { *view, header->shape, header->width, header->height };

  if (!prepare (player, iteration, &drawing, progress, error))
    return NULL;

  g_autoptr (FscPicture) picture = fsc_picture_new (context, view, header->shape.channels, error);

  if (!picture
      || !context->backend->get_fractal ()->draw (context, &drawing, picture->values, error))
    return NULL;
  return g_steal_pointer (&picture);
}

FscImage *
fsc_player_get_image (FscPlayer *player, int iteration, const FscProgress *progress, GError **error)
{
  const FscCode *code = player->code;
  const FscShape *shape = fsc_code_get_shape (code);
  const FscPaddingMask *mask = NULL;
  FscImage *image = NULL;

  if (!code->group)
    return fsc_v1_player_get_image (player->version_1, iteration, progress, error);
  if (iteration == FSC_ITERATION_FINISHED)
    return fsc_group_decode (code->group, code->slice, progress, error);
  if (!fsc_group_get_mask (code->group, code->slice, &mask, error))
    return NULL;
  if (player->version_1)
    image = fsc_v1_player_get_image (player->version_1, iteration, progress, error);
  else
    {
      g_autoptr (FscPicture) picture = fsc_player_draw (
          player, iteration, &(FscView){ 0, 0, 1, shape->width, shape->height }, progress, error);

      image = picture ? fsc_picture_to_image (picture, shape, error) : NULL;
    }
  if (image && mask)
    fsc_padding_mask_apply (mask, image);
  return image;
}
