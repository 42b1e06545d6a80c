#include "codec/stack/syntax.h"

#include <math.h>

#define PRICE_SHIFT 6 /* prices are tabled for probabilities of 10 bits */

/* A correction's size is the sum of its coordinates' magnitudes, in quarters of a step. */
#define SIZE_UNIT 4
#define ENTRY_UNITS_PER_SIZE 2 /* an entry's coordinates count about eighths of a step */

/* Just under a half: a coordinate that barely rounds up never pays for its bits. */
#define ROUNDING 0.45F

/* The smallest size in the last class. */
#define LARGEST_CLASS_SIZE 192

static float prices[FSC_CERTAIN >> PRICE_SHIFT];

/* Two classes to an octave: 0, 1, 2, 3, 4-5, 6-7, 8-11, ... */
static guint8 classes[LARGEST_CLASS_SIZE + 1];

static void
fill_tables (void)
{
  static gsize filled;

  if (!g_once_init_enter (&filled))
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (prices); i++)
    prices[i] = -log2 ((i + 0.5) * (1 << PRICE_SHIFT) / FSC_CERTAIN);
  for (int size = 1; size <= LARGEST_CLASS_SIZE; size++)
    {
      int octave = g_bit_storage (size) - 1;

      classes[size] = size == 1 ? 1 : 2 * octave + (size >> (octave - 1) & 1);
    }
  g_once_init_leave (&filled, TRUE);
}

FSC_INLINE float
price_bit (const FscModel *model, int bit)
{
  return prices[(bit ? model->one : FSC_CERTAIN - model->one) >> PRICE_SHIFT];
}

FSC_INLINE int
classify (int size)
{
  return classes[MIN (size, LARGEST_CLASS_SIZE)];
}

FscStackSyntax *
fsc_stack_syntax_new (FscCoder *coder, const FscStackCodebook *codebook)
{
  FscStackSyntax *syntax = g_new0 (FscStackSyntax, 1);

  fill_tables ();
  syntax->coder = coder;
  syntax->codebook = codebook;
  syntax->entry_bits = codebook->size > 1 ? g_bit_storage (codebook->size - 1) : 0;
  fsc_models_init ((FscModel *)&syntax->models, sizeof syntax->models / sizeof (FscModel));
  return syntax;
}

/* The blocks to the left and above are this slice's; the others are the slice's coded last. */
int
fsc_stack_get_activity (const FscStackSyntax *syntax, int x, int y)
{
  const guint16 *above = syntax->sizes[y] + x, *here = syntax->sizes[y + 1] + x;
  const guint16 *below = syntax->sizes[y + 2] + x;

  return (4 * (here[0] + above[1]) + 2 * (above[0] + above[2] + here[1]) + here[2] + below[1] + 8)
         / 16;
}

int
fsc_stack_code_blend (FscStackSyntax *syntax, int blend)
{
  FscModel *tree = syntax->models.blend[syntax->last_blend];
  int node = 1;

  for (int bit = FSC_STACK_BLEND_BITS - 1; bit >= 0; bit--)
    node = 2 * node + fsc_coder_bit (syntax->coder, &tree[node], blend >> bit & 1);
  return syntax->last_blend = node - FSC_STACK_BLENDS;
}

float
fsc_stack_price_blend (const FscStackSyntax *syntax, int blend)
{
  float bits = 0;

  for (int node = FSC_STACK_BLENDS + blend; node > 1; node /= 2)
    bits += price_bit (&syntax->models.blend[syntax->last_blend][node / 2], node & 1);
  return bits;
}

float
fsc_stack_price_kind (const FscStackSyntax *syntax, int activity, FscStackKind kind)
{
  int class = classify (activity);
  float bits = price_bit (&syntax->models.corrected[syntax->layer][class], kind != FSC_STACK_ZERO);

  if (kind != FSC_STACK_ZERO && syntax->codebook->size > 0)
    bits += price_bit (&syntax->models.on_lattice[class], kind == FSC_STACK_LATTICE);
  return bits;
}

