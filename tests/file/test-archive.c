#include "codec/base/error.h"
#include "codec/file/encode.h"
#include "codec/file/ratio-limits.h"
#include "codec/file/settings.h"
#include "codec/file/writer.h"
#include "gpu/runtime/device.h"
#include "tests/support/support.h"

static FscSeries *
make_series (int side, int n_frames)
{
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  meta->intercept = -1024;
  fsc_meta_set_text (meta, FSC_TEXT_MODALITY, "CT");
  fsc_meta_set_text (meta, FSC_TEXT_PATIENT_NAME, "Test <b>&");
  return fsc_test_phantom_series (fsc_shape_make (side, side, 1, 12, FALSE), n_frames, meta);
}

static FscReport *
encode (FscSeries *series, FscEncodeOptions options, FscContext *context, FscArchive **archive)
{
  g_autoptr (GError) error = NULL;
  FscReport *report
      = fsc_series_encode_to_archive (series, &options, context, archive, NULL, &error);

  g_assert_no_error (error);
  return report;
}

static void
test_targets_are_met (FscContext *context)
{
  static const FscTarget targets[]
      = { { FSC_TARGET_BPP, 0.6 }, { FSC_TARGET_RATIO, 12 }, { FSC_TARGET_PSNR, 42 } };

  for (int round = 0; round < 12; round++)
    {
      FscTarget target = targets[round % 3];
      int n_frames = round % 4 < 2 ? 1 : 18;
      g_autoptr (FscSeries) series = make_series (n_frames > 1 ? 48 : 128, n_frames);
      g_autoptr (FscArchive) archive = NULL;
      g_autoptr (FscReport) report = encode (
          series, (FscEncodeOptions){ .codec = round % 2, .target = target }, context, &archive);
      g_autoptr (FscSeries) decoded = fsc_archive_to_series (archive);
      FscDifference total = { 0 };

      for (int i = n_frames; i-- > 0;)
        {
          g_autoptr (FscImage) a = fsc_series_read (series, i, NULL);
          g_autoptr (FscImage) b = fsc_series_read (decoded, i, NULL);
          FscDifference difference = fsc_difference_measure (a, b, NULL);

          g_assert_cmpfloat (difference.squared_error, ==,
                             report->frame_differences[i].squared_error);
          fsc_difference_add (&total, &difference);
        }
      if (target.kind == FSC_TARGET_PSNR)
        g_assert_cmpfloat_with_epsilon (fsc_difference_get_psnr (&total), 42.3, 0.3);
      else
        g_assert_cmpfloat_with_epsilon (target.kind == FSC_TARGET_BPP
                                            ? report->info.bpp / target.value
                                            : target.value / report->info.ratio,
                                        0.95, 0.0501);
    }
}

static void
test_target_out_of_reach (void)
{
  g_autoptr (FscSeries) series = make_series (32, 1);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  FscEncodeOptions options = { .target = { FSC_TARGET_RATIO, 50 }, .bounded = TRUE };

  g_assert_null (fsc_series_encode (series, &options, fsc_test_cpu (), stream, NULL, &error));
  g_assert_error (error, FSC_ERROR, FSC_ERROR_REQUEST);
  g_assert_nonnull (strstr (error->message, "the smallest file within this error bound"));
}

static void
test_metadata_is_kept_or_stripped (void)
{
  g_autoptr (FscSeries) series = make_series (32, 2);

  for (int strip = 0; strip < 2; strip++)
    {
      g_autoptr (FscArchive) archive = NULL;
      g_autoptr (FscReport) report
          = encode (series, (FscEncodeOptions){ .bounded = strip, .strip_metadata = strip },
                    fsc_test_cpu (), &archive);
      g_autoptr (FscSeries) decoded = fsc_archive_to_series (archive);
      const FscMeta *meta = fsc_series_get_meta (decoded, 1);

      g_assert_cmpfloat (meta->intercept, ==, -1024);
      g_assert_cmpstr (meta->texts[FSC_TEXT_PATIENT_NAME], ==, strip ? NULL : "Test <b>&");
      g_assert_cmpuint (meta->lossy_steps->len, ==, report->info.largest_error > 0);
      g_assert_cmpuint (meta->lossy_steps->len, ==, !strip);
    }
}

static GBytes *
save_with_notes (FscCodec codec, int n_frames)
{
  g_autoptr (FscSeries) series = make_series (16, n_frames);
  g_autoptr (GBytes) notes = g_bytes_new_static ("notes", 5);
  g_autoptr (FscArchive) archive = NULL;
  const char *path = fsc_test_get_path ("a.fsc");

  fsc_report_free (
      encode (series, (FscEncodeOptions){ .codec = codec }, fsc_test_cpu (), &archive));
  g_assert_true (fsc_archive_save (archive, notes, path, NULL, NULL));

  g_autoptr (FscArchive) again = fsc_archive_open (path, fsc_test_cpu (), NULL);

  g_assert_true (g_bytes_equal (fsc_archive_get_notes (again), notes));
  return fsc_test_read_file (path);
}

