/* A row of the mask is the list of columns where it changes. A row with as many changes as the one
 * above is coded as their moves, and any other as its runs. Values follow, where padding has more
 * than one. */
#include "codec/bounded/padding.h"

#include "codec/base/error.h"
#include "codec/bounded/gamma.h"

#define UNARY_LIMIT 4 /* beyond it, a number takes an Elias gamma code */
#define LARGEST_MOVE_CLASS 2
#define MOVE_CLASSES (2 * LARGEST_MOVE_CLASS + 1)

typedef struct
{
  FscModel unary[UNARY_LIMIT], octaves[FSC_GAMMA_OCTAVES];
} NumberModel;

typedef struct
{
  FscModel as_many;
  FscModel moves[MOVE_CLASSES][MOVE_CLASSES], rightward[MOVE_CLASSES][MOVE_CLASSES];
  NumberModel distance[LARGEST_MOVE_CLASS + 1], count, run[2];
  FscModel as_left[2], as_above;
} Models;

typedef struct
{
  int column;
  int move, move_before; /* from the row above, and that row's from its own */
} Change;

typedef struct
{
  int count;
  Change *changes;
} Row;

/* `allocate` gives zeros; where it may fail, so may this. */
static FscPaddingMask *
mask_new (const FscShape *shape, FscPadding padding, gpointer (*allocate) (gsize))
{
  FscPaddingMask *mask = g_new (FscPaddingMask, 1);
  gsize area = fsc_shape_get_area (shape);
  gboolean has_values = padding.highest > padding.lowest;

  *mask = (FscPaddingMask){ shape->width, shape->height, padding, allocate (area),
                            has_values ? allocate (area * sizeof (gint32)) : NULL };
  if (!mask->skip || (has_values && !mask->values))
    g_clear_pointer (&mask, fsc_padding_mask_free);
  return mask;
}

FSC_VECTORISED static void
mark_padding (const gint32 *restrict samples, guint8 *restrict skip, gsize count, int lowest,
              int highest)
{
  for (gsize i = 0; i < count; i++)
    skip[i] = samples[i] >= lowest && samples[i] <= highest;
}

FscPaddingMask *
fsc_padding_mask_new (const FscImage *image)
{
  const FscShape *shape = &image->shape;
  gsize area = fsc_shape_get_area (shape);
  FscPadding padding = { TRUE, MAX (image->padding.lowest, shape->lowest),
                         MIN (image->padding.highest, shape->highest) };

  if (!image->padding.present || shape->channels != 1 || padding.lowest > padding.highest)
    return NULL;

  FscPaddingMask *mask = mask_new (shape, padding, g_malloc0);

  mark_padding (image->samples, mask->skip, area, padding.lowest, padding.highest);
  if (mask->values)
    memcpy (mask->values, image->samples, area * sizeof (gint32));
  return mask;
}

void
fsc_padding_mask_free (FscPaddingMask *mask)
{
  g_free (mask->skip);
  g_free (mask->values);
  g_free (mask);
}

static int
code_number (FscCoder *coder, NumberModel *model, int value)
{
  int small = 0;

  while (small < UNARY_LIMIT && fsc_coder_bit (coder, &model->unary[small], value > small))
    small++;
  return small < UNARY_LIMIT
             ? small
             : small + fsc_gamma_code (coder, model->octaves, MAX (value - small, 0));
}

static int
get_move_class (int move)
{
  return LARGEST_MOVE_CLASS + fsc_clamp (move, -LARGEST_MOVE_CLASS, LARGEST_MOVE_CLASS);
}

static void
code_move (FscCoder *coder, Models *models, Change *change, const Change *above)
{
  int last = get_move_class (above->move), before = get_move_class (above->move_before);
  int move = change->column - above->column;

  if (fsc_coder_bit (coder, &models->moves[last][before], move != 0))
    {
      int sign = fsc_coder_bit (coder, &models->rightward[last][before], move > 0) ? 1 : -1;
      NumberModel *model = &models->distance[ABS (last - LARGEST_MOVE_CLASS)];

      move = sign * (1 + code_number (coder, model, ABS (move) - 1));
    }
  else
    move = 0;
  *change = (Change){ above->column + move, move, above->move ? above->move : above->move_before };
}

/* FALSE where the columns do not rise within the row. */
static gboolean
code_row (FscCoder *coder, Models *models, Row *row, const Row *above, int width)
{
  gboolean as_many = fsc_coder_bit (coder, &models->as_many, row->count == above->count);

  row->count = as_many ? above->count : code_number (coder, &models->count, row->count);
  if (row->count > width)
    return FALSE;
  for (int i = 0, first_free = 0; i < row->count; i++)
    {
      Change *change = &row->changes[i];

      if (as_many)
        code_move (coder, models, change, &above->changes[i]);
      else
        *change
            = (Change){ first_free
                        + code_number (coder, &models->run[i % 2], change->column - first_free) };
      if (change->column < first_free || change->column >= width)
        return FALSE;
      first_free = change->column + 1;
    }
  return TRUE;
}

