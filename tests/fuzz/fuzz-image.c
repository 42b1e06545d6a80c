/* The readers of DICOM, NIfTI, TIFF, PNG, JPEG, BMP, PGM and PPM. */
#include "codec/io/open.h"
#include "tests/fuzz/fuzz.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (FscSeries) series = fsc_open_bytes (bytes, NULL);

  if (series)
    fsc_fuzz_read (series);
  return 0;
}
