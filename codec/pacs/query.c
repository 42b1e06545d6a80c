#include "codec/pacs/query.h"

#include "codec/base/error.h"
#include "codec/pacs/identifier.h"
#include "codec/pacs/status.h"

#define DAY "([0-9]{4})-?([0-9]{2})-?([0-9]{2})"
#define LONGEST_PATIENT 60

/* Of the series of a study or the instances of a series; it stops a server that never ends. */
#define MOST_MEMBERS 1000000

typedef struct
{
  const FscPacsServer *server;
  FscAssociation *association;
  gboolean has_more;
  gboolean refused; /* the last error was the server's answer, and the association still works */
} Finder;

typedef void (*MatchFunc) (FscDataset *match, gpointer data);

static void
finder_clear (Finder *finder)
{
  g_clear_pointer (&finder->association, fsc_association_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Finder, finder_clear)

static gboolean
finder_open (Finder *finder, GCancellable *cancellable, GError **error)
{
  FscProposal proposal = { FSC_SOP_STUDY_ROOT_FIND };

  finder->association = fsc_association_request (finder->server, &proposal, 1, cancellable, error);
  return finder->association != NULL;
}

static gboolean
find_each (Finder *finder, FscDicom *identifier, guint most, MatchFunc func, gpointer data,
           GError **error)
{
  FscDimseMessage request = { FSC_DIMSE_FIND }, response;

  finder->refused
      = !fsc_association_address (finder->association, FSC_SOP_STUDY_ROOT_FIND, &request, error);
  if (finder->refused || !fsc_association_send (finder->association, &request, identifier, error))
    return FALSE;
  for (guint count = 0;; count++)
    {
      g_autoptr (FscDicom) match = NULL;

      if (!fsc_association_receive_response (finder->association, FSC_DIMSE_FIND, &response, error))
        return FALSE;
      if (response.has_dataset)
        match = fsc_association_receive_dataset (finder->association, error);
      if (response.has_dataset && !match)
        return FALSE;
      if (!fsc_status_is_pending (response.status))
        {
          finder->refused = response.status != FSC_STATUS_SUCCESS && count <= most;
          return !finder->refused
                 || fsc_status_fail (error, finder->server, "refused the query", &response);
        }
      if (match && count < most)
        func (fsc_dicom_get_dataset (match), data);
      if (count != most)
        continue;
      finder->has_more = TRUE;
      request.command = FSC_DIMSE_CANCEL;
      if (!fsc_association_send (finder->association, &request, NULL, error))
        return FALSE;
    }
}

static char *
read_text (FscDataset *match, guint32 tag)
{
  g_autofree char *character_set = fsc_dataset_get_string (match, FSC_DCM_SPECIFIC_CHARACTER_SET);
  g_autofree char *raw = fsc_dataset_get_string (match, tag);
  g_autofree char *text = fsc_dicom_decode_text (raw ? raw : "", character_set);
  GString *clean = g_string_new (NULL);

  for (const char *at = text; *at; at = g_utf8_next_char (at))
    g_string_append_unichar (clean,
                             g_unichar_iscntrl (g_utf8_get_char (at)) ? ' ' : g_utf8_get_char (at));
  return g_strstrip (g_string_free (clean, FALSE));
}

static char *
read_date (FscDataset *match, guint32 tag)
{
  g_autofree char *date = read_text (match, tag);

  if (!g_regex_match_simple ("^[0-9]{8}$", date, 0, 0))
    return g_steal_pointer (&date);
  return g_strdup_printf ("%.4s-%.2s-%.2s", date, date + 4, date + 6);
}

static char *
read_name (FscDataset *match)
{
  g_autofree char *name = read_text (match, FSC_DCM_PATIENT_NAME);

  return fsc_dicom_format_name (name);
}

static void
series_free (gpointer data)
{
  FscPacsSeries *series = data;

  g_free (series->uid);
  g_free (series->number);
  g_free (series->modality);
  g_free (series->description);
  g_free (series);
}

static void
study_free (gpointer data)
{
  FscPacsStudy *study = data;

  g_free (study->uid);
  g_free (study->patient_name);
  g_free (study->patient_id);
  g_free (study->birth_date);
  g_free (study->date);
  g_free (study->description);
  g_free (study->accession_number);
  g_ptr_array_unref (study->series);
  g_free (study);
}

static void
add_series (FscDataset *match, gpointer list)
{
  FscPacsSeries series = {
    .uid = read_text (match, FSC_DCM_SERIES_INSTANCE_UID),
    .number = read_text (match, FSC_DCM_SERIES_NUMBER),
    .modality = read_text (match, FSC_DCM_MODALITY),
    .description = read_text (match, FSC_DCM_SERIES_DESCRIPTION),
    .instances = CLAMP (fsc_dataset_get_int (match, FSC_DCM_NUMBER_OF_SERIES_RELATED_INSTANCES, 0),
                        0, MOST_MEMBERS),
  };

  g_ptr_array_add (list, g_memdup2 (&series, sizeof series));
}

static gboolean
has_same_uid (gconstpointer study, gconstpointer uid)
{
  return g_str_equal (((const FscPacsStudy *)study)->uid, uid);
}

static void
add_study (FscDataset *match, gpointer list)
{
  g_autofree char *uid = read_text (match, FSC_DCM_STUDY_INSTANCE_UID);

  if (g_ptr_array_find_with_equal_func (list, uid, has_same_uid, NULL))
    return;

  FscPacsStudy study = {
    .uid = g_steal_pointer (&uid),
    .patient_name = read_name (match),
    .patient_id = read_text (match, FSC_DCM_PATIENT_ID),
    .birth_date = read_date (match, FSC_DCM_PATIENT_BIRTH_DATE),
    .date = read_date (match, FSC_DCM_STUDY_DATE),
    .description = read_text (match, FSC_DCM_STUDY_DESCRIPTION),
    .accession_number = read_text (match, FSC_DCM_ACCESSION_NUMBER),
    .series = g_ptr_array_new_with_free_func (series_free),
  };

  g_ptr_array_add (list, g_memdup2 (&study, sizeof study));
}

static int
compare_series (gconstpointer first, gconstpointer second)
{
  gint64 a = g_ascii_strtoll ((*(FscPacsSeries *const *)first)->number, NULL, 10);
  gint64 b = g_ascii_strtoll ((*(FscPacsSeries *const *)second)->number, NULL, 10);

  return (a > b) - (a < b);
}

static int
compare_studies (gconstpointer first, gconstpointer second)
{
  const FscPacsStudy *a = *(FscPacsStudy *const *)first, *b = *(FscPacsStudy *const *)second;
  int order = strcmp (b->date, a->date);

  return order ? order : strcmp (a->patient_name, b->patient_name);
}

static gboolean
find_series (Finder *finder, const char *study_uid, const char *series_uid, const char *modality,
             GPtrArray *list, GError **error)
{
  g_autoptr (FscDicom) identifier = fsc_identifier_new ("SERIES", study_uid, series_uid);
  FscDataset *keys = fsc_dicom_get_dataset (identifier);

  fsc_dataset_set_string (keys, FSC_DCM_MODALITY, modality);
  fsc_dataset_set_string (keys, FSC_DCM_SERIES_NUMBER, NULL);
  fsc_dataset_set_string (keys, FSC_DCM_SERIES_DESCRIPTION, NULL);
  fsc_dataset_set_string (keys, FSC_DCM_NUMBER_OF_SERIES_RELATED_INSTANCES, NULL);
  if (!find_each (finder, identifier, MOST_MEMBERS, add_series, list, error))
    return FALSE;
  g_ptr_array_sort (list, compare_series);
  return TRUE;
}

/* The day whose year is in group `first`, as DICOM writes it: empty if absent, NULL if invalid. */
static char *
fetch_day (const GMatchInfo *match, int first)
{
  int parts[3] = { 0 }, start = -1;

  if (!g_match_info_fetch_pos (match, first, &start, NULL) || start < 0)
    return g_strdup ("");
  for (int i = 0; i < 3; i++)
    {
      g_autofree char *digits = g_match_info_fetch (match, first + i);

      parts[i] = g_ascii_strtoll (digits, NULL, 10);
    }
  return g_date_valid_dmy (parts[2], parts[1], parts[0])
             ? g_strdup_printf ("%04d%02d%02d", parts[0], parts[1], parts[2])
             : NULL;
}

/* DICOM's range of dates, or NULL. */
static char *
parse_dates (const char *text)
{
  g_autoptr (GRegex) pattern
      = g_regex_new ("^ *(?:" DAY ")? *(-)? *(?:(?(4)" DAY "))? *\\z", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_regex_match (pattern, text ? text : "", 0, &match))
    return NULL;

  g_autofree char *from = fetch_day (match, 1), *to = fetch_day (match, 5);
  g_autofree char *dash = g_match_info_fetch (match, 4);

  if (!from || !to || (*to && strcmp (from, to) > 0))
    return NULL;
  return g_strconcat (from, dash && (*from || *to) ? dash : "", to, NULL);
}

gboolean
fsc_pacs_query_check (const FscPacsQuery *query, GError **error)
{
  g_autofree char *dates = parse_dates (query->dates);
  const char *patient = query->patient ? query->patient : "";

  if (!dates)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "\"%s\" is no day or range of days, such as 20240131 or 20240101-20240131",
                     query->dates);
  if (query->modality && !g_regex_match_simple ("^\\w{0,16}\\z", query->modality, G_REGEX_RAW, 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "\"%s\" is no modality, such as CT or MR",
                     query->modality);
  if (!g_utf8_validate (patient, -1, NULL) || strchr (patient, '\\')
      || g_utf8_strlen (patient, -1) > LONGEST_PATIENT)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "A patient's name or ID has at most %d characters of UTF-8, and no backslash",
                     LONGEST_PATIENT);
  return TRUE;
}

