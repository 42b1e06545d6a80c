/* From a group's bytes to its words and vectors. The table of vectors is zero, then every entry of
 * every codebook with its negative, then what each part adds: its lattice points, or the blocks of
 * its padding. Parts are read in parallel, with their own vectors numbered from the end of the
 * codebooks, and are renumbered when all their counts are known. */
#include "codec/base/error.h"
#include "codec/bounded/padding.h"
#include "codec/stack/group.h"
#include "codec/stack/payload.h"

#define CELLS_ACROSS (FSC_STACK_STREAM_SIDE / FSC_STACK_CELL)

typedef struct
{
  FscStackVector *vectors;
  guint count;
  guint shift; /* how many vectors the parts before it add */
  GError *error;
} Part;

typedef struct
{
  FscStackHeader header;
  FscStackChain chains[FSC_STACK_MAX_SLICES];
  guint first_entries[FSC_STACK_LEVELS + 1]; /* the last is where the codebooks end */
  GPtrArray *bytes;
  Part *parts;
  FscStackGroup *group; /* in host memory */
} Parser;

static void
parser_free (Parser *parser)
{
  for (guint i = 0; parser->parts && i < parser->bytes->len; i++)
    {
      g_free (parser->parts[i].vectors);
      g_clear_error (&parser->parts[i].error);
    }
  g_free (parser->parts);
  g_clear_pointer (&parser->bytes, g_ptr_array_unref);
  g_clear_pointer (&parser->group, fsc_stack_group_unref);
  g_free (parser);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Parser, parser_free)

static FscStackGroup *
group_new (FscContext *context, const FscStackGroup *like)
{
  FscStackGroup *group = g_atomic_rc_box_new (FscStackGroup);

  *group = *like;
  group->context = context;
  group->words = NULL;
  group->vectors = NULL;
  return group;
}

static gboolean
part_reserve (Part *part, gsize count)
{
  part->vectors = fsc_host_allocate (count * sizeof *part->vectors, &part->error);
  return part->vectors != NULL;
}

static guint
part_add (Part *part, const Parser *parser, const FscStackVector *vector)
{
  part->vectors[part->count] = *vector;
  return parser->first_entries[FSC_STACK_LEVELS] + part->count++;
}

static FscStackVector
mark_padding (const FscPaddingMask *mask, int column, int row)
{
  FscStackVector marks = { 0 };

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    {
      int x = MIN (column * FSC_STACK_BLOCK + i % FSC_STACK_BLOCK, mask->width - 1);
      int y = MIN (row * FSC_STACK_BLOCK + i / FSC_STACK_BLOCK, mask->height - 1);
      int at = y * mask->width + x;

      if (mask->skip[at])
        marks.values[i] = 1 + (mask->values ? mask->values[at] - mask->padding.lowest : 0);
    }
  return marks;
}

static void
read_padding (Parser *parser, int slice, GBytes *bytes, Part *part)
{
  const FscStackLayout *layout = &parser->header.layout;
  const FscStackLevel *size = &layout->levels[FSC_STACK_FINEST];
  g_autoptr (FscPaddingMask) mask = fsc_padding_mask_decode (bytes, &layout->shape, &part->error);
  FscStackVector none = { 0 }, last = { 0 };
  guint last_index = 0;

  if (!mask || !part_reserve (part, (gsize)size->columns * size->rows))
    return;
  parser->group->paddings[slice] = mask->padding;
  for (int row = 0; row < size->rows; row++)
    for (int column = 0; column < size->columns; column++)
      {
        FscStackVector marks = mark_padding (mask, column, row);

        if (memcmp (&marks, &none, sizeof marks) == 0)
          continue;
        if (memcmp (&marks, &last, sizeof marks) != 0)
          last_index = part_add (part, parser, &marks);
        last = marks;
        parser->group->words[fsc_stack_locate_padding_word (layout, slice, column, row)]
            = last_index;
      }
}

static guint
read_block (const Parser *parser, FscStackSyntax *syntax, int level, int x, int y, Part *part)
{
  FscStackBlock block = { 0 };

  fsc_stack_code_block (syntax, x, y, &block);
  if (block.kind == FSC_STACK_ZERO)
    return 0;
  if (block.kind == FSC_STACK_ENTRY)
    return parser->first_entries[level] + 2 * block.entry + block.negated;

  FscStackVector vector
      = fsc_stack_point_to_vector (&block.point, parser->header.step_codes[level][syntax->layer]);

  return part_add (part, parser, &vector);
}

