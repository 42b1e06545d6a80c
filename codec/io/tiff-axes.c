/* The axes and the calibration in the description of an ImageJ hyperstack or an OME-TIFF. */
#include <math.h>

#include "codec/io/tiff-header.h"

/* The axes along which pages run. */
enum
{
  Z,
  C,
  T,
  N_AXES
};

typedef struct
{
  const char *name;
  double size;
} Unit;

static const Unit lengths_mm[] = {
  { "m", 1e3 },       { "meter", 1e3 },    { "cm", 10 },
  { "mm", 1 },        { "um", 1e-3 },      { "µm", 1e-3 },
  { "μm", 1e-3 },     { "\xb5m", 1e-3 },   { "\\u00B5m", 1e-3 },
  { "micron", 1e-3 }, { "microns", 1e-3 }, { "nm", 1e-6 },
  { "Å", 1e-7 },      { "pm", 1e-9 },      { NULL },
};

static const Unit times_s[] = { { "s", 1 },    { "sec", 1 },  { "ms", 1e-3 }, { "msec", 1e-3 },
                                { "min", 60 }, { "h", 3600 }, { NULL } };

/* 0 for a unit that is not listed. */
static double
find_unit (const Unit *units, const char *name)
{
  while (units->name && g_ascii_strcasecmp (units->name, name) != 0)
    units++;
  return units->size;
}

static double
parse_number (const char *text, double fallback)
{
  double number = text ? g_ascii_strtod (text, NULL) : fallback;

  return isfinite (number) && fabs (number) < G_MAXINT ? number : fallback;
}

/* `order` names the axes from the fastest on. The page of plane `index` in that order is at
 * (c * times + t) * slices + z. */
static gsize
find_slot (const int sizes[N_AXES], const int order[N_AXES], int index)
{
  int at[N_AXES] = { 0 };

  for (int i = 0; i < N_AXES; i++)
    {
      at[order[i]] = index % sizes[order[i]];
      index /= sizes[order[i]];
    }
  return ((gsize)at[C] * sizes[T] + at[T]) * sizes[Z] + at[Z];
}

static void
order_pages (FscTiffHeader *header, const int sizes[N_AXES], const int order[N_AXES])
{
  int count = sizes[Z] * sizes[C] * sizes[T];

  header->n_channels = sizes[C];
  g_array_set_size (header->pages, count);
  for (int page = 0; page < count; page++)
    g_array_index (header->pages, guint32, find_slot (sizes, order, page)) = page;
}

static gboolean
sizes_fit (const int sizes[N_AXES], int n_pages)
{
  return sizes[Z] > 0 && sizes[C] > 0 && sizes[T] > 0
         && (double)sizes[Z] * sizes[C] * sizes[T] == n_pages;
}

void
fsc_tiff_header_order_as_imagej (FscTiffHeader *header, FscDimensions dimensions)
{
  order_pages (
      header,
      (int[]){ dimensions.slices, dimensions.channels, dimensions.volumes / dimensions.channels },
      (int[]){ C, Z, T });
}

gboolean
fsc_tiff_is_imagej (const char *description)
{
  return g_str_has_prefix (description, "ImageJ=");
}

/* NULL where absent. */
static char *
get_imagej_text (const char *description, const char *key)
{
  g_autofree char *start = g_strconcat ("\n", key, "=", NULL);
  const char *line = fsc_tiff_is_imagej (description) ? strstr (description, start) : NULL;

  return line ? g_strndup (line + strlen (start), strcspn (line + strlen (start), "\r\n")) : NULL;
}

double
fsc_tiff_get_imagej_number (const char *description, const char *key, double fallback)
{
  g_autofree char *text = get_imagej_text (description, key);

  return parse_number (text, fallback);
}

static void
read_imagej (FscTiffHeader *header, int n_pages, FscTiffAxes *axes)
{
  const char *text = header->description;
  g_autofree char *unit = get_imagej_text (text, "unit");
  g_autofree char *z_unit = get_imagej_text (text, "zunit");
  g_autofree char *time_unit = get_imagej_text (text, "tunit");
  int sizes[] = { [Z] = (int)fsc_tiff_get_imagej_number (text, "slices", 1),
                  [C] = (int)fsc_tiff_get_imagej_number (text, "channels", 1),
                  [T] = (int)fsc_tiff_get_imagej_number (text, "frames", 1) };

  axes->unit_mm = unit ? find_unit (lengths_mm, unit) : 0;
  axes->spacing_mm[2] = fabs (fsc_tiff_get_imagej_number (text, "spacing", 0))
                        * (z_unit ? find_unit (lengths_mm, z_unit) : axes->unit_mm);
  axes->interval_s = fsc_tiff_get_imagej_number (text, "finterval", 0)
                     * find_unit (times_s, time_unit ? time_unit : "s");
  if (!sizes_fit (sizes, n_pages))
    return;
  order_pages (header, sizes, (int[]){ C, Z, T });
  axes->slices = sizes[Z];
  axes->times = sizes[T];
}

typedef struct
{
  FscTiffHeader *header;
  FscTiffAxes *axes;
  int n_pages, n_images;
  int sizes[N_AXES], order[N_AXES];
  gboolean fits;
} Ome;

gboolean
fsc_tiff_is_ome (const char *description)
{
  return *description == '<' && strstr (description, "OME>") != NULL;
}

