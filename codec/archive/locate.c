#define _GNU_SOURCE /* memmem */
#include "codec/archive/locate.h"

#include "codec/archive/source-tree.h"
#include "codec/image/frame-cache.h"

/* A few bytes of a frame are looked for first. A blank probe is found everywhere, so only so many
 * of its places are tried. */
#define PROBE_BYTES 64
#define PROBE_CHOICES 32
#define MOST_PLACES 64
#define WINDOW_BYTES (1 << 20)

/* The search for a series ends when its misses outnumber its finds by this. */
#define PATIENCE 3

/* One raster of one frame, in one file. */
typedef struct
{
  FscMember *file;
  const guint8 *bytes;
  gsize size, probe, probe_size;
  guint8 *window;
  guint64 offset; /* where it was found */
} Search;

/* The start of the probe whose bytes change most often. */
static gsize
choose_probe (const Search *search)
{
  gsize best = 0;
  int most = -1;

  for (gsize choice = 0; choice < PROBE_CHOICES; choice++)
    {
      gsize start = (search->size - search->probe_size) * (choice * choice + 1)
                    / ((gsize)PROBE_CHOICES * PROBE_CHOICES + 1);
      int changes = 0;

      for (gsize i = 2; i < search->probe_size; i++)
        changes += search->bytes[start + i] != search->bytes[start + i - 2];
      if (changes > most)
        {
          most = changes;
          best = start;
        }
    }
  return best;
}

static gboolean
has_bytes (const Search *search, guint64 offset, gsize start, gsize end)
{
  guint8 block[1 << 16];

  for (gsize size; (size = MIN (end - start, sizeof block)) > 0; start += size)
    if (!fsc_file_read_at (search->file->path, offset + start, block, size, NULL)
        || memcmp (block, search->bytes + start, size) != 0)
      return FALSE;
  return TRUE;
}

/* The index of the first extent that ends after `offset`. */
static guint
find_extent (const GArray *extents, guint64 offset)
{
  guint low = 0, high = extents->len;

  while (low < high)
    {
      const FscExtent *middle = &g_array_index (extents, FscExtent, (low + high) / 2);

      if (middle->offset + middle->size > offset)
        high = (low + high) / 2;
      else
        low = (low + high) / 2 + 1;
    }
  return low;
}

static gboolean
try_offset (Search *search, guint64 offset)
{
  const GArray *extents = search->file->extents;
  guint next = find_extent (extents, offset);
  guint64 end
      = next < extents->len ? g_array_index (extents, FscExtent, next).offset : search->file->size;

  search->offset = offset;
  return offset <= end && search->size <= end - offset
         && has_bytes (search, offset, search->probe, search->probe + search->probe_size)
         && has_bytes (search, offset, 0, search->size);
}

/* Tries the places of the probe in frames that start at `from` or later. */
static gboolean
scan (Search *search, guint64 from)
{
  guint64 end = search->file->size - search->size + search->probe + search->probe_size;
  int places = 0;

  for (guint64 at = from + search->probe; at + search->probe_size <= end;
       at += WINDOW_BYTES - PROBE_BYTES)
    {
      gsize size = MIN (end - at, WINDOW_BYTES);
      const guint8 *window = search->window;

      if (!fsc_file_read_at (search->file->path, at, search->window, size, NULL))
        return FALSE;
      for (const guint8 *place = window;
           (place = memmem (place, window + size - place, search->bytes + search->probe,
                            search->probe_size));
           place++)
        {
          if (try_offset (search, at + (place - window) - search->probe))
            return TRUE;
          if (++places == MOST_PLACES)
            return FALSE;
        }
    }
  return FALSE;
}

/* Frames mostly lie back to back, in order or not, up to the end of their file. `last_end` is that
 * of the frame found before in this file, or 0; `left` counts this frame and those still to come.
 */
static gboolean
find (Search *search, guint64 last_end, int left)
{
  guint64 size = search->file->size;

  if (last_end == 0)
    return (left <= (gint64)(size / search->size)
            && try_offset (search, size - left * search->size))
           || scan (search, 0);
  for (guint64 at = last_end; at < size; at += search->size)
    if (try_offset (search, at))
      return TRUE;
  for (guint64 at = last_end % search->size; at < last_end; at += search->size)
    if (try_offset (search, at))
      return TRUE;
  return scan (search, last_end);
}

typedef struct
{
  FscExtent extent;      /* the last that was found */
  const FscMember *file; /* of that, or NULL */
  guint8 *window;
} Locator;

/* Tries the raster that served last before the others. */
static gboolean
locate_in (Locator *locator, FscMember *file, const FscImage *image, int frame, int left)
{
  FscExtent *extent = &locator->extent;

  for (int i = 0; i < FSC_N_RASTERS; i++)
    {
      FscRaster raster = extent->raster ^ i;
      gsize size = fsc_raster_get_size (raster, &image->shape);

      if (!fsc_raster_suits (raster, &image->shape) || size > file->size)
        continue;

      g_autoptr (GBytes) bytes = fsc_raster_lay_out (raster, image, NULL);

      if (!bytes)
        return FALSE;

      Search search = { file, g_bytes_get_data (bytes, NULL), size,
                        0,    MIN (size, PROBE_BYTES),        locator->window };

      search.probe = choose_probe (&search);
      if (!find (&search, file == locator->file ? extent->offset + extent->size : 0, left))
        continue;
      *extent = (FscExtent){ search.offset, size, extent->series, frame, raster };
      locator->file = file;
      g_array_insert_val (file->extents, find_extent (file->extents, search.offset), *extent);
      return TRUE;
    }
  return FALSE;
}

static void
forget (const GPtrArray *files, int number)
{
  for (guint i = 0; i < files->len; i++)
    {
      GArray *extents = ((FscMember *)files->pdata[i])->extents;

      for (guint k = extents->len; k-- > 0;)
        if (g_array_index (extents, FscExtent, k).series == number)
          g_array_remove_index (extents, k);
    }
}

gboolean
fsc_locate_frames (FscSeries *series, int number, const GPtrArray *files, FscThreadPool *threads,
                   gboolean *found, const FscProgress *progress, GError **error)
{
  int frames = fsc_series_get_n_frames (series), finds = 0, frame = 0;
  g_autoptr (FscSeries) ahead = fsc_series_new_read_ahead (series, 0, frames, threads);
  g_autofree guint8 *window = g_malloc (WINDOW_BYTES);
  Locator locator = { .extent.series = number, .window = window };
  gboolean file_each = files->len == (guint)frames;

  if (fsc_shape_get_bits (fsc_series_get_shape (series)) > 8)
    locator.extent.raster = FSC_RASTER_WORDS;
  for (guint current = 0; frame < frames && frame - finds < finds + PATIENCE; frame++)
    {
      g_autoptr (FscImage) image = fsc_series_read (ahead, frame, NULL);

      if (!fsc_progress_report (progress, (double)frame / frames, error))
        return FALSE;
      if (!image)
        break;
      if (file_each)
        finds += locate_in (&locator, files->pdata[frame], image, frame, 1);
      else if (locate_in (&locator, files->pdata[current], image, frame,
                          MAX ((frames - frame) / MAX ((int)(files->len - current), 1), 1)))
        finds++;
      else if (current + 1 < files->len)
        finds += locate_in (&locator, files->pdata[++current], image, frame, 1);
    }
  *found = frame == frames && 2 * finds >= frames;
  if (!*found)
    forget (files, number);
  return TRUE;
}
