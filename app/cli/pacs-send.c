#include "app/cli/pacs-server.h"
#include "codec/pacs/store.h"

static FscServerOptions given;

static const GOptionEntry options[] = {
  FSC_SERVER_OPTIONS ("to", given),
  G_OPTION_ENTRY_NULL,
};

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscPacsServer) server = fsc_server_options_parse (&given, "to", error);
  g_autoptr (FscOutgoing) outgoing = fsc_outgoing_new ();
  FscProgress gathering = fsc_progress_part (&invocation->progress, 0, 0.5);
  int stored;

  if (!server || !fsc_invocation_start (invocation, error)
      || !fsc_outgoing_add_paths (outgoing, invocation->inputs, invocation->context, &gathering,
                                  error))
    return FALSE;

  FscProgress sending = fsc_progress_part (&invocation->progress, outgoing->scratch ? 0.5 : 0, 1);
  gboolean done = fsc_pacs_store (server, outgoing, &stored, &sending, error);

  invocation->tells_of_failure = stored > 0;
  fsc_result_set_text (invocation->result, "server", server->address);
  json_object_set_int_member (invocation->result, "instances", outgoing->files->len);
  json_object_set_int_member (invocation->result, "stored", stored);
  json_object_set_int_member (invocation->result, "derived", outgoing->derived);
  for (guint i = 0; i < outgoing->notices->len; i++)
    fsc_result_add_notice (invocation->result, outgoing->notices->pdata[i]);
  return done;
}

const FscSubcommand fsc_command_send = {
  .name = "send",
  .synopsis = "IN... --to AE@HOST:PORT",
  .summary = "Store DICOM or .fsc files in a PACS",
  .least_inputs = 1,
  .most_inputs = G_MAXINT,
  .options = options,
  .run = run,
};
