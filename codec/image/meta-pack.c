/* One set of functions both writes and reads, so that the two cannot drift apart. The layout is in
 * docs/file-format.md. */
#include "codec/image/meta-pack.h"

#include <gio/gio.h>
#include <math.h>

#include "codec/base/error.h"

#define PACK_VERSION 1
#define MAX_UNPACKED_BYTES (256 << 20)
#define MAX_LIST_LENGTH G_MAXUINT16

/* How a frame's record, or its list of attributes, begins. */
enum
{
  ABSENT,
  FRESH,
  AS_BEFORE,
};

/* How a piece begins: ABSENT, FRESH, or this plus the number of an earlier fresh one. */
#define FIRST_PIECE 2

typedef struct
{
  GByteArray *output;  /* NULL when reading */
  GHashTable *numbers; /* writing: from a piece to its number */
  GPtrArray *pieces;   /* reading: the fresh pieces so far */
  const guint8 *input;
  gsize input_left;
  gboolean damaged; /* once set, everything reads as zero */
} Archive;

static void
transfer_raw (Archive *archive, void *data, gsize size)
{
  if (archive->output)
    {
      g_byte_array_append (archive->output, data, size);
      return;
    }
  archive->damaged |= size > archive->input_left;
  if (archive->damaged)
    {
      memset (data, 0, size);
      return;
    }
  memcpy (data, archive->input, size);
  archive->input += size;
  archive->input_left -= size;
}

/* Returns the value that was written or read. */
static int
transfer_int (Archive *archive, int value, int lowest, int highest)
{
  gint32 stored = GINT32_TO_LE (value);

  transfer_raw (archive, &stored, sizeof stored);
  value = GINT32_FROM_LE (stored);
  archive->damaged |= value < lowest || value > highest;
  return CLAMP (value, lowest, highest);
}

static gboolean
transfer_flag (Archive *archive, gboolean value)
{
  return transfer_int (archive, value != FALSE, FALSE, TRUE);
}

static void
transfer_doubles (Archive *archive, double *values, int count)
{
  for (int i = 0; i < count; i++)
    {
      guint64 bits;

      memcpy (&bits, &values[i], sizeof bits);
      bits = GUINT64_TO_LE (bits);
      transfer_raw (archive, &bits, sizeof bits);
      bits = GUINT64_FROM_LE (bits);
      memcpy (&values[i], &bits, sizeof bits);
      archive->damaged |= !isfinite (values[i]);
    }
}

static void
write_piece (Archive *archive, GBytes *piece)
{
  int code = piece ? GPOINTER_TO_INT (g_hash_table_lookup (archive->numbers, piece)) : ABSENT;

  if (!piece || code >= FIRST_PIECE)
    {
      transfer_int (archive, code, 0, G_MAXINT);
      return;
    }
  code = FIRST_PIECE + g_hash_table_size (archive->numbers);
  g_hash_table_insert (archive->numbers, g_bytes_ref (piece), GINT_TO_POINTER (code));
  transfer_int (archive, FRESH, 0, G_MAXINT);
  transfer_int (archive, g_bytes_get_size (piece), 0, G_MAXINT);
  g_byte_array_append (archive->output, g_bytes_get_data (piece, NULL), g_bytes_get_size (piece));
}

static GBytes *
read_piece (Archive *archive)
{
  int code = transfer_int (archive, 0, 0, FIRST_PIECE + archive->pieces->len - 1);

  if (code == ABSENT || archive->damaged)
    return NULL;
  if (code >= FIRST_PIECE)
    return g_bytes_ref (archive->pieces->pdata[code - FIRST_PIECE]);

  int size = transfer_int (archive, 0, 1, MAX (archive->input_left, 1));
  void *data = g_malloc (size);

  transfer_raw (archive, data, size);

  GBytes *piece = g_bytes_new_take (data, size);

  g_ptr_array_add (archive->pieces, g_bytes_ref (piece));
  return piece;
}

/* A piece is a string of bytes, never empty, that is stored once however often it occurs. */
static void
transfer_piece (Archive *archive, GBytes **piece)
{
  if (archive->output)
    write_piece (archive, *piece);
  else
    *piece = read_piece (archive);
}

static void
transfer_text (Archive *archive, FscMeta *meta, FscText which)
{
  const char *text = meta->texts[which];
  g_autoptr (GBytes) piece = text ? g_bytes_new (text, strlen (text) + 1) : NULL;

  transfer_piece (archive, &piece);
  if (archive->output || !piece)
    return;
  text = g_bytes_get_data (piece, NULL);
  if (text[g_bytes_get_size (piece) - 1] == '\0')
    fsc_meta_set_text (meta, which, text);
  else
    archive->damaged = TRUE;
}

