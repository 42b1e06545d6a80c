#include "app/cli/arguments.h"
#include "app/cli/batch.h"
#include "app/cli/command.h"
#include "app/cli/report.h"
#include "app/cli/slices.h"
#include "codec/base/error.h"
#include "codec/base/limits.h"

static struct
{
  char *bpp, *ratio, *psnr, *max_error, *protect, *effort, *codec;
  char *preset, *range, *domain, *step;
  char *shard, *report;
  gboolean detail, no_maps, strip_metadata;
} given;

static const GOptionEntry entries[] = {
  FSC_OPTION ("bpp", &given.bpp, "B", "At most B bits a pixel"),
  FSC_OPTION ("ratio", &given.ratio, "R", "At least R:1, on the bits stored (default: about 10)"),
  FSC_OPTION ("psnr", &given.psnr, "DB", "At least this PSNR"),
  FSC_FLAG ("detail", &given.detail, "Correct the maps with cosine terms"),
  FSC_OPTION ("max-error", &given.max_error, "N", "Keep every pixel within N; 0 is lossless"),
  FSC_OPTION ("protect", &given.protect, "X,Y,W,H", "Keep this region exact"),
  FSC_OPTION ("effort", &given.effort, "NAME", "Search fast, normal (the default) or exhaustive"),
  FSC_FLAG ("no-maps", &given.no_maps, "Use no maps, to measure what they give"),
  FSC_OPTION ("preset", &given.preset, "paper|cmu", "A published method, with fixed ranges"),
  FSC_OPTION ("range", &given.range, "N", "A preset's range size"),
  FSC_OPTION ("domain", &given.domain, "N", "A preset's domain size"),
  FSC_OPTION ("step", &given.step, "N", "A preset's distance between domains"),
  FSC_OPTION ("codec", &given.codec, "NAME", "fractal (the default), or stack for microscopy"),
  FSC_FLAG ("strip-metadata", &given.strip_metadata, "Keep only what display and measurement need"),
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
parse_options (FscEncodeOptions *options, GError **error)
{
  g_autoptr (GError) contradiction = NULL;
  int codec = FSC_CODEC_FRACTAL;

  if (!parse_target (&options->target, error) || !parse_settings (options, error)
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

static gboolean
encode_one (FscInvocation *invocation, const FscEncodeOptions *options, GError **error)
{
  JsonObject *result = invocation->result;

  if (given.shard)
    return fsc_fail_usage (error, "--shard divides a batch, so -o must be a folder");
  if (!check_report (invocation, error) || !fsc_invocation_start (invocation, error))
    return FALSE;
  fsc_result_set_text (result, "input", invocation->inputs[0]);
  fsc_result_set_text (result, "output", invocation->output);

  g_autoptr (FscSeries) series = fsc_slices_open (invocation, error);

  if (!series
      || !fsc_encode_to_file (invocation, series, options, invocation->output,
                              &invocation->progress, result, error))
    return FALSE;
  fsc_result_set_text (result, "backend_reason", invocation->backend_reason);
  if (!given.report)
    return TRUE;

  g_autoptr (JsonArray) rows = json_array_new ();

  fsc_result_set_text (result, "status", "encoded");
  json_array_add_object_element (rows, json_object_ref (result));
  return fsc_report_save (invocation, rows, given.report, error);
}

static gboolean
encode_batch (FscInvocation *invocation, const FscEncodeOptions *options, GError **error)
{
  g_autoptr (JsonArray) rows = json_array_new ();
  int shard = 1, shards = 1, failed;

  if (!fsc_parse_shard (given.shard, &shard, &shards, error)
      || !fsc_invocation_start (invocation, error) || !fsc_make_folder (invocation->output, error)
      || !check_report (invocation, error)
      || !fsc_batch_run (invocation, options, shard, shards, rows, &failed, error))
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
