/* The choices of the encode panel, and the encoder's options that follow from them. */
#pragma once

#include "codec/file/encode.h"

G_BEGIN_DECLS

typedef enum
{
  FSC_METHOD_QUADTREE,
  FSC_METHOD_PAPER,
  FSC_METHOD_CMU,
  FSC_METHOD_STACK,
} FscMethod;

typedef enum
{
  FSC_MODE_FRACTAL,
  FSC_MODE_DETAIL,
  FSC_MODE_BOUNDED,
} FscMode;

/* Each method reads only the choices that apply to it. */
typedef struct
{
  FscMethod method;
  FscMode mode;
  double ratio;
  int max_error;
  FscEffort effort;
  int range, step, domain_ranges; /* of the presets; the last is the domain's side in ranges */
  FscRect protect;
} FscRecipe;

gboolean fsc_recipe_is_preset (const FscRecipe *recipe);
gboolean fsc_recipe_is_bounded (const FscRecipe *recipe);

/* The one quality control, from 0 for the smallest file to 1 for the most faithful. It stands for
 * the error bound where there is one, and else for the ratio. */
double fsc_recipe_get_quality (const FscRecipe *recipe);
void fsc_recipe_set_quality (FscRecipe *recipe, double quality);

/* Such as "10:1" or "Within 2 HU". */
char *fsc_recipe_describe_quality (const FscRecipe *recipe, const FscMeta *meta);

/* What published guidance says against it, or NULL. */
char *fsc_recipe_warn (const FscRecipe *recipe, const FscMeta *meta);

FscEncodeOptions fsc_recipe_to_options (const FscRecipe *recipe);

G_END_DECLS
