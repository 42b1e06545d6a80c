/* Writes the priors and the default filter that suit a set of images and volumes. The encoder's
 * choices depend on those that it was built with, so it takes a few rounds of building and training
 * to settle. New ones are a new file format.
 *
 *     train-priors codec/fractal/bitstream FILE... */
#include <glib.h>

/* The strips' syntax is built again here, to count each model's bits. */
static void observe (gsize model, int bit);
#define FSC_SYNTAX_OBSERVE(syntax, model, bit) observe ((model) - (FscModel *)(syntax)->models, bit)
#define fsc_strip_get_form counting_strip_get_form
#define fsc_strip_fail_as_damaged counting_strip_fail_as_damaged
#define fsc_strip_write counting_strip_write
#define fsc_strip_read counting_strip_read
#define fsc_strip_code_summarise counting_strip_code_summarise
#define fsc_strip_code_clear counting_strip_code_clear
#include "codec/fractal/bitstream/strip.c" // NOLINT(bugprone-suspicious-include)

#include "codec/file/source.h"
#include "codec/fractal/encoder.h"
#include "gpu/runtime/select.h"

#include <math.h>

/* No one encode counts for more than this many bits in a model. */
#define MOST_BITS 400

static const double BITS_PER_PIXEL[] = { 0.15, 0.4, 0.9, 1.8, 3.5 };

static double own[FSC_N_MODELS][2], all[FSC_N_MODELS][2];
static double weights[FSC_FILTER_CLASSES][FSC_FILTER_TAPS], n_filters[FSC_FILTER_CLASSES];

static void
observe (gsize model, int bit)
{
  own[model][bit]++;
}

static void
add_filter (const FscRestoration *filter)
{
  for (int kind = 0; kind < FSC_FILTER_CLASSES; kind++)
    {
      const gint8 *before = fsc_tables_get ()->filter.weights[kind];
      double share = memcmp (before, filter->weights[kind], FSC_FILTER_TAPS) != 0 ? 1 : 0.05;

      n_filters[kind] += share;
      for (int tap = 0; tap < FSC_FILTER_TAPS; tap++)
        weights[kind][tap] += share * filter->weights[kind][tap];
    }
}

static gboolean
add_code (GBytes *bytes, const FscShape *shape, int count, GError **error)
{
  g_auto (FscGroupHeader) header;
  gboolean read;

  fsc_group_header_init (&header, shape, count);
  read = fsc_group_header_read (&header, bytes, error);
  for (int plane = 0; read && plane < count * shape->channels; plane++)
    for (int i = 0; read && i < header.planes[plane].n_strips; i++)
      {
        const FscStrip *strip = &header.planes[plane].strips[i];
        FscStripCode code = { 0 };

        read = fsc_strip_read (fsc_strip_get_form (&header, plane, strip), strip->bytes, &code,
                               error);
        fsc_strip_code_clear (&code);
      }
  add_filter (&header.planes[(gsize)count / 2 * shape->channels].filter);
  for (gsize i = 0; i < FSC_N_MODELS; i++)
    {
      double share = MOST_BITS / (MOST_BITS + own[i][0] + own[i][1]);

      all[i][0] += share * own[i][0];
      all[i][1] += share * own[i][1];
    }
  memset (own, 0, sizeof own);
  return read;
}

static gboolean
add_mode (FscImage *const *frames, int count, gboolean detail, FscContext *context, GError **error)
{
  g_autoptr (FscEncoder) encoder
      = fsc_encoder_new (frames, count, &(FscEncodeOptions){ .detail = detail }, context, error);
  double step = (frames[0]->shape.highest - frames[0]->shape.lowest) / 20.0;

  for (gsize i = 0; encoder && i < G_N_ELEMENTS (BITS_PER_PIXEL) - !detail; i++)
    {
      double bytes = BITS_PER_PIXEL[i] * count * fsc_shape_get_area (&frames[0]->shape) / 8;
      FscEstimate estimate;

      for (int round = 0; round < 2; round++)
        {
          if (!fsc_encoder_estimate (encoder, step, &estimate, NULL, error))
            return FALSE;
          step *= pow (estimate.bytes / bytes, 0.7);
        }

      /* Finer steps would code the rounding of the samples. */
      if (step < 1.5)
        break;

      g_autoptr (FscEncoded) encoded = fsc_encoder_encode (encoder, step, NULL, error);

      if (!encoded || !add_code (encoded->bytes, &frames[0]->shape, count, error))
        return FALSE;
    }
  return encoder != NULL;
}

static gboolean
add_file (const char *path, FscContext *context, GError **error)
{
  g_autoptr (FscSeries) series = fsc_source_open (path, context, error);
  g_autoptr (GPtrArray) frames = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_image_unref);

  for (int i = 0; series && i < MIN (fsc_series_get_n_frames (series), FSC_GROUP_MAX_SLICES); i++)
    {
      FscImage *frame = fsc_series_read (series, i, error);

      if (!frame)
        return FALSE;
      g_ptr_array_add (frames, frame);
    }
  return series && add_mode ((FscImage **)frames->pdata, frames->len, FALSE, context, error)
         && add_mode ((FscImage **)frames->pdata, frames->len, TRUE, context, error);
}

static int
find_prior (const double *seen)
{
  double least = INFINITY;
  int best = 0;

  for (int prior = 255; prior >= 0; prior--)
    {
      double one = (double)fsc_prior_get_chance (prior) / FSC_CERTAIN;
      double cost = -(seen[1] + 1) * log (one) - (seen[0] + 1) * log (1 - one);

      best = cost < least ? prior : best;
      least = MIN (least, cost);
    }
  return best;
}

static gboolean
write_tables (const char *folder, GError **error)
{
  g_autoptr (GString) priors = g_string_new (NULL);
  g_autoptr (GString) filter = g_string_new (NULL);
  g_autofree char *priors_path = g_build_filename (folder, "priors.inc", NULL);
  g_autofree char *filter_path = g_build_filename (folder, "default-filter.inc", NULL);

  for (gsize i = 0; i < FSC_N_MODELS; i++)
    g_string_append_printf (priors, "%d,%c", find_prior (all[i]),
                            i % 20 == 19 || i == FSC_N_MODELS - 1 ? '\n' : ' ');
  for (int kind = 0; kind < FSC_FILTER_CLASSES; kind++)
    for (int tap = 0; tap < FSC_FILTER_TAPS; tap++)
      g_string_append_printf (filter, "%ld,%c", lround (weights[kind][tap] / n_filters[kind]),
                              tap == FSC_FILTER_TAPS - 1 ? '\n' : ' ');
  return g_file_set_contents (priors_path, priors->str, -1, error)
         && g_file_set_contents (filter_path, filter->str, -1, error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (FscContext) context = fsc_context_select ("auto", 0, NULL, &error);
  gboolean going = context && argc > 2;

  for (int i = 2; going && i < argc; i++)
    going = add_file (argv[i], context, &error);
  if (going && write_tables (argv[1], &error))
    return 0;
  g_printerr ("%s\n", error ? error->message : "Usage: train-priors FOLDER FILE...");
  return 1;
}
