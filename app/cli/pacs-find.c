#include "app/cli/arguments.h"
#include "app/cli/pacs-server.h"
#include "codec/pacs/query.h"

#define DEFAULT_LIMIT 1000
#define LARGEST_LIMIT 100000

static struct
{
  FscServerOptions server;
  char *patient, *dates, *modality, *limit;
  gboolean echo;
} given;

static const GOptionEntry options[] = {
  FSC_SERVER_OPTIONS ("from", given.server),
  FSC_OPTION ("patient", &given.patient, "TEXT", "A patient's ID, or a part of the name"),
  FSC_OPTION ("date", &given.dates, "FROM-TO", "Days such as 20240131; either may be left out"),
  FSC_OPTION ("modality", &given.modality, "M", "Only series of this modality, such as CT"),
  FSC_OPTION ("limit", &given.limit, "N", "At most N studies (" G_STRINGIFY (DEFAULT_LIMIT) ")"),
  FSC_FLAG ("echo", &given.echo, "Only check that the server answers (C-ECHO)"),
  G_OPTION_ENTRY_NULL,
};

static void
set_text (JsonObject *object, const char *key, const char *text)
{
  fsc_result_set_text (object, key, *text ? text : NULL);
}

/* Leaves out the empty fields. They end with NULL. */
static void
append_line (GString *table, const char *indent, const char *const *fields)
{
  for (; *fields; fields++)
    if (**fields)
      {
        g_string_append_printf (table, "%s%s", indent, *fields);
        indent = "  ";
      }
  g_string_append_c (table, '\n');
}

static JsonObject *
tell_series (const FscPacsSeries *series, GString *table)
{
  JsonObject *object = json_object_new ();
  g_autofree char *count = g_strdup_printf ("(%d)", series->instances);

  set_text (object, "series_uid", series->uid);
  set_text (object, "number", series->number);
  set_text (object, "modality", series->modality);
  set_text (object, "description", series->description);
  if (series->instances > 0)
    json_object_set_int_member (object, "instances", series->instances);
  append_line (table, "    ",
               (const char *[]){ "series", series->uid, series->number, series->modality,
                                 series->description, series->instances > 0 ? count : "", NULL });
  return object;
}

static JsonObject *
tell_study (const FscPacsStudy *study, GString *table)
{
  JsonObject *object = json_object_new ();
  JsonArray *series = json_array_new ();

  set_text (object, "study_uid", study->uid);
  set_text (object, "patient_name", study->patient_name);
  set_text (object, "patient_id", study->patient_id);
  set_text (object, "birth_date", study->birth_date);
  set_text (object, "date", study->date);
  set_text (object, "description", study->description);
  set_text (object, "accession_number", study->accession_number);
  append_line (table, "",
               (const char *[]){ study->date, study->patient_name, study->patient_id,
                                 study->description, study->accession_number, NULL });
  append_line (table, "  ", (const char *[]){ "study", study->uid, NULL });
  for (guint i = 0; i < study->series->len; i++)
    json_array_add_object_element (series, tell_series (study->series->pdata[i], table));
  json_object_set_array_member (object, "series", series);
  return object;
}

static void
tell_studies (FscInvocation *invocation, const GPtrArray *studies, gboolean has_more)
{
  GString *table = g_string_new (NULL);
  JsonArray *list = json_array_new ();

  for (guint i = 0; i < studies->len; i++)
    json_array_add_object_element (list, tell_study (studies->pdata[i], table));
  json_object_set_int_member (invocation->result, "count", studies->len);
  json_object_set_array_member (invocation->result, "studies", list);
  if (has_more)
    fsc_result_add_notice (invocation->result,
                           "More studies match: narrow the query, or raise --limit.");

  g_autofree char *summary = fsc_result_format_table (invocation->result);

  invocation->table = g_string_free (g_string_append (table, summary), FALSE);
}

static gboolean
run (FscInvocation *invocation, GError **error)
{
  g_autoptr (FscPacsServer) server = fsc_server_options_parse (&given.server, "from", error);
  g_autoptr (GError) fault = NULL;
  int limit = DEFAULT_LIMIT;
  gboolean has_more;

  if (!server || !fsc_parse_whole ("--limit", given.limit, 1, LARGEST_LIMIT, &limit, error))
    return FALSE;

  FscPacsQuery query = { given.patient, given.dates, given.modality, limit };

  if (!fsc_pacs_query_check (&query, &fault))
    return fsc_fail_usage (error, "%s", fault->message);
  if (given.echo && (given.patient || given.dates || given.modality || given.limit))
    return fsc_fail_usage (error, "--echo takes no query");
  fsc_result_set_text (invocation->result, "server", server->address);
  if (given.echo)
    {
      json_object_set_boolean_member (invocation->result, "answers", TRUE);
      return fsc_pacs_echo (server, invocation->progress.cancellable, error);
    }

  g_autoptr (GPtrArray) studies
      = fsc_pacs_find (server, &query, &has_more, &invocation->progress, error);

  if (studies)
    tell_studies (invocation, studies, has_more);
  return studies != NULL;
}

const FscSubcommand fsc_command_find = {
  .name = "find",
  .synopsis = "--from AE@HOST:PORT",
  .summary = "List the studies and series of a PACS",
  .options = options,
  .run = run,
};