static void
code_entry (FscStackSyntax *syntax, int class, FscStackBlock *block)
{
  int node = 1;

  for (int bit = syntax->entry_bits - 1; bit >= 0; bit--)
    {
      FscModel *tree
          = node < FSC_STACK_LEADING_NODES ? syntax->models.leading[class] : syntax->models.entry;

      node = 2 * node + fsc_coder_bit (syntax->coder, &tree[node], block->entry >> bit & 1);
    }
  block->entry = MIN (node - (1 << syntax->entry_bits), syntax->codebook->size - 1);
  block->negated = fsc_coder_bit_at (syntax->coder, FSC_CERTAIN / 2, block->negated);
}

float
fsc_stack_price_entry (const FscStackSyntax *syntax, int activity, int entry)
{
  const FscModel *leading = syntax->models.leading[classify (activity)];
  float bits = 1;

  for (int node = (1 << syntax->entry_bits) + entry; node > 1; node /= 2)
    {
      const FscModel *tree = node / 2 < FSC_STACK_LEADING_NODES ? leading : syntax->models.entry;

      bits += price_bit (&tree[node / 2], node & 1);
    }
  return bits;
}

/* The context of coordinate `i`, from the activity and the coordinates to its left and above. */
FSC_INLINE int
classify_coordinate (const FscStackPoint *point, int i, int activity)
{
  int column = i % FSC_STACK_BLOCK, row = i / FSC_STACK_BLOCK;
  int left = column > 0 ? abs (point->coordinates[i - 1]) : 0;
  int above = row > 0 ? abs (point->coordinates[i - FSC_STACK_BLOCK]) : 0;
  int near = row > 0 && column > 0 ? left + above : 2 * (left + above);

  return classify (2 * near + activity / 8);
}

/* A magnitude from 1 is its exponent in unary, then the bits below its highest. */
FSC_INLINE int
code_magnitude (FscCoder *coder, FscStackPointModels *models, int class, int magnitude)
{
  int wanted = g_bit_storage (magnitude) - 1, exponent = 0;

  while (exponent < FSC_STACK_COORDINATE_BITS - 1
         && fsc_coder_bit (coder, &models->exponent[class][exponent], exponent < wanted))
    exponent++;
  if (exponent == 0)
    return 1;

  int rest = exponent - 1;
  int high = 2 + fsc_coder_bit (coder, &models->mantissa[class], magnitude >> rest & 1);

  return rest > 0 ? high << rest | (int)fsc_coder_bits (coder, rest, magnitude) : high;
}

FSC_INLINE float
price_coordinate (const FscStackPointModels *models, int i, int class, int magnitude)
{
  float bits = price_bit (&models->nonzero[i][class], magnitude > 0);
  int exponent = g_bit_storage (magnitude) - 1;

  if (magnitude == 0)
    return bits;
  for (int k = 0; k <= exponent; k++)
    bits += price_bit (&models->exponent[class][k], k < exponent);
  if (exponent > 0)
    bits += price_bit (&models->mantissa[class], magnitude >> (exponent - 1) & 1) + exponent - 1;
  return bits + 1;
}

/* Returns the sum of the magnitudes. */
static int
code_point (FscCoder *coder, FscStackPointModels *models, int activity, FscStackPoint *point)
{
  int sum = 0;

#pragma GCC unroll 16
  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    {
      int class = classify_coordinate (point, i, activity);
      int value = point->coordinates[i], magnitude = 0;

      if (fsc_coder_bit (coder, &models->nonzero[i][class], value != 0))
        magnitude = code_magnitude (coder, models, class, abs (value));
      point->coordinates[i] = magnitude > 0 && fsc_coder_bit_at (coder, FSC_CERTAIN / 2, value < 0)
                                  ? -magnitude
                                  : magnitude;
      sum += magnitude;
    }
  return sum;
}

