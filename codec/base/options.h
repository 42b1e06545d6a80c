/* What a user asks of an encoder. */
#pragma once

#include "codec/base/rect.h"

typedef enum
{
  FSC_CODEC_FRACTAL,
  FSC_CODEC_STACK,
} FscCodec;

/* Sizes count the whole file less the kept metadata. */
typedef enum
{
  FSC_TARGET_NONE,  /* about 10:1 on the bits stored; under an error bound, the smallest file */
  FSC_TARGET_BPP,   /* at most this many bits a pixel */
  FSC_TARGET_RATIO, /* at least this ratio, on the bits stored */
  FSC_TARGET_PSNR,  /* at least this many dB, over all frames */
  FSC_TARGET_BYTES, /* at most this many bytes */
  FSC_TARGET_ERROR, /* at most this mean squared error */
  FSC_TARGET_STEP,  /* this quantiser step, in stored values */
} FscTargetKind;

typedef struct
{
  FscTargetKind kind;
  double value;
} FscTarget;

typedef enum
{
  FSC_PRESET_NONE,  /* the quadtree, with splits chosen by rate and distortion */
  FSC_PRESET_PAPER, /* Haque: fixed ranges, overlapping domains, full search, classic form */
  FSC_PRESET_CMU,   /* the same with domains that tile the image */
} FscPreset;

typedef enum
{
  FSC_EFFORT_NORMAL,
  FSC_EFFORT_FAST,
  FSC_EFFORT_EXHAUSTIVE,
} FscEffort;

#define FSC_MAX_WINDOWS 8

/* A display window, in rescaled values. */
typedef struct
{
  double centre, width;
} FscGreyWindow;

/* All zero is the default Fractal mode. */
typedef struct
{
  FscTarget target; /* the presets have one quality, and take only FSC_TARGET_NONE */
  gboolean detail;
  gboolean without_maps; /* to measure what the maps give */
  gboolean bounded;      /* no pixel further than max_error from the original */
  int max_error;
  FscRect protect; /* kept exact; empty for none */
  FscEffort effort;
  FscPreset preset;
  int range, domain, step; /* of a preset, in pixels; 0 takes its own */
  FscCodec codec;
  gboolean strip_metadata;
  int batch_key;      /* by which a batch knows the series of a file; 0 for none */
  gboolean fall_back; /* go on with the CPU, with a notice, where the device fails */

  /* No pixel moves by more than max_grey_error of 255 displayed levels in any of the windows, or
   * without any in the frame's own. max_error is then the bound outside them. */
  gboolean grey_bounded;
  int max_grey_error;
  int n_windows;
  FscGreyWindow windows[FSC_MAX_WINDOWS];
} FscEncodeOptions;
