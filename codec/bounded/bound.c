#include "codec/bounded/bound.h"

#include "codec/base/error.h"
#include "codec/image/display.h"

#include <math.h>

#define WHITE 255
#define OUTSIDE_WIDTHS 4

typedef enum
{
  ZONE_VISIBLE,
  ZONE_SATURATED, /* black or white in every window */
  ZONE_OUTSIDE,   /* and beyond the edges of each */
} Zone;

/* How the values of a frame are shown. Tables begin with the lowest value. */
typedef struct
{
  GPtrArray *tables;
  guint8 *zones;
} Displays;

static GArray *
list_displays (const FscEncodeOptions *options, const FscImage *frame)
{
  const FscMeta *meta = fsc_meta_or_default (frame->meta);
  GArray *list = g_array_new (FALSE, FALSE, sizeof (FscDisplay));
  FscDisplay display = { 0 };

  for (int i = 0; i < options->n_windows; i++)
    {
      display.window = fsc_voi_make (meta, options->windows[i].centre, options->windows[i].width);
      g_array_append_val (list, display);
    }
  if (list->len > 0)
    return list;
  for (guint i = 0; i < meta->windows->len; i++)
    {
      display.window = g_array_index (meta->windows, FscVoi, i);
      g_array_append_val (list, display);
    }
  for (display.voi_lut = 1; (guint)display.voi_lut <= meta->voi_luts->len; display.voi_lut++)
    g_array_append_val (list, display);
  if (list->len == 0)
    {
      display = fsc_display_default (frame);
      g_array_append_val (list, display);
    }
  return list;
}

/* The edges are DICOM's. A sigmoid and a table have none but where they saturate. */
static gboolean
is_beyond_edges (const FscDisplay *display, double value)
{
  const FscVoi *window = &display->window;

  return display->voi_lut || window->function == FSC_VOI_SIGMOID
         || value <= window->centre - window->width / 2
         || value > window->centre + window->width / 2 - (window->function == FSC_VOI_LINEAR);
}

static void
displays_init (Displays *displays, const FscEncodeOptions *options, const FscImage *frame)
{
  const FscShape *shape = &frame->shape;
  int span = shape->highest - shape->lowest + 1;
  g_autoptr (GArray) list = list_displays (options, frame);

  displays->tables = g_ptr_array_new_with_free_func (g_free);
  displays->zones = memset (g_malloc (span), ZONE_OUTSIDE, span);
  for (guint d = 0; d < list->len; d++)
    {
      const FscDisplay *display = &g_array_index (list, FscDisplay, d);
      guint8 *table = fsc_display_make_table (display, shape, frame->meta);

      g_ptr_array_add (displays->tables, table);
      for (int i = 0; i < span; i++)
        if (table[i] > 0 && table[i] < WHITE)
          displays->zones[i] = ZONE_VISIBLE;
        else if (displays->zones[i] == ZONE_OUTSIDE
                 && !is_beyond_edges (display,
                                      fsc_meta_rescale_sample (frame->meta, shape->lowest + i)))
          displays->zones[i] = ZONE_SATURATED;
    }
}

static void
displays_clear (Displays *displays)
{
  g_clear_pointer (&displays->tables, g_ptr_array_unref);
  g_free (displays->zones);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Displays, displays_clear)

static int
get_grey_error (const Displays *displays, int a, int b)
{
  int largest = 0;

  for (guint d = 0; d < displays->tables->len; d++)
    {
      const guint8 *table = displays->tables->pdata[d];

      largest = MAX (largest, ABS (table[a] - table[b]));
    }
  return largest;
}

gboolean
fsc_bound_is_wanted (const FscEncodeOptions *options)
{
  return options->bounded || options->grey_bounded
         || (options->protect.width > 0 && options->protect.height > 0);
}

