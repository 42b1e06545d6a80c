/* The convergence as an animation: each iteration under the current window, with a line of words
 * below.
 */
#include "ui/export/request.h"

#include "codec/fractal/player.h"
#include "ui/export/animation.h"
#include "ui/study/units.h"
#include "ui/viewport/captions.h"
#include "ui/viewport/paint.h"

#include <math.h>

#define SHORTEST_SIDE 400 /* a smaller image is enlarged by a whole number, as plain pixels */
#define LONGEST_SIDE 1280
#define FOOTER_HEIGHT 44

/* An iteration lasts 0.4 s, and the last one 2 s. */
#define FRAMES_A_SECOND 5
#define FRAMES_EACH 2
#define LAST_FRAMES 10

static void
draw_footer (cairo_t *cr, const FscExportRequest *request, int iteration, int width, int top)
{
  const FscMeta *meta = request->image->meta;
  g_autofree char *lossy = fsc_meta_describe_lossy (meta);
  g_autofree char *patient = request->personal ? fsc_caption_patient (meta) : g_strdup ("");
  g_autofree char *step = iteration == FSC_ITERATION_FINISHED ? g_strdup ("Finished")
                          : iteration == 0                    ? g_strdup ("Start image")
                                           : g_strdup_printf ("Iteration %d", iteration);
  g_autofree char *first = g_strjoin (lossy ? " · " : "", step, lossy, NULL);
  FscAnchor anchor
      = { FSC_PAINT_PADDING, top + FSC_PAINT_PADDING, .max_width = width - 2 * FSC_PAINT_PADDING };

  /* White, so that a grey animation stays grey. */
  anchor.y += fsc_paint_text (cr, first, FSC_INK_SELECTED, anchor);
  fsc_paint_text (cr, g_strdelimit (patient, "\n", ' '), FSC_INK_SELECTED, anchor);
}

/* By physical size, as on the screen. */
static cairo_surface_t *
compose_frame (const FscExportRequest *request, cairo_surface_t *picture, int iteration)
{
  const FscShape *shape = &request->image->shape;
  FscSpacing spacing = fsc_spacing_get (&fsc_meta_or_default (request->image->meta)->geometry);
  double unit = fmin (spacing.x, spacing.y);
  double width = shape->width * spacing.x / unit, height = shape->height * spacing.y / unit;
  double side = fmax (width, height),
         zoom = fmin (ceil (SHORTEST_SIDE / side), LONGEST_SIDE / side);

  width = fmax (1, round (width * zoom));
  height = fmax (1, round (height * zoom));

  int frame_width = fmax (width, SHORTEST_SIDE);
  cairo_surface_t *frame
      = cairo_image_surface_create (CAIRO_FORMAT_RGB24, frame_width, height + FOOTER_HEIGHT);
  cairo_t *cr = cairo_create (frame);
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options (cr, options);
  cairo_font_options_destroy (options);
  draw_footer (cr, request, iteration, frame_width, height);
  cairo_translate (cr, floor ((frame_width - width) / 2), 0);
  cairo_scale (cr, width / shape->width, height / shape->height);
  cairo_set_source_surface (cr, picture, 0, 0);
  cairo_pattern_set_filter (cairo_get_source (cr),
                            zoom > 1 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
  cairo_paint (cr);
  cairo_destroy (cr);
  cairo_surface_flush (frame);
  return frame;
}

static cairo_surface_t *
draw_frame (const FscExportRequest *request, FscPlayer *player, int index,
            const FscProgress *progress, GError **error)
{
  int iteration = g_array_index (request->iterations, int, index);
  g_autoptr (FscImage) bare = fsc_player_get_image (player, iteration, progress, error);
  g_autoptr (FscImage) image = bare ? fsc_image_new_with_meta (bare, request->image->meta) : NULL;
  cairo_surface_t *picture = image ? fsc_paint_to_surface (image, &request->display, error) : NULL;
  cairo_surface_t *frame = picture ? compose_frame (request, picture, iteration) : NULL;

  cairo_surface_destroy (picture);
  return frame;
}

static const FscAnimationFormat *
choose_format (const char *path)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, ".png")   ? &fsc_animation_png
         : g_str_has_suffix (lower, ".gif") ? &fsc_animation_gif
                                            : &fsc_animation_frames;
}

gboolean
fsc_export_request_animation (const FscExportRequest *request, const FscProgress *progress,
                              GError **error)
{
  const FscAnimationFormat *format = choose_format (request->path);
  int count = request->iterations->len;
  g_autoptr (FscPlayer) player
      = fsc_player_new (request->code, request->start, request->context, error);
  g_autoptr (FscAtomicFile) file
      = player ? fsc_animation_create_file (format, request->path, request->overwrite, error)
               : NULL;
  FscAnimation animation
      = { file, .rate = FRAMES_A_SECOND, .digits = 3,
          .colour = fsc_display_count_channels (&request->image->shape, request->image->meta) > 1 };
  gpointer writer = NULL;
  gboolean written = file != NULL;

  for (int index = 0; written && index < count; index++)
    {
      FscProgress part = fsc_progress_part (progress, (double)index / count, (index + 1.0) / count);
      cairo_surface_t *frame = draw_frame (request, player, index, &part, error);
      int frames = index == count - 1 ? LAST_FRAMES : FRAMES_EACH;

      if (frame && !writer)
        {
          animation.width = cairo_image_surface_get_width (frame);
          animation.height = cairo_image_surface_get_height (frame);
          writer = format->open (&animation, error);
        }
      written = frame && writer
                && format->add (writer, frame, format->is_folder ? 1 : frames, error)
                && fsc_progress_report (&part, 1, error);
      cairo_surface_destroy (frame);
    }
  written = written && format->finish (writer, error);
  if (writer)
    format->free (writer);
  return written && fsc_atomic_file_commit (file, error);
}