static const char *
get_attribute (const char **names, const char **values, const char *name, const char *fallback)
{
  for (; *names; names++, values++)
    if (g_str_equal (*names, name))
      return *values;
  return fallback;
}

static double
get_quantity (const char **names, const char **values, const char *name, const Unit *units,
              const char *usual)
{
  g_autofree char *unit_name = g_strconcat (name, "Unit", NULL);

  return parse_number (get_attribute (names, values, name, NULL), 0)
         * find_unit (units, get_attribute (names, values, unit_name, usual));
}

static void
read_ome_pixels (Ome *ome, const char **names, const char **values)
{
  static const char *const size_names[] = { [Z] = "SizeZ", [C] = "SizeC", [T] = "SizeT" };
  static const char *const spacing_names[] = { "PhysicalSizeX", "PhysicalSizeY", "PhysicalSizeZ" };
  const char *order = get_attribute (names, values, "DimensionOrder", "");

  for (int axis = 0; axis < N_AXES; axis++)
    {
      ome->sizes[axis]
          = (int)parse_number (get_attribute (names, values, size_names[axis], NULL), 1);
      ome->axes->spacing_mm[axis]
          = get_quantity (names, values, spacing_names[axis], lengths_mm, "um");
    }
  ome->axes->interval_s = get_quantity (names, values, "TimeIncrement", times_s, "s");

  /* SizeC counts the samples of a page too. */
  ome->sizes[C] /= ome->header->samples_per_pixel;
  ome->fits = sizes_fit (ome->sizes, ome->n_pages)
              && g_regex_match_simple ("^XY(ZCT|ZTC|CZT|CTZ|TZC|TCZ)$", order, 0, 0);
  if (!ome->fits)
    return;
  for (int i = 0; i < N_AXES; i++)
    ome->order[i] = order[2 + i] == 'Z' ? Z : order[2 + i] == 'C' ? C : T;
  order_pages (ome->header, ome->sizes, ome->order);
}

/* A run of planes that lies in a run of pages. */
static void
read_ome_pages (Ome *ome, const char **names, const char **values)
{
  static const char *const first_names[] = { [Z] = "FirstZ", [C] = "FirstC", [T] = "FirstT" };
  const char *ifd = get_attribute (names, values, "IFD", NULL);
  double page = floor (parse_number (ifd, 0)), plane = 0;
  double count = floor (
      parse_number (get_attribute (names, values, "PlaneCount", NULL), ifd ? 1 : ome->n_pages));

  for (int i = N_AXES - 1; i >= 0; i--)
    plane = plane * ome->sizes[ome->order[i]]
            + floor (
                parse_number (get_attribute (names, values, first_names[ome->order[i]], NULL), 0));
  ome->fits = MIN (page, plane) >= 0 && MAX (page, plane) + count <= ome->n_pages;
  for (int i = 0; ome->fits && i < count; i++)
    g_array_index (ome->header->pages, guint32, find_slot (ome->sizes, ome->order, (int)plane + i))
        = (int)page + i;
}

static void
on_ome_element (GMarkupParseContext *context, const char *element, const char **names,
                const char **values, gpointer data, GError **error)
{
  Ome *ome = data;
  const char *colon = strchr (element, ':'), *name = colon ? colon + 1 : element;

  if (g_str_equal (name, "Pixels") && ++ome->n_images == 1)
    read_ome_pixels (ome, names, values);
  else if (g_str_equal (name, "TiffData") && ome->n_images == 1 && ome->fits)
    read_ome_pages (ome, names, values);
  else if (g_str_equal (name, "Channel") && ome->n_images == 1)
    g_ptr_array_add (ome->axes->channel_names,
                     g_strdup (get_attribute (names, values, "Name", "")));
}

static gboolean
has_each_page_once (const GArray *pages)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int_hash, g_int_equal);

  for (guint i = 0; i < pages->len; i++)
    g_hash_table_add (seen, &g_array_index (pages, guint32, i));
  return g_hash_table_size (seen) == pages->len;
}

static void
read_ome (FscTiffHeader *header, int n_pages, FscTiffAxes *axes)
{
  static const GMarkupParser parser = { on_ome_element };
  Ome ome = { header, axes, n_pages };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, &ome, NULL);
  g_autofree char *text = g_utf8_make_valid (header->description, -1);

  if (g_markup_parse_context_parse (context, text, -1, NULL) && ome.fits
      && has_each_page_once (header->pages))
    {
      axes->slices = ome.sizes[Z];
      axes->times = ome.sizes[T];
    }
  else
    axes->notice = "The OME description covers several images or files, or other pages than these: "
                   "the pages are taken as one stack.";
}

FscTiffAxes
fsc_tiff_header_read_axes (FscTiffHeader *header, int n_pages)
{
  FscTiffAxes axes = { .channel_names = g_ptr_array_new_with_free_func (g_free) };

  if (fsc_tiff_is_imagej (header->description))
    read_imagej (header, n_pages, &axes);
  else if (fsc_tiff_is_ome (header->description))
    read_ome (header, n_pages, &axes);
  if (axes.slices > 0)
    return axes;
  axes.slices = n_pages;
  axes.times = 1;
  fsc_tiff_header_order_as_imagej (header, (FscDimensions){ n_pages, 1, 1 });
  return axes;
}
