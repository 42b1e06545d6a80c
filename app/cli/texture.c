#include "codec/analysis/texture.h"

#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/convert.h"
#include "codec/base/error.h"

/* The output lacks a border of one pixel. */
#define LOST_PIXELS 2

static const char *const patterns[]
    = { [FSC_PATTERN_LNDP] = "lndp", [FSC_PATTERN_LBP] = "lbp", NULL };

static char *given_pattern;

static const GOptionEntry options[] = {
  FSC_OPTION ("pattern", &given_pattern, "lndp|lbp", "Which local pattern"),
  G_OPTION_ENTRY_NULL,
};

typedef struct
{
  int pattern;
  GMutex mutex;
  FscCodeHistogram total;
} Tally;

static FscImage *
draw (const FscConversion *conversion, int frame, GError **error)
{
  Tally *tally = conversion->data;
  FscCodeHistogram histogram = { 0 };
  g_autoptr (FscImage) image = fsc_series_read (conversion->input, frame, error);

  if (!image)
    return NULL;

  FscImage *codes = fsc_texture_to_codes (image, tally->pattern, &histogram,
                                          conversion->invocation->context, error);

  g_mutex_lock (&tally->mutex);
  for (int code = 0; code < FSC_PATTERN_CODES; code++)
    tally->total.counts[code] += histogram.counts[code];
  g_mutex_unlock (&tally->mutex);
  return codes;
}

static void
tell_histogram (JsonObject *result, const Tally *tally)
{
  JsonArray *counts = json_array_sized_new (FSC_PATTERN_CODES);

  for (int code = 0; code < FSC_PATTERN_CODES; code++)
    json_array_add_int_element (counts, tally->total.counts[code]);
  fsc_result_set_text (result, "pattern", patterns[tally->pattern]);
  json_object_set_array_member (result, "histogram", counts);
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  Tally tally = { 0 };

  if (!given_pattern)
    return fsc_fail_usage (error, "texture needs --pattern lndp or --pattern lbp");
  if (!fsc_parse_choice ("--pattern", given_pattern, patterns, &tally.pattern, error))
    return FALSE;

  g_autoptr (FscSeries) input = fsc_invocation_open (invocation, 0, error);

  if (!input)
    return FALSE;

  FscConversion conversion = fsc_conversion_make (invocation, input, draw, NULL, &tally);
  FscShape *shape = &conversion.shape;

  if (shape->width <= LOST_PIXELS || shape->height <= LOST_PIXELS)
    return fsc_fail (error, FSC_ERROR_REQUEST, "A texture needs at least 3x3 pixels");
  *shape = fsc_shape_make (shape->width - LOST_PIXELS, shape->height - LOST_PIXELS, 1, 8, FALSE);
  g_mutex_init (&tally.mutex);

  gboolean done = fsc_conversion_run (&conversion, error);

  g_mutex_clear (&tally.mutex);
  tell_histogram (invocation->result, &tally);
  fsc_invocation_tell_backend (invocation);
  return done;
}

const FscSubcommand fsc_command_texture = {
  .name = "texture",
  .synopsis = "IN -o OUT --pattern lndp|lbp",
  .summary = "Write the image of local texture codes",
  .least_inputs = 1,
  .most_inputs = 1,
  .writes = TRUE,
  .takes_frame = TRUE,
  .wants_device = TRUE,
  .options = options,
  .run = run,
};