float
fsc_stack_choose_point (const FscStackSyntax *syntax, int activity, const float *coordinates,
                        float lambda, float limit, FscStackPoint *point)
{
  const FscStackPointModels *models = &syntax->models.point;
  float total = 0;

#pragma GCC unroll 16
  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    {
      int class = classify_coordinate (point, i, activity);
      float exact = MIN (fabsf (coordinates[i]), (1 << FSC_STACK_COORDINATE_BITS) - 1);
      int magnitude = exact + ROUNDING;
      float miss = exact - magnitude;
      float cost = miss * miss + lambda * price_coordinate (models, i, class, magnitude);

      if (miss < 0)
        {
          float lower = (miss + 1) * (miss + 1)
                        + lambda * price_coordinate (models, i, class, magnitude - 1);

          magnitude -= lower < cost;
          cost = MIN (cost, lower);
        }
      point->coordinates[i] = coordinates[i] < 0 ? -magnitude : magnitude;
      total += cost;
      if (total > limit)
        break;
    }
  return total;
}

static int
measure_entry (const FscStackVector *entry)
{
  int sum = 0;

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    sum += abs (entry->values[i]);
  return sum / ENTRY_UNITS_PER_SIZE;
}

void
fsc_stack_code_block (FscStackSyntax *syntax, int x, int y, FscStackBlock *block)
{
  int activity = fsc_stack_get_activity (syntax, x, y), class = classify (activity), size = 0;

  if (!fsc_coder_bit (syntax->coder, &syntax->models.corrected[syntax->layer][class],
                      block->kind != FSC_STACK_ZERO))
    block->kind = FSC_STACK_ZERO;
  else if (syntax->codebook->size == 0
           || fsc_coder_bit (syntax->coder, &syntax->models.on_lattice[class],
                             block->kind == FSC_STACK_LATTICE))
    {
      block->kind = FSC_STACK_LATTICE;
      size = SIZE_UNIT * code_point (syntax->coder, &syntax->models.point, activity, &block->point);
    }
  else
    {
      block->kind = FSC_STACK_ENTRY;
      code_entry (syntax, class, block);
      size = measure_entry (&syntax->codebook->points[block->entry]);
    }
  syntax->sizes[y + 1][x + 1] = MIN (size, G_MAXUINT16);
}

static FscStackPoint
get_point (const FscStackCodebook *codebook, int entry)
{
  FscStackPoint point;

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    point.coordinates[i] = codebook->points[entry].values[i];
  return point;
}

void
fsc_stack_code_codebook (FscCoder *coder, FscStackCodebook *codebook)
{
  FscStackPointModels models;

  fill_tables ();
  codebook->size = fsc_coder_uniform (coder, FSC_STACK_MAX_ENTRIES + 1, codebook->size);
  if (codebook->size == 0)
    return;
  codebook->step_code = fsc_coder_uniform (coder, FSC_STACK_STEP_CODES, codebook->step_code);
  fsc_models_init ((FscModel *)&models, sizeof models / sizeof (FscModel));
  for (int entry = 0; entry < codebook->size; entry++)
    {
      FscStackPoint point = get_point (codebook, entry);

      code_point (coder, &models, 0, &point);
      for (int i = 0; i < FSC_STACK_DIMENSION; i++)
        codebook->points[entry].values[i] = fsc_stack_saturate (point.coordinates[i]);
    }
}

FscStackVector
fsc_stack_codebook_get_vector (const FscStackCodebook *codebook, int entry, gboolean negated)
{
  FscStackPoint point = get_point (codebook, entry);

  for (int i = 0; negated && i < FSC_STACK_DIMENSION; i++)
    point.coordinates[i] = -point.coordinates[i];
  return fsc_stack_point_to_vector (&point, codebook->step_code);
}
