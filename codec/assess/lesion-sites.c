/* A site's surroundings are three by three cells of the lesion's size. They are uniform where the
 * cells' means differ no more than the lesion or the noise would make them, and where the noise
 * within the cells is not far above that of the frame's quieter sites. */
#include "codec/assess/lesion-sites.h"

#include "codec/analysis/body.h"
#include "codec/analysis/rescale.h"

#include <math.h>

#define DEFAULT_MM 4
#define DEFAULT_HU 20
#define DEFAULT_WINDOW_SHARE 0.05

/* Random places tried in all frames together, and at least in each. */
#define TRIES 20000
#define LEAST_TRIES 1500
/* In deviations of a pixel: how far the means of nine cells of correlated noise lie apart. */
#define NOISE_SPREAD 0.75
/* Of the lower quartile of the frame's sites. */
#define MOST_NOISE 1.5
/* The rescale's slope is taken over this many samples each way, which evens out a Modality LUT. */
#define SLOPE_BASE 8

typedef struct
{
  FscLesionSite site;
  double noise;
} Candidate;

typedef struct
{
  const FscExcerpt *excerpt;
  const FscLesionOptions *options;
  const FscDisplay *display;
  GArray **candidates; /* for each frame, in random order */
} SiteSearch;

static double
get_slope (const FscMeta *meta, double sample)
{
  return (fsc_meta_rescale_sample (meta, sample + SLOPE_BASE)
          - fsc_meta_rescale_sample (meta, sample - SLOPE_BASE))
         / (2 * SLOPE_BASE);
}

static gboolean
has_spacing (const FscMeta *meta)
{
  return fsc_meta_or_default (meta)->geometry.spacing_kind >= FSC_SPACING_DETECTOR;
}

FscLesionOptions
fsc_lesion_options_default (const FscMeta *meta, const FscDisplay *display)
{
  double step = fabs (get_slope (meta, SLOPE_BASE));
  double contrast = DEFAULT_WINDOW_SHARE * display->window.width;

  if (g_str_equal (fsc_rescale_get_units (meta), "HU"))
    contrast = DEFAULT_HU;
  else if (step > 0)
    contrast = step * MAX (round (contrast / step), 2);
  return (FscLesionOptions){ DEFAULT_MM, contrast, .seed = 1 };
}

char *
fsc_lesion_options_describe (const FscLesionOptions *options, const FscMeta *meta)
{
  return g_strdup_printf ("%g %s, %.4g %s", options->diameter_mm,
                          has_spacing (meta) ? "mm" : "pixels", options->contrast,
                          fsc_rescale_get_units (meta));
}

/* Sets the site's contrast and its noise, or returns FALSE where it is no place for a lesion. */
static gboolean
examine (Candidate *candidate, const FscImage *image, const guint8 *body, const guint8 *levels,
         double contrast)
{
  FscLesionSite *site = &candidate->site;
  const FscShape *shape = &image->shape;
  int cell_width = (2 * site->reach_x + 1) / 3, cell_height = (2 * site->reach_y + 1) / 3;
  const gint32 *plane = fsc_image_get_plane (image, shape->channels / 2);
  double count = (double)cell_width * cell_height;
  double least = INFINITY, most = -INFINITY, mean = 0, variance = 0;

  for (int cell = 0; cell < 9; cell++)
    {
      int left = site->x - site->reach_x + cell % 3 * cell_width;
      int top = site->y - site->reach_y + cell / 3 * cell_height;
      double sum = 0, squares = 0;

      for (gsize y = top; y < (gsize)top + cell_height; y++)
        for (gsize i = y * shape->width + left, end = i + cell_width; i < end; i++)
          {
            double sample = plane[i];

            if (!body[i])
              return FALSE;
            sum += sample;
            squares += sample * sample;
          }
      least = MIN (least, sum / count);
      most = MAX (most, sum / count);
      mean += sum / count / 9;
      variance += (squares - sum * sum / count) / count / 9;
    }

  double samples = round (contrast / get_slope (image->meta, mean));

  if (samples == 0 || !(mean + samples >= shape->lowest && mean + samples <= shape->highest))
    return FALSE;

  int before = levels[lround (mean) - shape->lowest];
  int after = levels[lround (mean + samples) - shape->lowest];

  site->contrast = samples;
  candidate->noise = sqrt (MAX (variance, 0));
  return MIN (before, after) > 0 && MAX (before, after) < G_MAXUINT8
         && most - least <= MAX (fabs (samples), NOISE_SPREAD * candidate->noise);
}

/* Whether no pixel of the disc would be clipped or turn into padding. */
static gboolean
has_headroom (const FscLesionSite *site, const FscImage *image)
{
  const FscShape *shape = &image->shape;

  for (int channel = 0; channel < shape->channels; channel++)
    for (int y = site->y - (int)site->radius_y; y <= site->y + site->radius_y; y++)
      for (int x = site->x - (int)site->radius_x; x <= site->x + site->radius_x; x++)
        {
          int sample = fsc_image_get_plane (image, channel)[y * shape->width + x] + site->contrast;

          if (sample < shape->lowest || sample > shape->highest
              || fsc_padding_contains (&image->padding, sample))
            return FALSE;
        }
  return TRUE;
}

