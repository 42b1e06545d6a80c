/* The layers of a group: its fractal code, its padding, and the bounded layer. */
#include "codec/fractal/encoder.h"

#include "codec/analysis/difference.h"
#include "codec/base/error.h"
#include "codec/bounded/bound.h"
#include "codec/fractal/encode/classic.h"
#include "codec/fractal/encode/padding-fill.h"
#include "codec/fractal/encode/quadtrees.h"
#include "codec/fractal/group-private.h"

/* What an estimate allows for the header. */
#define HEADER_BYTES_A_PLANE 12

struct FscEncoder
{
  FscEncodeOptions options;
  FscContext *context;
  FscGroupHeader header;
  FscImage *frames[FSC_GROUP_MAX_SLICES];
  FscPaddingMask *masks[FSC_GROUP_MAX_SLICES];
  gboolean accepts_figures;
  FscQuadtreeEncoder quadtrees; /* made when it is first needed */
};

typedef struct
{
  FscImage *frames[FSC_GROUP_MAX_SLICES];
} Frames;

static void
frames_clear (Frames *frames)
{
  for (int i = 0; i < FSC_GROUP_MAX_SLICES; i++)
    g_clear_pointer (&frames->frames[i], fsc_image_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Frames, frames_clear)

gboolean
fsc_fractal_check_options (const FscEncodeOptions *options, GError **error)
{
  if (options->bounded && (options->max_error < 0 || options->max_error > G_MAXUINT16))
    return fsc_fail (error, FSC_ERROR_REQUEST, "The largest error is from 0 to %d, not %d",
                     G_MAXUINT16, options->max_error);
  if (options->target.kind != FSC_TARGET_NONE && !(options->target.value >= 0))
    return fsc_fail (error, FSC_ERROR_REQUEST, "A size, error or step cannot be negative");
  if (options->preset != FSC_PRESET_NONE)
    return fsc_classic_check_options (options, error);
  if (options->range || options->domain || options->step)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "Range, domain and step belong to the presets: choose paper or cmu");
  return TRUE;
}

int
fsc_fractal_get_group_length (const FscShape *shape, const FscEncodeOptions *options)
{
  return options && options->preset != FSC_PRESET_NONE ? 1 : fsc_group_get_max_length (shape);
}

static void
find_padding (int slice, gpointer data)
{
  FscEncoder *encoder = data;

  encoder->masks[slice] = fsc_padding_mask_new (encoder->frames[slice]);
  if (encoder->masks[slice])
    encoder->header.padding[slice] = fsc_padding_mask_encode (encoder->masks[slice]);
}

FscEncoder *
fsc_encoder_new (FscImage *const *frames, int count, const FscEncodeOptions *options,
                 FscContext *context, GError **error)
{
  g_return_val_if_fail (
      count >= 1 && count <= fsc_fractal_get_group_length (&frames[0]->shape, options), NULL);
  if (!fsc_fractal_check_options (options, error)
      || (options->protect.width != 0
          && !fsc_region_check (&options->protect, &frames[0]->shape, error)))
    return NULL;

  FscEncoder *encoder = g_new0 (FscEncoder, 1);

  encoder->options = *options;
  encoder->context = context;
  memcpy (encoder->frames, frames, count * sizeof *frames);
  fsc_group_header_init (&encoder->header, &frames[0]->shape, count);
  fsc_context_for_each (context, count, find_padding, encoder);
  return encoder;
}

void
fsc_encoder_free (FscEncoder *encoder)
{
  for (int i = 0; i < FSC_GROUP_MAX_SLICES; i++)
    g_clear_pointer (&encoder->masks[i], fsc_padding_mask_free);
  fsc_quadtree_encoder_clear (&encoder->quadtrees);
  fsc_group_header_clear (&encoder->header);
  g_free (encoder);
}

void
fsc_encoder_accept_figures (FscEncoder *encoder)
{
  encoder->accepts_figures = TRUE;
}

static gboolean
load_frames (FscEncoder *encoder, GError **error)
{
  /* The bounded layer changes the decoded frames on the host. */
  gboolean measure = encoder->accepts_figures && !fsc_bound_is_wanted (&encoder->options);

  if (encoder->quadtrees.sources.data
      || fsc_quadtree_encoder_init (&encoder->quadtrees, &encoder->header, encoder->frames,
                                    encoder->masks, &encoder->options, measure, encoder->context,
                                    error))
    return TRUE;
  fsc_quadtree_encoder_clear (&encoder->quadtrees);
  return FALSE;
}

static gboolean
encode_classic (FscEncoder *encoder, FscEncoded *encoded, const FscProgress *progress,
                GError **error)
{
  g_autoptr (FscImage) filled
      = encoder->masks[0] ? fsc_padding_fill (encoder->frames[0], encoder->masks[0], error)
                          : fsc_image_ref (encoder->frames[0]);

  if (!filled)
    return FALSE;

  g_autoptr (FscV1Code) code
      = fsc_classic_encode (filled, &encoder->options, encoder->context, progress, error);

  if (!code)
    return FALSE;
  g_bytes_unref (encoder->header.classic);
  encoder->header.form = FSC_FORM_CLASSIC;
  encoder->header.classic = fsc_v1_code_to_bytes (code);
  fsc_v1_code_summarise (code, g_bytes_get_size (encoder->header.classic));
  encoded->summary = code->summary;
  encoded->decoded[0] = fsc_v1_code_decode (code, encoder->context, NULL, error);
  return encoded->decoded[0] != NULL;
}

