#include "app/cli/arguments.h"
#include "app/cli/batch.h"
#include "app/cli/command.h"
#include "app/cli/preload.h"
#include "app/cli/report.h"
#include "app/cli/slices.h"
#include "codec/archive/exact.h"
#include "codec/archive/source-tree.h"
#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/file/settings.h"

#include <glib/gstdio.h>

/* The CPU's time to encode a sample, on one core. */
#define SAMPLE_NS 400
#define EXHAUSTIVE_SAMPLE_NS 20000

static struct
{
  char *bpp, *ratio, *psnr, *max_error, *protect, *effort, *codec;
  char *preset, *range, *domain, *step;
  char *shard, *report, *max_grey_error, **windows;
  gboolean detail, no_maps, strip_metadata, exact, allow_incomplete;
} given;

static const GOptionEntry entries[] = {
  FSC_OPTION ("bpp", &given.bpp, "B", "At most B bits a pixel"),
  FSC_OPTION ("ratio", &given.ratio, "R", "At least R:1, on the bits stored (default: about 10)"),
  FSC_OPTION ("psnr", &given.psnr, "DB", "At least this PSNR"),
  FSC_FLAG ("detail", &given.detail, "Correct the maps with DCT coefficients"),
  FSC_OPTION ("max-error", &given.max_error, "N", "Keep every pixel within N; 0 is lossless"),
  FSC_OPTION ("max-grey-error", &given.max_grey_error, "N",
              "Keep every pixel within N of 255 grey levels in each window"),
  { "window", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.windows,
    "A window for that; may be repeated (default: the file's own)", "C,W" },
  FSC_FLAG ("exact", &given.exact, "Keep the files themselves, byte for byte"),
  FSC_OPTION ("protect", &given.protect, "X,Y,W,H", "Keep this region exact"),
  FSC_OPTION ("effort", &given.effort, "NAME", "Search fast, normal (the default) or exhaustive"),
  FSC_FLAG ("no-maps", &given.no_maps, "Use no maps, to measure what they give"),
  FSC_OPTION ("preset", &given.preset, "paper|cmu", "A published method, with fixed ranges"),
  FSC_OPTION ("range", &given.range, "N", "A preset's range size"),
  FSC_OPTION ("domain", &given.domain, "N", "A preset's domain size"),
  FSC_OPTION ("step", &given.step, "N", "A preset's distance between domains"),
  FSC_OPTION ("codec", &given.codec, "NAME", "fractal (the default), or stack for microscopy"),
  FSC_FLAG ("strip-metadata", &given.strip_metadata, "Keep only what display and measurement need"),
  FSC_FLAG ("allow-incomplete", &given.allow_incomplete,
            "Go on past a damaged slice, and record that"),
  FSC_OPTION ("shard", &given.shard, "K/N", "Do the Kth of N parts of a batch, from 1"),
  FSC_OPTION ("report", &given.report, "FILE", "Write a row for each series, as .csv or .json"),
  G_OPTION_ENTRY_NULL,
};

static gboolean
parse_target (FscTarget *target, GError **error)
{
  if (!!given.bpp + !!given.ratio + !!given.psnr > 1)
    return fsc_fail_usage (error, "Give only one of --bpp, --ratio and --psnr");
  target->kind = given.bpp     ? FSC_TARGET_BPP
                 : given.ratio ? FSC_TARGET_RATIO
                 : given.psnr  ? FSC_TARGET_PSNR
                               : FSC_TARGET_NONE;
  return fsc_parse_positive ("--bpp", given.bpp, G_MAXDOUBLE, &target->value, error)
         && fsc_parse_positive ("--ratio", given.ratio, G_MAXDOUBLE, &target->value, error)
         && fsc_parse_positive ("--psnr", given.psnr, G_MAXDOUBLE, &target->value, error);
}

static gboolean
parse_settings (FscEncodeOptions *settings, GError **error)
{
  static const char *const presets[] = { "paper", "cmu", NULL };
  static const char *const efforts[] = {
    [FSC_EFFORT_NORMAL] = "normal",
    [FSC_EFFORT_FAST] = "fast",
    [FSC_EFFORT_EXHAUSTIVE] = "exhaustive",
    NULL,
  };
  int effort = FSC_EFFORT_NORMAL, preset = 0;

  if (!fsc_parse_whole ("--max-error", given.max_error, 0, G_MAXUINT16, &settings->max_error, error)
      || !fsc_parse_rect ("--protect", given.protect, &settings->protect, error)
      || !fsc_parse_choice ("--effort", given.effort, efforts, &effort, error)
      || !fsc_parse_choice ("--preset", given.preset, presets, &preset, error)
      || !fsc_parse_whole ("--range", given.range, 1, FSC_MAX_SIDE, &settings->range, error)
      || !fsc_parse_whole ("--domain", given.domain, 1, FSC_MAX_SIDE, &settings->domain, error)
      || !fsc_parse_whole ("--step", given.step, 1, FSC_MAX_SIDE, &settings->step, error))
    return FALSE;
  settings->detail = given.detail;
  settings->without_maps = given.no_maps;
  settings->bounded = given.max_error != NULL;
  settings->effort = effort;
  settings->preset = given.preset ? FSC_PRESET_PAPER + preset : FSC_PRESET_NONE;
  return TRUE;
}