static guint32 *
get_stream_row (const Parser *parser, int stream, int level, int slice, FscRect blocks, int y)
{
  const FscStackLayout *layout = &parser->header.layout;

  return &parser->group->words[fsc_stack_locate_word (
      layout, level, slice, stream % layout->shape.channels, blocks.x, blocks.y + y)];
}

static void
read_level (const Parser *parser, FscCoder *coder, int stream, int level, Part *part)
{
  const FscStackLayout *layout = &parser->header.layout;
  FscRect blocks = fsc_stack_get_stream_blocks (layout, stream, level);
  g_autofree FscStackSyntax *syntax
      = fsc_stack_syntax_new (coder, &parser->header.codebooks[level]);
  guint8 blends[CELLS_ACROSS][CELLS_ACROSS] = { 0 };

  for (int i = 0; i < layout->slices && !fsc_coder_has_overrun (coder); i++)
    {
      syntax->layer = parser->chains[i].length - 1;
      for (int y = 0; i > 0 && y < blocks.height; y += FSC_STACK_CELL)
        for (int x = 0; x < blocks.width; x += FSC_STACK_CELL)
          blends[y / FSC_STACK_CELL][x / FSC_STACK_CELL] = fsc_stack_code_blend (syntax, 0);
      for (int y = 0; y < blocks.height && !fsc_coder_has_overrun (coder); y++)
        {
          guint32 *words
              = get_stream_row (parser, stream, level, parser->chains[i].slice, blocks, y);

          for (int x = 0; x < blocks.width; x++)
            words[x] = read_block (parser, syntax, level, x, y, part) * FSC_STACK_BLENDS
                       + blends[y / FSC_STACK_CELL][x / FSC_STACK_CELL];
        }
    }
}

