/* Runs fractoscope-cli in the test's folder. What these return lasts until the test ends. */
#pragma once

#include "codec/image/series.h"

#include <json-glib/json-glib.h>

/* The words are split as a shell would. Gives the result that --json prints, after exit status 0.
 */
JsonObject *fsc_cli_run (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Gives the message, after the exit status `status`. */
const char *fsc_cli_fail (int status, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Writes a series of 12-bit phantoms. */
void fsc_cli_write_phantoms (const char *name, int side, int n_frames);

/* The first frame of a file in the folder. */
FscImage *fsc_cli_read (const char *name);

static inline double
fsc_cli_get (JsonObject *result, const char *key)
{
  return json_object_get_double_member (result, key);
}