static int
choose_outside_error (const FscEncodeOptions *options, const FscImage *frame)
{
  const FscMeta *meta = fsc_meta_or_default (frame->meta);
  g_autoptr (GArray) list = list_displays (options, frame);
  double range = frame->shape.highest - frame->shape.lowest, widest = 0;
  double unit = fabs (fsc_meta_rescale_sample (meta, frame->shape.highest)
                      - fsc_meta_rescale_sample (meta, frame->shape.lowest))
                / range;

  for (guint d = 0; d < list->len; d++)
    {
      const FscDisplay *display = &g_array_index (list, FscDisplay, d);

      widest = fmax (widest, display->voi_lut ? range : display->window.width / unit);
    }
  return ceil (MAX (options->max_grey_error, 1) * fmin (OUTSIDE_WIDTHS * widest, range) / WHITE);
}

gboolean
fsc_bound_resolve (FscEncodeOptions *options, const FscImage *first, GError **error)
{
  const FscShape *shape = &first->shape;
  const FscRect *protect = &options->protect;
  const FscQuantiser *quantiser = &fsc_meta_or_default (first->meta)->quantiser;

  if (protect->x < 0 || protect->y < 0 || protect->width < 0 || protect->height < 0
      || protect->width > shape->width - protect->x || protect->height > shape->height - protect->y)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "The protected region does not lie inside the image of %dx%d", shape->width,
                     shape->height);
  if (options->bounded && options->max_error < 0)
    return fsc_fail (error, FSC_ERROR_REQUEST, "The largest error cannot be negative");
  if (!options->grey_bounded)
    return TRUE;
  if (options->max_grey_error < 0 || options->max_grey_error > WHITE)
    return fsc_fail (error, FSC_ERROR_REQUEST, "The largest grey error must be from 0 to %d",
                     WHITE);
  if (options->n_windows < 0 || options->n_windows > FSC_MAX_WINDOWS)
    return fsc_fail (error, FSC_ERROR_REQUEST, "At most %d windows can be given", FSC_MAX_WINDOWS);
  for (int i = 0; i < options->n_windows; i++)
    if (!isfinite (options->windows[i].centre) || !isfinite (options->windows[i].width)
        || options->windows[i].width <= 0)
      return fsc_fail (error, FSC_ERROR_REQUEST, "A window needs a centre and a positive width");
  if (quantiser->present && !quantiser->exact)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "These values do not fit in 16 bits, so no bound on grey levels can be kept");
  if (!options->bounded)
    options->max_error = choose_outside_error (options, first);
  options->bounded = TRUE;
  return TRUE;
}

/* Whether the value at index `b` may stand for the one at `a`. */
static gboolean
may_replace (const Displays *displays, const FscEncodeOptions *options, const FscImage *frame,
             int a, int b)
{
  int lowest = frame->shape.lowest;

  return ABS (a - b) <= options->max_error && displays->zones[a] == displays->zones[b]
         && get_grey_error (displays, a, b)
                <= (displays->zones[a] == ZONE_VISIBLE ? options->max_grey_error : 0)
         && fsc_padding_contains (&frame->padding, lowest + a)
                == fsc_padding_contains (&frame->padding, lowest + b);
}

/* Each bin begins at the first value left over, and its level is the furthest that serves it. */
gint32 *
fsc_bound_make_grey_quantiser (const FscEncodeOptions *options, const FscImage *frame)
{
  int span = frame->shape.highest - frame->shape.lowest + 1;
  gint32 *quantiser = g_new0 (gint32, span);
  g_auto (Displays) displays;

  displays_init (&displays, options, frame);
  for (int first = 0, end; first < span; first = end)
    {
      int level = first;

      while (level + 1 < span && may_replace (&displays, options, frame, first, level + 1))
        level++;
      for (end = first + 1; end < span && may_replace (&displays, options, frame, end, level);)
        end++;

      /* A bin that was cut short takes its middle, where that serves all of it. */
      int middle = (first + end - 1) / 2, served = first;

      while (served < end && may_replace (&displays, options, frame, served, middle))
        served++;
      for (int i = first; i < end; i++)
        quantiser[i] = frame->shape.lowest + (served == end ? middle : level);
    }
  return quantiser;
}

