/* Every transfer syntax, on files that are made here. */
#define _GNU_SOURCE /* memmem */

#include "codec/base/error.h"
#include "codec/image/stored.h"
#include "codec/io/open.h"
#include "tests/io/dicom-maker.h"
#include "tests/support/support.h"

#include <openjpeg.h>

#define SYNTAX(ending) "1.2.840.10008.1.2" ending
#define FIRST 100

typedef struct
{
  const char *name, *uid;
  int bits, tolerance; /* the latter is 0 where the syntax is lossless */
} Syntax;

static const Syntax transcoded[] = {
  { "implicit", SYNTAX (""), 16 },
  { "explicit", SYNTAX (".1"), 16 },
  { "deflated", SYNTAX (".1.99"), 16 },
  { "big-endian", SYNTAX (".2"), 16 },
  { "rle", SYNTAX (".5"), 16 },
  { "jpeg-baseline", SYNTAX (".4.50"), 8, 3 },
  { "jpeg-12-bit", SYNTAX (".4.51"), 12, 4 },
  { "jpeg-spectral", SYNTAX (".4.53"), 8, 3 },
  { "jpeg-progressive", SYNTAX (".4.55"), 8, 3 },
  { "jpeg-lossless", SYNTAX (".4.57"), 16 },
  { "jpeg-lossless-first-order", SYNTAX (".4.70"), 16 },
  { "jpeg-ls", SYNTAX (".4.80"), 16 },
  { "jpeg-ls-near-lossless", SYNTAX (".4.81"), 16, 1 },
};

/* OpenJPEG has no HTJ2K encoder. This is the ramp below, through OpenJPH's ojph_compress. */
static const guint8 ht_ramp[]
    = { 0xff, 0x4f, 0xff, 0x51, 0x00, 0x29, 0x40, 0x00, 0x00, 0x00, 0x00, 0x08, 0x00, 0x00, 0x00,
        0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x08, 0x00, 0x00,
        0x00, 0x08, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x01, 0x07, 0x01, 0x01,
        0xff, 0x50, 0x00, 0x08, 0x00, 0x02, 0x00, 0x00, 0x00, 0x03, 0xff, 0x52, 0x00, 0x0c, 0x00,
        0x02, 0x00, 0x01, 0x00, 0x01, 0x04, 0x04, 0x40, 0x01, 0xff, 0x5c, 0x00, 0x07, 0x20, 0x50,
        0x50, 0x50, 0x58, 0xff, 0x90, 0x00, 0x0a, 0x00, 0x00, 0x00, 0x00, 0x00, 0x33, 0x00, 0x01,
        0xff, 0x93, 0xc0, 0x16, 0x88, 0xf7, 0xce, 0xf9, 0xde, 0x5a, 0x46, 0x29, 0xe7, 0xa4, 0xb4,
        0x01, 0x40, 0xc7, 0x24, 0xd0, 0xb7, 0x00, 0xc0, 0x12, 0xc0, 0x13, 0x80, 0xf0, 0xa0, 0x0b,
        0xe4, 0x00, 0x6e, 0xfb, 0xc0, 0x49, 0xec, 0xb5, 0x00, 0xff, 0xd9 };

static FscDicom *
make_dicom (int bits)
{
  FscDicom *dicom = fsc_made_new ();

  fsc_made_set_depth (fsc_dicom_get_dataset (dicom), bits > 8 ? 16 : 8, bits);
  return dicom;
}

/* Pixel i is FIRST + i. */
static GBytes *
make_ramp (int bits)
{
  g_autoptr (FscDicom) dicom = make_dicom (bits);
  guint8 bytes[FSC_MADE_PIXELS];

  for (int i = 0; i < FSC_MADE_PIXELS; i++)
    bytes[i] = FIRST + i;
  return bits > 8 ? fsc_made_finish (dicom, &(guint16){ FIRST }, 1)
                  : fsc_made_finish_raw (dicom, bytes, sizeof bytes);
}

static GBytes *
wrap (const char *uid, int bits, const void *stream, gsize size)
{
  g_autoptr (FscDicom) dicom = make_dicom (bits);
  g_autoptr (GBytes) coded = g_bytes_new (stream, size);

  return fsc_made_finish_encapsulated (dicom, uid, coded);
}

/* Takes `file`. */
static void
assert_ramp (GBytes *file, int tolerance)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscImage) image = fsc_open_image (fsc_made_save ("ramp", file), 0, &error);

  g_assert_no_error (error);
  for (int i = 0; i < FSC_MADE_PIXELS; i++)
    g_assert_cmpint (abs (image->samples[i] - FIRST - i), <=, tolerance);
  g_assert_cmpuint (image->meta->lossy_steps->len, ==, tolerance > 0);
}

static void
check_transcoded (gconstpointer data)
{
  const Syntax *syntax = data;
  g_autoptr (GBytes) plain = make_ramp (syntax->bits);

  assert_ramp (fsc_made_transcode (plain, syntax->uid), syntax->tolerance);
}