/* "doe, jane" becomes "*doe*jane*". Many servers match case, so the usual spellings are added. */
static GPtrArray *
make_name_patterns (const char *text)
{
  GPtrArray *patterns = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GRegex) gaps = g_regex_new ("[ ,^*]+", 0, 0, NULL);
  g_autofree char *framed = g_strconcat ("*", text, "*", NULL);
  char *typed = g_regex_replace_literal (gaps, framed, -1, 0, "*", 0, NULL);
  GString *capitalised = g_string_new (NULL);
  gunichar last = '*';

  for (const char *at = typed; *at; last = g_utf8_get_char (at), at = g_utf8_next_char (at))
    g_string_append_unichar (capitalised, g_unichar_isalpha (last)
                                              ? g_unichar_tolower (g_utf8_get_char (at))
                                              : g_unichar_totitle (g_utf8_get_char (at)));

  char *spellings[] = { typed, g_utf8_strup (typed, -1), g_string_free (capitalised, FALSE) };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    if (g_ptr_array_find_with_equal_func (patterns, spellings[i], g_str_equal, NULL))
      g_free (spellings[i]);
    else
      g_ptr_array_add (patterns, spellings[i]);
  return patterns;
}

static gboolean
find_studies (Finder *finder, const FscPacsQuery *query, const char *modality, GPtrArray *studies,
              GError **error)
{
  static const guint32 returned[] = {
    FSC_DCM_PATIENT_NAME,
    FSC_DCM_PATIENT_BIRTH_DATE,
    FSC_DCM_STUDY_DESCRIPTION,
    FSC_DCM_ACCESSION_NUMBER,
  };
  g_autoptr (FscDicom) identifier = fsc_identifier_new ("STUDY", NULL, NULL);
  FscDataset *keys = fsc_dicom_get_dataset (identifier);
  g_autofree char *patient = g_strstrip (g_strdup (query->patient ? query->patient : ""));
  g_autofree char *dates = parse_dates (query->dates);

  for (gsize i = 0; i < G_N_ELEMENTS (returned); i++)
    fsc_dataset_set_string (keys, returned[i], NULL);
  if (!g_str_is_ascii (patient))
    fsc_dataset_set_string (keys, FSC_DCM_SPECIFIC_CHARACTER_SET, "ISO_IR 192");
  fsc_dataset_set_string (keys, FSC_DCM_STUDY_DATE, dates);
  fsc_dataset_set_string (keys, FSC_DCM_MODALITIES_IN_STUDY, modality);
  fsc_dataset_set_string (keys, FSC_DCM_PATIENT_ID, patient);
  if (!find_each (finder, identifier, query->most_studies, add_study, studies, error))
    return FALSE;
  if (!*patient)
    return TRUE;

  g_autoptr (GPtrArray) patterns = make_name_patterns (patient);

  fsc_dataset_set_string (keys, FSC_DCM_PATIENT_ID, NULL);
  for (guint i = 0; i < patterns->len && !finder->has_more; i++)
    {
      fsc_dataset_set_string (keys, FSC_DCM_PATIENT_NAME, patterns->pdata[i]);
      if (!find_each (finder, identifier, query->most_studies, add_study, studies, error))
        return FALSE;
    }
  return TRUE;
}

