#include "app/bench/bench.h"

#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/meter.h"

static char **given_suites;

static const GOptionEntry options[] = {
  { "suite", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given_suites, "Run only this suite; may be repeated",
    "NAME" },
  G_OPTION_ENTRY_NULL,
};

static gboolean
check_suites (GError **error)
{
  g_auto (GStrv) names = fsc_bench_list_suites ();
  int index;

  for (char **suite = given_suites; suite && *suite; suite++)
    if (!fsc_parse_choice ("--suite", *suite, (const char *const *)names, &index, error))
      return FALSE;
  return TRUE;
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  if (!check_suites (error) || !fsc_invocation_start (invocation, error))
    return FALSE;

  FscBenchOptions bench = {
    .paths = invocation->inputs,
    .suites = (const char *const *)given_suites,
    .context = invocation->context,
    .on_suite = fsc_meter_show,
  };
  g_autoptr (JsonNode) report = fsc_bench_run (&bench, error);

  if (!report)
    return FALSE;
  json_object_unref (invocation->result);
  invocation->result = json_node_dup_object (report);
  invocation->table = fsc_bench_format (report);
  return TRUE;
}

const FscSubcommand fsc_command_bench = {
  .name = "bench",
  .synopsis = "[IMAGE...]",
  .summary = "Time the encoders and kernels beside the published methods",
  .most_inputs = G_MAXINT,
  .wants_device = TRUE,
  .options = options,
  .run = run,
};