/* The frames that do not decode; -1 for a file that is refused. `faults` says if any is named. */
static int
count_lost_frames (const guint8 *data, gsize size, gboolean *faults)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (FscArchive) archive = fsc_archive_new (bytes, fsc_test_cpu (), &error);
  gboolean missing[2 * FSC_GROUP_MAX_FRAMES];
  int lost = 0;

  *faults = archive && fsc_archive_get_faults (archive)[0];
  if (!archive)
    {
      g_assert_cmpuint (error->domain, ==, FSC_ERROR);
      return -1;
    }

  g_autoptr (FscSeries) series = fsc_archive_to_series (archive);
  int n_frames = fsc_series_get_n_frames (series);

  g_assert_true (fsc_archive_find_damage (archive, missing, NULL, NULL));
  g_assert_cmpstr (fsc_series_get_meta (series, 0)->texts[FSC_TEXT_MODALITY], ==, "CT");
  for (int i = 0; i < n_frames; i++)
    lost += missing[i];
  for (int i = 0; i < n_frames; i += MAX (n_frames - 1, 1))
    {
      g_autoptr (FscImage) image = fsc_series_read (series, i, NULL);

      g_assert_cmpint (!image, ==, missing[i]);
    }
  return lost;
}

static void
test_damage_costs_only_its_group (void)
{
  for (int round = 0; round < 4; round++)
    {
      int n_frames = round < 2 ? 1 : FSC_GROUP_MAX_FRAMES + 2;
      g_autoptr (GByteArray) file = g_bytes_unref_to_array (save_with_notes (round % 2, n_frames));
      gboolean faults;

      g_assert_cmpint (count_lost_frames (file->data, file->len, &faults), ==, 0);
      g_assert_false (faults);
      for (guint i = 0; i < file->len; i += i < 20 || i + 80 > file->len ? 1 : 7)
        {
          g_assert_true (count_lost_frames (file->data, i, &faults) < 0 || faults);
          file->data[i] ^= 1 << i % 8;

          int lost = count_lost_frames (file->data, file->len, &faults);

          g_assert_true (lost != 0 || faults);
          g_assert_true (n_frames == 1 || (lost >= 0 && lost <= n_frames / 2));
          file->data[i] ^= 1 << i % 8;
        }
      g_byte_array_append (file, (const guint8 *)"", 1);
      g_assert_true (count_lost_frames (file->data, file->len, &faults) < 0 || faults);
    }
}

static void
test_settings_are_recorded (void)
{
  g_autoptr (FscSeries) series = make_series (64, 1);
  g_autoptr (FscArchive) archive = NULL;
  FscEncodeOptions options = {
    { FSC_TARGET_PSNR, 41.3 }, .detail = TRUE, .protect = { 1, 0, 3, 4 }, .effort = FSC_EFFORT_FAST
  };

  fsc_report_free (encode (series, options, fsc_test_cpu (), &archive));
  g_assert_cmpmem (&fsc_archive_get_info (archive)->settings.protect, sizeof (FscRect),
                   &options.protect, sizeof (FscRect));
  g_assert_cmpfloat (fsc_archive_get_info (archive)->settings.target.value, ==, 41.3);
  g_assert_true (fsc_settings_equal (&fsc_archive_get_info (archive)->settings, &options));
  options.without_maps = TRUE;
  g_assert_false (fsc_settings_equal (&fsc_archive_get_info (archive)->settings, &options));
}

static void
test_sources_are_recorded (void)
{
  g_autoptr (FscSeries) series = make_series (16, 1);
  g_autoptr (FscArchive) archive = NULL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GChecksum) expected = g_checksum_new (G_CHECKSUM_SHA256);
  const char *path = fsc_test_get_path ("source");
  guint8 digest[FSC_DIGEST_BYTES];
  gsize size = sizeof digest;

  g_assert_true (g_file_set_contents (path, "abc", -1, NULL));
  g_checksum_update (expected, (const guchar *)"abc", 3);
  g_checksum_get_digest (expected, digest, &size);
  fsc_series_add_path (series, path);
  fsc_report_free (encode (series, (FscEncodeOptions){ 0 }, fsc_test_cpu (), &archive));

  GBytes *recorded = fsc_archive_get_sources (archive);

  g_assert_cmpmem (g_bytes_get_data (recorded, NULL), g_bytes_get_size (recorded), digest, size);

  g_autoptr (FscSources) sources
      = fsc_sources_start (fsc_series_get_paths (series), fsc_test_cpu ()->threads);

  g_assert_true (g_file_set_contents (path, "abd", -1, NULL));
  g_assert_null (fsc_sources_finish (sources, NULL, &error));
  g_assert_nonnull (strstr (error->message, "changed while"));
}