GPtrArray *
fsc_pacs_find (const FscPacsServer *server, const FscPacsQuery *query, gboolean *has_more,
               const FscProgress *progress, GError **error)
{
  g_autoptr (GPtrArray) studies = g_ptr_array_new_with_free_func (study_free);
  g_autofree char *modality = g_ascii_strup (query->modality ? query->modality : "", -1);
  g_auto (Finder) finder = { server };

  if (!fsc_pacs_query_check (query, error)
      || !finder_open (&finder, progress ? progress->cancellable : NULL, error)
      || !find_studies (&finder, query, modality, studies, error))
    return NULL;
  g_ptr_array_sort (studies, compare_studies);
  for (guint i = 0; i < studies->len;)
    {
      FscPacsStudy *study = studies->pdata[i];

      if (!fsc_progress_report (progress, (double)i / studies->len, error)
          || (fsc_pacs_is_uid (study->uid)
              && !find_series (&finder, study->uid, NULL, modality, study->series, error)))
        return NULL;
      /* A server need not match Modalities in Study. */
      if (*modality && study->series->len == 0)
        g_ptr_array_remove_index (studies, i);
      else
        i++;
    }
  *has_more = finder.has_more || studies->len > query->most_studies;
  g_ptr_array_set_size (studies, MIN (studies->len, query->most_studies));
  return g_steal_pointer (&studies);
}

