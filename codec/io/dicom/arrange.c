/* The order of a series' frames, and its dimensions. Frames in one place are ranked by how they
 * were acquired; those of equal rank in every place are a volume. */
#include <math.h>

#include "codec/io/dicom.h"
#include "codec/io/dicom/facts.h"

/* Slices closer than this are in one place, and only rounding tells them apart. */
#define SAME_PLACE_MM 0.01

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct
{
  FscFileFrame frame;
  const double *acquired;
  double depth;
  int place, rank;
} Slot;

/* An order by acquired values; it ends with FSC_N_ACQUIRED. */
typedef const FscAcquired *Keys;

/* What is the same throughout a volume. */
static const FscAcquired contrast_keys[] = {
  FSC_ACQUIRED_TEMPORAL_POSITION, FSC_ACQUIRED_ECHO_NUMBER,  FSC_ACQUIRED_ECHO_MS,
  FSC_ACQUIRED_COMPONENT,         FSC_ACQUIRED_B_VALUE,      FSC_ACQUIRED_GRADIENT,
  FSC_ACQUIRED_GRADIENT + 1,      FSC_ACQUIRED_GRADIENT + 2, FSC_N_ACQUIRED,
};

static int
compare_by (const Slot *a, const Slot *b, Keys keys)
{
  for (; *keys != FSC_N_ACQUIRED; keys++)
    if (a->acquired[*keys] != b->acquired[*keys])
      return COMPARE (a->acquired[*keys], b->acquired[*keys]);
  return 0;
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  static const FscAcquired keys[]
      = { FSC_ACQUIRED_INSTANCE, FSC_ACQUIRED_STACK, FSC_ACQUIRED_TEMPORAL_POSITION,
          FSC_ACQUIRED_IN_STACK_POSITION, FSC_N_ACQUIRED };

  return compare_by (a, b, keys);
}

static int
compare_depths (gconstpointer a, gconstpointer b)
{
  return COMPARE (((const Slot *)a)->depth, ((const Slot *)b)->depth);
}

/* In the order of acquisition, which a table of gradients follows: b-values do not count. */
static int
compare_acquisitions (gconstpointer first, gconstpointer second)
{
  const Slot *a = first, *b = second;

  if (a->place != b->place)
    return COMPARE (a->place, b->place);
  for (int key = 0; key < FSC_N_ACQUIRED; key++)
    if (a->acquired[key] != b->acquired[key]
        && (key < FSC_ACQUIRED_B_VALUE || key >= FSC_ACQUIRED_INSTANCE))
      return COMPARE (a->acquired[key], b->acquired[key]);
  return a->frame.file == b->frame.file ? COMPARE (a->frame.index, b->frame.index)
                                        : g_strcmp0 (a->frame.file->path, b->frame.file->path);
}

static int
compare_contrasts (gconstpointer first, gconstpointer second)
{
  const Slot *a = first, *b = second;

  return a->place != b->place ? COMPARE (a->place, b->place) : compare_by (a, b, contrast_keys);
}

static int
compare_ranks (gconstpointer first, gconstpointer second)
{
  const Slot *a = first, *b = second;

  return a->rank != b->rank ? COMPARE (a->rank, b->rank) : COMPARE (a->place, b->place);
}

static int
compare_stacks (gconstpointer a, gconstpointer b)
{
  return compare_by (
      a, b, (FscAcquired[]){ FSC_ACQUIRED_STACK, FSC_ACQUIRED_TEMPORAL_POSITION, FSC_N_ACQUIRED });
}

static int
compare_partial_volumes (gconstpointer a, gconstpointer b)
{
  int order = compare_by (a, b, contrast_keys);

  return order != 0 ? order
                    : compare_by (a, b, (FscAcquired[]){ FSC_ACQUIRED_NUMBER, FSC_N_ACQUIRED });
}

