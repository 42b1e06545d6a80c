#include "codec/archive/verify.h"
#include "codec/file/encode.h"
#include "tests/support/support.h"

#define SLICES 8
#define BOUND 3

/* Frame 6 has one pixel raised by `change`, and frame 3 the patient `name` in its attributes. */
static FscSeries *
make_series (const char *patient, int change, const char *name)
{
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; i < SLICES; i++)
    {
      FscImage *frame = fsc_test_phantom_image (fsc_shape_make (32, 32, 1, 12, FALSE), i);
      g_autoptr (FscMeta) meta = fsc_meta_new ();
      char element[] = "\x10\0\x10\0PN\x02\0AB";

      g_strlcpy (element + 8, i == 2 ? name : "AB", sizeof element - 8);
      meta->attributes = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
      g_ptr_array_add (meta->attributes, g_bytes_new (element, sizeof element - 1));
      fsc_meta_set_text (meta, FSC_TEXT_PATIENT_ID, patient);
      frame->samples[100] = 1000 + (i == 5 ? change : 0);
      fsc_image_set_meta (frame, meta);
      g_ptr_array_add (frames, frame);
    }
  return fsc_series_new_from_images ((FscImage **)frames->pdata, SLICES);
}

static FscArchive *
encode (gboolean strip)
{
  g_autoptr (FscSeries) series = make_series ("1", 0, "AB");
  FscEncodeOptions options = { .bounded = TRUE, .max_error = BOUND, .strip_metadata = strip };
  FscArchive *archive = NULL;

  fsc_report_free (
      fsc_series_encode_to_archive (series, &options, fsc_test_cpu (), &archive, NULL, NULL));
  return archive;
}

/* Takes `source`. */
static void
assert_faults (FscArchive *archive, FscSeries *source, const char *pattern)
{
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) notices = g_ptr_array_new_with_free_func (g_free);

  g_assert_true (fsc_archive_verify (archive, source, faults, notices, NULL, NULL));
  g_ptr_array_add (faults, NULL);

  g_autofree char *text = g_strjoinv ("|", (char **)faults->pdata);

  if (!g_pattern_match_simple (pattern, text))
    g_assert_cmpstr (text, ==, pattern);
  g_clear_pointer (&source, fsc_series_unref);
}

static void
test_each_fault_is_named (void)
{
  g_autoptr (FscArchive) archive = encode (FALSE);

  assert_faults (archive, NULL, "");
  assert_faults (archive, make_series ("1", 0, "AB"), "");
  assert_faults (archive, make_series ("1", 2 * BOUND + 1, "CD"),
                 "Frame 6: pixels differ*bound is 3|Frame 3: attributes*(0010,0010)");
  assert_faults (archive, fsc_test_phantom_series (fsc_shape_make (32, 32, 1, 12, FALSE), 2, NULL),
                 "The source has 2 frames*");
}

/* Takes `candidate`. */
static void
assert_refusal (FscArchive *archive, FscSeries *candidate, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (fsc_archive_check_original (archive, candidate, NULL, &error), ==, !words);
  g_assert_true (!words || strstr (error->message, words));
  fsc_series_unref (candidate);
}

static void
test_original_is_known_by_content (void)
{
  g_autoptr (FscArchive) archive = encode (FALSE);
  g_autoptr (FscArchive) stripped = encode (TRUE);

  assert_refusal (archive, make_series ("1", 0, "AB"), NULL);
  assert_refusal (archive, make_series ("2", 0, "AB"), "another patient");
  assert_refusal (stripped, make_series ("1", 0, "AB"), NULL);
  assert_refusal (stripped, make_series ("2", 100, "AB"), "frame 6");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/verify/each-fault-is-named", test_each_fault_is_named);
  g_test_add_func ("/verify/original-is-known-by-content", test_original_is_known_by_content);
  return g_test_run ();
}
