#include "codec/stack/lattice.h"

#include "codec/stack/pixel.h"

#include <math.h>

#define STEP_BITS 4  /* steps count 16ths of a working value */
#define BASIS_BITS 7 /* the patterns below are 128 long */

/* Keeps the sums of both passes within 31 bits: a column of BASIS has magnitudes that add to 247.
 */
#define LARGEST_PRODUCT (1 << 21)

static const int BASIS[FSC_STACK_BLOCK][FSC_STACK_BLOCK]
    = { { 64, 64, 64, 64 }, { 83, 36, -36, -83 }, { 64, -64, -64, 64 }, { 36, -83, 83, -36 } };

static int
get_whole_step (int code)
{
  return (16 + code % 16) << (code / 16);
}

double
fsc_stack_step_from_code (int code)
{
  return get_whole_step (code) / (double)(1 << STEP_BITS);
}

int
fsc_stack_step_to_code (double step)
{
  int octave;
  double fraction = frexp (CLAMP (step, 1, G_MAXINT), &octave);

  return MIN (16 * (octave - 2) + (int)lround (32 * fraction), FSC_STACK_STEP_CODES - 1);
}

/* Sums the patterns down each column, and transposes. */
FSC_INLINE void
synthesise_columns (const int *in, int shift, int *out)
{
  for (int column = 0; column < FSC_STACK_BLOCK; column++)
    for (int i = 0; i < FSC_STACK_BLOCK; i++)
      {
        int sum = 1 << (shift - 1);

        for (int k = 0; k < FSC_STACK_BLOCK; k++)
          sum += BASIS[k][i] * in[k * FSC_STACK_BLOCK + column];
        out[column * FSC_STACK_BLOCK + i] = sum >> shift;
      }
}

FSC_VECTORISED FscStackVector
fsc_stack_point_to_vector (const FscStackPoint *point, int step_code)
{
  int step = get_whole_step (step_code), limit = LARGEST_PRODUCT / step;
  int values[FSC_STACK_DIMENSION], turned[FSC_STACK_DIMENSION];
  FscStackVector vector;

  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    values[i] = fsc_clamp (point->coordinates[i], -limit, limit) * step;
  synthesise_columns (values, BASIS_BITS, turned);
  synthesise_columns (turned, BASIS_BITS + STEP_BITS, values);
  for (int i = 0; i < FSC_STACK_DIMENSION; i++)
    vector.values[i] = fsc_stack_saturate (values[i]);
  return vector;
}

/* The exact inverse of synthesise_columns (): the patterns are orthogonal, but the odd ones are a
 * little short. */
FSC_INLINE void
analyse_columns (const float *in, float *out)
{
  for (int k = 0; k < FSC_STACK_BLOCK; k++)
    {
      int energy = 2 * (BASIS[k][0] * BASIS[k][0] + BASIS[k][1] * BASIS[k][1]);

      for (int column = 0; column < FSC_STACK_BLOCK; column++)
        {
          float sum = 0;

          for (int i = 0; i < FSC_STACK_BLOCK; i++)
            sum += BASIS[k][i] * in[i * FSC_STACK_BLOCK + column];
          out[column * FSC_STACK_BLOCK + k] = sum * ((float)(1 << BASIS_BITS) / energy);
        }
    }
}

void
fsc_stack_transform (const float values[FSC_STACK_DIMENSION],
                     float coordinates[FSC_STACK_DIMENSION])
{
  float turned[FSC_STACK_DIMENSION];

  analyse_columns (values, turned);
  analyse_columns (turned, coordinates);
}
