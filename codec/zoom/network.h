/* A small network that says what interpolation misses of one cell, for host code and kernels alike.
 *
 * It is a bank of linear filters over the pixels around the cell and over the detail that the maps
 * offer. Two hidden layers see only how strongly each filter responds, and how sharp and noisy the
 * neighbourhood is, and give each filter a gain. So the result follows the image's brightness,
 * contrast and polarity exactly, and is nothing where the image is flat. */
#pragma once

#include "codec/zoom/doubling-buffers.h"

#include <math.h>
#include <string.h>

G_BEGIN_DECLS

#define FSC_PATCH_RADIUS 3
#define FSC_PATCH_SIDE (2 * FSC_PATCH_RADIUS + 1)
#define FSC_PATCH_AREA (FSC_PATCH_SIDE * FSC_PATCH_SIDE)

#define FSC_NETWORK_SIGNALS (FSC_PATCH_AREA + 2 * FSC_PARTS)
#define FSC_NETWORK_FILTERS 48
#define FSC_NETWORK_HIDDEN 32

/* What the hidden layers see is bounded, and so are the gains, however unlike the training images
 * a patch is. A filter's strength tends to the first limit, in units of the patch's contrast. */
#define FSC_STRENGTH_LIMIT 8.0F
#define FSC_SPECTRUM_LIMIT 32.0F

typedef struct
{
  /* The patch less its middle; the detail from the best domains; that from the others. */
  float signals[FSC_NETWORK_SIGNALS];
  float spectrum[FSC_BANDS]; /* logarithms of the bands' strengths over `contrast` */
  float contrast;            /* of the patch; above 0 */
} FscNetworkInput;

/* The outputs of a layer are summed so many at a time, which the host does as one vector. */
#define FSC_LANES 8
#define FSC_FILTER_VECTORS (FSC_NETWORK_FILTERS / FSC_LANES)
#define FSC_HIDDEN_VECTORS (FSC_NETWORK_HIDDEN / FSC_LANES)

typedef struct __attribute__ ((aligned (32)))
{
  float lanes[FSC_LANES];
} FscLanes;

/* A matrix has a row for each input, and where it has one more, that is the bias. */
typedef struct
{
  FscLanes filters[FSC_NETWORK_SIGNALS * FSC_FILTER_VECTORS];
  FscLanes first[(FSC_NETWORK_FILTERS + FSC_BANDS + 1) * FSC_HIDDEN_VECTORS];
  FscLanes second[(FSC_NETWORK_HIDDEN + 1) * FSC_HIDDEN_VECTORS];
  FscLanes gains[(FSC_NETWORK_HIDDEN + 1) * FSC_FILTER_VECTORS];
  FscDetail details[FSC_NETWORK_FILTERS];
} FscNetwork;

/* The network that doubles level `depth`, or NULL. */
const FscNetwork *fsc_network_for_level (int depth);

/* Every back end adds the products in this order, and so gets the same bits. */
FSC_INLINE void
fsc_network_multiply (const float *inputs, int count, const FscLanes *matrix, int vectors,
                      float *outputs)
{
#ifdef __CUDA_ARCH__
  FscLanes sums[FSC_FILTER_VECTORS] = {};

#pragma unroll 3
  for (int i = 0; i < count; i++)
#pragma unroll
    for (int k = 0; k < vectors; k++)
      {
        FscLanes weights = matrix[i * vectors + k];

        for (int lane = 0; lane < FSC_LANES; lane++)
          sums[k].lanes[lane] += fsc_times (inputs[i], weights.lanes[lane]);
      }
  for (int k = 0; k < vectors * FSC_LANES; k++)
    outputs[k] = sums[k / FSC_LANES].lanes[k % FSC_LANES];
#else
  typedef float Lanes __attribute__ ((vector_size (sizeof (FscLanes)), may_alias));
  Lanes sums[FSC_FILTER_VECTORS] = { { 0 } };

  for (int i = 0; i < count; i++)
    {
      FSC_UNROLL_ON_HOST
      for (int k = 0; k < vectors; k++)
        sums[k] += inputs[i] * *(const Lanes *)&matrix[i * vectors + k];
    }
  memcpy (outputs, sums, vectors * sizeof *sums);
#endif
}

/* Rectifies a hidden layer, and appends the input that the next one's bias multiplies. */
FSC_INLINE void
fsc_network_rectify (float *hidden)
{
  for (int i = 0; i < FSC_NETWORK_HIDDEN; i++)
    hidden[i] = hidden[i] > 0 ? hidden[i] : 0;
  hidden[FSC_NETWORK_HIDDEN] = 1;
}

FSC_INLINE FscDetail
fsc_network_run (const FscNetwork *network, const FscNetworkInput *input)
{
  float responses[FSC_NETWORK_FILTERS], gains[FSC_NETWORK_FILTERS];
  float strengths[FSC_NETWORK_FILTERS + FSC_BANDS + 1];
  float first[FSC_NETWORK_HIDDEN + 1], second[FSC_NETWORK_HIDDEN + 1];
  FscDetail sums[2] = { { { 0 } }, { { 0 } } };

  fsc_network_multiply (input->signals, FSC_NETWORK_SIGNALS, network->filters, FSC_FILTER_VECTORS,
                        responses);
  for (int i = 0; i < FSC_NETWORK_FILTERS; i++)
    strengths[i] = fabsf (responses[i])
                   / (input->contrast + fsc_times (fabsf (responses[i]), 1 / FSC_STRENGTH_LIMIT));
  for (int i = 0; i < FSC_BANDS; i++)
    strengths[FSC_NETWORK_FILTERS + i] = input->spectrum[i];
  strengths[FSC_NETWORK_FILTERS + FSC_BANDS] = 1;

  fsc_network_multiply (strengths, FSC_NETWORK_FILTERS + FSC_BANDS + 1, network->first,
                        FSC_HIDDEN_VECTORS, first);
  fsc_network_rectify (first);
  fsc_network_multiply (first, FSC_NETWORK_HIDDEN + 1, network->second, FSC_HIDDEN_VECTORS, second);
  fsc_network_rectify (second);
  fsc_network_multiply (second, FSC_NETWORK_HIDDEN + 1, network->gains, FSC_FILTER_VECTORS, gains);

  for (int i = 0; i < FSC_NETWORK_FILTERS; i += 2)
    for (int k = 0; k < 2; k++)
      fsc_detail_add (&sums[k], fsc_times (gains[i + k], responses[i + k]),
                      network->details[i + k]);
  fsc_detail_add (&sums[0], 1, sums[1]);
  return sums[0];
}

G_END_DECLS
