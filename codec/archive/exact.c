/* Opening an exact archive, and decoding its members. */
#include "codec/archive/exact-private.h"

#include "codec/backend/attempt.h"
#include "codec/base/error.h"

#include <libdeflate.h>

/* Of the time of unpacking, where there are series. */
#define BLOCKS_SHARE 0.1

/* No deflate stream is smaller than this share of its data. */
#define MOST_DEFLATION 1032

gboolean
fsc_exact_sniff (const char *path)
{
  g_autoptr (FscReader) reader
      = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fsc_reader_open (path, NULL) : NULL;

  return reader && !reader->header.codec;
}

static void
archive_unref (gpointer archive)
{
  if (archive)
    fsc_archive_unref (archive);
}

static gboolean
open_series (FscExact *exact, const FscChunk *chunk, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (FscReader) reader = fsc_reader_new_inside (exact->reader, chunk, &cause);
  FscArchive *archive
      = reader ? fsc_archive_new_from_reader (reader, exact->context, &cause) : NULL;
  int number = ++exact->report.series;

  g_ptr_array_add (exact->archives, archive);
  for (guint i = 0; archive && i < reader->faults->len; i++)
    g_ptr_array_add (exact->report.notices,
                     g_strdup_printf ("Series %d: %s", number, (char *)reader->faults->pdata[i]));
  if (archive)
    return TRUE;
  if (g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      g_ptr_array_add (exact->report.notices, g_strdup_printf ("Series %d is damaged", number));
      return TRUE;
    }
  g_propagate_error (error, g_steal_pointer (&cause));
  return FALSE;
}

static gboolean
fits (const FscExact *exact, const FscExtent *extent)
{
  if (extent->series >= exact->report.series)
    return FALSE;

  const FscArchive *archive = exact->archives->pdata[extent->series];
  const FscArchiveInfo *info = archive ? fsc_archive_get_info (archive) : NULL;

  return !info
         || (extent->frame < info->frames
             && extent->size == fsc_raster_get_size (extent->raster, &info->shape));
}

static gboolean
check_members (FscExact *exact, GError **error)
{
  gboolean sound = TRUE;
  guint64 blocks = 0;

  for (guint i = 0; i < exact->members->len; i++)
    {
      const FscMember *member = exact->members->pdata[i];

      for (guint k = 0; k < member->extents->len; k++)
        sound &= fits (exact, &g_array_index (member->extents, FscExtent, k));
      sound
          &= member->kind != FSC_MEMBER_IMAGE
             || (member->extents->len == 0 && member->size / MOST_DEFLATION <= exact->reader->size);
      blocks += fsc_member_count_blocks (member);
      exact->report.files += member->kind != FSC_MEMBER_FOLDER;
      exact->report.source_bytes += member->size;
    }
  return (sound && blocks == exact->blocks->len)
         || fsc_fail (error, FSC_ERROR_DAMAGED, "Its table of contents does not fit what it holds");
}

static gboolean
load (FscExact *exact, GError **error)
{
  static const char types[] = { FSC_CHUNK_SERIES, FSC_CHUNK_BLOCK, FSC_CHUNK_CONTENTS, 0 };
  FscReader *reader = exact->reader;

  if (reader->header.codec)
    return fsc_fail (error, FSC_ERROR_REQUEST,
                     "It holds a series, and is no exact archive of files");
  if (!fsc_reader_check_types (reader, types, error))
    return FALSE;

  g_autoptr (GBytes) contents
      = fsc_reader_read_either (reader, FSC_CHUNK_CONTENTS, "table of contents", error);

  exact->members = contents ? fsc_contents_parse (contents, error) : NULL;
  if (!exact->members)
    return FALSE;
  g_ptr_array_extend (exact->report.notices, reader->faults, (GCopyFunc)G_CALLBACK (g_strdup),
                      NULL);
  for (guint i = 0; i < reader->chunks->len; i++)
    {
      const FscChunk *chunk = &g_array_index (reader->chunks, FscChunk, i);

      if (chunk->type == FSC_CHUNK_BLOCK)
        g_array_append_val (exact->blocks, *chunk);
      else if (chunk->type == FSC_CHUNK_SERIES && !open_series (exact, chunk, error))
        return FALSE;
    }
  return check_members (exact, error);
}