static void
add_instance (FscDataset *match, gpointer data)
{
  FscPacsInventory *inventory = data;
  g_autofree char *uid = read_text (match, FSC_DCM_SOP_INSTANCE_UID);
  g_autofree char *class = read_text (match, FSC_DCM_SOP_CLASS_UID);

  if (*uid)
    g_hash_table_add (inventory->instances, g_steal_pointer (&uid));
  if (fsc_pacs_is_uid (class))
    g_hash_table_add (inventory->classes, g_steal_pointer (&class));
}

static gboolean
find_instances (Finder *finder, const char *study_uid, const FscPacsSeries *series,
                FscPacsInventory *inventory, GError **error)
{
  g_autoptr (FscDicom) identifier = fsc_identifier_new ("IMAGE", study_uid, series->uid);
  guint before = g_hash_table_size (inventory->instances);

  fsc_dataset_set_string (fsc_dicom_get_dataset (identifier), FSC_DCM_SOP_INSTANCE_UID, NULL);
  fsc_dataset_set_string (fsc_dicom_get_dataset (identifier), FSC_DCM_SOP_CLASS_UID, NULL);

  gboolean found = find_each (finder, identifier, MOST_MEMBERS, add_instance, inventory, error);
  int listed = g_hash_table_size (inventory->instances) - before;

  inventory->count = MIN (inventory->count + MAX (series->instances, listed), G_MAXINT / 2);
  return found;
}

FscPacsInventory *
fsc_pacs_inventory_new (const FscPacsServer *server, const char *study_uid, const char *series_uid,
                        GCancellable *cancellable, GError **error)
{
  g_autoptr (FscPacsInventory) inventory = g_new0 (FscPacsInventory, 1);
  g_autoptr (GPtrArray) series = g_ptr_array_new_with_free_func (series_free);
  g_autoptr (GError) cause = NULL;
  g_auto (Finder) finder = { server };

  inventory->instances = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  inventory->classes = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (!finder_open (&finder, cancellable, error))
    return NULL;
  find_series (&finder, study_uid, series_uid, NULL, series, &cause);
  for (guint i = 0; i < series->len && (!cause || finder.refused); i++)
    {
      const FscPacsSeries *each = series->pdata[i];

      g_clear_error (&cause);
      if (fsc_pacs_is_uid (each->uid) && (!series_uid || g_str_equal (each->uid, series_uid)))
        find_instances (&finder, study_uid, each, inventory, &cause);
    }
  if (!cause || finder.refused)
    return g_steal_pointer (&inventory);
  g_propagate_error (error, g_steal_pointer (&cause));
  return NULL;
}

void
fsc_pacs_inventory_free (FscPacsInventory *inventory)
{
  g_hash_table_unref (inventory->instances);
  g_hash_table_unref (inventory->classes);
  g_free (inventory);
}

gboolean
fsc_pacs_is_uid (const char *text)
{
  /* Letters are not valid, but some anonymisers leave a hash. */
  return g_regex_match_simple ("^[0-9A-Za-z][-.\\w]{0,63}\\z", text, G_REGEX_RAW, 0);
}
