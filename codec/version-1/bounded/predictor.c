/* The bytes of a file depend on every bit of this arithmetic, and on the order of every sum. */
#include "codec/base/strict-float.h"

#include "codec/version-1/bounded/predictor.h"

#include "codec/base/portable.h"

#define TERMS (FSC_FEATURES + 1) /* the features, and then the value to predict */
#define TARGET FSC_FEATURES
#define LANES 8
#define GROUPS (TERMS / LANES)

#define CELL_WIDTH 8 /* so many samples of a row share their weights */
#define REACH 2      /* a cell is fitted to the moments of so many cells on each side */
#define FAR_CELL_SHARE 0.5F
#define ROW_DECAY 0.875F
#define RIDGE 2.0F
#define DESCENT_STEPS 4
#define SPREAD_FLOOR 16
#define LARGEST_SQUARED_WEIGHTS 1024
#define LARGEST_DIFFERENCE 65536.0F

/* Added to every term, so that no moment decays to a denormal number. */
#define DITHER (1.0F / 1024)

/* Below this a descent has converged, and dividing would only amplify rounding. */
#define NEGLIGIBLE 1e-12F

typedef float Lanes __attribute__ ((vector_size (LANES * sizeof (float))));
typedef gint32 Integers __attribute__ ((vector_size (sizeof (Lanes))));

typedef union
{
  Lanes groups[GROUPS];
  float terms[TERMS];
} Vector;

typedef struct
{
  Vector moments[TERMS]; /* weighted sums of the products of each two terms */
  Vector weights;
} Cell;

struct FscV1Predictor
{
  Vector seen[CELL_WIDTH]; /* the samples of the open cell */
  float trusts[CELL_WIDTH];
  int seen_count;
  Cell *open; /* or NULL */
  FscV1Stencil stencil;
  Cell cells[]; /* with REACH empty ones at each end */
};

FscV1Predictor *
fsc_v1_predictor_new (const FscV1Stencil *stencil, int width)
{
  int count = fsc_divide_up (width, CELL_WIDTH) + 2 * REACH;
  FscV1Predictor *predictor
      = g_aligned_alloc0 (1, sizeof *predictor + count * sizeof (Cell), sizeof (Lanes));

  predictor->stencil = *stencil;
  for (int i = 0; i < count; i++)
    memcpy (predictor->cells[i].weights.terms, stencil->first_weights,
            sizeof stencil->first_weights);
  return predictor;
}

void
fsc_v1_predictor_free (FscV1Predictor *predictor)
{
  g_aligned_free (predictor);
}

FSC_INLINE float
dot (const Vector *a, const Vector *b)
{
  Lanes sum = a->groups[0] * b->groups[0];

  for (int g = 1; g < GROUPS; g++)
    sum += a->groups[g] * b->groups[g];
  return ((sum[0] + sum[4]) + (sum[2] + sum[6])) + ((sum[1] + sum[5]) + (sum[3] + sum[7]));
}

FSC_INLINE void
scale (Vector *to, const Vector *from, float factor)
{
  for (int g = 0; g < GROUPS; g++)
    to->groups[g] = from->groups[g] * factor;
}

/* to = a + factor * b */
FSC_INLINE void
add_scaled (Vector *to, const Vector *a, float factor, const Vector *b)
{
  for (int g = 0; g < GROUPS; g++)
    to->groups[g] = a->groups[g] + factor * b->groups[g];
}

/* product = (moments + RIDGE) * vector, over the features. */
FSC_INLINE void
multiply (Vector *product, const Vector *moments, const Vector *vector)
{
  Vector even, odd = { 0 };

  scale (&even, vector, RIDGE);
  for (int i = 0; i < TERMS; i += 2)
    {
      add_scaled (&even, &even, vector->terms[i], &moments[i]);
      add_scaled (&odd, &odd, vector->terms[i + 1], &moments[i + 1]);
    }
  add_scaled (product, &even, 1, &odd);
  product->groups[GROUPS - 1] *= (Lanes){ 1, 1, 1, 1, 1, 1, 1, 0 };
}

