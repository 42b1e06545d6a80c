/* find, get and send with DCMTK's servers, where all goes well. */
#include "codec/io/dicom/values.h"
#include "codec/io/open.h"
#include "tests/cli/runner.h"
#include "tests/pacs/peers.h"
#include "tests/support/support.h"

#define ARCHIVE "ARCHIVE@127.0.0.1:%d"

static JsonObject *
get_member (JsonObject *object, const char *list, int index)
{
  return json_array_get_object_element (json_object_get_array_member (object, list), index);
}

static void
test_find (void)
{
  static const struct
  {
    const char *query;
    int count;
  } cases[] = {
    { "--patient P-200", 1 },  { "--patient 'doe, jane'", 1 },
    { "--patient Hans", 1 },   { "--patient Nobody", 0 },
    { "--date 20240101-", 1 }, { "--date 2023-01-01-2024-12-31", 2 },
    { "--date 20230615", 1 },  { "--date=-20221231", 0 },
    { "--modality mr", 1 },    { "--modality MR --patient Doe", 0 },
  };
  int port = fsc_peer_start_archive (fsc_peer_find_free_port (), "");

  if (!port)
    return;

  JsonObject *all = fsc_cli_run ("find --from " ARCHIVE, port);
  JsonObject *chest = get_member (all, "studies", 0), *knee = get_member (all, "studies", 1);

  g_assert_cmpstr (json_object_get_string_member (chest, "patient_name"), ==, "Doe, Jane");
  g_assert_cmpstr (json_object_get_string_member (chest, "date"), ==, "2024-01-31");
  g_assert_cmpstr (json_object_get_string_member (chest, "description"), ==, "Chest <b>&");
  g_assert_cmpstr (json_object_get_string_member (get_member (chest, "series", 1), "series_uid"),
                   ==, fsc_peer_scout.series_uid);
  g_assert_cmpstr (json_object_get_string_member (knee, "patient_name"), ==, "Müller, Hans");
  g_assert_null (strchr (json_object_get_string_member (knee, "description"), '\x1b'));
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpint (
        fsc_cli_get (fsc_cli_run ("find --from " ARCHIVE " %s", port, cases[i].query), "count"), ==,
        cases[i].count);

  JsonObject *cut = fsc_cli_run ("find --limit 1 --from " ARCHIVE, port);

  g_assert_cmpint (fsc_cli_get (cut, "count"), ==, 1);
  g_assert_true (json_object_has_member (cut, "notices"));
  g_assert_true (json_object_get_boolean_member (fsc_cli_run ("find --echo --from " ARCHIVE, port),
                                                 "answers"));
}

static void
test_get (gconstpointer method)
{
  int own_port = fsc_peer_find_free_port ();
  int port
      = fsc_peer_start_archive (own_port, g_str_equal (method, "C-GET") ? "" : "--disable-get");

  if (!port)
    return;

  JsonObject *result = fsc_cli_run (
      "get --from " ARCHIVE " --port %d --study 2.25.10 --series 2.25.11 -o got", port, own_port);

  g_assert_cmpstr (json_object_get_string_member (result, "method"), ==, method);
  fsc_peer_assert_same_series ("chest", "got");
  result
      = fsc_cli_run ("get --from " ARCHIVE " --port %d --study 2.25.10 -o study", port, own_port);
  g_assert_cmpint (fsc_cli_get (result, "series"), ==, 2);
  g_assert_cmpint (fsc_peer_count_files ("study"), ==, 8);

  /* A second retrieval replaces each instance's file, and only when it is told to. */
  fsc_cli_fail (1, "get --from " ARCHIVE " --port %d --study 2.25.10 -o got", port, own_port);
  fsc_cli_run ("get --from " ARCHIVE " --port %d --study 2.25.10 -o got --force", port, own_port);
  g_assert_cmpint (fsc_peer_count_files ("got"), ==, 8);
}

static void
test_get_compressed (void)
{
  int port = fsc_peer_start_archive (fsc_peer_find_free_port (), "+xs");

  if (!port)
    return;
  fsc_peer_run ("dcmcjpeg scout/1.dcm scout/1.dcm");
  fsc_cli_run ("get --from " ARCHIVE " --study 2.25.10 --series 2.25.12 -o got", port);
  fsc_peer_assert_same_series ("scout", "got");
}

static void
test_send_exact (void)
{
  int port = fsc_peer_start_store ("");

  if (!port)
    return;
  fsc_peer_write_series (&fsc_peer_chest);
  fsc_cli_run ("encode chest -o chest.fsc --max-error 0");
  fsc_peer_run ("echo text > chest/README");

  JsonObject *result = fsc_cli_run ("send chest --to " ARCHIVE, port);

  g_assert_cmpint (fsc_cli_get (result, "stored"), ==, 6);
  g_assert_nonnull (
      strstr (json_array_get_string_element (json_object_get_array_member (result, "notices"), 0),
              "README"));
  fsc_peer_assert_same_series ("chest", "stored");

  fsc_peer_run ("rm stored/*");
  g_assert_cmpint (fsc_cli_get (fsc_cli_run ("send chest.fsc --to " ARCHIVE, port), "derived"), ==,
                   0);
  fsc_peer_assert_same_series ("chest", "stored");

  /* An exact archive gives the files themselves, also those without an image. */
  fsc_peer_run (
      "rm stored/* && cp chest/6.dcm chest/report.dcm && dcmodify -nb -gin -gse -e PixelData "
      "-m SOPClassUID=1.2.840.10008.5.1.4.1.1.88.11 chest/report.dcm");
  fsc_cli_run ("encode chest -o exact.fsc --exact");
  fsc_cli_run ("send exact.fsc --to " ARCHIVE, port);
  fsc_peer_run ("rm chest/report.dcm stored/SR*");
  fsc_peer_assert_same_series ("chest", "stored");
}

