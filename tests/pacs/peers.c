#include "tests/pacs/peers.h"

#include "codec/io/dicom/values.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <signal.h>
#include <sys/prctl.h>

#define START_US (60 * G_USEC_PER_SEC)

const FscPeerSeries fsc_peer_chest = {
  "chest", "2.25.10", "2.25.11", 6, "Doe^Jane", "P-100", "20240131", "CT", "Chest <b>&",
};
const FscPeerSeries fsc_peer_scout = {
  "scout", "2.25.10", "2.25.12", 2, "Doe^Jane", "P-100", "20240131", "CT", "Chest <b>&",
};
const FscPeerSeries fsc_peer_knee = {
  "knee", "2.25.20", "2.25.21", 3, "M\xfcller^Hans", "P-200", "20230615", "MR", "Knee\x1b[2J",
};

static void
write_instance (const FscPeerSeries *series, int number)
{
  static const guint8 pixel_header[]
      = { 0xe0, 0x7f, 0x10, 0, 'O', 'W', 0, 0, 0, 2 * FSC_PEER_SIDE * FSC_PEER_SIDE >> 8, 0, 0 };
  g_autoptr (FscDicom) dicom = fsc_made_new ();
  FscDataset *top = fsc_dicom_get_dataset (dicom);
  g_autofree char *uid = g_strdup_printf ("%s.%d", series->series_uid, number);
  g_autofree char *name = g_strdup_printf ("%s/%d.dcm", series->folder, number);

  fsc_dataset_set_string (top, FSC_DCM_SPECIFIC_CHARACTER_SET, "ISO_IR 100");
  fsc_dataset_set_string (top, FSC_DCM_SOP_INSTANCE_UID, uid);
  fsc_dataset_set_string (top, FSC_DCM_STUDY_INSTANCE_UID, series->study_uid);
  fsc_dataset_set_string (top, FSC_DCM_SERIES_INSTANCE_UID, series->series_uid);
  fsc_dataset_set_string (top, FSC_DCM_SERIES_NUMBER, strrchr (series->series_uid, '.') + 2);
  fsc_dataset_set_string (top, FSC_DCM_SERIES_DESCRIPTION, series->folder);
  fsc_dataset_set_string (top, FSC_DCM_PATIENT_NAME, series->patient_name);
  fsc_dataset_set_string (top, FSC_DCM_PATIENT_ID, series->patient_id);
  fsc_dataset_set_string (top, FSC_DCM_STUDY_DATE, series->date);
  fsc_dataset_set_string (top, FSC_DCM_STUDY_DESCRIPTION, series->description);
  fsc_dataset_set_string (top, FSC_DCM_MODALITY, series->modality);
  fsc_dataset_set_number (top, FSC_DCM_INSTANCE_NUMBER, number);
  fsc_dataset_set_number (top, FSC_DCM_ROWS, FSC_PEER_SIDE);
  fsc_dataset_set_number (top, FSC_DCM_COLUMNS, FSC_PEER_SIDE);

  g_autoptr (GByteArray) file = g_bytes_unref_to_array (fsc_dicom_serialise (dicom, NULL));

  g_byte_array_append (file, pixel_header, sizeof pixel_header);
  for (int i = 0; i < FSC_PEER_SIDE * FSC_PEER_SIDE; i++)
    {
      int x = i % FSC_PEER_SIDE - FSC_PEER_SIDE / 2, y = i / FSC_PEER_SIDE - FSC_PEER_SIDE / 2;
      guint16 word = (x * x + y * y < 100 * number ? 1000 : 100) + g_test_rand_int_range (0, 50);

      g_byte_array_append (file, (const guint8 *)&word, sizeof word);
    }
  g_assert_true (
      g_file_set_contents (fsc_test_get_path (name), (const char *)file->data, file->len, NULL));
}

void
fsc_peer_write_series (const FscPeerSeries *series)
{
  g_mkdir_with_parents (fsc_test_get_path (series->folder), 0700);
  for (int number = 1; number <= series->count; number++)
    write_instance (series, number);
}

void
fsc_peer_run (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *output = NULL, *complaint = NULL;
  int status = -1;

  g_spawn_sync (fsc_test_get_folder (), (char *[]){ "/bin/sh", "-c", line, NULL }, NULL,
                G_SPAWN_DEFAULT, NULL, NULL, &output, &complaint, &status, NULL);
  if (status != 0)
    g_error ("%s: %s", line, complaint);
}

GSocket *
fsc_peer_bind (int *port)
{
  GSocket *socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);

  g_assert_true (g_socket_bind (socket, any, FALSE, NULL));

  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (socket, NULL);

  *port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (bound));
  g_test_queue_unref (socket);
  return socket;
}

int
fsc_peer_find_free_port (void)
{
  int port;

  g_socket_close (fsc_peer_bind (&port), NULL);
  return port;
}

