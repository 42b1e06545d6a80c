#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/framing.h"
#include "app/cli/report.h"
#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/file/source.h"
#include "codec/fractal/player.h"

#include <glib/gstdio.h>

#define SYNTHESISED "Decoded above its own size: the added detail is synthesised, not measured."
#define UNFINISHED "An iterate of the fractal code, not the finished image."

/* The CPU's time to decode a sample on one core, and about the samples in a byte of an exact
 * archive. */
#define SAMPLE_NS 60
#define EXACT_SAMPLES_A_BYTE 4

static struct
{
  char *scale, *region, *iterations, *start;
  gboolean resample, allow_incomplete;
} given;

static const GOptionEntry options[] = {
  FSC_OPTION ("scale", &given.scale, "S", "Decode at this multiple of the size, up to 64"),
  FSC_OPTION ("region", &given.region, "X,Y,W,H", "Only this part, in the original's pixels"),
  FSC_OPTION ("iterations", &given.iterations, "N", "Stop after N iterations; 0 is the start"),
  FSC_OPTION ("start", &given.start, "NAME|FILE",
              "Start from grey, black, noise, checkerboard or any image"),
  FSC_FLAG ("resample", &given.resample, "Resample slices with uneven gaps to even ones"),
  FSC_FLAG ("allow-incomplete", &given.allow_incomplete, "Write what is sound of a damaged file"),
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
decode (FscInvocation *invocation, FscSeries *input, Decoding *decoding, GError **error)
{
  const FscArchiveInfo *info = fsc_archive_get_info (decoding->archive);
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
  conversion.resample = given.resample;
  if (!fsc_conversion_run (&conversion, error))
    return FALSE;

  json_object_set_boolean_member (invocation->result, "synthesised", decoding->synthesised);
  if (decoding->synthesised)
    fsc_result_add_notice (invocation->result, SYNTHESISED);
  fsc_invocation_tell_backend (invocation);
  return TRUE;
}

static gboolean
restore (FscInvocation *invocation, GError **error)
{
  g_autoptr (GPtrArray) lost = g_ptr_array_new_with_free_func (g_free);
  GStatBuf status;

  fsc_invocation_expect (invocation, g_stat (invocation->inputs[0], &status) == 0
                                         ? EXACT_SAMPLES_A_BYTE * status.st_size
                                         : 0);
  if (!fsc_invocation_start (invocation, error))
    return FALSE;

  g_autoptr (FscExact) exact = fsc_exact_open (invocation->inputs[0], invocation->context, error);

  if (!exact
      || !fsc_exact_restore (exact, invocation->output, invocation->overwrite,
                             given.allow_incomplete ? lost : NULL, &invocation->progress, error))
    return FALSE;
  fsc_result_set_text (invocation->result, "output", invocation->output);
  fsc_report_tell_exact (invocation->result, fsc_exact_get_report (exact));
  fsc_result_set_list (invocation->result, "lost_files", lost);
  fsc_invocation_tell_backend (invocation);
  return TRUE;
}

/* An exact archive gives its files to a folder, and to a picture its only series. */
static gboolean
wants_files (const FscInvocation *invocation)
{
  static const char *const endings[]
      = { ".png", ".pgm", ".ppm", ".pnm", ".tif", ".tiff", ".nii", ".gz", ".dcm", ".dicom" };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (fsc_path_has_ending (invocation->output, endings[i]))
      return FALSE;
  return !invocation->frame && !given.scale && !given.region && !given.iterations && !given.start
         && !given.resample && fsc_exact_sniff (invocation->inputs[0]);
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
                           &decoding.iterations, error))
    return FALSE;
  if (given.allow_incomplete
      && (decoding.unfinished || decoding.framing.scale > 1 || invocation->frame))
    return fsc_fail_usage (
        error, "--allow-incomplete takes no --frame, --iterations, --start or --scale above 1");
  invocation->sample_ns = SAMPLE_NS * MAX (decoding.framing.scale * decoding.framing.scale, 1);
  if (wants_files (invocation))
    return restore (invocation, error);

  /* Any other file is refused with the reader's own words. */
  g_autoptr (FscReader) reader = fsc_reader_open (invocation->inputs[0], error);
  g_autoptr (FscSeries) series = reader ? fsc_invocation_open (invocation, 0, error) : NULL;

  if (!series)
    return FALSE;
  decoding.archive = fsc_series_get_archive (series);
  if (!decoding.archive)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The archive keeps this series as its files: decode it into a folder");

  FscProgress silent = fsc_progress_part (&invocation->progress, 0, 0);
  g_autoptr (FscSeries) sound = given.allow_incomplete
                                    ? fsc_series_new_readable (series, &silent, error)
                                    : fsc_series_ref (series);

  if (sound)
    fsc_result_take_notices (invocation->result, fsc_series_list_notices (sound));
  return sound && decode (invocation, sound, &decoding, error);
}

const FscSubcommand fsc_command_decode = {
  .name = "decode",
  .synopsis = "IN.fsc -o OUT",
  .summary = "Decode an .fsc file, at any size, or give back the files of an exact one",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .wants_device = TRUE,
  .options = options,
  .run = run,
};
