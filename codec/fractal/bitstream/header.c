#include "codec/fractal/bitstream/header.h"

#include "codec/base/error.h"
#include "codec/fractal/bitstream/tables.h"
#include "codec/image/colour.h"

/* The header is spelt once, for writing and reading. */
typedef struct
{
  FscSyntax syntax;
  FscGroupHeader *header;
  GByteArray *written; /* the parts so far */
  GBytes *source;      /* all the bytes being read, and where the next part starts */
  gsize offset;
  gboolean damaged;
  FscModel same_step, changed[2], change[2][FSC_NUMBER_BINS];
} Fields;

void
fsc_group_header_init (FscGroupHeader *header, const FscShape *shape, int count)
{
  *header = (FscGroupHeader){
    .shape = *shape,
    .count = count,
    .width = fsc_divide_up (shape->width, FSC_CANVAS_UNIT) * FSC_CANVAS_UNIT,
    .height = fsc_divide_up (shape->height, FSC_CANVAS_UNIT) * FSC_CANVAS_UNIT,
    .columns = fsc_divide_up (shape->width, FSC_ROOT_SIZE),
    .rows = fsc_divide_up (shape->height, FSC_ROOT_SIZE),
    .planes = g_new0 (FscPlaneHeader, (gsize)count * shape->channels),
    .max_error = -1,
  };
}

void
fsc_group_header_clear (FscGroupHeader *header)
{
  for (int plane = 0; header->planes && plane < header->count * header->shape.channels; plane++)
    for (int i = 0; i < FSC_MAX_STRIPS; i++)
      g_bytes_unref (header->planes[plane].strips[i].bytes);
  for (int slice = 0; slice < FSC_GROUP_MAX_SLICES; slice++)
    g_bytes_unref (header->padding[slice]);
  g_bytes_unref (header->classic);
  g_bytes_unref (header->bounded);
  g_free (header->planes);
  *header = (FscGroupHeader){ 0 };
}

static int
code_choice (Fields *fields, int count, int value)
{
  return fsc_coder_uniform (&fields->syntax.coder, count, value);
}

/* Its length in bits, and then those below the leading one. */
static int
code_count (Fields *fields, int value)
{
  int length = code_choice (fields, 32, value ? g_bit_storage (value) : 0);

  return length ? 1 << (length - 1) | (int)fsc_coder_bits (&fields->syntax.coder, length - 1, value)
                : 0;
}

static void
code_part (Fields *fields, GBytes **part)
{
  gsize size = code_count (fields, *part ? g_bytes_get_size (*part) : 0);

  if (!fields->syntax.coder.reading)
    g_byte_array_append (fields->written, g_bytes_get_data (*part, NULL), size);
  else if (size > g_bytes_get_size (fields->source) - fields->offset)
    fields->damaged = TRUE;
  else
    {
      *part = g_bytes_new_from_bytes (fields->source, fields->offset, size);
      fields->offset += size;
    }
}

static void
code_filter (Fields *fields, FscRestoration *filter, const FscRestoration *base, gboolean inherited)
{
  FscSyntax *syntax = &fields->syntax;

  for (int kind = 0; kind < FSC_FILTER_CLASSES; kind++)
    {
      gint8 *weights = filter->weights[kind];
      gboolean changed
          = fsc_syntax_bit (syntax, &fields->changed[inherited],
                            memcmp (weights, base->weights[kind], FSC_FILTER_TAPS) != 0);

      for (int tap = 0; tap < FSC_FILTER_TAPS; tap++)
        {
          int change = weights[tap] - base->weights[kind][tap], size = 0;

          if (changed)
            size = fsc_syntax_number (syntax, fields->change[tap >= 2], FSC_NUMBER_BINS, 255,
                                      ABS (change));
          weights[tap]
              = fsc_clamp (base->weights[kind][tap] + fsc_syntax_sign (syntax, size, change),
                           -FSC_FILTER_MAX_WEIGHT, FSC_FILTER_MAX_WEIGHT);
        }
    }
}

static void
code_strips (Fields *fields, FscPlaneHeader *plane)
{
  int i = 0;

  for (int row = 0; row < fields->header->rows && !fields->damaged; i++)
    {
      FscStrip *strip = &plane->strips[i];
      int left = fields->header->rows - row;

      strip->first_row = row;
      strip->rows
          = i == FSC_MAX_STRIPS - 1 ? left : 1 + code_choice (fields, left, strip->rows - 1);
      code_part (fields, &strip->bytes);
      row += strip->rows;
    }
  plane->n_strips = i;
}

static void
code_plane (Fields *fields, FscPlaneHeader *plane, const FscPlaneHeader *parent)
{
  if (parent && fsc_syntax_bit (&fields->syntax, &fields->same_step, plane->step == parent->step))
    plane->step = parent->step;
  else
    plane->step = code_count (fields, plane->step);
  fields->damaged |= plane->step < 1 || plane->step > FSC_MAX_STEP;
  plane->maps = code_choice (fields, 2, plane->maps);
  code_filter (fields, &plane->filter, parent ? &parent->filter : &fsc_tables_get ()->filter,
               parent != NULL);
  code_strips (fields, plane);
}

