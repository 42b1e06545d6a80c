#include "ui/demonstration/demonstration.h"

#include "codec/base/limits.h"
#include "codec/file/encode.h"
#include "codec/fractal/player.h"
#include "ui/demonstration/dive.h"
#include "ui/demonstration/fern.h"
#include "ui/demonstration/slide.h"

#include <math.h>

#define RANGE FSC_DEMONSTRATION_RANGE
#define DOMAIN_SIDE (2 * RANGE)

/* The longer side of the image that is coded. */
#define CODED_SIDE 768

#define MOST_FLYING 500
#define THUMBNAIL_SHRINK 3

/* The zoom looks for detail within this many ranges of its target. */
#define TARGET_RADIUS 2

const int fsc_demonstration_steps[FSC_DEMONSTRATION_STEPS] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 32 };

static FscImage *
render_for_screen (const FscImage *image, const FscDisplay *display, GError **error)
{
  FscDisplay bare = *display;

  /* An overlay plane may name the patient. */
  bare.hide_overlays = TRUE;

  FscImage *shown = fsc_display_render (&bare, image, error);

  if (!shown)
    return NULL;
  shown->shape.highest = G_MAXUINT16;
  for (gsize i = 0; i < fsc_shape_get_n_samples (&shown->shape); i++)
    shown->samples[i] *= FSC_DEMONSTRATION_GREY_LEVEL;
  return shown;
}

static FscView
choose_coded_view (const FscShape *shape)
{
  double scale = fmin ((double)CODED_SIDE / MAX (shape->width, shape->height), FSC_MAX_SCALE);
  int width = DOMAIN_SIDE * MAX ((int)lround (shape->width * scale / DOMAIN_SIDE), 2);
  int height = DOMAIN_SIDE * MAX ((int)lround (shape->height * scale / DOMAIN_SIDE), 2);

  return (FscView){ (shape->width - width / scale) / 2, (shape->height - height / scale) / 2, scale,
                    width, height };
}

/* The whole pool is searched: a fast search keeps the domains of most contrast, whose maps contract
 * so strongly that the decode is over in four steps. */
static FscCode *
encode (FscImage *image, FscContext *context, const FscProgress *progress, GError **error)
{
  FscEncodeOptions options = {
    .preset = FSC_PRESET_PAPER,

    .range = RANGE,
    .domain = DOMAIN_SIDE,
    .step = RANGE / 2,
  };
  g_autoptr (FscSeries) series = fsc_series_new_from_images (&image, 1);
  g_autoptr (FscArchive) archive = NULL;
  g_autoptr (FscReport) report
      = fsc_series_encode_to_archive (series, &options, context, &archive, progress, error);

  return report ? fsc_archive_read_code (archive, 0, error) : NULL;
}

static double
measure_deviation (const FscImage *image, const FscRect *range)
{
  double sum = 0, squares = 0, count = range->width * range->height;

  for (int y = range->y; y < range->y + range->height; y++)
    for (int x = range->x; x < range->x + range->width; x++)
      {
        double value
            = (double)image->samples[y * image->shape.width + x] / FSC_DEMONSTRATION_GREY_LEVEL;

        sum += value;
        squares += value * value;
      }
  return sqrt (fmax (squares / count - pow (sum / count, 2), 0));
}

