/* Servers for a test to talk to, on loopback. They stop when the test ends. Names of files are in
 * the test's folder. */
#pragma once

#include <gio/gio.h>

#define FSC_PEER_SIDE 64

/* A CT series. Its instances are `series_uid`.1, .2 and so on, in the files 1.dcm, 2.dcm... */
typedef struct
{
  const char *folder, *study_uid, *series_uid;
  int count;
  const char *patient_name, *patient_id, *date, *modality, *description;
} FscPeerSeries;

/* Two series of one study, and one of another patient. */
extern const FscPeerSeries fsc_peer_chest, fsc_peer_scout, fsc_peer_knee;

void fsc_peer_write_series (const FscPeerSeries *series);

/* Runs a command in the test's folder, which must succeed. */
void fsc_peer_run (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* A port of loopback that is bound, so that nothing else can be there, until the test ends. */
GSocket *fsc_peer_bind (int *port);

int fsc_peer_find_free_port (void);

/* Whether something listens on `port`, by the kernel's table. */
gboolean fsc_peer_is_listening (int port);

/* Starts a server, and waits until it listens on `port` of loopback. FALSE, after marking the test
 * as skipped, where the program is not installed. */
gboolean fsc_peer_start (int port, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* dcmqrscp with the AE title ARCHIVE, which holds the three series above and knows FRACTOSCOPE at
 * `own_port`. Gives its port, or 0 after a skip. */
int fsc_peer_start_archive (int own_port, const char *options);

/* storescp, which writes to the folder "stored". Gives its port, or 0 after a skip. */
int fsc_peer_start_store (const char *options);

/* The files in a folder, hidden ones too; 0 where it does not exist. */
int fsc_peer_count_files (const char *folder);

/* Both hold one series, with the same pixels and the same attributes. */
void fsc_peer_assert_same_series (const char *first, const char *second);