static void
transfer_lut (Archive *archive, FscLut *lut)
{
  G_STATIC_ASSERT (G_BYTE_ORDER == G_LITTLE_ENDIAN); /* entries are stored as they are in memory */

  transfer_piece (archive, &lut->entries);
  if (!lut->entries)
    return;
  archive->damaged |= g_bytes_get_size (lut->entries) % sizeof (guint16) != 0;
  lut->first = transfer_int (archive, lut->first, G_MININT16, G_MAXUINT16);
  lut->bits = transfer_int (archive, lut->bits, 1, 16);
}

static guint
transfer_length (Archive *archive, GArray *list)
{
  int length = transfer_int (archive, list->len, 0, MAX_LIST_LENGTH);

  return g_array_set_size (list, archive->damaged ? 0 : length)->len;
}

static void
transfer_display (Archive *archive, FscMeta *meta)
{
  transfer_doubles (archive, &meta->slope, 1);
  transfer_doubles (archive, &meta->intercept, 1);
  transfer_lut (archive, &meta->modality_lut);
  for (guint i = 0, n = transfer_length (archive, meta->windows); i < n; i++)
    {
      FscVoi *window = &g_array_index (meta->windows, FscVoi, i);

      transfer_doubles (archive, &window->centre, 1);
      transfer_doubles (archive, &window->width, 1);
      window->function = transfer_int (archive, window->function, 0, FSC_VOI_SIGMOID);
      archive->damaged |= window->width <= 0;
    }
  for (guint i = 0, n = transfer_length (archive, meta->voi_luts); i < n; i++)
    {
      FscLut *lut = &g_array_index (meta->voi_luts, FscLut, i);

      transfer_lut (archive, lut);
      archive->damaged |= !lut->entries;
    }
  meta->inverted = transfer_flag (archive, meta->inverted);
}

static void
transfer_padding (Archive *archive, FscPadding *padding)
{
  padding->present = transfer_flag (archive, padding->present);
  if (!padding->present)
    return;
  padding->lowest = transfer_int (archive, padding->lowest, G_MININT16, G_MAXUINT16);
  padding->highest = transfer_int (archive, padding->highest, padding->lowest, G_MAXUINT16);
}

static void
transfer_quantiser (Archive *archive, FscQuantiser *quantiser)
{
  quantiser->present = transfer_flag (archive, quantiser->present);
  if (!quantiser->present)
    return;
  quantiser->is_float = transfer_flag (archive, quantiser->is_float);
  quantiser->exact = transfer_flag (archive, quantiser->exact);
  transfer_doubles (archive, &quantiser->offset, 1);
  transfer_doubles (archive, &quantiser->step, 1);
  archive->damaged |= quantiser->step <= 0;
}

static void
transfer_geometry (Archive *archive, FscGeometry *geometry)
{
  geometry->spacing_kind = transfer_int (archive, geometry->spacing_kind, 0, FSC_SPACING_PATIENT);
  transfer_doubles (archive, &geometry->spacing_x, 1);
  transfer_doubles (archive, &geometry->spacing_y, 1);
  transfer_doubles (archive, &geometry->thickness, 1);
  archive->damaged |= geometry->spacing_x <= 0 || geometry->spacing_y <= 0;
  geometry->has_orientation = transfer_flag (archive, geometry->has_orientation);
  if (geometry->has_orientation)
    {
      transfer_doubles (archive, geometry->along_row, 3);
      transfer_doubles (archive, geometry->along_column, 3);
    }
  geometry->has_position = transfer_flag (archive, geometry->has_position);
  if (geometry->has_position)
    transfer_doubles (archive, geometry->position, 3);
}

static void
transfer_lossy_steps (Archive *archive, GArray *steps)
{
  for (guint i = 0, n = transfer_length (archive, steps); i < n; i++)
    {
      FscLossyStep *step = &g_array_index (steps, FscLossyStep, i);

      transfer_doubles (archive, &step->ratio, 1);
      transfer_raw (archive, step->method, sizeof step->method - 1);
      archive->damaged |= !g_str_is_ascii (step->method);
    }
}

static void
transfer_nifti (Archive *archive, FscNiftiLayout *nifti)
{
  nifti->slices_per_volume = transfer_int (archive, nifti->slices_per_volume, 0, G_MAXINT);
  if (nifti->slices_per_volume == 0)
    return;
  nifti->space = transfer_int (archive, nifti->space, 0, G_MAXINT16);
  nifti->flipped_x = transfer_flag (archive, nifti->flipped_x);
  nifti->flipped_y = transfer_flag (archive, nifti->flipped_y);
  transfer_doubles (archive, &nifti->volume_interval_s, 1);
}

/* ABSENT, FRESH or AS_BEFORE, for something that frames often share with the one before. */
static int
transfer_sharing (Archive *archive, gconstpointer now, gconstpointer before)
{
  int sharing = now == before ? AS_BEFORE : FRESH;

  return transfer_int (archive, now ? sharing : ABSENT, ABSENT, before ? AS_BEFORE : FRESH);
}