static void
test_save_strips_and_knows_loss (void)
{
  g_autoptr (FscSeries) series = make_series (64, 2);
  g_autoptr (FscArchive) exact = NULL;
  g_autoptr (FscArchive) lossy = NULL;
  const char *path = fsc_test_get_path ("a.fsc");

  fsc_report_free (encode (series, (FscEncodeOptions){ .bounded = TRUE }, fsc_test_cpu (), &exact));
  fsc_report_free (encode (series, (FscEncodeOptions){ 0 }, fsc_test_cpu (), &lossy));
  g_assert_null (fsc_archive_describe_loss (lossy, path));
  g_assert_true (fsc_archive_save_stripped (lossy, NULL, path, NULL, NULL));
  g_assert_null (fsc_archive_describe_loss (lossy, path));
  g_assert_null (fsc_archive_describe_loss (exact, path));

  g_autoptr (FscArchive) saved = fsc_archive_open (path, fsc_test_cpu (), NULL);
  g_autoptr (FscSeries) decoded = fsc_archive_to_series (saved);

  g_assert_null (fsc_series_get_meta (decoded, 1)->texts[FSC_TEXT_PATIENT_NAME]);
  g_assert_cmpuint (fsc_series_get_meta (decoded, 1)->lossy_steps->len, ==, 1);
  g_assert_true (fsc_archive_save (exact, NULL, path, NULL, NULL));

  g_autofree char *loss = fsc_archive_describe_loss (lossy, path);

  g_assert_nonnull (strstr (loss, "a.fsc is lossless"));
}

/* A sound container around a code that it was not written for. */
static FscArchive *
forge (FscHeader header, GBytes *group, GError **error)
{
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (FscWriter) writer = fsc_writer_new (stream, header.version, NULL);

  g_assert_true (fsc_writer_add_group (writer, 1, group, NULL)
                 && fsc_writer_finish (writer, &header, NULL)
                 && g_output_stream_close (stream, NULL, NULL));

  g_autoptr (GBytes) bytes
      = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));

  return fsc_archive_new (bytes, fsc_test_cpu (), error);
}

static void
test_false_claims_are_refused (void)
{
  static const int sides[] = { 24, 16384, 65535 };
  g_autoptr (FscSeries) phantom = make_series (24, 1);
  g_autoptr (FscArchive) sound = NULL;

  fsc_report_free (encode (phantom, (FscEncodeOptions){ 0 }, fsc_test_cpu (), &sound));

  GByteArray *chunk = g_bytes_unref_to_array (fsc_archive_read_bytes (sound, 0, NULL));
  g_autoptr (GBytes) group
      = g_byte_array_free_to_bytes (g_byte_array_prepend (chunk, (const guint8 *)"\0\0\0", 4));

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (sides); i++)
    {
      g_autoptr (GError) error = NULL;
      FscHeader header = { FSC_FORMAT_VERSION, fsc_codec_find_newest (i % 2),
                           fsc_shape_make (sides[i / 2], sides[i / 2], 1, 12, FALSE), 1, 1 };
      g_autoptr (FscArchive) archive = forge (header, group, &error);
      g_autoptr (FscSeries) series = archive ? fsc_archive_to_series (archive) : NULL;

      g_assert_null (series ? fsc_series_read (series, 0, &error) : NULL);
      g_assert_error (error, FSC_ERROR, (i < 4 ? FSC_ERROR_DAMAGED : FSC_ERROR_LIMIT));
    }
}

static void
test_cpu_takes_over (void)
{
  FscContext *cuda = fsc_test_require_cuda ();

  if (!cuda)
    return;

  g_autoptr (FscSeries) series = make_series (128, 3);
  g_autoptr (FscArchive) archive = NULL;

  fsc_cuda_limit_memory (cuda, 1);

  g_autoptr (FscReport) report
      = encode (series, (FscEncodeOptions){ .fall_back = TRUE }, cuda, &archive);

  fsc_cuda_limit_memory (cuda, 0);
  g_assert_true (report->context == cuda->host);
  g_assert_nonnull (strstr (report->notices->pdata[0], "The CPU took over"));
}

