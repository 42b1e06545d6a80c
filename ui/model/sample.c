#include "ui/model/sample.h"

#define SAMPLE_NAME "sample.nii.gz"

char *
fsc_sample_find (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *built = g_canonicalize_filename ("../../../data/" SAMPLE_NAME, program);

  if (g_file_test (built, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&built);
  return g_build_filename (FSC_DATA_DIR, SAMPLE_NAME, NULL);
}