static int
compare_noise (gconstpointer first, gconstpointer second)
{
  const Candidate *a = first, *b = second;

  return (a->noise > b->noise) - (a->noise < b->noise);
}

static void
drop_textured (GArray *candidates)
{
  g_autoptr (GArray) sorted = g_array_copy (candidates);
  guint kept = 0;

  g_array_sort (sorted, compare_noise);
  for (guint i = 0; i < sorted->len; i++)
    {
      Candidate candidate = g_array_index (candidates, Candidate, i);
      double quartile = g_array_index (sorted, Candidate, sorted->len / 4).noise;

      if (candidate.noise <= MAX (MOST_NOISE * quartile, abs (candidate.site.contrast) / 2.0))
        g_array_index (candidates, Candidate, kept++) = candidate;
    }
  g_array_set_size (candidates, kept);
}

static void
find_candidates (int frame, gpointer data)
{
  const SiteSearch *search = data;
  const FscImage *image = search->excerpt->images[frame];
  const FscShape *shape = &image->shape;
  const FscGeometry *geometry = &fsc_meta_or_default (image->meta)->geometry;
  double radius = search->options->diameter_mm / 2;
  FscLesionSite site = {
    .frame = frame,
    .radius_x = has_spacing (image->meta) ? radius / geometry->spacing_x : radius,
    .radius_y = has_spacing (image->meta) ? radius / geometry->spacing_y : radius,
  };
  GArray *candidates = search->candidates[frame] = g_array_new (FALSE, FALSE, sizeof (Candidate));

  /* A cell is the least odd square that holds the disc, and has at least three pixels a side. */
  site.reach_x = 3 * (int)CLAMP (site.radius_x, 1, shape->width) + 1;
  site.reach_y = 3 * (int)CLAMP (site.radius_y, 1, shape->height) + 1;
  if (2 * site.reach_x >= shape->width || 2 * site.reach_y >= shape->height)
    return;

  g_autofree guint8 *body = fsc_body_find (image);
  g_autofree guint8 *levels = fsc_display_make_table (search->display, shape, image->meta);
  g_autoptr (GRand) random
      = g_rand_new_with_seed_array ((guint32[]){ search->options->seed, frame }, 2);
  /* More tries than there are pixels for each cell would find nothing new. */
  double distinct = 16.0 * fsc_shape_get_area (shape) / site.reach_x / site.reach_y;

  for (int i = MIN (MAX (TRIES / search->excerpt->count, LEAST_TRIES), distinct); i > 0; i--)
    {
      Candidate candidate = { site };

      candidate.site.x = g_rand_int_range (random, site.reach_x, shape->width - site.reach_x);
      candidate.site.y = g_rand_int_range (random, site.reach_y, shape->height - site.reach_y);
      if (examine (&candidate, image, body, levels, search->options->contrast)
          && has_headroom (&candidate.site, image))
        g_array_append_val (candidates, candidate);
    }
  drop_textured (candidates);
}

static gboolean
is_clear_of (const FscLesionSite *site, const GArray *sites)
{
  for (guint i = 0; i < sites->len; i++)
    {
      const FscLesionSite *other = &g_array_index (sites, FscLesionSite, i);

      if (abs (other->frame - site->frame) < FSC_EXCERPT_RUN
          && abs (other->x - site->x) <= other->reach_x + site->reach_x
          && abs (other->y - site->y) <= other->reach_y + site->reach_y)
        return FALSE;
    }
  return TRUE;
}

/* Moves the next of `candidates` that fits to `sites`; FALSE where none is left. */
static gboolean
take_site (GArray *sites, GArray *candidates)
{
  while (candidates->len > 0 && sites->len < FSC_MOST_LESIONS)
    {
      FscLesionSite site = g_array_index (candidates, Candidate, candidates->len - 1).site;

      g_array_set_size (candidates, candidates->len - 1);
      if (is_clear_of (&site, sites))
        {
          g_array_append_val (sites, site);
          return TRUE;
        }
    }
  return FALSE;
}

static int
compare_frames (gconstpointer first, gconstpointer second)
{
  return ((const FscLesionSite *)first)->frame - ((const FscLesionSite *)second)->frame;
}

GArray *
fsc_lesion_sites_find (const FscExcerpt *excerpt, const FscLesionOptions *options,
                       const FscDisplay *display, FscContext *context)
{
  g_autofree GArray **candidates = g_new0 (GArray *, excerpt->count);
  g_autofree int *order = g_new0 (int, excerpt->count);
  g_autoptr (GRand) random = g_rand_new_with_seed (options->seed);
  GArray *sites = g_array_new (FALSE, FALSE, sizeof (FscLesionSite));
  SiteSearch search = { excerpt, options, display, candidates };

  fsc_context_for_each (context, excerpt->count, find_candidates, &search);

  /* The frames take turns in a shuffled order, since the last round serves only some. */
  for (int i = 0; i < excerpt->count; i++)
    {
      int place = g_rand_int_range (random, 0, i + 1);

      order[i] = order[place];
      order[place] = i;
    }
  for (gboolean took = TRUE; took;)
    {
      took = FALSE;
      for (int i = 0; i < excerpt->count; i++)
        took |= take_site (sites, candidates[order[i]]);
    }
  for (int frame = 0; frame < excerpt->count; frame++)
    g_array_unref (candidates[frame]);
  g_array_sort (sites, compare_frames);
  return sites;
}
