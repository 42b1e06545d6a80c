/* The same commands with a second implementation, where it is installed. */
#include "tests/cli/runner.h"
#include "tests/pacs/peers.h"
#include "tests/support/support.h"

#define ORTHANC "ORTHANC@127.0.0.1:%d %s"

static void
test_round_trip (gconstpointer uses_tls)
{
  int port = fsc_peer_find_free_port (), own_port = fsc_peer_find_free_port ();
  const char *tls
      = uses_tls ? "--tls-trust both.pem --tls-certificate both.pem --tls-key both.key" : "";
  const char *truth = uses_tls ? "true" : "false";
  g_autofree char *configuration = g_strdup_printf (
      "{ \"HttpServerEnabled\": false, \"StorageDirectory\": \"db\", \"DicomPort\": %d,"
      "  \"DicomTlsEnabled\": %s, \"DicomTlsCertificate\": \"both.pem\","
      "  \"DicomTlsPrivateKey\": \"both.key\", \"DicomTlsTrustedCertificates\": \"both.pem\","
      "  \"DicomModalities\": { \"us\": { \"AET\": \"FRACTOSCOPE\", \"Host\": \"127.0.0.1\","
      "                                   \"Port\": %d, \"UseDicomTls\": %s } } }",
      port, truth, own_port, truth);

  g_assert_true (g_file_set_contents (fsc_test_get_path ("orthanc.json"), configuration, -1, NULL));
  fsc_peer_run (
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
      "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout both.key -out both.pem");
  if (!fsc_peer_start (port, "Orthanc orthanc.json"))
    return;
  fsc_peer_write_series (&fsc_peer_knee);
  fsc_peer_run ("dcmcjpls knee/1.dcm knee/1.dcm");
  fsc_cli_run ("send knee --to " ORTHANC, port, tls);
  g_assert_cmpint (
      fsc_cli_get (fsc_cli_run ("find --patient hans --modality MR --from " ORTHANC, port, tls),
                   "count"),
      ==, 1);
  fsc_cli_run ("get --study 2.25.20 -o got --from " ORTHANC, port, tls);
  fsc_peer_assert_same_series ("knee", "got");
  fsc_cli_run ("get --study 2.25.20 -o moved --move --port %d --from " ORTHANC, own_port, port,
               tls);
  fsc_peer_assert_same_series ("knee", "moved");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/pacs/orthanc/gives-back-what-was-sent", NULL, test_round_trip);
  g_test_add_data_func ("/pacs/orthanc/the-same-over-tls", "tls", test_round_trip);
  return g_test_run ();
}
