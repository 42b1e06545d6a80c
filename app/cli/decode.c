#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/framing.h"
#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/file/source.h"
#include "codec/fractal/player.h"

#define SYNTHESISED "Decoded above its own size: the added detail is synthesised, not measured."
#define UNFINISHED "An iterate of the fractal code, not the finished image."

static struct
{
  char *scale, *region, *iterations, *start;
} given;

static const GOptionEntry options[] = {
  FSC_OPTION ("scale", &given.scale, "S", "Decode at this multiple of the size, up to 64"),
  FSC_OPTION ("region", &given.region, "X,Y,W,H", "Only this part, in the original's pixels"),
  FSC_OPTION ("iterations", &given.iterations, "N", "Stop after N iterations; 0 is the start"),
  FSC_OPTION ("start", &given.start, "NAME|FILE",
              "Start from grey, black, noise, checkerboard or any image"),
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  FscArchive *archive;
  FscFraming framing;
  int iterations; /* or FSC_ITERATION_FINISHED */
  FscImage *start;
  gboolean reframed, unfinished, synthesised;
} Decoding;

/* Through the maps themselves, where the finished frame will not do. */
static FscImage *
play (const FscConversion *conversion, int frame, GError **error)
{
  const Decoding *decoding = conversion->data;
  FscProgress progress = fsc_conversion_get_frame_progress (conversion);
  g_autoptr (FscCode) code = fsc_archive_read_code (decoding->archive, frame, error);
  g_autoptr (FscPlayer) player
      = code ? fsc_player_new (code, decoding->start, conversion->invocation->context, error)
             : NULL;

  if (!player)
    return NULL;

  int iteration = decoding->start && decoding->iterations == FSC_ITERATION_FINISHED
                      ? fsc_code_get_summary (code)->iterations
                      : decoding->iterations;
  g_autoptr (FscPicture) picture
      = fsc_player_draw (player, iteration, &decoding->framing.view, &progress, error);

  return picture ? fsc_picture_to_image (picture, &conversion->shape, error) : NULL;
}

static FscImage *
draw (const FscConversion *conversion, int frame, GError **error)
{
  const Decoding *decoding = conversion->data;
  FscZoomMethod method = decoding->framing.scale > 1 ? FSC_ZOOM_LANCZOS : FSC_ZOOM_PIXELS;

  if (decoding->unfinished || decoding->synthesised)
    return play (conversion, frame, error);
  if (decoding->reframed)
    return fsc_framing_draw (&decoding->framing, conversion, frame, method, error);
  return fsc_series_read (conversion->input, frame, error);
}

static FscMeta *
derive_meta (const FscConversion *conversion, FscMeta *meta)
{
  const Decoding *decoding = conversion->data;
  const FscArchiveInfo *info = fsc_archive_get_info (decoding->archive);

  /* The maps alone are lossy even where the finished frame is exact. */
  g_autoptr (FscMeta) lossy = decoding->unfinished && info->largest_error == 0
                                  ? fsc_meta_new_lossy (meta, info->ratio, FSC_LOSSY_METHOD_FRACTAL)
                                  : fsc_meta_ref (meta);
  g_autoptr (FscMeta) derived
      = decoding->unfinished ? fsc_meta_new_derived (lossy, UNFINISHED) : fsc_meta_ref (lossy);

  if (!decoding->reframed)
    return g_steal_pointer (&derived);
  return fsc_framing_derive_meta (&decoding->framing, derived,
                                  decoding->synthesised ? SYNTHESISED : NULL);
}

static FscImage *
open_start (const FscShape *shape, FscContext *context, GError **error)
{
  FscImage *named = fsc_start_image_new (given.start, shape);

  if (named)
    return named;

  g_autoptr (FscSeries) series = fsc_source_open (given.start, context->host, error);

  if (series)
    return fsc_series_read (series, 0, error);
  g_prefix_error (error, "--start takes grey, black, noise, checkerboard or an image. ");
  return NULL;
}

static gboolean
decode (FscInvocation *invocation, Decoding *decoding, GError **error)
{
  const FscArchiveInfo *info = fsc_archive_get_info (decoding->archive);
  g_autoptr (FscSeries) input = fsc_archive_to_series (decoding->archive);
  FscConversion conversion = fsc_conversion_make (invocation, input, draw, derive_meta, decoding);

  if (decoding->unfinished && !info->has_maps)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "--iterations and --start need a fractal code, and this is a stack file");
  if (!fsc_framing_fit (&decoding->framing, &conversion.shape, error))
    return FALSE;

  g_autoptr (FscImage) start
      = given.start ? open_start (&info->shape, invocation->context, error) : NULL;

  if (given.start && !start)
    return FALSE;
  decoding->start = start;
  decoding->reframed
      = decoding->framing.scale != 1 || !fsc_shape_equal (&conversion.shape, &info->shape);
  decoding->synthesised = decoding->framing.scale > 1 && info->has_maps;
  conversion.other_input = given.start;
  conversion.needs_every_frame = TRUE;
  if (!fsc_conversion_run (&conversion, error))
    return FALSE;

  json_object_set_boolean_member (invocation->result, "synthesised", decoding->synthesised);
  if (decoding->synthesised)
    fsc_result_add_notice (invocation->result, SYNTHESISED);
  fsc_invocation_tell_backend (invocation);
  return TRUE;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  Decoding decoding = {
    .iterations = FSC_ITERATION_FINISHED,
    .unfinished = given.iterations || given.start,
  };

  if (!fsc_framing_parse (&decoding.framing, given.region, given.scale, error)
      || !fsc_parse_whole ("--iterations", given.iterations, 0, FSC_MAX_ITERATIONS,
                           &decoding.iterations, error)
      || !fsc_invocation_start (invocation, error))
    return FALSE;

  g_autoptr (FscArchive) archive
      = fsc_archive_open (invocation->inputs[0], invocation->context, error);

  decoding.archive = archive;
  return archive && decode (invocation, &decoding, error);
}

const FscSubcommand fsc_command_decode = {
  .name = "decode",
  .synopsis = "IN.fsc -o OUT",
  .summary = "Decode an .fsc file, at any size",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .wants_device = TRUE,
  .options = options,
  .run = run,
};
