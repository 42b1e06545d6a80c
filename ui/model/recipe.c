#include "ui/model/recipe.h"

#include "codec/file/guidance.h"
#include "ui/model/amount.h"

#include <math.h>

/* The stops of the quality control, from the smallest file. */
static const double ratios[] = { 100, 80, 60, 50, 40, 30, 25, 20, 15, 12, 10, 8, 7, 6, 5, 4, 3, 2 };
static const double bounds[] = { 64, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1, 0 };

typedef struct
{
  const double *values;
  int last;
} Stops;

gboolean
fsc_recipe_is_preset (const FscRecipe *recipe)
{
  return recipe->method == FSC_METHOD_PAPER || recipe->method == FSC_METHOD_CMU;
}

gboolean
fsc_recipe_is_bounded (const FscRecipe *recipe)
{
  return recipe->method == FSC_METHOD_QUADTREE && recipe->mode == FSC_MODE_BOUNDED;
}

static Stops
get_stops (const FscRecipe *recipe)
{
  if (fsc_recipe_is_bounded (recipe))
    return (Stops){ bounds, G_N_ELEMENTS (bounds) - 1 };
  return (Stops){ ratios, G_N_ELEMENTS (ratios) - 1 };
}

double
fsc_recipe_get_quality (const FscRecipe *recipe)
{
  Stops stops = get_stops (recipe);
  double value = fsc_recipe_is_bounded (recipe) ? recipe->max_error : recipe->ratio;
  int stop = 0;

  while (stop < stops.last && stops.values[stop] > value)
    stop++;
  return (double)stop / stops.last;
}

void
fsc_recipe_set_quality (FscRecipe *recipe, double quality)
{
  Stops stops = get_stops (recipe);
  double value = stops.values[lround (CLAMP (quality, 0, 1) * stops.last)];

  if (fsc_recipe_is_bounded (recipe))
    recipe->max_error = value;
  else
    recipe->ratio = value;
}

char *
fsc_recipe_describe_quality (const FscRecipe *recipe, const FscMeta *meta)
{
  if (fsc_recipe_is_preset (recipe))
    return g_strdup ("Set by the preset");
  if (!fsc_recipe_is_bounded (recipe))
    return g_strdup_printf ("%g:1", recipe->ratio);
  if (recipe->max_error == 0)
    return g_strdup ("Lossless");

  g_autofree char *bound = fsc_amount_describe (meta, recipe->max_error);

  return g_strconcat ("Within ", bound, NULL);
}

char *
fsc_recipe_warn (const FscRecipe *recipe, const FscMeta *meta)
{
  gboolean bounded = fsc_recipe_is_bounded (recipe);

  if (bounded && recipe->max_error == 0)
    return NULL;
  /* Where only the encode can tell the ratio, warn of what holds at any. */
  return fsc_guidance_warn (meta, bounded || fsc_recipe_is_preset (recipe) ? 1 : recipe->ratio);
}

FscEncodeOptions
fsc_recipe_to_options (const FscRecipe *recipe)
{
  FscEncodeOptions options = { .fall_back = TRUE };
  FscEncodeOptions *settings = &options;

  if (!fsc_recipe_is_preset (recipe) && !fsc_recipe_is_bounded (recipe))
    options.target = (FscTarget){ FSC_TARGET_RATIO, recipe->ratio };
  /* A method that cannot protect a region must refuse, and not pass over it. */
  settings->protect = recipe->protect;
  if (recipe->method != FSC_METHOD_STACK)
    settings->effort = recipe->effort;
  switch (recipe->method)
    {
    case FSC_METHOD_QUADTREE:
      settings->detail = recipe->mode == FSC_MODE_DETAIL;
      settings->bounded = recipe->mode == FSC_MODE_BOUNDED;
      settings->max_error = settings->bounded ? recipe->max_error : 0;
      break;
    case FSC_METHOD_PAPER:
      settings->preset = FSC_PRESET_PAPER;
      settings->range = recipe->range;
      settings->step = recipe->step;
      break;
    case FSC_METHOD_CMU:
      settings->preset = FSC_PRESET_CMU;
      settings->range = recipe->range;
      settings->domain = recipe->range * recipe->domain_ranges;
      break;
    case FSC_METHOD_STACK:
      options.codec = FSC_CODEC_STACK;
      break;
    }
  return options;
}