/* Returns the number of places, or 0 unless all frames are parallel and have a position. */
static int
find_places (GArray *slots)
{
  Slot *slot = (Slot *)slots->data;
  const FscGeometry *first = &slot[0].frame.meta->geometry;
  double normal[3];

  fsc_geometry_get_normal (first, normal);
  for (guint i = 0; i < slots->len; i++)
    {
      const FscGeometry *geometry = &slot[i].frame.meta->geometry;

      if (!geometry->has_position || !fsc_geometry_is_parallel (geometry, first))
        return 0;
      slot[i].depth = fsc_vector_dot (geometry->position, normal);
    }
  g_array_sort (slots, compare_depths);

  /* The sections of a microscope are closer than that. */
  double same_place
      = first->thickness > 0 ? MIN (SAME_PLACE_MM, first->thickness / 10) : SAME_PLACE_MM;

  for (guint i = 1; i < slots->len; i++)
    slot[i].place = slot[i - 1].place + (slot[i].depth - slot[i - 1].depth > same_place);
  return slot[slots->len - 1].place + 1;
}

/* Ranks slots that are sorted by place, and sorts them by rank. Returns the number of ranks. */
static int
rank_slots (GArray *slots)
{
  Slot *slot = (Slot *)slots->data;

  for (guint i = 0; i < slots->len; i++)
    slot[i].rank = i > 0 && slot[i].place == slot[i - 1].place ? slot[i - 1].rank + 1 : 0;
  g_array_sort (slots, compare_ranks);
  return slot[slots->len - 1].rank + 1;
}

static gboolean
has_mixed_volume (const GArray *slots)
{
  const Slot *slot = (const Slot *)slots->data;

  for (guint i = 1; i < slots->len; i++)
    if (slot[i].rank == slot[i - 1].rank && compare_by (&slot[i], &slot[i - 1], contrast_keys) != 0)
      return TRUE;
  return FALSE;
}

static gboolean
varies (const GArray *slots, int n_places, FscAcquired key)
{
  const Slot *slot = (const Slot *)slots->data;

  for (guint i = n_places; i < slots->len; i += n_places)
    if (slot[i].acquired[key] != slot[0].acquired[key])
      return TRUE;
  return FALSE;
}

/* `varying` says for each value whether the volumes differ in it. */
static char *
label_volume (const double *acquired, const double *first, const gboolean *varying)
{
  static const struct
  {
    FscAcquired key;
    const char *before, *after;
  } parts[] = {
    { FSC_ACQUIRED_ECHO_MS, "TE ", " ms" },
    { FSC_ACQUIRED_INVERSION_MS, "TI ", " ms" },
    { FSC_ACQUIRED_B_VALUE, "b ", "" },
    { FSC_ACQUIRED_TRIGGER_MS, "trigger ", " ms" },
    { FSC_ACQUIRED_CARDIAC_PERCENT, "phase ", "%" },
  };
  GString *label = g_string_new (varying[FSC_ACQUIRED_COMPONENT]
                                     ? fsc_component_names[(int)acquired[FSC_ACQUIRED_COMPONENT]]
                                     : "");
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++)
    if (varying[parts[i].key])
      g_string_append_printf (label, "%s%s%s%s", label->len > 0 ? ", " : "", parts[i].before,
                              g_ascii_formatd (number, sizeof number, "%g", acquired[parts[i].key]),
                              parts[i].after);
  if (label->len == 0 && varying[FSC_ACQUIRED_SECONDS])
    g_string_append_printf (
        label, "%s s",
        g_ascii_formatd (number, sizeof number, "%.1f",
                         acquired[FSC_ACQUIRED_SECONDS] - first[FSC_ACQUIRED_SECONDS]));
  return g_string_free (label, FALSE);
}

/* The time from volume to volume, if that is even to a tenth; else 0. */
static double
find_interval_s (const GArray *slots, int n_places, int n_volumes)
{
  const Slot *slot = (const Slot *)slots->data;
  double start = slot[0].acquired[FSC_ACQUIRED_SECONDS];
  double interval
      = (slot[slots->len - n_places].acquired[FSC_ACQUIRED_SECONDS] - start) / (n_volumes - 1);

  for (gsize i = 1; i < (gsize)n_volumes; i++)
    if (!(fabs (slot[i * n_places].acquired[FSC_ACQUIRED_SECONDS] - start - i * interval)
          < interval / 10))
      return 0;
  return interval;
}