FscExact *
fsc_exact_new (FscReader *reader, FscContext *context, GError **error)
{
  g_autoptr (FscExact) exact = g_new0 (FscExact, 1);

  exact->reader = fsc_reader_ref (reader);
  exact->context = context;
  exact->report = (FscExactReport){ .bytes = reader->size,
                                    .notices = g_ptr_array_new_with_free_func (g_free) };
  exact->archives = g_ptr_array_new_with_free_func (archive_unref);
  exact->blocks = g_array_new (FALSE, FALSE, sizeof (FscChunk));
  if (load (exact, error))
    return g_steal_pointer (&exact);
  fsc_error_name_file (error, reader->path);
  return NULL;
}

FscExact *
fsc_exact_open (const char *path, FscContext *context, GError **error)
{
  g_autoptr (FscReader) reader = fsc_reader_open (path, error);

  return reader ? fsc_exact_new (reader, context, error) : NULL;
}

void
fsc_exact_free (FscExact *exact)
{
  g_clear_pointer (&exact->members, g_ptr_array_unref);
  g_ptr_array_unref (exact->archives);
  g_ptr_array_unref (exact->report.notices);
  g_array_unref (exact->blocks);
  fsc_reader_unref (exact->reader);
  g_free (exact);
}

const FscExactReport *
fsc_exact_get_report (const FscExact *exact)
{
  return &exact->report;
}

/* A block or an extent, and the member that it belongs to. */
typedef struct
{
  guint member;
  guint64 block;
  const FscExtent *extent;
} Use;

typedef struct
{
  FscExact *exact;
  gboolean images_only;
  FscMemberSink sink;
  gpointer data;
  int *damaged;
  GArray *blocks, *extents; /* of Use; the extents sorted by series and frame */
  int series;               /* that is being read */
  FscProgress progress;
} Unpacking;

typedef struct
{
  const Unpacking *unpacking;
  guint member;
  const guint8 *bytes;
} Block;

static gboolean
give_span (guint64 offset, gsize start, gsize size, gpointer data, GError **error)
{
  const Block *block = data;

  return block->unpacking->sink (block->member, offset, block->bytes + start, size,
                                 block->unpacking->data, error);
}

/* The `size` bytes of a block's chunk, or NULL. */
static GBytes *
expand (GBytes *chunk, gsize size)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (chunk, &length);

  if (length == size + 1 && data[0] == FSC_BLOCK_STORED)
    return g_bytes_new_from_bytes (chunk, 1, size);
  if (length == 0 || data[0] != FSC_BLOCK_DEFLATED)
    return NULL;

  g_autofree guint8 *plain = g_malloc (size);
  struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor ();

  if (!inflater)
    g_error ("failed to allocate a decompressor");

  gboolean done = libdeflate_deflate_decompress (inflater, data + 1, length - 1, plain, size, NULL)
                  == LIBDEFLATE_SUCCESS;

  libdeflate_free_decompressor (inflater);
  return done ? g_bytes_new_take (g_steal_pointer (&plain), size) : NULL;
}