/* The largest difference in a row; G_MAXINT where padding has changed, or has spread. */
FSC_VECTORISED static int
compare_samples (const gint32 *before, const gint32 *after, int count, FscPadding padding)
{
  int largest = 0, changed = 0;

  for (int x = 0; x < count; x++)
    {
      largest = MAX (largest, ABS (before[x] - after[x]));
      changed |= (before[x] != after[x])
                 & (((before[x] >= padding.lowest) & (before[x] <= padding.highest))
                    | ((after[x] >= padding.lowest) & (after[x] <= padding.highest)));
    }
  return changed && padding.present ? G_MAXINT : largest;
}

static gboolean
fail_at (GError **error, int x, int y, int before, int after, const char *why)
{
  return fsc_fail (error, FSC_ERROR_REQUEST, "The pixel at %d,%d went from %d to %d, %s", x, y,
                   before, after, why);
}

static gboolean
verify_stored (const FscEncodeOptions *options, FscPadding padding, const gint32 *before,
               const gint32 *after, int width, int y, int *largest, GError **error)
{
  const FscRect *protect = &options->protect;
  int limit = options->bounded ? MIN (options->max_error, G_MAXUINT16) : G_MAXUINT16;
  int row_largest = compare_samples (before, after, width, padding);

  for (int x = 0; row_largest > limit && x < width; x++)
    if (compare_samples (before + x, after + x, 1, padding) > limit)
      return fail_at (error, x, y, before[x], after[x],
                      ABS (before[x] - after[x]) > limit ? "beyond the bound"
                                                         : "which changes the padding");
  if (y >= protect->y && y - protect->y < protect->height)
    for (int x = MAX (protect->x, 0); x < width && x - protect->x < protect->width; x++)
      if (before[x] != after[x])
        return fail_at (error, x, y, before[x], after[x], "in the protected region");
  *largest = MAX (*largest, row_largest);
  return TRUE;
}

static gboolean
verify_grey (const FscEncodeOptions *options, const Displays *displays, const FscShape *shape,
             const gint32 *before, const gint32 *after, int y, int *largest, GError **error)
{
  for (int x = 0; x < shape->width; x++)
    {
      int a = fsc_clamp (before[x], shape->lowest, shape->highest) - shape->lowest;
      int b = fsc_clamp (after[x], shape->lowest, shape->highest) - shape->lowest;
      int grey_error = get_grey_error (displays, a, b);

      if (grey_error > options->max_grey_error)
        return fail_at (error, x, y, before[x], after[x], "beyond the bound on grey levels");
      if (displays->zones[b] < displays->zones[a])
        return fail_at (error, x, y, before[x], after[x], "into a window");
      *largest = MAX (*largest, grey_error);
    }
  return TRUE;
}

gboolean
fsc_bound_verify (const FscEncodeOptions *options, const FscImage *original,
                  const FscImage *decoded, FscLargestErrors *largest, GError **error)
{
  const FscShape *shape = &original->shape;
  FscPadding padding = shape->channels == 1 ? original->padding : (FscPadding){ 0 };
  FscLargestErrors found = { 0 };
  g_auto (Displays) displays = { 0 };

  if (!fsc_shape_has_size (shape, &decoded->shape))
    return fsc_fail (error, FSC_ERROR_REQUEST, "The decoded frame has another size");
  if (options->grey_bounded)
    displays_init (&displays, options, original);
  for (int row = 0; row < shape->height * shape->channels; row++)
    {
      const gint32 *before = original->samples + (gsize)row * shape->width;
      const gint32 *after = decoded->samples + (gsize)row * shape->width;
      int y = row % shape->height;

      if (!verify_stored (options, padding, before, after, shape->width, y, &found.stored, error)
          || (displays.tables
              && !verify_grey (options, &displays, shape, before, after, y, &found.grey, error)))
        return FALSE;
    }
  if (largest)
    *largest = found;
  return TRUE;
}
