#include "app/cli/arguments.h"
#include "app/cli/pacs-server.h"
#include "codec/pacs/query.h"
#include "codec/pacs/retrieve.h"

static struct
{
  FscServerOptions server;
  char *study, *series, *port;
  gboolean move;
} given;

static const GOptionEntry options[] = {
  FSC_SERVER_OPTIONS ("from", given.server),
  FSC_OPTION ("study", &given.study, "UID", "The study, as find lists it"),
  FSC_OPTION ("series", &given.series, "UID", "Only this series of it"),
  FSC_FLAG ("move", &given.move, "Use C-MOVE, even where the server offers C-GET"),
  FSC_OPTION ("port", &given.port, "N",
              "Our own port during a C-MOVE (" G_STRINGIFY (FSC_PACS_DEFAULT_PORT) ")"),
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscPacsServer) server = fsc_server_options_parse (&given.server, "from", error);
  FscRetrieval retrieval;

  if (!server || !fsc_parse_whole ("--port", given.port, 1, G_MAXUINT16, &server->own_port, error))
    return FALSE;
  if (!given.study || !fsc_pacs_is_uid (given.study))
    return fsc_fail_usage (error, "--study takes the UID of one study");
  if (given.series && !fsc_pacs_is_uid (given.series))
    return fsc_fail_usage (error, "--series takes the UID of one series");
  server->uses_move = given.move;
  if (!fsc_pacs_retrieve (server, given.study, given.series, invocation->output,
                          invocation->overwrite, &retrieval, &invocation->progress, error))
    return FALSE;

  fsc_result_set_text (invocation->result, "server", server->address);
  fsc_result_set_text (invocation->result, "output", invocation->output);
  fsc_result_set_text (invocation->result, "method", retrieval.moved ? "C-MOVE" : "C-GET");
  json_object_set_int_member (invocation->result, "series", retrieval.series);
  json_object_set_int_member (invocation->result, "instances", retrieval.instances);
  json_object_set_int_member (invocation->result, "bytes", retrieval.bytes);
  if (retrieval.refused > 0)
    {
      g_autofree char *notice = g_strdup_printf (
          "Instances that were not asked for, and were refused: %d.", retrieval.refused);

      fsc_result_add_notice (invocation->result, notice);
    }
  return TRUE;
}

const FscSubcommand fsc_command_get = {
  .name = "get",
  .synopsis = "--from AE@HOST:PORT --study UID -o FOLDER",
  .summary = "Fetch a study or a series from a PACS",
  .writes = TRUE,
  .options = options,
  .run = run,
};