static void
test_stack_stays_on_the_device (void)
{
  FscContext *cuda = fsc_test_require_cuda ();

  if (!cuda)
    return;

  g_autoptr (FscSeries) series = make_series (32, 5 * FSC_STACK_MAX_SLICES);
  g_autoptr (FscArchive) archive = NULL;

  fsc_report_free (encode (series, (FscEncodeOptions){ .codec = FSC_CODEC_STACK }, cuda, &archive));

  g_autoptr (FscStackGroup) first = fsc_archive_read_group (archive, 0, NULL);

  fsc_archive_make_resident (fsc_archive_hold (archive), 0, NULL);

  g_autoptr (FscStackGroup) again = fsc_archive_read_group (archive, 0, NULL);

  fsc_archive_release (archive);
  g_assert_true (first && first == again);
}

/* Whether frame 0 is still in the same memory once every frame has been read, and found right. */
static gboolean
keeps_first_frame (FscArchive *archive, FscSeries *source)
{
  g_autoptr (FscSeries) decoded = fsc_archive_to_series (archive);
  g_autoptr (FscImage) before = fsc_series_read (decoded, 0, NULL);

  for (int i = fsc_series_get_n_frames (source); i-- > 0;)
    {
      g_autoptr (FscImage) a = fsc_series_read (source, i, NULL);
      g_autoptr (FscImage) b = fsc_series_read (decoded, i, NULL);

      g_assert_cmpint (fsc_difference_measure (a, b, NULL).largest_error, ==, 0);
    }

  g_autoptr (FscImage) after = fsc_series_read (decoded, 0, NULL);

  return before->samples == after->samples;
}

static gpointer
make_resident (gpointer archive)
{
  fsc_archive_make_resident (archive, 200, NULL);
  return NULL;
}

static void
test_bounded_groups_stay_while_held (void)
{
  /* More groups than an archive keeps of its own accord. */
  g_autoptr (FscSeries) series = make_series (12, 18 * FSC_GROUP_MAX_FRAMES);
  g_autoptr (FscArchive) archive = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, NULL, NULL);

  fsc_report_free (
      encode (series, (FscEncodeOptions){ .bounded = TRUE }, fsc_test_cpu (), &archive));

  GThread *thread = g_thread_new ("resident", make_resident, fsc_archive_hold (archive));

  /* Frames are right meanwhile, whether or not they stay yet. */
  keeps_first_frame (archive, series);
  g_thread_join (thread);
  fsc_archive_release (fsc_archive_hold (archive));
  g_assert_true (keeps_first_frame (archive, series));
  fsc_archive_release (archive);
  g_assert_false (keeps_first_frame (archive, series));

  g_cancellable_cancel (cancellable);
  fsc_archive_make_resident (fsc_archive_hold (archive), 0, &progress);
  g_assert_false (keeps_first_frame (archive, series));
  fsc_archive_release (archive);
}

static void
test_published_limits (void)
{
  static const struct
  {
    const char *modality, *body_part;
    double ratio;
    gboolean warns;
  } cases[] = {
    { "CT", NULL, 7.9, FALSE }, { "CT", NULL, 8.1, TRUE }, { "CT", "HEAD", 5.1, TRUE },
    { "MR", NULL, 7.1, TRUE },  { "MG", NULL, 2, TRUE },   { "US", NULL, 50, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      fsc_meta_set_text (meta, FSC_TEXT_MODALITY, cases[i].modality);
      fsc_meta_set_text (meta, FSC_TEXT_BODY_PART, cases[i].body_part);

      g_autofree char *warning = fsc_ratio_limit_warn (meta, cases[i].ratio);

      g_assert_cmpint (warning != NULL, ==, cases[i].warns);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_fast_backends ("/archive/targets-are-met", test_targets_are_met);
  g_test_add_func ("/archive/target-out-of-reach-is-refused", test_target_out_of_reach);
  g_test_add_func ("/archive/metadata-is-kept-or-stripped", test_metadata_is_kept_or_stripped);
  g_test_add_func ("/archive/damage-costs-only-its-group", test_damage_costs_only_its_group);
  g_test_add_func ("/archive/settings-are-recorded", test_settings_are_recorded);
  g_test_add_func ("/archive/sources-are-recorded", test_sources_are_recorded);
  g_test_add_func ("/archive/save-strips-and-knows-loss", test_save_strips_and_knows_loss);
  g_test_add_func ("/archive/false-claims-are-refused", test_false_claims_are_refused);
  g_test_add_func ("/archive/cpu-takes-over-from-a-full-device", test_cpu_takes_over);
  g_test_add_func ("/archive/stack-stays-on-the-device", test_stack_stays_on_the_device);
  g_test_add_func ("/archive/bounded-groups-stay-while-held", test_bounded_groups_stay_while_held);
  g_test_add_func ("/archive/published-limits-warn", test_published_limits);
  return g_test_run ();
}