static GBytes *
encode_jpeg_2000 (gboolean is_irreversible, int channels, gboolean has_transform)
{
  opj_image_cmptparm_t one
      = { .dx = 1, .dy = 1, .w = FSC_MADE_SIDE, .h = FSC_MADE_SIDE, .prec = 12 };
  opj_image_t *image = opj_image_create (channels, (opj_image_cmptparm_t[]){ one, one, one },
                                         OPJ_CLRSPC_UNSPECIFIED);
  opj_codec_t *codec = opj_create_compress (OPJ_CODEC_J2K);
  opj_stream_t *stream
      = opj_stream_create_default_file_stream (fsc_test_get_path ("j2k"), OPJ_FALSE);
  opj_cparameters_t parameters;

  image->x1 = image->y1 = FSC_MADE_SIDE;
  for (int i = 0; i < channels * FSC_MADE_PIXELS; i++)
    image->comps[i / FSC_MADE_PIXELS].data[i % FSC_MADE_PIXELS] = FIRST + i;
  opj_set_default_encoder_parameters (&parameters);
  parameters.numresolution = 2;
  parameters.irreversible = is_irreversible;
  parameters.tcp_mct = (char)has_transform;
  g_assert_true (opj_setup_encoder (codec, &parameters, image)
                 && opj_start_compress (codec, image, stream) && opj_encode (codec, stream)
                 && opj_end_compress (codec, stream));
  opj_stream_destroy (stream);
  opj_destroy_codec (codec);
  opj_image_destroy (image);
  return fsc_test_read_file (fsc_test_get_path ("j2k"));
}

static void
test_jpeg_2000 (void)
{
  for (int lossy = 0; lossy < 2; lossy++)
    {
      g_autoptr (GBytes) stream = encode_jpeg_2000 (lossy, 1, FALSE);

      assert_ramp (wrap (lossy ? SYNTAX (".4.91") : SYNTAX (".4.90"), 12,
                         g_bytes_get_data (stream, NULL), g_bytes_get_size (stream)),
                   lossy);
    }
}

/* The header says YBR_FULL either way, but a stream with a colour transform gives RGB. */
static void
test_jpeg_2000_colour_is_kept_or_told (void)
{
  for (int has_transform = 0; has_transform < 2; has_transform++)
    {
      g_autoptr (GBytes) stream = encode_jpeg_2000 (FALSE, 3, has_transform);
      g_autoptr (FscDicom) dicom = fsc_made_new ();

      fsc_made_set_depth (fsc_made_set (fsc_dicom_get_dataset (dicom), FSC_DCM_SAMPLES_PER_PIXEL,
                                        "3", FSC_DCM_PHOTOMETRIC_INTERPRETATION, "YBR_FULL", 0),
                          16, 12);

      g_autoptr (FscSeries) series
          = fsc_made_open (fsc_made_finish_encapsulated (dicom, SYNTAX (".4.90"), stream));
      g_autoptr (FscSeries) kept = fsc_made_archive (series);
      g_autoptr (FscImage) again = fsc_open_image (fsc_made_export (kept, "a.dcm"), 0, NULL);
      g_autofree char *notice = fsc_series_warn_of_conversion (series, FALSE);
      const FscImage *stored = has_transform ? again : again->unconverted;

      g_assert_cmpint (notice != NULL, ==, has_transform);
      for (int i = 0; i < 3 * FSC_MADE_PIXELS; i++)
        g_assert_cmpint (stored->samples[i], ==, FIRST + i);
    }
}

static void
test_htj2k (void)
{
  assert_ramp (wrap (SYNTAX (".4.201"), 8, ht_ramp, sizeof ht_ramp), 0);
  assert_ramp (wrap (SYNTAX (".4.202"), 8, ht_ramp, sizeof ht_ramp), 0);
  assert_ramp (wrap (SYNTAX (".4.203"), 8, ht_ramp, sizeof ht_ramp), 1);
}

static void
test_encapsulated_uncompressed (void)
{
  guint8 bytes[FSC_MADE_PIXELS];

  for (int i = 0; i < FSC_MADE_PIXELS; i++)
    bytes[i] = FIRST + i;
  assert_ramp (wrap (SYNTAX (".1.98"), 8, bytes, sizeof bytes), 0);
}