static void
find_changes (Row *row, const guint8 *skip, int width)
{
  row->count = 0;
  for (const guint8 *at = skip; (at = memchr (at, row->count % 2 == 0, skip + width - at));)
    row->changes[row->count++].column = at - skip;
}

static void
draw_changes (const Row *row, guint8 *skip, int width)
{
  for (int i = 0; i < row->count; i += 2)
    {
      int end = i + 1 < row->count ? row->changes[i + 1].column : width;

      memset (skip + row->changes[i].column, TRUE, end - row->changes[i].column);
    }
}

/* A value repeats the padding pixel before it, or the pixel above, or is spelt out. */
static void
code_values (FscCoder *coder, Models *models, const FscPaddingMask *mask)
{
  int lowest = mask->padding.lowest, span = mask->padding.highest - lowest + 1;
  int last = lowest;

  for (gsize i = 0; i < (gsize)mask->width * mask->height; i++)
    if (mask->skip[i])
      {
        gboolean has_above = i >= (gsize)mask->width && mask->skip[i - mask->width];
        int above = has_above ? mask->values[i - mask->width] : last, value = mask->values[i];

        if (!fsc_coder_bit (coder, &models->as_left[above == last], value == last))
          last = above != last && fsc_coder_bit (coder, &models->as_above, value == above)
                     ? above
                     : lowest + (int)fsc_coder_uniform (coder, span, value - lowest);
        if (coder->reading)
          mask->values[i] = last;
      }
}

static gboolean
code_mask (FscCoder *coder, const FscPaddingMask *mask)
{
  g_autofree Change *changes = g_new0 (Change, 2 * (gsize)mask->width);
  Row rows[2] = { { 0, changes }, { 0, changes + mask->width } };
  Models models;

  fsc_models_init ((FscModel *)&models, sizeof models / sizeof (FscModel));
  for (int y = 0; y < mask->height; y++)
    {
      guint8 *skip = mask->skip + (gsize)y * mask->width;
      Row *row = &rows[y % 2];

      if (!coder->reading)
        find_changes (row, skip, mask->width);
      if (!code_row (coder, &models, row, &rows[1 - y % 2], mask->width)
          || fsc_coder_has_overrun (coder))
        return FALSE;
      if (coder->reading)
        draw_changes (row, skip, mask->width);
    }
  if (mask->values)
    code_values (coder, &models, mask);
  return !fsc_coder_has_overrun (coder);
}

/* The lowest padding value takes 17 bits, since a sample may be signed or not. */
static FscPadding
code_range (FscCoder *coder, FscPadding padding)
{
  int lowest = G_MININT16 + (int)fsc_coder_bits (coder, 17, padding.lowest - G_MININT16);
  int extent = fsc_coder_bits (coder, 16, padding.highest - padding.lowest);

  return (FscPadding){ TRUE, lowest, lowest + extent };
}

GBytes *
fsc_padding_mask_encode (const FscPaddingMask *mask)
{
  FscCoder coder;

  fsc_coder_init_writer (&coder);
  code_range (&coder, mask->padding);
  code_mask (&coder, mask);
  return fsc_coder_finish (&coder);
}

FscPaddingMask *
fsc_padding_mask_decode (GBytes *bytes, const FscShape *shape, GError **error)
{
  FscCoder coder;

  fsc_coder_init_reader (&coder, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  FscPadding padding = code_range (&coder, (FscPadding){ 0 });
  gboolean fits = shape->channels == 1 && padding.lowest >= shape->lowest
                  && padding.highest <= shape->highest;
  g_autoptr (FscPaddingMask) mask = fits ? mask_new (shape, padding, g_try_malloc0) : NULL;

  if (mask && code_mask (&coder, mask))
    return g_steal_pointer (&mask);
  if (fits && !mask)
    fsc_fail (error, FSC_ERROR_LIMIT, "Not enough memory for the padding mask");
  else
    fsc_fail (error, FSC_ERROR_DAMAGED, "The padding mask is damaged");
  return NULL;
}

FSC_VECTORISED static void
apply_mask (const FscPaddingMask *mask, FscShape shape, gint32 *restrict samples)
{
  const guint8 *skip = mask->skip;
  FscPadding padding = mask->padding;
  gsize area = (gsize)mask->width * mask->height;

  for (gsize i = 0; i < area; i++)
    {
      int value = fsc_padding_avoid (padding, shape, samples[i]);

      samples[i] = skip[i] ? padding.lowest : value;
    }
  for (gsize i = 0; mask->values && i < area; i++)
    samples[i] = skip[i] ? mask->values[i] : samples[i];
}

void
fsc_padding_mask_apply (const FscPaddingMask *mask, FscImage *frame)
{
  g_return_if_fail (frame->shape.width == mask->width && frame->shape.height == mask->height);

  apply_mask (mask, frame->shape, frame->samples);
  frame->padding = mask->padding;
}