static gboolean
unpack_block (int index, gpointer data, GError **error)
{
  const Unpacking *unpacking = data;
  const FscExact *exact = unpacking->exact;
  const Use *use = &g_array_index (unpacking->blocks, Use, index);
  const FscMember *member = exact->members->pdata[use->member];

  if (unpacking->images_only && member->kind != FSC_MEMBER_IMAGE)
    return TRUE;

  g_autoptr (GError) cause = NULL;
  g_autoptr (GBytes) chunk
      = fsc_reader_read (exact->reader, &g_array_index (exact->blocks, FscChunk, index), &cause);
  g_autoptr (GBytes) bytes
      = chunk ? expand (chunk, fsc_member_visit_block (member, use->block, NULL, NULL, NULL))
              : NULL;

  if (cause && !g_error_matches (cause, FSC_ERROR, FSC_ERROR_DAMAGED))
    {
      g_propagate_error (error, g_steal_pointer (&cause));
      return FALSE;
    }
  if (!bytes)
    g_atomic_int_set (&unpacking->damaged[use->member], TRUE);
  else if (!fsc_member_visit_block (
               member, use->block, give_span,
               &(Block){ unpacking, use->member, g_bytes_get_data (bytes, NULL) }, error))
    return FALSE;
  return fsc_progress_report (&unpacking->progress, (double)index / exact->blocks->len, error);
}

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  const FscExtent *first = ((const Use *)a)->extent, *second = ((const Use *)b)->extent;

  return first->series != second->series ? first->series - second->series
                                         : first->frame - second->frame;
}

static gboolean
unpack_frame (int frame, FscImage *image, const GError *damage, gpointer data, GError **error)
{
  const Unpacking *unpacking = data;
  const Use *uses = (const Use *)(gconstpointer)unpacking->extents->data,
            *end = uses + unpacking->extents->len;
  Use key = { .extent = &(FscExtent){ .series = unpacking->series, .frame = frame } };
  const Use *use = bsearch (&key, uses, end - uses, sizeof key, compare_uses);

  while (use && use > uses && compare_uses (use - 1, &key) == 0)
    use--;
  for (; use && use < end && compare_uses (use, &key) == 0; use++)
    {
      g_autoptr (GBytes) bytes
          = image ? fsc_raster_lay_out (use->extent->raster, image, error) : NULL;

      if (!image)
        g_atomic_int_set (&unpacking->damaged[use->member], TRUE);
      else if (!bytes
               || !unpacking->sink (use->member, use->extent->offset,
                                    g_bytes_get_data (bytes, NULL), use->extent->size,
                                    unpacking->data, error))
        return FALSE;
    }
  return TRUE;
}

static void
list_uses (const Unpacking *unpacking)
{
  const FscExact *exact = unpacking->exact;

  for (guint i = 0; i < exact->members->len; i++)
    {
      const FscMember *member = exact->members->pdata[i];

      for (guint64 k = 0, count = fsc_member_count_blocks (member); k < count; k++)
        g_array_append_vals (unpacking->blocks, &(Use){ i, k }, 1);
      for (guint k = 0; k < member->extents->len; k++)
        {
          const FscExtent *extent = &g_array_index (member->extents, FscExtent, k);

          g_array_append_vals (unpacking->extents, &(Use){ i, 0, extent }, 1);
          unpacking->damaged[i] |= !exact->archives->pdata[extent->series];
        }
    }
  g_array_sort (unpacking->extents, compare_uses);
}

gboolean
fsc_exact_unpack (FscExact *exact, gboolean images_only, FscMemberSink sink, gpointer data,
                  int *damaged, const FscProgress *progress, GError **error)
{
  g_autoptr (GArray) blocks = g_array_new (FALSE, FALSE, sizeof (Use));
  g_autoptr (GArray) extents = g_array_sized_new (FALSE, FALSE, sizeof (Use), 1);
  int series = images_only ? 0 : exact->report.series;
  double share = series > 0 ? BLOCKS_SHARE : 1;
  Unpacking unpacking
      = { exact,   images_only, sink,    data,
          damaged, blocks,      extents, .progress = fsc_progress_part (progress, 0, share) };

  list_uses (&unpacking);
  if (!fsc_attempt_each (exact->context->threads, blocks->len, unpack_block, &unpacking, error))
    return FALSE;
  for (int i = 0; i < series; i++)
    {
      FscProgress part = fsc_progress_part (progress, share + (1 - share) * i / series,
                                            share + (1 - share) * (i + 1) / series);

      unpacking.series = i;
      if (exact->archives->pdata[i]
          && !fsc_archive_read_all (exact->archives->pdata[i], unpack_frame, &unpacking, &part,
                                    error))
        return FALSE;
    }
  return TRUE;
}
