/* A code as bytes: the header's length, the header, and the parts whose sizes it gives. */
#include "codec/base/error.h"
#include "codec/base/limits.h"
#include "codec/version-1/fractal/code.h"

#define EFFORTS 3

/* The header is spelt once, for writing and reading. */
typedef struct
{
  FscCoder coder;
  FscV1Code *code;
  GByteArray *written; /* the parts so far */
  GBytes *source;      /* all the bytes being read, and where the next part starts */
  gsize offset;
  gboolean damaged;
} Header;

static int
code_choice (Header *header, int count, int value)
{
  return fsc_coder_uniform (&header->coder, count, value);
}

/* Its length in bits, and then those below the leading one. */
static int
code_count (Header *header, int value)
{
  int length = code_choice (header, 32, value ? g_bit_storage (value) : 0);

  return length ? 1 << (length - 1) | (int)fsc_coder_bits (&header->coder, length - 1, value) : 0;
}

static void
code_part (Header *header, GBytes **part)
{
  gsize size = code_count (header, *part ? g_bytes_get_size (*part) : 0);

  if (!header->coder.reading)
    g_byte_array_append (header->written, g_bytes_get_data (*part, NULL), size);
  else if (size > g_bytes_get_size (header->source) - header->offset)
    header->damaged = TRUE;
  else
    {
      *part = g_bytes_new_from_bytes (header->source, header->offset, size);
      header->offset += size;
    }
}

static void
code_layout (Header *header)
{
  FscV1Layout *layout = &header->code->layout;
  const FscShape *shape = &header->code->shape;

  if (code_choice (header, 2, layout->classic))
    {
      int level = FSC_V1_MIN_LEVEL
                  + code_choice (header, FSC_V1_CODED_LEVELS, layout->min_level - FSC_V1_MIN_LEVEL);
      int shrink_bits = 1 + code_choice (header, FSC_V1_MAX_SHRINK_BITS, layout->shrink_bits - 1);
      int step = 1 + code_choice (header, FSC_V1_MAX_DOMAIN_STEP, layout->pools[level][0].step - 1);

      fsc_v1_layout_init_classic (layout, shape, level, shrink_bits, step);
      return;
    }

  gboolean detail = code_choice (header, 2, layout->detail);

  fsc_v1_layout_init_quadtree (layout, shape, detail,
                               code_choice (header, EFFORTS, layout->effort));
}

static void
code_plane (Header *header, FscV1Plane *plane, GArray *strips)
{
  const FscV1Layout *layout = &header->code->layout;
  int root = 1 << layout->root_level;

  plane->low = fsc_coder_bits (&header->coder, FSC_WORK_BITS, plane->low);
  plane->high = fsc_coder_bits (&header->coder, FSC_WORK_BITS, plane->high);
  plane->step = code_count (header, plane->step);
  header->damaged |= plane->low > plane->high || plane->step < 1 || plane->step > FSC_V1_MAX_STEP;
  if (!layout->classic)
    fsc_v1_smoothing_code (&plane->smoothing, &header->coder);
  for (int top = 0, i = 0; top < layout->height && !header->damaged; i++)
    {
      if (header->coder.reading)
        g_array_set_size (strips, i + 1);

      FscV1Strip *strip = &g_array_index (strips, FscV1Strip, i);
      int rows_left = fsc_divide_up (layout->height - top, root);

      strip->top = top;
      strip->height = root * (1 + code_choice (header, rows_left, strip->height / root - 1));
      code_part (header, &strip->bytes);
      top += strip->height;
    }
}

static void
code_bound (Header *header)
{
  FscV1Code *code = header->code;
  FscRect *protect = &code->summary.protect;

  code->summary.max_error = code_count (header, code->summary.max_error + 1) - 1;
  header->damaged |= code->summary.max_error > G_MAXUINT16;
  if (code_choice (header, 2, protect->width > 0))
    {
      protect->x = code_choice (header, code->shape.width, protect->x);
      protect->y = code_choice (header, code->shape.height, protect->y);
      protect->width = 1 + code_choice (header, code->shape.width - protect->x, protect->width - 1);
      protect->height
          = 1 + code_choice (header, code->shape.height - protect->y, protect->height - 1);
    }
  code_part (header, &code->bounded_bytes);
}