static gboolean
parse_grey_bound (FscEncodeOptions *options, GError **error)
{
  options->grey_bounded = given.max_grey_error != NULL;
  options->n_windows = given.windows ? g_strv_length (given.windows) : 0;
  if (options->n_windows > FSC_MAX_WINDOWS)
    return fsc_fail_usage (error, "--window may be given at most %d times", FSC_MAX_WINDOWS);
  if (options->n_windows > 0 && !options->grey_bounded)
    return fsc_fail_usage (error, "--window belongs to --max-grey-error");
  for (int i = 0; given.windows && i < options->n_windows; i++)
    if (!fsc_parse_window (given.windows[i], &options->windows[i].centre,
                           &options->windows[i].width, error))
      return FALSE;
  return fsc_parse_whole ("--max-grey-error", given.max_grey_error, 0, G_MAXUINT8,
                          &options->max_grey_error, error);
}

static gboolean
parse_options (FscEncodeOptions *options, GError **error)
{
  g_autoptr (GError) contradiction = NULL;
  int codec = FSC_CODEC_FRACTAL;

  if (!parse_target (&options->target, error) || !parse_settings (options, error)
      || !parse_grey_bound (options, error)
      || !fsc_parse_choice ("--codec", given.codec, fsc_codec_names, &codec, error)
      || (given.report && !fsc_report_check_name (given.report, error)))
    return FALSE;
  options->codec = codec;
  options->strip_metadata = given.strip_metadata;
  return fsc_encode_options_check (options, &contradiction)
         || fsc_fail_usage (error, "%s", contradiction->message);
}

static gboolean
check_report (const FscInvocation *invocation, GError **error)
{
  return !given.report
         || fsc_output_check (given.report, FSC_OVERWRITE_ALLOWED, invocation->inputs, error);
}

/* Before any file is read: the samples that the inputs would hold as 16-bit words. */
static double
guess_samples (const char *const *inputs)
{
  double bytes = 0;
  GStatBuf status;

  for (; *inputs; inputs++)
    {
      g_autoptr (GDir) folder = g_dir_open (*inputs, 0, NULL);

      bytes += !folder && g_stat (*inputs, &status) == 0 ? status.st_size : 0;
      for (const char *name; folder && (name = g_dir_read_name (folder));)
        {
          g_autofree char *path = g_build_filename (*inputs, name, NULL);

          bytes += g_stat (path, &status) == 0 ? status.st_size : 0;
        }
    }
  return bytes / 2;
}

static gboolean
save_report (FscInvocation *invocation, GError **error)
{
  if (!given.report)
    return TRUE;

  g_autoptr (JsonArray) rows = json_array_new ();

  fsc_result_set_text (invocation->result, "status", "encoded");
  json_array_add_object_element (rows, json_object_ref (invocation->result));
  return fsc_report_save (invocation, rows, given.report, error);
}

static gboolean
encode_exact (FscInvocation *invocation, const FscEncodeOptions *options, GError **error)
{
  FscEncodeOptions rest = *options;
  gint64 start_us = g_get_monotonic_time ();

  rest.bounded = FALSE;
  rest.effort = FSC_EFFORT_NORMAL;
  if (!fsc_settings_equal (&rest, &(FscEncodeOptions){ 0 }) || given.shard)
    return fsc_fail_usage (
        error,
        "--exact keeps everything in one file, and takes no option that would change or divide it");
  if (!fsc_path_has_ending (invocation->output, ".fsc"))
    return fsc_fail_usage (error, "With --exact, -o takes a name that ends in .fsc");

  g_autoptr (GPtrArray) members = fsc_source_tree_list (invocation->inputs, NULL, error);
  double bytes = 0;

  for (guint i = 0; members && i < members->len; i++)
    bytes += ((FscMember *)members->pdata[i])->size;
  if (!members || !check_report (invocation, error))
    return FALSE;
  fsc_invocation_expect (invocation, bytes / 2);
  if (!fsc_invocation_start (invocation, error))
    return FALSE;

  g_autoptr (FscExactReport) report
      = fsc_exact_encode (invocation->inputs, invocation->output, invocation->overwrite,
                          invocation->context, &invocation->progress, error);

  if (!report)
    return FALSE;
  fsc_result_set_text (invocation->result, "input", invocation->inputs[0]);
  fsc_result_set_text (invocation->result, "output", invocation->output);
  fsc_report_tell_exact (invocation->result, report);
  fsc_result_set_number (invocation->result, "seconds",
                         (double)(g_get_monotonic_time () - start_us) / G_USEC_PER_SEC);
  fsc_invocation_tell_backend (invocation);
  return save_report (invocation, error);
}