static void
transfer_attributes (Archive *archive, FscMeta *meta, GPtrArray *before)
{
  int sharing = transfer_sharing (archive, meta->attributes, before);

  if (sharing == ABSENT)
    return;
  meta->source_frame = transfer_int (archive, meta->source_frame, 0, G_MAXINT);
  if (!archive->output)
    meta->attributes = sharing == AS_BEFORE
                           ? g_ptr_array_ref (before)
                           : g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  if (sharing == AS_BEFORE)
    return;

  int length = transfer_int (archive, meta->attributes->len, 0, MAX_LIST_LENGTH);

  if (!archive->output)
    g_ptr_array_set_size (meta->attributes, length);
  for (int i = 0; i < length; i++)
    {
      transfer_piece (archive, (GBytes **)&meta->attributes->pdata[i]);
      archive->damaged |= !meta->attributes->pdata[i];
    }
}

/* `meta` is the caller's own, since writing stores each field back too. */
static void
transfer_meta (Archive *archive, FscMeta *meta, const FscMeta *before)
{
  for (int i = 0; i < FSC_N_TEXTS; i++)
    transfer_text (archive, meta, i);
  transfer_display (archive, meta);
  transfer_padding (archive, &meta->padding);
  transfer_quantiser (archive, &meta->quantiser);
  transfer_geometry (archive, &meta->geometry);
  transfer_doubles (archive, &meta->frame_time_ms, 1);
  transfer_lossy_steps (archive, meta->lossy_steps);
  transfer_nifti (archive, &meta->nifti);
  transfer_attributes (archive, meta, before ? before->attributes : NULL);
}

/* Takes `converter`. NULL for a damaged stream, or one that gives more than `limit` bytes. */
static GBytes *
convert (gpointer converter, const void *data, gsize size, gsize limit)
{
  g_autoptr (GInputStream) source = g_memory_input_stream_new_from_data (data, size, NULL);
  g_autoptr (GInputStream) stream = g_converter_input_stream_new (source, converter);
  g_autoptr (GByteArray) result = g_byte_array_new ();
  guint8 block[1 << 14];
  gssize count;

  g_object_unref (converter);
  while ((count = g_input_stream_read (stream, block, sizeof block, NULL, NULL)) > 0
         && result->len + (gsize)count <= limit)
    g_byte_array_append (result, block, count);
  return count == 0 ? g_byte_array_free_to_bytes (g_steal_pointer (&result)) : NULL;
}

GBytes *
fsc_meta_pack (FscMeta *const *metas, int n_frames)
{
  g_autoptr (GByteArray) output = g_byte_array_new ();
  g_autoptr (GHashTable) numbers
      = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Archive archive = { .output = output, .numbers = numbers };
  gboolean any = FALSE;

  transfer_int (&archive, PACK_VERSION, PACK_VERSION, PACK_VERSION);
  for (int i = 0; i < n_frames; i++)
    {
      const FscMeta *before = i > 0 ? metas[i - 1] : NULL;

      if (transfer_sharing (&archive, metas[i], before) == FRESH)
        {
          g_autoptr (FscMeta) copy = fsc_meta_copy (metas[i]);

          transfer_meta (&archive, copy, before);
          any = TRUE;
        }
    }
  if (!any)
    return g_bytes_new (NULL, 0);
  return convert (g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW, -1), output->data,
                  output->len, G_MAXUINT);
}

GPtrArray *
fsc_meta_unpack (GBytes *bytes, int n_frames, GError **error)
{
  g_autoptr (GPtrArray) metas = g_ptr_array_new_with_free_func ((GDestroyNotify)fsc_meta_unref);
  gsize size;
  const void *data = g_bytes_get_data (bytes, &size);

  g_ptr_array_set_size (metas, n_frames);
  if (size == 0)
    return g_steal_pointer (&metas);

  g_autoptr (GBytes) plain = convert (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_RAW), data,
                                      size, MAX_UNPACKED_BYTES);
  g_autoptr (GPtrArray) pieces = g_ptr_array_new_with_free_func ((GDestroyNotify)g_bytes_unref);
  Archive archive = { .pieces = pieces };

  if (plain)
    archive.input = g_bytes_get_data (plain, &archive.input_left);
  transfer_int (&archive, 0, PACK_VERSION, PACK_VERSION);
  for (int i = 0; i < n_frames && !archive.damaged; i++)
    {
      FscMeta *before = i > 0 ? metas->pdata[i - 1] : NULL;
      int sharing = transfer_sharing (&archive, NULL, before);

      if (sharing == AS_BEFORE)
        metas->pdata[i] = fsc_meta_ref (before);
      else if (sharing == FRESH)
        {
          metas->pdata[i] = fsc_meta_new ();
          transfer_meta (&archive, metas->pdata[i], before);
        }
    }
  if (archive.damaged || archive.input_left > 0)
    {
      fsc_fail (error, FSC_ERROR_DAMAGED, "The metadata is damaged");
      return NULL;
    }
  return g_steal_pointer (&metas);
}
