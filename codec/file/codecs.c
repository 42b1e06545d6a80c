#include "codec/file/codecs.h"

#include "codec/backend/attempt.h"

const char *const fsc_codec_names[]
    = { [FSC_CODEC_FRACTAL] = "fractal", [FSC_CODEC_STACK] = "stack", NULL };

static const FscCodecOps *const *const table[]
    = { [FSC_CODEC_FRACTAL] = fsc_fractal_versions, [FSC_CODEC_STACK] = fsc_stack_versions };

typedef struct
{
  const FscCodecOps *codec;
  gpointer group;
  FscImage **frames;
  FscContext *context;
  const FscProgress *progress;
} Decoding;

const FscCodecOps *
fsc_codec_find (FscCodec codec, int version)
{
  for (int i = 0; codec < G_N_ELEMENTS (table) && table[codec][i]; i++)
    if (table[codec][i]->version == version)
      return table[codec][i];
  return NULL;
}

const FscCodecOps *
fsc_codec_find_newest (FscCodec codec)
{
  const FscCodecOps *const *row = table[codec];

  while (row[1])
    row++;
  return *row;
}

static gboolean
decode_slice (int slice, gpointer data, GError **error)
{
  const Decoding *decoding = data;

  decoding->frames[slice] = decoding->codec->decode (decoding->group, slice, decoding->context,
                                                     decoding->progress, error);
  return decoding->frames[slice] != NULL;
}

gboolean
fsc_codec_decode_all (const FscCodecOps *codec, gpointer group, int count, FscImage **frames,
                      FscContext *context, const FscProgress *progress, GError **error)
{
  Decoding decoding = { codec, group, frames, context, progress };

  return codec->decode_all
             ? codec->decode_all (group, frames, progress, error)
             : fsc_attempt_each (context->threads, count, decode_slice, &decoding, error);
}

void
fsc_coded_group_clear (FscCodedGroup *coded)
{
  g_clear_pointer (&coded->bytes, g_bytes_unref);
  for (int i = 0; i < FSC_GROUP_MAX_FRAMES; i++)
    g_clear_pointer (&coded->decoded[i], fsc_image_unref);
}