static gboolean
encode_attractors (FscEncoder *encoder, double step, FscEncoded *encoded,
                   const FscProgress *progress, GError **error)
{
  if (encoder->options.preset != FSC_PRESET_NONE
          ? !encode_classic (encoder, encoded, progress, error)
          : !load_frames (encoder, error)
                || !fsc_quadtree_encoder_encode (&encoder->quadtrees, step, encoded->decoded,
                                                 encoded->figures, &encoded->summary, progress,
                                                 error))
    return FALSE;
  for (int i = 0; i < encoder->header.count; i++)
    if (encoder->masks[i] && encoded->decoded[i])
      fsc_padding_mask_apply (encoder->masks[i], encoded->decoded[i]);
  return TRUE;
}

/* Replaces the decoded frames, where there are any, by those that keep the bound. */
static gboolean
encode_bounded (FscEncoder *encoder, FscEncoded *encoded, const FscProgress *progress,
                GError **error)
{
  FscGroupHeader *header = &encoder->header;
  g_auto (Frames) attractors = { 0 };
  FscBoundedGroup group = { header->shape, header->count,
                            encoded->decoded[0] ? attractors.frames : NULL, encoder->masks };

  for (int i = 0; i < header->count; i++)
    attractors.frames[i] = g_steal_pointer (&encoded->decoded[i]);
  header->max_error = encoder->options.bounded ? encoder->options.max_error : -1;
  header->protect = encoder->options.protect;
  g_bytes_unref (header->bounded);
  header->bounded = fsc_bounded_encode (&group, encoder->frames, &encoder->options,
                                        encoded->decoded, encoder->context, progress, error);
  return header->bounded != NULL;
}

FscEncoded *
fsc_encoder_encode (FscEncoder *encoder, double step, const FscProgress *progress, GError **error)
{
  g_autoptr (FscEncoded) encoded = g_new0 (FscEncoded, 1);
  gboolean bounded = fsc_bound_is_wanted (&encoder->options);
  gboolean fractal
      = step > 0 || encoder->options.preset != FSC_PRESET_NONE || !encoder->options.bounded;
  double share = !bounded ? 1 : fractal ? 0.6 : 0;
  FscProgress first = fsc_progress_part (progress, 0, share),
              rest = fsc_progress_part (progress, share, 1);

  encoder->header.form = FSC_FORM_BOUNDED;
  if ((fractal && !encode_attractors (encoder, step, encoded, &first, error))
      || (bounded && !encode_bounded (encoder, encoded, &rest, error))
      || !fsc_progress_report (progress, 1, error))
    return NULL;
  encoded->bytes = fsc_group_header_write (&encoder->header);
  fsc_group_header_summarise (&encoder->header, g_bytes_get_size (encoded->bytes),
                              encoder->header.count, &encoded->summary);
  return g_steal_pointer (&encoded);
}

gboolean
fsc_encoder_estimate (FscEncoder *encoder, double step, FscEstimate *estimate,
                      const FscProgress *progress, GError **error)
{
  const FscGroupHeader *header = &encoder->header;

  if (!fsc_bound_is_wanted (&encoder->options) && encoder->options.preset == FSC_PRESET_NONE)
    {
      if (!load_frames (encoder, error)
          || !fsc_quadtree_encoder_estimate (&encoder->quadtrees, step, estimate, progress, error))
        return FALSE;
      estimate->bytes += (double)HEADER_BYTES_A_PLANE * header->count * header->shape.channels
                         + fsc_group_header_count_padding_bytes (header);
      return TRUE;
    }

  /* What the bounded layer takes is known only once the rest is coded. */
  g_autoptr (FscEncoded) encoded = fsc_encoder_encode (encoder, step, progress, error);

  if (!encoded)
    return FALSE;
  *estimate = (FscEstimate){ g_bytes_get_size (encoded->bytes) };
  for (int i = 0; i < header->count; i++)
    estimate->squared_error
        += fsc_difference_measure (encoder->frames[i], encoded->decoded[i], NULL).squared_error;
  return TRUE;
}

FscEncoded *
fsc_fractal_encode (FscImage *const *frames, int count, const FscEncodeOptions *options,
                    double step, FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscEncoder) encoder = fsc_encoder_new (frames, count, options, context, error);

  return encoder ? fsc_encoder_encode (encoder, step, progress, error) : NULL;
}

void
fsc_encoded_free (FscEncoded *encoded)
{
  g_bytes_unref (encoded->bytes);
  for (int i = 0; i < FSC_GROUP_MAX_SLICES; i++)
    g_clear_pointer (&encoded->decoded[i], fsc_image_unref);
  g_free (encoded);
}