static void
read_stream (const Parser *parser, int stream, GBytes *bytes, Part *part)
{
  const FscStackLayout *layout = &parser->header.layout;
  FscRect finest = fsc_stack_get_stream_blocks (layout, stream, FSC_STACK_FINEST);
  FscRect corner = fsc_stack_get_stream_blocks (layout, stream, 0);
  FscCoder coder;

  /* No level has more blocks than the finest. What is never touched takes no memory. */
  if (!part_reserve (part, (gsize)finest.width * finest.height * layout->slices * FSC_STACK_FINEST))
    return;
  fsc_coder_init_reader (&coder, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  *get_stream_row (parser, stream, 0, 0, corner, 0) = fsc_coder_bits (&coder, 32, 0);
  for (int level = 1; level < FSC_STACK_LEVELS; level++)
    read_level (parser, &coder, stream, level, part);
  if (fsc_coder_has_overrun (&coder))
    fsc_fail (&part->error, FSC_ERROR_DAMAGED, "Stream %d of a group of slices ends early", stream);
}

static void
read_part (int index, gpointer data)
{
  Parser *parser = data;
  GBytes *bytes = parser->bytes->pdata[index];
  Part *part = &parser->parts[index];

  if (index >= parser->header.layout.slices)
    read_stream (parser, index - parser->header.layout.slices, bytes, part);
  else if (g_bytes_get_size (bytes) > 0)
    read_padding (parser, index, bytes, part);
  part->vectors = g_renew (FscStackVector, part->vectors, part->count);
}

/* A word is its vector times `unit`, and a remainder. */
static void
renumber (const Parser *parser, const Part *part, guint32 *words, int count, guint32 unit)
{
  guint32 first = parser->first_entries[FSC_STACK_LEVELS] * unit, shift = part->shift * unit;

  for (int i = 0; i < count; i++)
    words[i] += words[i] >= first ? shift : 0;
}

static void
renumber_stream (const Parser *parser, int stream, const Part *part)
{
  for (int level = 1; level < FSC_STACK_LEVELS; level++)
    {
      FscRect blocks = fsc_stack_get_stream_blocks (&parser->header.layout, stream, level);

      for (int slice = 0; slice < parser->header.layout.slices; slice++)
        for (int y = 0; y < blocks.height; y++)
          renumber (parser, part, get_stream_row (parser, stream, level, slice, blocks, y),
                    blocks.width, FSC_STACK_BLENDS);
    }
}

static void
merge_part (int index, gpointer data)
{
  const Parser *parser = data;
  const FscStackLayout *layout = &parser->header.layout;
  const FscStackLevel *finest = &layout->levels[FSC_STACK_FINEST];
  Part *part = &parser->parts[index];

  if (part->count == 0)
    return;
  memcpy (parser->group->vectors + parser->first_entries[FSC_STACK_LEVELS] + part->shift,
          part->vectors, part->count * sizeof *part->vectors);
  g_clear_pointer (&part->vectors, g_free);
  if (index >= layout->slices)
    renumber_stream (parser, index - layout->slices, part);
  else
    renumber (parser, part,
              &parser->group->words[fsc_stack_locate_padding_word (layout, index, 0, 0)],
              finest->columns * finest->rows, 1);
}

static void
expand_codebooks (const Parser *parser)
{
  FscStackVector *vector = parser->group->vectors;

  *vector++ = (FscStackVector){ 0 };
  for (int level = 1; level < FSC_STACK_LEVELS; level++)
    for (int entry = 0; entry < parser->header.codebooks[level].size; entry++)
      {
        *vector++ = fsc_stack_codebook_get_vector (&parser->header.codebooks[level], entry, FALSE);
        *vector++ = fsc_stack_codebook_get_vector (&parser->header.codebooks[level], entry, TRUE);
      }
}

static gboolean
read_parts (Parser *parser, FscContext *context, GError **error)
{
  static gint serial;
  const FscStackLayout *layout = &parser->header.layout;
  FscStackGroup blank = { .serial = g_atomic_int_add (&serial, 1), .layout = *layout };
  FscStackGroup *group = parser->group = group_new (context->host, &blank);

  group->n_words = layout->first_padding_word;
  for (int slice = 0; slice < layout->slices; slice++)
    if (g_bytes_get_size (parser->bytes->pdata[slice]) > 0)
      group->n_words = fsc_stack_locate_padding_word (layout, slice + 1, 0, 0);
  group->words
      = fsc_context_allocate (group->context, group->n_words * sizeof *group->words, error);
  if (!group->words)
    return FALSE;
  memset (group->words + layout->first_padding_word, 0,
          (group->n_words - layout->first_padding_word) * sizeof *group->words);
  fsc_stack_list_chains (layout->slices, parser->chains);
  parser->first_entries[0] = 1;
  for (int level = 0; level < FSC_STACK_LEVELS; level++)
    parser->first_entries[level + 1]
        = parser->first_entries[level] + 2 * parser->header.codebooks[level].size;
  parser->parts = g_new0 (Part, parser->bytes->len);
  fsc_context_for_each (context, parser->bytes->len, read_part, parser);
  return TRUE;
}

static gboolean
merge_parts (Parser *parser, FscContext *context, GError **error)
{
  FscStackGroup *group = parser->group;
  guint added = 0;

  for (Part *part = parser->parts; part < parser->parts + parser->bytes->len; part++)
    {
      if (part->error)
        {
          g_propagate_error (error, g_steal_pointer (&part->error));
          return FALSE;
        }
      part->shift = added;
      added += part->count;
    }
  group->n_vectors = parser->first_entries[FSC_STACK_LEVELS] + added;
  group->vectors
      = fsc_context_allocate (group->context, group->n_vectors * sizeof *group->vectors, error);
  if (!group->vectors)
    return FALSE;
  expand_codebooks (parser);
  fsc_context_for_each (context, parser->bytes->len, merge_part, parser);
  return TRUE;
}

static FscStackGroup *
move_group (FscStackGroup *host, FscContext *context, GError **error)
{
  g_autoptr (FscStackGroup) group = group_new (context, host);

  if (!context->device)
    {
      group->words = g_steal_pointer (&host->words);
      group->vectors = g_steal_pointer (&host->vectors);
      return g_steal_pointer (&group);
    }
  group->words
      = fsc_context_copy_in (context, host->words, host->n_words * sizeof *host->words, error);
  if (group->words)
    group->vectors = fsc_context_copy_in (context, host->vectors,
                                          host->n_vectors * sizeof *host->vectors, error);
  return group->vectors ? g_steal_pointer (&group) : NULL;
}

FscStackGroup *
fsc_stack_group_parse (GBytes *bytes, const FscShape *shape, int count, FscContext *context,
                       GError **error)
{
  g_autoptr (Parser) parser = g_new0 (Parser, 1);

  if (!fsc_shape_check (shape, error))
    return NULL;
  if (count < 1 || count > fsc_stack_get_group_length (shape))
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "A group cannot hold %d slices of %dx%d", count,
                shape->width, shape->height);
      return NULL;
    }
  fsc_stack_layout_init (&parser->header.layout, shape, count);
  parser->bytes = fsc_stack_payload_split (bytes, &parser->header, error);
  if (!parser->bytes || !read_parts (parser, context, error)
      || !merge_parts (parser, context, error))
    return NULL;
  return move_group (parser->group, context, error);
}
