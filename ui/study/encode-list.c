#include "ui/study/encode-list.h"

#include "ui/study/encode-preview.h"
#include "ui/study/units.h"

#include <math.h>

#define KEY "fsc-encode-list"

typedef struct
{
  GPtrArray *encodes;
  FscKeptEncode *current; /* during a preview, the one to come back to; or NULL */
  gboolean previewing;
} List;

static void
encode_free (gpointer data)
{
  FscKeptEncode *encode = data;

  g_free (encode->name);
  g_free (encode->reason);
  fsc_series_unref (encode->reconstruction);
  g_clear_pointer (&encode->report, fsc_report_free);
  g_free (encode);
}

static void
list_free (gpointer data)
{
  g_ptr_array_unref (((List *)data)->encodes);
  g_free (data);
}

static List *
get_list (FscStoreItem *item)
{
  List *list = g_object_get_data (G_OBJECT (item), KEY);
  FscArchive *archive = fsc_store_item_get_archive (item);

  if (list)
    return list;
  list = g_new0 (List, 1);
  list->encodes = g_ptr_array_new_with_free_func (encode_free);
  g_object_set_data_full (G_OBJECT (item), KEY, list, list_free);
  if (item->pair.reconstruction)
    {
      list->current = g_new0 (FscKeptEncode, 1);
      list->current->reconstruction = fsc_series_ref (item->pair.reconstruction);
      list->current->name
          = archive ? g_strdup_printf ("Opened file %.1f:1", fsc_archive_get_info (archive)->ratio)
                    : g_strdup ("Reconstruction");
      g_ptr_array_add (list->encodes, list->current);
    }
  return list;
}

GPtrArray *
fsc_encode_list_get (FscStoreItem *item)
{
  return get_list (item)->encodes;
}

FscKeptEncode *
fsc_encode_list_get_current (FscStoreItem *item)
{
  const List *list = get_list (item);

  return list->previewing ? NULL : list->current;
}

/* A file of version 1 records no settings, but its code tells most of them. */
static FscEncodeOptions
infer_options (const FscReport *report)
{
  const FscCodeSummary *summary = &report->summary;
  gboolean bounded = report->info.codec == FSC_CODEC_FRACTAL && summary->max_error >= 0;
  FscEncodeOptions options = {
    .codec = report->info.codec,
    .detail = summary->detail,
    .preset = summary->classic ? FSC_PRESET_PAPER : FSC_PRESET_NONE,
    .bounded = bounded,
    .max_error = bounded ? summary->max_error : 0,
    .protect = summary->protect,
  };

  if (!bounded && !summary->classic)
    options.target = (FscTarget){ FSC_TARGET_RATIO, floor (10 * report->info.ratio) / 10 };
  return options;
}

gboolean
fsc_encode_list_get_setting (FscStoreItem *item, FscSetting *setting)
{
  const FscKeptEncode *current = fsc_encode_list_get_current (item);
  FscArchive *archive = fsc_store_item_get_archive (item);

  if (current && current->setting.is_jpeg_2000)
    *setting = current->setting;
  else if (archive && fsc_archive_get_info (archive)->version > 1)
    *setting = (FscSetting){ .options = fsc_archive_get_info (archive)->settings };
  else if (current && item->report)
    *setting = (FscSetting){ .options = infer_options (item->report) };
  else
    return FALSE;
  return TRUE;
}

FscKeptEncode *
fsc_encode_list_add (FscStoreItem *item, const FscKeptEncode *encode)
{
  const List *list = get_list (item);
  FscKeptEncode *kept = g_memdup2 (encode, sizeof *encode);

  for (guint i = 0; list->encodes->len >= FSC_MOST_KEPT_ENCODES; i++)
    {
      const FscKeptEncode *old = list->encodes->pdata[i];

      if (old != list->current && old->reconstruction != item->reference)
        g_ptr_array_remove_index (list->encodes, i);
    }
  g_ptr_array_add (list->encodes, kept);
  return kept;
}

static void
set_series (FscSeries **place, char **name_place, FscSeries *series, const char *name)
{
  g_clear_pointer (place, fsc_series_unref);
  *place = series ? fsc_series_ref (series) : NULL;
  g_free (*name_place);
  *name_place = g_strdup (name);
}

/* The report goes back to its encode. */
static void
leave_current (List *list, FscStoreItem *item)
{
  if (list->current && !list->previewing)
    list->current->report = g_steal_pointer (&item->report);
}

static void
announce (FscStore *store, FscStoreItem *item, FscSlice *slice)
{
  /* A slice that was read with the original is of no use beside another encode. */
  fsc_store_announce (store, "encoding-changed", item, item->reference ? NULL : slice);
}

void
fsc_encode_list_show (FscStore *store, FscStoreItem *item, FscKeptEncode *encode, FscSlice *slice)
{
  List *list = get_list (item);
  gboolean is_other = encode != list->current;

  leave_current (list, item);
  list->current = encode;
  list->previewing = FALSE;
  set_series (&item->pair.reconstruction, &item->names[1], encode ? encode->reconstruction : NULL,
              encode ? encode->name : NULL);
  item->report = encode ? g_steal_pointer (&encode->report) : NULL;
  announce (store, item, slice);
  if (is_other)
    fsc_store_set_unsaved (store, item, TRUE);
}