static int
compare_falling (gconstpointer a, gconstpointer b)
{
  return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static void
list_maps (FscDemonstration *self, const FscCode *code, const FscImage *image)
{
  int count = self->columns * self->rows;
  g_autofree double *deviations = g_new (double, count);

  self->maps = g_new0 (FscDemonstrationMap, count);
  for (int i = 0; i < count; i++)
    {
      FscDemonstrationMap *map = &self->maps[i];

      map->block = fsc_code_find_block (code, i % self->columns * RANGE, i / self->columns * RANGE);
      deviations[i] = map->deviation = measure_deviation (image, &map->block.range);
    }
  qsort (deviations, count, sizeof *deviations, compare_falling);
  self->least_flying_deviation = count > MOST_FLYING ? deviations[MOST_FLYING] : 0;
}

/* A good example has an edge, keeps its polarity, is seen to turn, and lies far from its domain
 * and from the other examples. */
static double
rate_example (const FscDemonstration *self, int index, int n_chosen)
{
  const FscBlockInfo *block = &self->maps[index].block;
  gboolean mirrored = (block->isometry ^ block->isometry >> 1 ^ block->isometry >> 2) & 1;
  double flight = hypot (block->domain.x - block->range.x, block->domain.y - block->range.y);
  double rating = (self->maps[index].deviation + 1) * fmin (flight + 1, CODED_SIDE / 4.0);

  if (block->contrast <= 0 || block->isometry == 0 || mirrored != (n_chosen == 1))
    rating /= 10;
  for (int i = 0; i < n_chosen; i++)
    {
      const FscRect *other = &self->maps[self->examples[i]].block.range;

      rating
          *= fmin (hypot (other->x - block->range.x, other->y - block->range.y), CODED_SIDE / 2.0);
    }
  return block->domain.width > 0 ? rating : 0;
}

static void
choose_examples (FscDemonstration *self)
{
  for (int n = 0; n < FSC_DEMONSTRATION_EXAMPLES; n++)
    for (int i = 0; i < self->columns * self->rows; i++)
      if (rate_example (self, i, n) > rate_example (self, self->examples[n], n))
        self->examples[n] = i;
}

/* The range with the most detail around it, with a liking for the middle, which is anatomy. */
static const FscRect *
choose_target (const FscDemonstration *self)
{
  int best = self->rows / 2 * self->columns + self->columns / 2;
  double best_rating = 0;

  for (int row = TARGET_RADIUS; row < self->rows - TARGET_RADIUS; row++)
    for (int column = TARGET_RADIUS; column < self->columns - TARGET_RADIUS; column++)
      {
        double off_centre
            = hypot ((column + 0.5) / self->columns - 0.5, (row + 0.5) / self->rows - 0.5);
        double rating = 0;

        for (int y = row - TARGET_RADIUS; y <= row + TARGET_RADIUS; y++)
          for (int x = column - TARGET_RADIUS; x <= column + TARGET_RADIUS; x++)
            rating += self->maps[y * self->columns + x].deviation;
        rating *= exp (-4 * off_centre * off_centre);
        if (rating > best_rating)
          {
            best_rating = rating;
            best = row * self->columns + column;
          }
      }
  return &self->maps[best].block.range;
}

static double
measure_change (const FscImage *before, const FscImage *after)
{
  gsize count = fsc_shape_get_n_samples (&after->shape);
  gint64 sum = 0;

  for (gsize i = 0; i < count; i++)
    {
      gint64 difference = after->samples[i] - before->samples[i];

      sum += difference * difference;
    }
  return sqrt ((double)sum / count) / FSC_DEMONSTRATION_GREY_LEVEL;
}

static gboolean
run_decode (FscDecodeRun *run, FscCode *code, const FscImage *start, const FscView *view,
            FscContext *context, const FscProgress *progress, GError **error)
{
  g_autoptr (FscPlayer) player = fsc_player_new (code, start, context, error);
  g_autoptr (FscImage) last = NULL;
  FscView small
      = { 0, 0, view->scale / THUMBNAIL_SHRINK, fsc_divide_up (view->width, THUMBNAIL_SHRINK),
          fsc_divide_up (view->height, THUMBNAIL_SHRINK) };

  run->thumbnail = player ? fsc_player_draw (player, 0, &small, NULL, error) : NULL;
  for (int i = 0, step = 0; run->thumbnail && step < FSC_DEMONSTRATION_STEPS; i++)
    {
      if (!fsc_progress_report (progress, (double)step / FSC_DEMONSTRATION_STEPS, error))
        return FALSE;
      if (i == fsc_demonstration_steps[step])
        {
          run->steps[step] = fsc_player_draw (player, i, view, NULL, error);
          if (!run->steps[step++])
            return FALSE;
        }
      if (i > FSC_DEMONSTRATION_PLOTTED)
        continue;

      g_autoptr (FscImage) before = g_steal_pointer (&last);

      last = fsc_player_get_image (player, i, NULL, error);
      if (!last)
        return FALSE;
      if (before)
        run->changes[i - 1] = measure_change (before, last);
    }
  return run->thumbnail != NULL;
}

static gboolean
draw_iterations (FscDemonstration *self, FscCode *code, const FscImage *coded, int height,
                 FscContext *context, const FscProgress *progress, GError **error)
{
  static const char *const names[] = { "Noise", "Checkerboard", "A fern" };
  const FscShape *shape = &coded->shape;
  double scale = fmin (1, (double)FSC_SLIDE_LARGE_PANE * height / FSC_SLIDE_HEIGHT / CODED_SIDE);
  FscView view = { 0, 0, scale, ceil (shape->width * scale), ceil (shape->height * scale) };
  g_autoptr (FscPlayer) player = fsc_player_new (code, coded, context, error);

  if (player)
    self->image = fsc_player_draw (player, 0, &view, NULL, error);
  if (self->image)
    self->collage = fsc_player_draw (player, 1, &view, NULL, error);
  if (!self->collage)
    return FALSE;

  g_autoptr (FscImage) noise = fsc_start_image_new ("noise", shape);
  g_autoptr (FscImage) checkerboard = fsc_start_image_new ("checkerboard", shape);
  g_autoptr (FscImage) fern = fsc_fern_new (shape->width, shape->height, error);
  const FscImage *starts[] = { noise, checkerboard, fern };

  for (int i = 0; fern && i < FSC_DEMONSTRATION_STARTS; i++)
    {
      FscProgress part = fsc_progress_part (progress, (double)i / FSC_DEMONSTRATION_STARTS,
                                            (i + 1.0) / FSC_DEMONSTRATION_STARTS);

      self->runs[i].name = names[i];
      if (!run_decode (&self->runs[i], code, starts[i], &view, context, &part, error))
        return FALSE;
    }
  return fern != NULL;
}

FscDemonstration *
fsc_demonstration_new (const FscImage *image, const FscDisplay *display, int height,
                       FscContext *context, const FscProgress *progress, GError **error)
{
  const FscGeometry *geometry = &fsc_meta_or_default (image->meta)->geometry;
  double pixel_aspect = geometry->spacing_x / geometry->spacing_y;
  FscProgress encoding = fsc_progress_part (progress, 0, 0.4);
  FscProgress decoding = fsc_progress_part (progress, 0.4, 0.7);
  FscProgress zooming = fsc_progress_part (progress, 0.7, 1);
  FscView view = choose_coded_view (&image->shape);

  g_autoptr (FscImage) shown = render_for_screen (image, display, error);
  g_autoptr (FscMagnifier) magnifier = shown ? fsc_magnifier_new (shown, context, error) : NULL;
  g_autoptr (FscPicture) resampled
      = magnifier ? fsc_magnifier_draw (magnifier, FSC_ZOOM_LANCZOS, &view, NULL, error) : NULL;
  g_autoptr (FscImage) coded
      = resampled ? fsc_picture_to_image (resampled, &shown->shape, error) : NULL;
  g_autoptr (FscCode) code = coded ? encode (coded, context, &encoding, error) : NULL;

  if (!code)
    return NULL;

  g_autoptr (FscDemonstration) self = g_new0 (FscDemonstration, 1);

  self->columns = view.width / RANGE;
  self->rows = view.height / RANGE;
  self->aspect = pixel_aspect * view.width / view.height;
  list_maps (self, code, coded);
  choose_examples (self);

  self->detail = *choose_target (self);

  if (!draw_iterations (self, code, coded, height, context, &decoding, error)
      || !fsc_dive_init (&self->dive, magnifier, &image->shape, pixel_aspect,
                         view.x + (self->detail.x + RANGE / 2.0) / view.scale,
                         view.y + (self->detail.y + RANGE / 2.0) / view.scale,
                         (double)FSC_SLIDE_PAIRED_PANE * height / FSC_SLIDE_HEIGHT, &zooming,
                         error))
    return NULL;
  return g_steal_pointer (&self);
}

void
fsc_demonstration_free (FscDemonstration *demonstration)
{
  g_clear_pointer (&demonstration->image, fsc_picture_unref);
  g_clear_pointer (&demonstration->collage, fsc_picture_unref);
  for (int i = 0; i < FSC_DEMONSTRATION_STARTS; i++)
    {
      g_clear_pointer (&demonstration->runs[i].thumbnail, fsc_picture_unref);
      for (int step = 0; step < FSC_DEMONSTRATION_STEPS; step++)
        g_clear_pointer (&demonstration->runs[i].steps[step], fsc_picture_unref);
    }
  fsc_dive_clear (&demonstration->dive);
  g_free (demonstration->maps);
  g_free (demonstration);
}
