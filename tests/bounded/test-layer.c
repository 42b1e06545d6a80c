#include "codec/base/error.h"
#include "codec/bounded/bound.h"
#include "codec/bounded/layer.h"
#include "codec/image/display.h"
#include "tests/support/support.h"

#define MAX_FRAMES 16

typedef struct
{
  FscBoundedGroup group;
  FscImage *originals[MAX_FRAMES], *attractors[MAX_FRAMES], *decoded[MAX_FRAMES];
  FscPaddingMask *masks[MAX_FRAMES];
  GBytes *bytes;
} Trial;

static void
clear_images (FscImage **images)
{
  for (int i = 0; i < MAX_FRAMES; i++)
    g_clear_pointer (&images[i], fsc_image_unref);
}

static void
trial_clear (Trial *trial)
{
  clear_images (trial->originals);
  clear_images (trial->attractors);
  clear_images (trial->decoded);
  for (int i = 0; i < MAX_FRAMES; i++)
    g_clear_pointer (&trial->masks[i], fsc_padding_mask_free);
  g_clear_pointer (&trial->bytes, g_bytes_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

#define FOR_SAMPLES(i, image)                                                                      \
  for (gsize i = 0; (i) < fsc_shape_get_n_samples (&(image)->shape); (i)++)

static FscImage *
disturb (const FscImage *image, int amount)
{
  FscImage *copy = fsc_image_new (&image->shape, NULL);

  FOR_SAMPLES (i, image)
    copy->samples[i] = fsc_clamp (image->samples[i] + g_test_rand_int_range (-amount, amount + 1),
                                  image->shape.lowest, image->shape.highest);
  return copy;
}

/* Each frame is the one before, a little disturbed. */
static void
trial_init (Trial *trial, FscShape shape, int count)
{
  *trial = (Trial){ .group = { shape, count } };
  trial->originals[0] = fsc_test_phantom_image (shape, g_test_rand_int ());
  for (int i = 1; i < count; i++)
    trial->originals[i] = disturb (trial->originals[i - 1], 1);
}

static void
add_attractors (Trial *trial, int error)
{
  for (int i = 0; i < trial->group.count; i++)
    trial->attractors[i] = disturb (trial->originals[i], error);
  trial->group.attractors = trial->attractors;
}

/* Pads the corner, and gives every other sample another value. */
static void
add_padding (Trial *trial, int lowest, int highest)
{
  for (int frame = 0; frame < trial->group.count; frame++)
    {
      FscImage *image = trial->originals[frame];
      gsize width = image->shape.width;

      image->padding = (FscPadding){ TRUE, lowest, highest };
      FOR_SAMPLES (i, image)
        if (i % width + i / width < width / 2)
          image->samples[i] = lowest + (int)(i % (highest - lowest + 1));
        else if (fsc_padding_contains (&image->padding, image->samples[i]))
          image->samples[i] = highest + 1;
      trial->masks[frame] = fsc_padding_mask_new (image);
    }
  trial->group.masks = trial->masks;
}

static void
assert_decodes (const Trial *trial, int at_once, FscContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscBoundedDecoder) decoder
      = fsc_bounded_decoder_new (trial->bytes, &trial->group, context, &error);
  FscImage *frames[MAX_FRAMES] = { 0 };

  g_assert_no_error (error);
  for (int i = 0; i < trial->group.count; i += at_once)
    {
      g_assert_cmpint (fsc_bounded_decoder_get_position (decoder), ==, i);
      fsc_bounded_decoder_read (decoder, MIN (at_once, trial->group.count - i),
                                trial->group.attractors ? trial->attractors + i : NULL, frames + i,
                                NULL, &error);
      g_assert_no_error (error);
    }
  for (int i = 0; i < trial->group.count; i++)
    fsc_test_assert_same_pixels (frames[i], trial->decoded[i]);
  clear_images (frames);
}

static gsize
encode (Trial *trial, FscEncodeOptions options, FscContext *context)
{
  g_autoptr (GError) error = NULL;

  clear_images (trial->decoded);
  g_clear_pointer (&trial->bytes, g_bytes_unref);
  trial->bytes = fsc_bounded_encode (&trial->group, trial->originals, &options, trial->decoded,
                                     context, NULL, &error);
  g_assert_no_error (error);
  for (int frame = 0; options.bounded && frame < trial->group.count; frame++)
    FOR_SAMPLES (i, trial->decoded[frame])
      g_assert_cmpint (
          ABS (trial->decoded[frame]->samples[i] - trial->originals[frame]->samples[i]), <=,
          options.max_error);
  return g_bytes_get_size (trial->bytes);
}

/* Encodes as the reference does, and decodes what the encoder said. */
static gsize
round_trip (Trial *trial, FscEncodeOptions options, FscContext *context)
{
  encode (trial, options, fsc_test_reference ());

  g_autoptr (GBytes) expected = g_bytes_ref (trial->bytes);

  if (context != fsc_test_reference ())
    encode (trial, options, context);
  g_assert_true (g_bytes_equal (expected, trial->bytes));
  assert_decodes (trial, trial->group.count, context);
  return g_bytes_get_size (expected);
}

static FscEncodeOptions
within (int max_error)
{
  return (FscEncodeOptions){ .bounded = TRUE, .max_error = max_error };
}

static void
test_keeps_bound_in_any_shape (FscContext *context)
{
  const struct
  {
    int width, height, channels, bits, is_signed, count, max_error;
  } cases[] = {
    { 1, 1, 1, 1, FALSE, 1, 0 },        { 1, 300, 1, 8, FALSE, 4, 1 },
    { 300, 1, 3, 8, FALSE, 2, 0 },      { 259, 21, 1, 12, TRUE, 4, 0 },
    { 256, 40, 1, 12, FALSE, 4, 2 },    { 23, 37, 3, 8, FALSE, 5, 2 },
    { 17, 40, 3, 16, FALSE, 4, 0 },     { 20, 19, 1, 16, TRUE, 16, 300 },
    { 9, 9, 1, 16, FALSE, 4, 1 << 30 }, { 31, 18, 1, 1, FALSE, 4, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_auto (Trial) trial;

      trial_init (&trial,
                  fsc_shape_make (cases[i].width, cases[i].height, cases[i].channels, cases[i].bits,
                                  cases[i].is_signed),
                  cases[i].count);
      round_trip (&trial, within (cases[i].max_error), context);
    }
}

static void
test_takes_extremes (FscContext *context)
{
  FscShape shape = fsc_shape_make (64, 48, 1, 16, FALSE);
  g_auto (Trial) trial = { .group = { shape, 4 } };

  for (int frame = 0; frame < 4; frame++)
    trial.originals[frame] = fsc_test_noise_image (shape, g_test_rand_int ());
  g_assert_cmpuint (round_trip (&trial, within (0), context), <, 4 * 64 * 48 * 2 * 1.1);

  /* Rare spikes, a chequerboard and a flat frame, beside noise that keeps every level in use. */
  FOR_SAMPLES (i, trial.originals[0])
    {
      trial.originals[1]->samples[i] = i % 97 ? (int)(i % 2) : shape.highest;
      trial.originals[2]->samples[i] = (i + i / 64) % 2 ? 0 : shape.highest;
      trial.originals[3]->samples[i] = shape.highest;
    }
  round_trip (&trial, within (0), context);
  round_trip (&trial, within (5000), context);
}

static void
test_keeps_padding (FscContext *context)
{
  for (int lowest = 0; lowest < 100; lowest += 60)
    {
      g_auto (Trial) trial;

      trial_init (&trial, fsc_shape_make (50, 40, 1, 7, FALSE), 4);
      add_padding (&trial, lowest, lowest + 2);
      round_trip (&trial, within (6), context);
      FOR_SAMPLES (i, trial.originals[3])
        {
          int before = trial.originals[3]->samples[i], after = trial.decoded[3]->samples[i];

          g_assert_true (trial.masks[3]->skip[i] ? after == before
                                                 : after < lowest || after > lowest + 2);
        }
    }
}

static void
test_protects_rectangle (FscContext *context)
{
  FscEncodeOptions options = { .protect = { 7, 5, 20, 11 }, .max_error = 9 };
  g_auto (Trial) trial;

  trial_init (&trial, fsc_shape_make (41, 30, 3, 10, FALSE), 3);
  add_attractors (&trial, 20);
  for (options.bounded = 0; options.bounded < 2; options.bounded++)
    {
      round_trip (&trial, options, context);
      assert_decodes (&trial, 2, context);
      FOR_SAMPLES (i, trial.decoded[2])
        if (i % 41 - 7 < 20 && i / 41 % 30 - 5 < 11)
          g_assert_cmpint (trial.decoded[2]->samples[i], ==, trial.originals[2]->samples[i]);
        else if (!options.bounded)
          g_assert_cmpint (trial.decoded[2]->samples[i], ==, trial.attractors[2]->samples[i]);
    }
}

static void
test_loose_bound_keeps_attractor (FscContext *context)
{
  g_auto (Trial) trial;
  gsize changed = 0;

  trial_init (&trial, fsc_shape_make (64, 64, 1, 8, FALSE), 4);
  add_attractors (&trial, 5);
  trial.attractors[1]->samples[1000] = trial.originals[1]->samples[1000] ^ 128;
  g_assert_cmpuint (round_trip (&trial, within (5), context), <, 200);
  FOR_SAMPLES (i, trial.decoded[1])
    changed += ABS (trial.decoded[1]->samples[i] - trial.attractors[1]->samples[i]) > 0;
  g_assert_cmpuint (changed, <, 64 * 64 / 20);
}

static void
test_keeps_grey_levels (FscContext *context)
{
  FscEncodeOptions options = { .grey_bounded = TRUE,
                               .max_grey_error = 2,
                               .n_windows = 2,
                               .windows = { { 40, 400 }, { 40, 80 } },
                               .protect = { 0, 30, 5, 5 } };
  g_auto (Trial) trial;

  trial_init (&trial, fsc_shape_make (48, 40, 1, 11, FALSE), 4);
  for (int frame = 0; frame < 4; frame++)
    {
      g_autoptr (FscMeta) meta = fsc_meta_new ();

      meta->slope = frame < 3 ? 1 : -0.5;
      meta->intercept = frame < 3 ? -1024 : 500;
      fsc_image_set_meta (trial.originals[frame], meta);
    }
  add_padding (&trial, 3, 3);

  gsize exact = encode (&trial, within (0), fsc_test_cpu ());

  g_assert_true (fsc_bound_resolve (&options, trial.originals[0], NULL));
  g_assert_cmpint (options.max_error, ==, 13);
  g_assert_cmpuint (round_trip (&trial, options, context), <, exact);
  for (int frame = 0; frame < 4; frame++)
    for (int w = 0; w < 2; w++)
      {
        const FscImage *original = trial.originals[frame];
        FscDisplay display = { fsc_voi_make (original->meta, 40, options.windows[w].width) };
        g_autofree guint8 *shown
            = fsc_display_make_table (&display, &original->shape, original->meta);

        FOR_SAMPLES (i, original)
          {
            int before = original->samples[i], after = trial.decoded[frame]->samples[i];

            g_assert_cmpint (ABS (shown[before] - shown[after]), <=, 2);
            if (ABS (fsc_meta_rescale (original->meta, before) - 40) > 200)
              g_assert_cmpfloat (ABS (fsc_meta_rescale (original->meta, after) - 40), >=, 200);
          }
      }
}

static void
test_verify_names_each_fault (void)
{
  FscShape shape = fsc_shape_make (4, 4, 1, 12, FALSE);
  FscEncodeOptions options = { .bounded = TRUE,
                               .max_error = 10,
                               .grey_bounded = TRUE,
                               .max_grey_error = 4,
                               .protect = { 3, 3, 1, 1 } };
  const struct
  {
    int at, before, after;
    const char *message;
  } cases[] = {
    { 1, 3000, 3010, NULL },
    { 1, 1000, 1004, NULL },
    { 6, 3000, 3011, "*2,1*beyond the bound" },
    { 1, 1000, 1005, "*grey levels" },
    { 1, 870, 874, "*into a window" },
    { 15, 3000, 3001, "*protected region" },
    { 1, 8, 7, "*padding" },
    { 1, 7, 8, "*padding" },
  };
  g_autoptr (FscMeta) meta = fsc_meta_new ();

  fsc_meta_add_window (meta, (FscVoi){ 1000, 256 });
  meta->padding = (FscPadding){ TRUE, 7, 7 };
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (FscImage) original = fsc_test_flat_image (shape, cases[i].before);
      g_autoptr (FscImage) decoded = fsc_test_flat_image (shape, cases[i].before);
      g_autoptr (GError) error = NULL;
      FscLargestErrors largest;

      fsc_image_set_meta (original, meta);
      decoded->samples[cases[i].at] = cases[i].after;
      g_assert_cmpint (fsc_bound_verify (&options, original, decoded, &largest, &error), ==,
                       !cases[i].message);
      if (cases[i].message)
        g_assert_true (g_pattern_match_simple (cases[i].message, error->message));
      else
        g_assert_cmpint (largest.stored, ==, cases[i].after - cases[i].before);
    }
}

static void
test_frames_before_help (void)
{
  FscShape shape = fsc_shape_make (64, 64, 1, 8, FALSE);
  g_auto (Trial) trial = { .group = { shape, 1 } };

  trial.originals[0] = fsc_test_noise_image (shape, g_test_rand_int ());
  for (int i = 1; i < 5; i++)
    trial.originals[i] = disturb (trial.originals[i - 1], 1);

  gsize alone = encode (&trial, within (0), fsc_test_cpu ());

  trial.group.count = 5;
  g_assert_cmpuint (encode (&trial, within (0), fsc_test_cpu ()), <, alone * 3);
  assert_decodes (&trial, 1, fsc_test_cpu ());
}

static void
test_repeats_are_nearly_free (FscContext *context)
{
  FscShape grey = fsc_shape_make (64, 64, 1, 8, FALSE),
           colour = fsc_shape_make (64, 64, 3, 8, FALSE);
  g_auto (Trial) trial;

  trial_init (&trial, grey, 1);

  gsize alone = encode (&trial, within (0), context), area = fsc_shape_get_area (&grey);
  g_autoptr (FscImage) image = g_steal_pointer (&trial.originals[0]);

  trial.group = (FscBoundedGroup){ colour, 4 };
  for (int frame = 0; frame < 4; frame++)
    {
      trial.originals[frame] = fsc_image_new (&colour, NULL);
      FOR_SAMPLES (i, trial.originals[frame])
        trial.originals[frame]->samples[i] = image->samples[i % area];
    }
  g_assert_cmpuint (round_trip (&trial, within (0), context), <, alone * 3 / 2);
}

/* Whether the frames share their values or not. */
static void
test_unused_values_are_free (void)
{
  for (int own = 0; own < 2; own++)
    {
      g_auto (Trial) trial;

      trial_init (&trial, fsc_shape_make (64, 64, 1, 8, FALSE), 3);

      gsize dense = encode (&trial, within (0), fsc_test_cpu ());

      trial.group.shape.highest = G_MAXUINT16;
      for (int frame = 0; frame < 3; frame++)
        {
          trial.originals[frame]->shape = trial.group.shape;
          FOR_SAMPLES (i, trial.originals[frame])
            trial.originals[frame]->samples[i] *= 7 + 2 * own * frame;
        }
      g_assert_cmpuint (round_trip (&trial, within (0), fsc_test_cpu ()), <, dense * 1.15);
    }
}

/* A change that fails here changes the format, or the encoder's choices. */
static void
test_bytes_are_as_released (FscContext *context)
{
  const struct
  {
    int channels, max_error;
    const char *checksum;
  } cases[] = {
    { 1, 0, "2a74c77f357a3710f8b52b19d0f09af0" },
    { 3, 2, "7e1cc08f103b1a5a0d1baa7a6c7877ab" },
  };

  for (gsize c = 0; c < G_N_ELEMENTS (cases); c++)
    {
      g_auto (Trial) trial
          = { .group = { fsc_shape_make (70, 30, cases[c].channels, 12, FALSE), 4 } };
      g_autoptr (GRand) random = g_rand_new_with_seed (1);

      for (int frame = 0; frame < 4; frame++)
        {
          FscImage *image = trial.originals[frame] = fsc_image_new (&trial.group.shape, NULL);

          FOR_SAMPLES (i, image)
            {
              int x = i % 70, y = i / 70, noise = g_rand_int (random) % (1 + x * x / 100);

              image->samples[i] = x + frame < 12 ? 0 : 20 * x + y * y / 4 + 500 * (x > y) + noise;
            }
        }
      round_trip (&trial, within (cases[c].max_error), context);

      g_autofree char *checksum = g_compute_checksum_for_bytes (G_CHECKSUM_MD5, trial.bytes);

      g_assert_cmpstr (checksum, ==, cases[c].checksum);
    }
}

static void
test_survives_damage (FscContext *context)
{
  FscEncodeOptions options = { .bounded = TRUE, .max_error = 1, .protect = { 1, 1, 6, 6 } };
  g_auto (Trial) trial;
  int refused = 0;

  trial_init (&trial, fsc_shape_make (20, 12, 1, 16, TRUE), 4);
  add_padding (&trial, 0, 0);
  add_attractors (&trial, 3000);

  gsize size = encode (&trial, options, context);

  for (int round = 0; round < 60; round++)
    {
      guint8 *data = g_memdup2 (g_bytes_get_data (trial.bytes, NULL), size);
      gboolean cut = round % 6 == 0;
      gsize at = g_test_rand_int_range (0, round % 2 ? 24 : (int)size);
      g_autoptr (GBytes) bytes = g_bytes_new_take (data, cut ? at : size);
      g_autoptr (GError) error = NULL;
      FscImage *frames[MAX_FRAMES] = { 0 };

      data[at] ^= 1 << round % 8;

      g_autoptr (FscBoundedDecoder) decoder
          = fsc_bounded_decoder_new (bytes, &trial.group, context, &error);

      if (decoder && fsc_bounded_decoder_read (decoder, 4, trial.attractors, frames, NULL, &error))
        FOR_SAMPLES (i, frames[3])
          g_assert_cmpint (frames[3]->samples[i], ==, (gint16)frames[3]->samples[i]);
      if (cut || error)
        g_assert_error (error, FSC_ERROR, FSC_ERROR_DAMAGED);
      refused += error != NULL;
      clear_images (frames);
    }
  g_assert_cmpint (refused, >, 10);
}

static void
cancel (double fraction, gpointer cancellable)
{
  g_cancellable_cancel (cancellable);
}

static void
test_cancels (FscContext *context)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  FscProgress progress = fsc_progress_make (cancellable, cancel, cancellable);
  FscEncodeOptions options = within (0);
  g_autoptr (GError) error = NULL;
  FscImage *frames[MAX_FRAMES] = { 0 };
  g_auto (Trial) trial;

  trial_init (&trial, fsc_shape_make (16, 100, 1, 12, FALSE), 4);
  g_assert_null (fsc_bounded_encode (&trial.group, trial.originals, &options, trial.decoded,
                                     context, &progress, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_null (trial.decoded[0]);
  encode (&trial, options, context);

  g_autoptr (FscBoundedDecoder) decoder
      = fsc_bounded_decoder_new (trial.bytes, &trial.group, context, NULL);

  g_cancellable_reset (cancellable);
  g_assert_false (fsc_bounded_decoder_read (decoder, 4, NULL, frames, &progress, NULL));
  g_assert_true (fsc_bounded_decoder_read (decoder, 4, NULL, frames, NULL, NULL));
  fsc_test_assert_same_pixels (frames[3], trial.originals[3]);
  clear_images (frames);
}

typedef struct
{
  Trial trial;
  FscContext *context;
} Worker;

static gpointer
run_worker (gpointer data)
{
  Worker *worker = data;

  round_trip (&worker->trial, within (1), worker->context);
  return NULL;
}

static void
test_groups_run_at_once (FscContext *context)
{
  Worker workers[5];
  GThread *threads[G_N_ELEMENTS (workers)];

  for (int i = 0; i < 5; i++)
    {
      workers[i].context = context;
      trial_init (&workers[i].trial, fsc_shape_make (24, 20 + 15 * i, 1, 12, FALSE), 4);
      if (i == 2)
        add_attractors (&workers[i].trial, 9);
    }
  fsc_test_reference ();
  for (int i = 0; i < 5; i++)
    threads[i] = g_thread_new ("group", run_worker, &workers[i]);
  for (int i = 0; i < 5; i++)
    {
      g_thread_join (threads[i]);
      trial_clear (&workers[i].trial);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  fsc_test_add_fast_backends ("/bounded/keeps-bound-in-any-shape", test_keeps_bound_in_any_shape);
  fsc_test_add_fast_backends ("/bounded/takes-extremes", test_takes_extremes);
  fsc_test_add_fast_backends ("/bounded/keeps-padding", test_keeps_padding);
  fsc_test_add_fast_backends ("/bounded/protects-rectangle", test_protects_rectangle);
  fsc_test_add_fast_backends ("/bounded/loose-bound-keeps-attractor",
                              test_loose_bound_keeps_attractor);
  fsc_test_add_fast_backends ("/bounded/keeps-grey-levels", test_keeps_grey_levels);
  fsc_test_add_fast_backends ("/bounded/repeats-are-nearly-free", test_repeats_are_nearly_free);
  fsc_test_add_backends ("/bounded/bytes-are-as-released", test_bytes_are_as_released);
  fsc_test_add_fast_backends ("/bounded/survives-damage", test_survives_damage);
  fsc_test_add_fast_backends ("/bounded/groups-run-at-once", test_groups_run_at_once);
  fsc_test_add_fast_backends ("/bounded/cancels", test_cancels);
  g_test_add_func ("/bounded/verify-names-each-fault", test_verify_names_each_fault);
  g_test_add_func ("/bounded/frames-before-help", test_frames_before_help);
  g_test_add_func ("/bounded/unused-values-are-free", test_unused_values_are_free);
  return g_test_run ();
}