/* A few steps of conjugate gradients, from the mean of the weights above and to the left. */
FSC_VECTORISED static void
fit_weights (Cell *cell)
{
  Vector moments[TERMS], weights, residual, direction, image;

  for (int i = 0; i < TERMS; i++)
    for (int g = 0; g < GROUPS; g++)
      moments[i].groups[g]
          = cell[0].moments[i].groups[g]
            + (cell[-1].moments[i].groups[g] + cell[1].moments[i].groups[g])
            + (cell[-2].moments[i].groups[g] + cell[2].moments[i].groups[g]) * FAR_CELL_SHARE;
  for (int g = 0; g < GROUPS; g++)
    weights.groups[g] = (cell[0].weights.groups[g] + cell[-1].weights.groups[g]) / 2;

  multiply (&image, moments, &weights);
  add_scaled (&residual, &moments[TARGET], -1, &image);
  residual.terms[TARGET] = 0;
  direction = residual;

  float energy = dot (&residual, &residual);

  for (int step = 0; step < DESCENT_STEPS; step++)
    {
      multiply (&image, moments, &direction);

      float curvature = dot (&direction, &image);

      if (!(energy > NEGLIGIBLE && curvature > NEGLIGIBLE))
        break;

      float length = energy / curvature, energy_before = energy;

      add_scaled (&weights, &weights, length, &direction);
      add_scaled (&residual, &residual, -length, &image);
      energy = dot (&residual, &residual);
      add_scaled (&direction, &residual, energy / energy_before, &direction);
    }
  /* Where rounding has wrecked the descent, the old weights stay. */
  if (dot (&weights, &weights) < LARGEST_SQUARED_WEIGHTS)
    cell->weights = weights;
}

/* Adds the samples seen in the open cell to its moments. */
FSC_VECTORISED static void
close_cell (FscV1Predictor *predictor)
{
  Cell *cell = predictor->open;
  Vector weighted[CELL_WIDTH];

  for (int k = 0; k < CELL_WIDTH; k++)
    scale (&weighted[k], &predictor->seen[k], k < predictor->seen_count ? predictor->trusts[k] : 0);
  for (int i = 0; cell && i < TERMS; i++)
    {
      Vector sum;

      scale (&sum, &cell->moments[i], ROW_DECAY);
      for (int k = 0; k < CELL_WIDTH; k++)
        add_scaled (&sum, &sum, weighted[k].terms[i], &predictor->seen[k]);
      for (int g = 0; g < GROUPS; g++)
        cell->moments[i].groups[g] = sum.groups[g];
    }
  predictor->open = NULL;
  predictor->seen_count = 0;
}

FSC_INLINE void
gather (Integers *to, const gint32 *sample, const int *at)
{
  *to = (Integers){ sample[at[0]], sample[at[1]], sample[at[2]], sample[at[3]],
                    sample[at[4]], sample[at[5]], sample[at[6]], sample[at[7]] };
}

FSC_VECTORISED static float
weigh_features (FscV1Predictor *predictor, const gint32 *sample)
{
  Vector *seen = &predictor->seen[predictor->seen_count];

  for (int first = 0; first < TERMS; first += LANES)
    {
      Integers minuends, subtrahends;

      gather (&minuends, sample, predictor->stencil.minuends + first);
      gather (&subtrahends, sample, predictor->stencil.subtrahends + first);
      seen->groups[first / LANES] = __builtin_convertvector(minuends - subtrahends, Lanes) + DITHER;
    }
  return dot (seen, &predictor->open->weights);
}

int
fsc_v1_predictor_predict (FscV1Predictor *predictor, const gint32 *sample, int x)
{
  Cell *cell = &predictor->cells[REACH + x / CELL_WIDTH];

  if (cell != predictor->open)
    {
      close_cell (predictor);
      fit_weights (cell);
      predictor->open = cell;
    }

  float difference = weigh_features (predictor, sample);

  difference = CLAMP (difference, -LARGEST_DIFFERENCE, LARGEST_DIFFERENCE);
  return sample[-1] * FSC_PREDICTION_UNIT + (int)(difference * FSC_PREDICTION_UNIT);
}

void
fsc_v1_predictor_learn (FscV1Predictor *predictor, const gint32 *sample, int spread)
{
  float trust = (float)FSC_PREDICTION_UNIT / (spread + SPREAD_FLOOR);

  predictor->seen[predictor->seen_count].terms[TARGET] = (sample[0] - sample[-1]) + DITHER;
  predictor->trusts[predictor->seen_count++] = trust * trust;
}

void
fsc_v1_predictor_end_row (FscV1Predictor *predictor)
{
  close_cell (predictor);
}