/* The files are opened, hashed and read while the device starts. */
static gboolean
encode_one (FscInvocation *invocation, const FscEncodeOptions *options, GError **error)
{
  JsonObject *result = invocation->result;

  if (given.shard)
    return fsc_fail_usage (error, "--shard divides a batch, so -o must be a folder");
  if (!check_report (invocation, error))
    return FALSE;
  fsc_invocation_expect (invocation, guess_samples (invocation->inputs));
  fsc_result_set_text (result, "input", invocation->inputs[0]);
  fsc_result_set_text (result, "output", invocation->output);

  g_autoptr (FscSeries) series = given.allow_incomplete
                                     ? fsc_slices_open_incomplete (invocation, error)
                                     : fsc_slices_open (invocation, error);

  if (!series)
    return FALSE;
  fsc_invocation_expect (invocation, fsc_count_samples (series));

  g_autoptr (FscSources) sources
      = fsc_sources_start (fsc_series_get_paths (series), invocation->host->threads);
  g_autoptr (FscSeries) loaded = fsc_preload (invocation, series);

  if (!fsc_invocation_start (invocation, error)
      || !fsc_encode_to_file (invocation, loaded, sources, options, invocation->output,
                              &invocation->progress, result, error))
    return FALSE;
  fsc_result_set_text (result, "backend_reason", invocation->backend_reason);
  return save_report (invocation, error);
}

static gboolean
encode_batch (FscInvocation *invocation, const FscEncodeOptions *options, GError **error)
{
  g_autoptr (JsonArray) rows = json_array_new ();
  int shard = 1, shards = 1, failed;

  if (!fsc_parse_shard (given.shard, &shard, &shards, error))
    return FALSE;
  fsc_invocation_expect (invocation, 0);
  if (!fsc_make_folder (invocation->output, error) || !check_report (invocation, error)
      || !fsc_batch_run (invocation, options, given.allow_incomplete, shard, shards, rows, &failed,
                         error))
    return FALSE;
  fsc_invocation_tell_backend (invocation);
  json_object_set_array_member (invocation->result, "series", json_array_ref (rows));
  invocation->tells_of_failure = TRUE;
  if (given.report && !fsc_report_save (invocation, rows, given.report, error))
    return FALSE;
  return failed == 0
         || fsc_fail (error, FSC_ERROR_REQUEST, "%d of %u inputs failed", failed,
                      json_array_get_length (rows));
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  const char *output = invocation->output;
  const char *slash = strrchr (output, '/');
  gboolean one_file
      = !invocation->inputs[1] && !g_file_test (invocation->inputs[0], G_FILE_TEST_IS_DIR);
  FscEncodeOptions options = { .fall_back = g_str_equal (invocation->backend_name, "auto") };

  if (!parse_options (&options, error))
    return FALSE;
  invocation->sample_ns
      = options.effort == FSC_EFFORT_EXHAUSTIVE || options.preset != FSC_PRESET_NONE
            ? EXHAUSTIVE_SAMPLE_NS
            : SAMPLE_NS;
  if (given.exact)
    return encode_exact (invocation, &options, error);
  if (fsc_path_has_ending (output, ".fsc"))
    return encode_one (invocation, &options, error);

  /* The encoder writes .fsc alone, so "-o out.png" is a slip and no folder. */
  if (one_file && strchr (slash ? slash : output, '.') && !g_file_test (output, G_FILE_TEST_IS_DIR))
    return fsc_fail_usage (error, "-o takes a name that ends in .fsc, or a folder");
  return encode_batch (invocation, &options, error);
}

const FscSubcommand fsc_command_encode = {
  .name = "encode",
  .synopsis = "IN... -o OUT.fsc|FOLDER",
  .summary = "Encode an image or a series, or many into a folder",
  .least_inputs = 1,
  .most_inputs = G_MAXINT,
  .writes = TRUE,
  .wants_device = TRUE,
  .options = entries,
  .run = run,
};