static void
describe_volumes (GArray *slots, int n_places, int n_volumes)
{
  Slot *slot = (Slot *)slots->data;
  double interval_s = find_interval_s (slots, n_places, n_volumes);
  gboolean varying[FSC_N_ACQUIRED];

  for (int key = 0; key < FSC_N_ACQUIRED; key++)
    varying[key] = varies (slots, n_places, key);
  for (guint i = 0; i < slots->len; i++)
    {
      FscMeta *meta = fsc_file_frame_edit_meta (&slot[i].frame);
      g_autofree char *label
          = label_volume (slot[i - i % n_places].acquired, slot[0].acquired, varying);

      meta->dimensions = (FscDimensions){ n_places, n_volumes, 1 };
      meta->nifti.volume_interval_s = interval_s;
      fsc_meta_set_text (meta, FSC_TEXT_VOLUME, label);
    }
}

/* Volume by volume, as far as the attributes tell volumes apart; beyond that, by rank. */
static void
sort_partial_volumes (GArray *slots)
{
  Slot *slot = (Slot *)slots->data;

  g_array_sort (slots, compare_acquisitions);
  g_array_sort (slots, compare_partial_volumes);
  for (guint i = 0; i < slots->len; i++)
    slot[i].rank = i > 0 && slot[i].place == slot[i - 1].place
                           && compare_partial_volumes (&slot[i], &slot[i - 1]) == 0
                       ? slot[i - 1].rank + 1
                       : 0;
  g_array_sort (slots, compare_ranks);
  g_array_sort (slots, compare_partial_volumes);
}

/* Some places have more frames than others: a volume lacks slices, or two runs overlap. */
static void
arrange_unevenly (GArray *slots, int n_places, int n_ranks)
{
  g_autofree char *notice = g_strdup_printf (
      "Slices repeat positions unevenly: %u frames lie in %d places, up to %d in one, so a volume "
      "is incomplete or runs overlap. They are taken as one stack.",
      slots->len, n_places, n_ranks);

  if (slots->len >= 1.5 * n_places)
    sort_partial_volumes (slots);
  else
    g_array_sort (slots, compare_acquisitions);
  for (guint i = 0; i < slots->len; i++)
    fsc_meta_add_notice (fsc_file_frame_edit_meta (&g_array_index (slots, Slot, i).frame), notice);
}

static void
arrange_in_places (GArray *slots, int n_places)
{
  g_array_sort (slots, compare_acquisitions);

  int n_ranks = rank_slots (slots);

  if ((gint64)n_ranks * n_places != slots->len)
    arrange_unevenly (slots, n_places, n_ranks);
  else if (n_ranks > 1)
    {
      /* Some scanners number the frames of each place in another order. */
      if (has_mixed_volume (slots))
        {
          g_array_sort (slots, compare_contrasts);
          rank_slots (slots);
        }
      describe_volumes (slots, n_places, n_ranks);
    }
  else if (fsc_dicom_get_facts (g_array_index (slots, Slot, 0).frame.file)->is_enhanced)
    g_array_sort (slots, compare_stacks);
}

void
fsc_dicom_arrange (GArray *frames)
{
  g_autoptr (GArray) slots = g_array_sized_new (FALSE, FALSE, sizeof (Slot), frames->len);
  const FscImageFile *first = g_array_index (frames, FscFileFrame, 0).file;
  gboolean is_plain_file
      = first->layout.n_frames == (int)frames->len && !fsc_dicom_get_facts (first)->is_enhanced;

  for (guint i = 0; i < frames->len; i++)
    {
      Slot slot = { g_array_index (frames, FscFileFrame, i) };

      slot.acquired = g_array_index (fsc_dicom_get_facts (slot.frame.file)->acquisitions,
                                     FscAcquisition, slot.frame.index)
                          .values;
      g_array_append_val (slots, slot);
    }

  int n_places = find_places (slots);

  /* A cine loop, a dose grid or a mosaic keeps the order of its file. */
  if (is_plain_file && (n_places <= 1 || n_places == (int)frames->len))
    return;
  if (n_places > 0)
    arrange_in_places (slots, n_places);
  else
    g_array_sort (slots, compare_numbers);
  for (guint i = 0; i < frames->len; i++)
    g_array_index (frames, FscFileFrame, i) = g_array_index (slots, Slot, i).frame;
}
