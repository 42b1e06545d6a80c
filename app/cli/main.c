#include "app/cli/arguments.h"
#include "app/cli/command.h"
#include "app/cli/interrupt.h"
#include "app/cli/memory.h"
#include "app/cli/meter.h"
#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "gpu/runtime/select.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>

#define EXIT_USAGE 2

static const FscSubcommand *const commands[] = {
  &fsc_command_encode, &fsc_command_decode, &fsc_command_verify,  &fsc_command_zoom,
  &fsc_command_render, &fsc_command_grey,   &fsc_command_texture, &fsc_command_compare,
  &fsc_command_assess, &fsc_command_info,   &fsc_command_find,    &fsc_command_get,
  &fsc_command_send,   &fsc_command_bench,
};

static struct
{
  char *backend, *device, *output, *frame;
  char **inputs;
  gboolean json, force, version;
} given;

static const GOptionEntry shared_options[] = {
  FSC_OPTION ("backend", &given.backend, "NAME", "auto (the default), cuda, cpu or reference"),
  FSC_OPTION ("device", &given.device, "N", "The CUDA card to use, from 0"),
  FSC_FLAG ("json", &given.json, "Print the result as JSON"),
  FSC_FLAG ("force", &given.force, "Overwrite files that exist"),
  FSC_FLAG ("version", &given.version, "Print the version"),
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry output_option[] = {
  { "output", 'o', 0, G_OPTION_ARG_FILENAME, &given.output, "Where to write", "OUT" },
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry frame_option[] = {
  FSC_OPTION ("frame", &given.frame, "N", "Only this frame of a series, from 1"),
  G_OPTION_ENTRY_NULL,
};

static const GOptionEntry input_operands[] = {
  { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.inputs },
  G_OPTION_ENTRY_NULL,
};

/* Reads the options that stand before the command, and leaves the command in argv[1]. */
static gboolean
parse_leading_options (int *argc, char ***argv, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("COMMAND ...");
  g_autoptr (GString) summary = g_string_new ("Fractal coding of medical images.\n\nCommands:");

  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    g_string_append_printf (summary, "\n  %-8s %s", commands[i]->name, commands[i]->summary);
  g_option_context_set_summary (context, summary->str);
  g_option_context_set_description (context,
                                    "COMMAND --help lists the options of a command.\n"
                                    "Exit status: 0 done, 1 bad input or failure, 2 bad usage.\n"
                                    "Fractoscope is not a certified medical device.");
  g_option_context_set_strict_posix (context, TRUE);
  g_option_context_add_main_entries (context, shared_options, NULL);
  return g_option_context_parse (context, argc, argv, error);
}

static const FscSubcommand *
find_command (const char *name, GError **error)
{
  for (gsize i = 0; name && i < G_N_ELEMENTS (commands); i++)
    if (g_str_equal (name, commands[i]->name))
      return commands[i];
  if (name)
    fsc_fail_usage (error, "There is no command \"%s\"", name);
  else
    fsc_fail_usage (error, "Name a command");
  return NULL;
}

static gboolean
parse_command_options (const FscSubcommand *command, int argc, char **argv, GError **error)
{
  g_autofree char *usage = g_strjoin (" ", command->name, command->synopsis, NULL);
  g_autoptr (GOptionContext) context = g_option_context_new (usage);

  g_option_context_set_summary (context, command->summary);
  if (command->writes || command->may_write)
    g_option_context_add_main_entries (context, output_option, NULL);
  if (command->takes_frame)
    g_option_context_add_main_entries (context, frame_option, NULL);
  if (command->options)
    g_option_context_add_main_entries (context, command->options, NULL);
  g_option_context_add_main_entries (context, shared_options, NULL);
  g_option_context_add_main_entries (context, input_operands, NULL);
  return g_option_context_parse (context, &argc, &argv, error);
}

static gboolean
prepare (const FscSubcommand *command, FscInvocation *invocation, GError **error)
{
  static const char *const no_inputs[] = { NULL };
  int inputs = given.inputs ? g_strv_length (given.inputs) : 0;
  int backend = 0;

  if (inputs < command->least_inputs || inputs > command->most_inputs
      || (command->writes && !(given.output && *given.output)))
    return fsc_fail_usage (error, "Usage: %s %s", command->name, command->synopsis);
  if (!fsc_parse_choice ("--backend", given.backend, fsc_backend_names, &backend, error)
      || !fsc_parse_whole ("--device", given.device, 0, G_MAXINT16, &invocation->device, error)
      || !fsc_parse_whole ("--frame", given.frame, 1, FSC_MAX_FRAMES, &invocation->frame, error))
    return FALSE;
  invocation->inputs = given.inputs ? (const char *const *)given.inputs : no_inputs;
  invocation->output = given.output;
  invocation->overwrite = given.force ? FSC_OVERWRITE_ALLOWED : FSC_OVERWRITE_NEVER;
  invocation->names_device = given.device != NULL;
  invocation->backend_name = backend == 0 && !command->wants_device && invocation->device == 0
                                 ? "cpu"
                                 : fsc_backend_names[backend];
  return TRUE;
}

/* Under "auto", work that the device fails is done again on the CPU. */
static gboolean
run_or_fall_back (const FscSubcommand *command, FscInvocation *invocation, GError **error)
{
  if (command->run (invocation, error))
    return TRUE;
  if (!fsc_error_is_from_device (*error) || !g_str_equal (invocation->backend_name, "auto")
      || !invocation->context || !invocation->context->device)
    return FALSE;

  json_object_unref (invocation->result);
  invocation->result = json_object_new ();
  fsc_invocation_fall_back (invocation, (*error)->message);
  fsc_result_add_notice (invocation->result, "The device failed, and the CPU took over.");
  g_clear_error (error);
  return command->run (invocation, error);
}

/* `own_table` is the command's own layout for a terminal, or NULL. */
static void
print_result (JsonObject *result, const char *own_table)
{
  g_autofree char *text = given.json  ? fsc_result_format_json (result)
                          : own_table ? g_strdup (own_table)
                                      : fsc_result_format_table (result);

  fputs (text, stdout);
}

static gboolean
run_command (const FscSubcommand *command, GError **error)
{
  FscInvocation invocation = { 0 };

  if (!prepare (command, &invocation, error))
    return FALSE;
  invocation.progress = fsc_meter_start (fsc_interrupt_watch ());
  invocation.result = json_object_new ();

  gboolean done = run_or_fall_back (command, &invocation, error);
  g_autoptr (JsonObject) result = invocation.result;
  g_autofree char *table = invocation.table;

  fsc_invocation_stop (&invocation);
  fsc_meter_wipe ();
  fsc_interrupt_obey ();
  if (done || invocation.tells_of_failure)
    print_result (result, table);
  return done;
}

static gboolean
run (int argc, char **argv, GError **error)
{
  if (!parse_leading_options (&argc, &argv, error))
    return FALSE;
  if (!given.version)
    {
      const FscSubcommand *command = find_command (argc > 1 ? argv[1] : NULL, error);

      if (!command || !parse_command_options (command, argc - 1, argv + 1, error))
        return FALSE;
      if (!given.version)
        return run_command (command, error);
    }
  puts ("fractoscope-cli " FSC_VERSION);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  /* Only the character set follows the locale: numbers are always written with a point. */
  setlocale (LC_CTYPE, "");
  fsc_memory_watch ();
  g_set_prgname ("fractoscope-cli");
  if (run (argc, argv, &error))
    {
      if (fflush (stdout) == 0 && !ferror (stdout))
        return EXIT_SUCCESS;
      error = g_error_new (G_IO_ERROR, G_IO_ERROR_FAILED, "Cannot print the result: %s",
                           g_strerror (errno));
    }

  fsc_complain (error->message);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_EXISTS))
    fputs ("--force overwrites it.\n", stderr);
  if (error->domain != G_OPTION_ERROR)
    return EXIT_FAILURE;
  fputs ("Try fractoscope-cli --help, or fractoscope-cli COMMAND --help.\n", stderr);
  return EXIT_USAGE;
}