static void
test_one_bit_rle (void)
{
  /* One segment, with the upper half set: its bits packed, or a byte each. */
  static const guint8 segments[][4] = { { 0xfd, 0xff, 0xfd, 0 }, { 0xe1, 1, 0xe1, 0 } };

  for (gsize i = 0; i < G_N_ELEMENTS (segments); i++)
    {
      g_autoptr (FscDicom) dicom = fsc_made_new ();
      guint8 frame[68] = { 1, 0, 0, 0, 64 };

      memcpy (frame + 64, segments[i], sizeof *segments);
      fsc_made_set_depth (fsc_dicom_get_dataset (dicom), 1, 1);

      g_autoptr (GBytes) coded = g_bytes_new (frame, sizeof frame);
      g_autoptr (FscSeries) series
          = fsc_made_open (fsc_made_finish_encapsulated (dicom, SYNTAX (".5"), coded));
      g_autoptr (FscImage) image = fsc_series_read (series, 0, NULL);

      for (int k = 0; k < FSC_MADE_PIXELS; k++)
        g_assert_cmpint (image->samples[k], ==, k < FSC_MADE_PIXELS / 2);
    }
}

/* The preamble and the file meta group. */
static gsize
count_header_bytes (GBytes *file)
{
  const guint8 *data = g_bytes_get_data (file, NULL);

  return 144 + data[140] + 256 * data[141];
}

static void
test_data_set_in_another_syntax_than_its_header (void)
{
  g_autoptr (GBytes) explicit = make_ramp (16);
  g_autoptr (GBytes) implicit = fsc_made_transcode (explicit, SYNTAX (""));

  for (int i = 0; i < 2; i++)
    {
      GBytes *head = i ? implicit : explicit, *body = i ? explicit : implicit;
      GByteArray *file = g_byte_array_append (g_byte_array_new (), g_bytes_get_data (head, NULL),
                                              count_header_bytes (head));

      g_byte_array_append (
          file, (const guint8 *)g_bytes_get_data (body, NULL) + count_header_bytes (body),
          g_bytes_get_size (body) - count_header_bytes (body));
      assert_ramp (g_byte_array_free_to_bytes (file), 0);
    }
}

static void
test_stray_bytes_after_the_pixels (void)
{
  static const guint8 stray[22] = { 0xfe, 0xff, 0xdd, 0xe0, 0, 0, 0, 0, 0xfe, 0xff, 0x0d, 0xe0 };
  static const int parts[][2] = { { 0, 8 }, { 8, 8 }, { 0, 16 }, { 0, 22 }, { 12, 6 } };
  g_autoptr (GBytes) plain = make_ramp (16);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (parts); i++)
    {
      GByteArray *file = g_bytes_unref_to_array (
          fsc_made_transcode (plain, i % 2 ? SYNTAX (".5") : SYNTAX (".1")));

      assert_ramp (g_byte_array_free_to_bytes (
                       g_byte_array_append (file, stray + parts[i / 2][0], parts[i / 2][1])),
                   0);
    }
}

/* The stream ends properly, but half of its scan is gone. */
static void
test_half_a_jpeg_is_refused (void)
{
  static const Syntax kinds[] = { { NULL, SYNTAX (".4.50"), 8 },
                                  { NULL, SYNTAX (".4.51"), 12 },
                                  { NULL, SYNTAX (".4.70"), 16 } };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GBytes) plain = make_ramp (kinds[i].bits);
      g_autoptr (GByteArray) file
          = g_bytes_unref_to_array (fsc_made_transcode (plain, kinds[i].uid));
      guint8 *scan = memmem (file->data, file->len, "\xff\xda", 2),
             *start = memmem (file->data, file->len, "\xff\xd8", 2);
      guint8 *end = memmem (scan, file->data + file->len - scan, "\xff\xd9", 2),
             *middle = scan + 10 + (end - scan - 10) / 2;

      memmove (middle, end, 2);
      g_assert_null (fsc_open_image (
          fsc_made_save ("half", wrap (kinds[i].uid, kinds[i].bits, start, middle + 2 - start)), 0,
          &error));
      g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
      g_assert_nonnull (strstr (error->message, "JPEG"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/syntaxes/jpeg-2000", test_jpeg_2000);
  g_test_add_func ("/syntaxes/jpeg-2000-colour-is-kept-or-told",
                   test_jpeg_2000_colour_is_kept_or_told);
  g_test_add_func ("/syntaxes/htj2k", test_htj2k);
  g_test_add_func ("/syntaxes/encapsulated-uncompressed", test_encapsulated_uncompressed);
  g_test_add_func ("/syntaxes/one-bit-rle", test_one_bit_rle);
  g_test_add_func ("/syntaxes/data-set-in-another-syntax-than-its-header",
                   test_data_set_in_another_syntax_than_its_header);
  g_test_add_func ("/syntaxes/stray-bytes-after-the-pixels", test_stray_bytes_after_the_pixels);
  g_test_add_func ("/syntaxes/half-a-jpeg-is-refused", test_half_a_jpeg_is_refused);
  for (gsize i = 0; i < G_N_ELEMENTS (transcoded); i++)
    {
      g_autofree char *path = g_strconcat ("/syntaxes/", transcoded[i].name, NULL);

      g_test_add_data_func (path, &transcoded[i], check_transcoded);
    }
  return g_test_run ();
}