void
fsc_encode_list_set_reference (FscStore *store, FscStoreItem *item, const FscKeptEncode *encode)
{
  set_series (&item->reference, &item->names[0], encode ? encode->reconstruction : NULL,
              encode ? encode->name : NULL);
  announce (store, item, NULL);
}

void
fsc_encode_list_begin_preview (FscStore *store, FscStoreItem *item, FscSeries *preview,
                               const char *name, FscSlice *slice)
{
  List *list = get_list (item);

  leave_current (list, item);
  list->previewing = TRUE;
  set_series (&item->pair.reconstruction, &item->names[1], preview, name);
  announce (store, item, slice);
}

void
fsc_encode_list_end_preview (FscStore *store, FscStoreItem *item)
{
  const List *list = get_list (item);

  if (list->previewing)
    fsc_encode_list_show (store, item, list->current, NULL);
}

FscShownPair
fsc_encode_list_get_shown (FscStoreItem *item, FscCut cut)
{
  const List *list = get_list (item);
  gboolean waits = list->previewing && !fsc_encode_preview_suits_cut (item->pair.original, cut);
  const char *name = waits && list->current ? list->current->name : item->names[1];

  return (FscShownPair){
    { item->reference ? item->reference : item->pair.original,
      waits ? fsc_encode_list_get_finished (item) : item->pair.reconstruction },
    { g_intern_string (item->names[0] ? item->names[0] : "Original"),
      g_intern_string (name ? name : "Reconstruction") },
    list->previewing && !waits,
  };
}

FscSeries *
fsc_encode_list_get_finished (FscStoreItem *item)
{
  const List *list = get_list (item);

  if (!list->previewing)
    return item->pair.reconstruction;
  return list->current ? list->current->reconstruction : NULL;
}

gboolean
fsc_encode_list_is_previewing (FscStoreItem *item)
{
  return get_list (item)->previewing;
}

static char *
name_mode (const FscSetting *setting, const FscMeta *meta)
{
  const FscEncodeOptions *options = &setting->options;
  g_autofree char *bound = fsc_amount_describe (meta, options->max_error);

  if (setting->is_jpeg_2000)
    return g_strdup ("JPEG 2000");
  if (options->codec == FSC_CODEC_STACK)
    return g_strdup ("Stack");
  if (options->preset != FSC_PRESET_NONE)
    return g_strdup (options->preset == FSC_PRESET_CMU ? "CMU preset" : "Paper preset");
  if (options->grey_bounded)
    return g_strdup_printf ("Within %d grey level%s", options->max_grey_error,
                            options->max_grey_error == 1 ? "" : "s");
  if (options->bounded)
    return options->max_error > 0 ? g_strconcat ("Within ", bound, NULL) : g_strdup ("Lossless");
  return g_strdup (options->detail ? "Detail" : "Fractal");
}

char *
fsc_setting_name (const FscSetting *setting, double ratio, const FscMeta *meta)
{
  g_autofree char *mode = name_mode (setting, meta);

  if (ratio == 0)
    return g_steal_pointer (&mode);
  return g_strdup_printf ("%s%s %.1f:1", mode, g_str_has_prefix (mode, "Within") ? "," : "", ratio);
}

static void
describe_grey_bound (GString *text, const FscEncodeOptions *options, const FscMeta *meta)
{
  g_autofree char *outside = fsc_amount_describe (meta, options->max_error);

  if (options->n_windows == 0)
    g_string_append (text, " in the file’s windows");
  for (int i = 0; i < options->n_windows; i++)
    g_string_append_printf (text, "%s W %s L %s", i ? "," : " in",
                            fsc_number_format (options->windows[i].width).text,
                            fsc_number_format (options->windows[i].centre).text);
  if (options->bounded)
    g_string_append_printf (text, ", and within %s everywhere", outside);
}

char *
fsc_setting_describe (const FscSetting *setting, const FscMeta *meta)
{
  const FscEncodeOptions *options = &setting->options;
  const FscRect *protect = &options->protect;
  g_autofree char *mode = name_mode (setting, meta);
  GString *text = g_string_new (mode);

  if (options->grey_bounded)
    describe_grey_bound (text, options, meta);
  if (options->detail && (options->bounded || options->grey_bounded))
    g_string_append (text, ", over Detail");
  if (options->target.kind == FSC_TARGET_RATIO)
    g_string_append_printf (text, " for %.3g:1", options->target.value);
  else if (options->target.kind == FSC_TARGET_BPP)
    g_string_append_printf (text, " for %g bit%s a pixel", options->target.value,
                            options->target.value == 1 ? "" : "s");
  else if (options->target.kind == FSC_TARGET_PSNR)
    g_string_append_printf (text, " for %g dB", options->target.value);
  if (options->range > 0)
    g_string_append_printf (text, ", ranges of %d", options->range);
  if (options->domain > 0)
    g_string_append_printf (text, ", domains of %d", options->domain);
  if (options->step > 0)
    g_string_append_printf (text, ", domain step %d", options->step);
  if (options->without_maps)
    g_string_append (text, ", no maps");
  if (options->effort != FSC_EFFORT_NORMAL)
    g_string_append (text,
                     options->effort == FSC_EFFORT_FAST ? ", fast search" : ", exhaustive search");
  if (protect->width > 0)
    g_string_append_printf (text, ", %d × %d pixels at %d, %d kept exact", protect->width,
                            protect->height, protect->x, protect->y);
  return g_string_free (text, FALSE);
}