/* `address` is as the kernel's table has it, or empty for any. */
static gboolean
is_listening_at (const char *address, int port)
{
  g_autofree char *table = NULL;
  g_autofree char *entry = g_strdup_printf ("%s:%04X 00000000:0000 0A", address, port);

  g_assert_true (g_file_get_contents ("/proc/net/tcp", &table, NULL, NULL));
  return strstr (table, entry) != NULL;
}

gboolean
fsc_peer_is_listening (int port)
{
  return is_listening_at ("", port);
}

/* A failed assertion must not leave the server behind. */
static void
end_with_parent (gpointer unused)
{
  prctl (PR_SET_PDEATHSIG, SIGKILL);
}

static void
stop (gpointer process)
{
  g_subprocess_force_exit (process);
  g_subprocess_wait (process, NULL, NULL);
  g_object_unref (process);
}

static gboolean
require (const char *program)
{
  g_autofree char *path = g_find_program_in_path (program);

  if (!path)
    g_test_skip_printf ("%s is not installed", program);
  return path != NULL;
}

gboolean
fsc_peer_start (int port, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (
      G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autofree char *module_folder = g_path_get_dirname (FSC_LOOPBACK_MODULE);
  g_autofree char *module_name = g_path_get_basename (FSC_LOOPBACK_MODULE);
  g_auto (GStrv) argv = NULL;

  g_assert_true (g_shell_parse_argv (line, NULL, &argv, NULL));
  if (!require (argv[0]))
    return FALSE;
  g_subprocess_launcher_set_cwd (launcher, fsc_test_get_folder ());
  g_assert_true (g_file_test (FSC_LOOPBACK_MODULE, G_FILE_TEST_EXISTS));
  /* LD_PRELOAD would split a path at its spaces. */
  g_subprocess_launcher_setenv (launcher, "LD_LIBRARY_PATH", module_folder, TRUE);
  g_subprocess_launcher_setenv (launcher, "LD_PRELOAD", module_name, TRUE);
  g_subprocess_launcher_set_child_setup (launcher, end_with_parent, NULL, NULL);

  GSubprocess *process = g_subprocess_launcher_spawnv (launcher, (const char *const *)argv, NULL);
  gint64 start_us = g_get_monotonic_time ();

  g_assert_nonnull (process);
  g_test_queue_destroy (stop, process);
  while (!fsc_peer_is_listening (port))
    {
      g_assert_nonnull (g_subprocess_get_identifier (process));
      g_assert_cmpint (g_get_monotonic_time () - start_us, <, (gint64)START_US);
      g_usleep (G_USEC_PER_SEC / 100);
    }
  g_assert_false (is_listening_at ("00000000", port));
  return TRUE;
}

int
fsc_peer_start_archive (int own_port, const char *options)
{
  int port = fsc_peer_find_free_port ();
  g_autofree char *configuration
      = g_strdup_printf ("MaxAssociations = 16\n"
                         "HostTable BEGIN\nus = (FRACTOSCOPE, 127.0.0.1, %d)\nHostTable END\n"
                         "VendorTable BEGIN\nVendorTable END\n"
                         "AETable BEGIN\nARCHIVE index RW (100, 1024mb) ANY\nAETable END\n",
                         own_port);

  if (!require ("dcmqrscp"))
    return 0;
  g_assert_true (g_file_set_contents (fsc_test_get_path ("archive.cfg"), configuration, -1, NULL));
  fsc_peer_write_series (&fsc_peer_chest);
  fsc_peer_write_series (&fsc_peer_scout);
  fsc_peer_write_series (&fsc_peer_knee);
  fsc_peer_run ("mkdir index && dcmqridx index chest/* scout/* knee/*");
  return fsc_peer_start (port, "dcmqrscp --config archive.cfg %s %d", options, port) ? port : 0;
}

int
fsc_peer_start_store (const char *options)
{
  int port = fsc_peer_find_free_port ();

  g_mkdir_with_parents (fsc_test_get_path ("stored"), 0700);
  return fsc_peer_start (port, "storescp -od stored %s %d", options, port) ? port : 0;
}

int
fsc_peer_count_files (const char *folder)
{
  g_autoptr (GDir) listing = g_dir_open (fsc_test_get_path (folder), 0, NULL);
  int count = 0;

  while (listing && g_dir_read_name (listing))
    count++;
  return count;
}

void
fsc_peer_assert_same_series (const char *first, const char *second)
{
  g_autoptr (FscSeries) a = fsc_open_series (fsc_test_get_path (first), NULL);
  g_autoptr (FscSeries) b = fsc_open_series (fsc_test_get_path (second), NULL);

  g_assert_true (a && b);
  fsc_test_assert_same_frames (a, b);
  for (int frame = 0; frame < fsc_series_get_n_frames (a); frame++)
    {
      const GPtrArray *ours = fsc_series_get_meta (a, frame)->attributes;
      const GPtrArray *theirs = fsc_series_get_meta (b, frame)->attributes;

      g_assert_cmpuint (ours->len, ==, theirs->len);
      for (guint i = 0; i < ours->len; i++)
        g_assert_true (g_bytes_equal (ours->pdata[i], theirs->pdata[i]));
    }
}
