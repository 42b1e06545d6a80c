#include "codec/stack/payload.h"

#include "codec/base/error.h"

#define SIZE_BITS 32

static int
count_parts (const FscStackLayout *layout)
{
  return layout->slices + fsc_stack_count_streams (layout);
}

static void
code_header (FscCoder *coder, FscStackHeader *header)
{
  FscStackLayout *layout = &header->layout;
  const FscShape *shape = &layout->shape;

  layout->lowest = shape->lowest
                   + (int)fsc_coder_uniform (coder, shape->highest - shape->lowest + 1,
                                             layout->lowest - shape->lowest);
  layout->highest = layout->lowest
                    + (int)fsc_coder_uniform (coder, shape->highest - layout->lowest + 1,
                                              layout->highest - layout->lowest);
  layout->precision = fsc_coder_uniform (coder, FSC_STACK_MAX_PRECISION + 1, layout->precision);
  for (int level = 1; level < FSC_STACK_LEVELS; level++)
    {
      guint8 *codes = header->step_codes[level];

      for (int layer = 0; layer < fsc_stack_count_layers (layout->slices); layer++)
        codes[layer] = fsc_coder_uniform (coder, FSC_STACK_STEP_CODES, codes[layer]);
      fsc_stack_code_codebook (coder, &header->codebooks[level]);
    }
}

/* Each size is whether it is above 0, how many bits lie below its highest, and those bits. */
static void
code_sizes (FscCoder *coder, guint32 *sizes, int count)
{
  FscModel present;

  fsc_models_init (&present, 1);
  for (int i = 0; i < count; i++)
    if (fsc_coder_bit (coder, &present, sizes[i] > 0))
      {
        int bits = fsc_coder_uniform (coder, SIZE_BITS, g_bit_storage (sizes[i]) - 1);

        sizes[i] = 1U << bits | fsc_coder_bits (coder, bits, sizes[i]);
      }
}

static void
append_bytes (GByteArray *payload, GBytes *bytes)
{
  g_byte_array_append (payload, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

GBytes *
fsc_stack_payload_join (FscStackHeader *header, GPtrArray *masks, GPtrArray *streams)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new ();

  g_ptr_array_extend (parts, masks, NULL, NULL);
  g_ptr_array_extend (parts, streams, NULL, NULL);

  g_autofree guint32 *sizes = g_new (guint32, parts->len);
  GByteArray *payload = g_byte_array_new ();
  FscCoder coder;

  for (guint i = 0; i < parts->len; i++)
    sizes[i] = g_bytes_get_size (parts->pdata[i]);
  fsc_coder_init_writer (&coder);
  code_header (&coder, header);
  code_sizes (&coder, sizes, parts->len);

  g_autoptr (GBytes) head = fsc_coder_finish (&coder);
  guint32 head_size = GUINT32_TO_LE (g_bytes_get_size (head));

  g_byte_array_append (payload, (const guint8 *)&head_size, sizeof head_size);
  append_bytes (payload, head);
  for (guint i = 0; i < parts->len; i++)
    append_bytes (payload, parts->pdata[i]);
  return g_byte_array_free_to_bytes (payload);
}

/* Reads the header and the sizes, and checks that they account for every byte. Sets `offset` to
 * where the parts start. */
static gboolean
read_head (GBytes *bytes, FscStackHeader *header, guint32 *sizes, gsize *offset)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  guint32 head_size;
  FscCoder coder;

  if (size < sizeof head_size)
    return FALSE;
  memcpy (&head_size, data, sizeof head_size);
  *offset = sizeof head_size + (gsize)GUINT32_FROM_LE (head_size);
  if (*offset > size)
    return FALSE;
  fsc_coder_init_reader (&coder, data + sizeof head_size, *offset - sizeof head_size);
  code_header (&coder, header);
  code_sizes (&coder, sizes, count_parts (&header->layout));

  guint64 total = *offset;

  for (int i = 0; i < count_parts (&header->layout); i++)
    total += sizes[i];
  return total == size && !fsc_coder_has_overrun (&coder);
}

GPtrArray *
fsc_stack_payload_split (GBytes *bytes, FscStackHeader *header, GError **error)
{
  int count = count_parts (&header->layout);
  g_autofree guint32 *sizes = g_new0 (guint32, count);
  gsize offset;

  if (!read_head (bytes, header, sizes, &offset))
    {
      fsc_fail (error, FSC_ERROR_DAMAGED,
                "The header of a group of slices does not match its %zu bytes",
                g_bytes_get_size (bytes));
      return NULL;
    }

  GPtrArray *parts = g_ptr_array_new_full (count, (GDestroyNotify)g_bytes_unref);

  for (int i = 0; i < count; offset += sizes[i++])
    g_ptr_array_add (parts, g_bytes_new_from_bytes (bytes, offset, sizes[i]));
  return parts;
}
