/* The container, the fractal code, the bounded layer, the padding mask and the stack codec. */
#include "codec/file/archive.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (data, size);
  g_autoptr (FscArchive) archive
      = fsc_archive_new (bytes, size % 2 ? fsc_test_cpu () : fsc_test_reference (), NULL);
  g_autoptr (FscSeries) series = archive ? fsc_archive_to_series (archive) : NULL;

  if (series)
    fsc_fuzz_read (series);
  return 0;
}