static void
test_send_lossy (void)
{
  int port = fsc_peer_start_store ("");

  if (!port)
    return;
  fsc_peer_write_series (&fsc_peer_scout);
  fsc_cli_run ("encode scout -o scout.fsc --ratio 8");
  g_assert_cmpint (fsc_cli_get (fsc_cli_run ("send scout.fsc --to " ARCHIVE, port), "derived"), ==,
                   2);

  g_autoptr (FscSeries) series = fsc_open_series (fsc_test_get_path ("stored"), NULL);
  g_autoptr (FscDicom) dicom = fsc_dicom_new (fsc_series_get_meta (series, 0)->attributes, NULL);
  FscDataset *top = fsc_dicom_get_dataset (dicom);
  g_auto (GStrv) type = fsc_dataset_get_strings (top, FSC_DCM_IMAGE_TYPE);

  g_assert_cmpint (fsc_series_get_n_frames (series), ==, 2);
  g_assert_cmpstr (type[0], ==, "DERIVED");
  g_assert_true (fsc_dataset_has_code (top, FSC_DCM_LOSSY_IMAGE_COMPRESSION, "01"));
  g_assert_true (fsc_dataset_has_code (top, FSC_DCM_STUDY_INSTANCE_UID, "2.25.10"));
  g_assert_false (fsc_dataset_has_code (top, FSC_DCM_SERIES_INSTANCE_UID, "2.25.12"));
  g_assert_false (fsc_dataset_has_code (top, FSC_DCM_SOP_INSTANCE_UID, "2.25.12.1"));
}

/* `options` make the server take the compression, or implicit little-endian alone. */
static void
test_send_compressed (gconstpointer options)
{
  int port = fsc_peer_start_store (options);

  if (!port)
    return;
  fsc_peer_write_series (&fsc_peer_scout);
  fsc_peer_run ("dcmcjpls scout/1.dcm scout/1.dcm");

  JsonObject *result = fsc_cli_run ("send scout --to " ARCHIVE, port);

  g_assert_cmpint (json_object_has_member (result, "notices"), ==, g_str_equal (options, "+xi"));
  fsc_peer_assert_same_series ("scout", "stored");
}

static void
make_certificate (const char *name, const char *host)
{
  fsc_peer_run ("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                "-subj /CN=%s -addext subjectAltName=%s -keyout %s.key -out %s.pem",
                name, host, name, name);
}

static void
test_tls (void)
{
  make_certificate ("server", "IP:127.0.0.1");
  make_certificate ("us", "DNS:us.invalid");

  int port = fsc_peer_start_store ("+tls server.key server.pem +cf us.pem");
  const char *own = "--tls-certificate us.pem --tls-key us.key";

  if (!port)
    return;
  fsc_peer_write_series (&fsc_peer_scout);
  g_assert_nonnull (
      strstr (fsc_cli_fail (1, "send scout --to " ARCHIVE " %s", port, own), "not trusted"));
  g_assert_nonnull (strstr (
      fsc_cli_fail (1, "send scout --to A@localhost:%d --tls-trust server.pem %s", port, own),
      "hostname mismatch"));
  g_assert_nonnull (strstr (
      fsc_cli_fail (1, "send scout --to " ARCHIVE " --tls-trust none.pem", port), "none.pem"));
  fsc_cli_fail (1, "send scout --to " ARCHIVE " --tls-trust server.pem", port);
  fsc_cli_fail (1, "send scout --to " ARCHIVE, port);
  g_assert_cmpint (fsc_peer_count_files ("stored"), ==, 0);
  fsc_cli_run ("send scout --to " ARCHIVE " --tls-trust server.pem %s", port, own);
  fsc_peer_assert_same_series ("scout", "stored");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/pacs/find-matches-patients-days-and-modalities", test_find);
  g_test_add_data_func ("/pacs/get-gives-the-servers-files", "C-GET", test_get);
  g_test_add_data_func ("/pacs/get-moves-where-there-is-no-c-get", "C-MOVE", test_get);
  g_test_add_func ("/pacs/get-takes-what-is-stored-compressed", test_get_compressed);
  g_test_add_func ("/pacs/exact-pixels-keep-their-uids", test_send_exact);
  g_test_add_func ("/pacs/lossy-pixels-go-as-a-derived-series", test_send_lossy);
  g_test_add_data_func ("/pacs/send-keeps-a-compression", "+xa", test_send_compressed);
  g_test_add_data_func ("/pacs/send-decompresses-where-it-must", "+xi", test_send_compressed);
  g_test_add_func ("/pacs/tls-checks-the-certificate", test_tls);
  return g_test_run ();
}