static void
code_header (Header *header)
{
  FscV1Code *code = header->code;

  code_layout (header);
  code->summary.iterations
      = 1 + code_choice (header, FSC_MAX_ITERATIONS, code->summary.iterations - 1);
  for (int channel = 0; channel < code->shape.channels; channel++)
    code_plane (header, &code->planes[channel], code->strips[channel]);
  if (code_choice (header, 2, code->padding_bytes != NULL))
    code_part (header, &code->padding_bytes);
  if (code_choice (header, 2, code->bounded_bytes != NULL))
    code_bound (header);
}

GBytes *
fsc_v1_code_to_bytes (FscV1Code *code)
{
  Header header = { .code = code, .written = g_byte_array_new () };

  fsc_coder_init_writer (&header.coder);
  code_header (&header);

  g_autoptr (GBytes) fields = fsc_coder_finish (&header.coder);
  guint16 length = GUINT16_TO_LE (g_bytes_get_size (fields));

  g_assert (g_bytes_get_size (fields) <= G_MAXUINT16);
  g_byte_array_prepend (header.written, g_bytes_get_data (fields, NULL), g_bytes_get_size (fields));
  g_byte_array_prepend (header.written, (const guint8 *)&length, sizeof length);
  return g_byte_array_free_to_bytes (header.written);
}

static gboolean
read_header (FscV1Code *code, GBytes *bytes)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  Header header = { .code = code, .source = bytes };

  if (size < sizeof (guint16))
    return FALSE;

  gsize length = data[0] | data[1] << 8;

  header.offset = sizeof (guint16) + length;
  if (header.offset > size)
    return FALSE;
  fsc_coder_init_reader (&header.coder, data + sizeof (guint16), length);
  code_header (&header);
  return !header.damaged && !fsc_coder_has_overrun (&header.coder) && header.offset == size;
}

typedef struct
{
  const FscV1Layout *layout;
  const FscV1Plane *plane;
  FscV1Strip *strips;
  int damaged;
} Reading;

static void
read_strip (int index, gpointer data)
{
  Reading *job = data;
  FscV1Strip *strip = &job->strips[index];

  strip->leaves = fsc_v1_plane_get_room (job->plane, job->layout, 0, strip->top);
  if (!fsc_v1_strip_read (strip, job->layout, job->plane))
    g_atomic_int_set (&job->damaged, TRUE);
}

static gboolean
read_plane (FscV1Plane *plane, GArray *strips, const FscV1Layout *layout, FscContext *context,
            GError **error)
{
  Reading job = { layout, plane, &g_array_index (strips, FscV1Strip, 0) };

  if (!fsc_v1_plane_allocate (plane, layout, error))
    return FALSE;
  fsc_context_for_each (context, strips->len, read_strip, &job);
  if (job.damaged)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "The blocks of the fractal code are damaged");
  for (guint i = 0; i < strips->len; i++)
    fsc_v1_plane_append (plane, g_steal_pointer (&job.strips[i].leaves), job.strips[i].n_leaves);
  plane->leaves = g_renew (FscV1Leaf, plane->leaves, plane->n_leaves);
  return TRUE;
}

FscV1Code *
fsc_v1_code_parse (GBytes *bytes, const FscShape *shape, FscContext *context, GError **error)
{
  g_autoptr (FscV1Code) code = fsc_v1_code_new (shape);

  if (!fsc_shape_check (shape, error))
    return NULL;
  if (!read_header (code, bytes))
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The header of the fractal code is damaged");
      return NULL;
    }
  for (int channel = 0; channel < shape->channels; channel++)
    if (!read_plane (&code->planes[channel], code->strips[channel], &code->layout, context, error))
      return NULL;
  if (code->padding_bytes)
    {
      code->padding = fsc_padding_mask_decode (code->padding_bytes, shape, error);
      if (!code->padding)
        return NULL;
    }
  fsc_v1_code_summarise (code, g_bytes_get_size (bytes));
  return g_steal_pointer (&code);
}