static void
code_quadtrees (Fields *fields)
{
  FscGroupHeader *header = fields->header;
  int channels = header->shape.channels, bits = fsc_colour_get_fraction_bits (&header->shape);

  header->across = header->count > 1 && code_choice (fields, 2, header->across);
  header->tile = FSC_LEAST_TILE << code_choice (fields, FSC_TILE_SIZES,
                                                g_bit_nth_msf (header->tile / FSC_LEAST_TILE, -1));
  header->low = fsc_coder_bits (&fields->syntax.coder, FSC_WORK_BITS - bits, header->low >> bits)
                << bits;
  header->high = fsc_coder_bits (&fields->syntax.coder, FSC_WORK_BITS - bits, header->high >> bits)
                 << bits;
  fields->damaged |= header->low > header->high;
  for (int depth = 0; depth < FSC_GROUP_DEPTHS; depth++)
    for (int plane = 0; plane < header->count * channels; plane++)
      {
        FscHierarchyNode node = fsc_hierarchy_find (header->count, plane / channels);

        if (node.depth == depth && !fields->damaged)
          code_plane (fields, &header->planes[plane],
                      depth ? &header->planes[node.parent * channels + plane % channels] : NULL);
      }
}

static gboolean
repeats_padding (const FscGroupHeader *header, int slice)
{
  GBytes *own = header->padding[slice], *before = slice ? header->padding[slice - 1] : NULL;

  return before && own ? g_bytes_equal (before, own) : before == own;
}

gsize
fsc_group_header_count_padding_bytes (const FscGroupHeader *header)
{
  gsize bytes = 0;

  for (int slice = 0; slice < header->count; slice++)
    if (header->padding[slice] && !repeats_padding (header, slice))
      bytes += g_bytes_get_size (header->padding[slice]);
  return bytes;
}

static void
code_padding (Fields *fields)
{
  GBytes **padding = fields->header->padding;

  for (int slice = 0; slice < fields->header->count && !fields->damaged; slice++)
    {
      GBytes *before = slice ? padding[slice - 1] : NULL;

      if (code_choice (fields, 2, repeats_padding (fields->header, slice)))
        {
          if (fields->syntax.coder.reading && before)
            padding[slice] = g_bytes_ref (before);
        }
      else if (!before || code_choice (fields, 2, padding[slice] != NULL))
        code_part (fields, &padding[slice]);
    }
}

static void
code_bound (Fields *fields)
{
  FscGroupHeader *header = fields->header;
  FscRect *protect = &header->protect;

  header->max_error = code_count (fields, header->max_error + 1) - 1;
  fields->damaged |= header->max_error > G_MAXUINT16;
  if (code_choice (fields, 2, protect->width > 0))
    {
      protect->x = code_choice (fields, header->shape.width, protect->x);
      protect->y = code_choice (fields, header->shape.height, protect->y);
      protect->width
          = 1 + code_choice (fields, header->shape.width - protect->x, protect->width - 1);
      protect->height
          = 1 + code_choice (fields, header->shape.height - protect->y, protect->height - 1);
    }
  code_part (fields, &header->bounded);
}

static void
code_header (Fields *fields)
{
  FscGroupHeader *header = fields->header;

  fsc_models_init (&fields->same_step, 1);
  fsc_models_init (fields->changed, G_N_ELEMENTS (fields->changed));
  fsc_models_init (fields->change[0], FSC_NUMBER_BINS);
  fsc_models_init (fields->change[1], FSC_NUMBER_BINS);
  header->form = code_choice (fields, FSC_FORMS, header->form);
  if (fsc_group_header_has_quadtrees (header))
    code_quadtrees (fields);
  if (header->form == FSC_FORM_CLASSIC)
    {
      fields->damaged |= header->count != 1;
      code_part (fields, &header->classic);
    }
  code_padding (fields);
  if (header->form == FSC_FORM_BOUNDED || code_choice (fields, 2, header->bounded != NULL))
    code_bound (fields);
}

GBytes *
fsc_group_header_write (FscGroupHeader *header)
{
  Fields fields = { .header = header, .written = g_byte_array_new () };

  fsc_coder_init_writer (&fields.syntax.coder);
  code_header (&fields);

  g_autoptr (GBytes) coded = fsc_coder_finish (&fields.syntax.coder);
  guint16 length = GUINT16_TO_LE (g_bytes_get_size (coded));

  /* No plane's fields come to a 48th of that. */
  g_assert (g_bytes_get_size (coded) <= G_MAXUINT16);
  g_byte_array_prepend (fields.written, g_bytes_get_data (coded, NULL), g_bytes_get_size (coded));
  g_byte_array_prepend (fields.written, (const guint8 *)&length, sizeof length);
  return g_byte_array_free_to_bytes (fields.written);
}

gboolean
fsc_group_header_read (FscGroupHeader *header, GBytes *bytes, GError **error)
{
  gsize size;
  const guint8 *data = g_bytes_get_data (bytes, &size);
  gsize length = size < sizeof (guint16) ? 0 : data[0] | data[1] << 8;
  Fields fields = { .header = header, .source = bytes, .offset = sizeof (guint16) + length };

  if (fields.offset <= size)
    {
      fsc_coder_init_reader (&fields.syntax.coder, data + sizeof (guint16), length);
      code_header (&fields);
    }
  return (!fields.damaged && !fsc_coder_has_overrun (&fields.syntax.coder) && fields.offset == size)
         || fsc_fail (error, FSC_ERROR_DAMAGED, "The header of the fractal code is damaged");
}
