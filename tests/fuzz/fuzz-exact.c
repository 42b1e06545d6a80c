/* An exact archive: its directory, its table of contents, its blocks and the series inside it. */
#include "codec/archive/exact.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/support.h"

/* A claim of large frames takes longer, and reaches no other code. */
static gboolean
is_small (FscExact *exact)
{
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan ((const char *[]){ NULL }, NULL, NULL);
  gboolean small = fsc_exact_list_series (exact, catalogue, NULL, NULL);

  for (guint i = 0; i < catalogue->series->len; i++)
    small &= fsc_shape_get_area (fsc_series_get_shape (catalogue->series->pdata[i]))
             <= FSC_FUZZ_MOST_PIXELS;
  return small;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_data (data, size, NULL);
  g_autoptr (FscReader) reader = fsc_reader_new (stream, NULL);
  g_autoptr (FscExact) exact = reader ? fsc_exact_new (reader, fsc_test_reference (), NULL) : NULL;
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);

  if (exact && is_small (exact))
    fsc_exact_verify (exact, NULL, faults, NULL, NULL);
  return 0;
}
