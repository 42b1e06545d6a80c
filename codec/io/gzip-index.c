#include "codec/io/gzip-index.h"

#include <zlib.h>

#define GZIP_WINDOW_BITS (16 + MAX_WBITS)
#define BUFFER_BYTES (1 << 15)

/* A place in the stream, from which decompression can go on. */
typedef struct
{
  z_stream zlib;
  guint64 file_offset, plain_offset;
  gboolean at_member_end;
} Mark;

struct FscGzipIndex
{
  guint64 interval_bytes;
  GMutex lock;
  GPtrArray *marks; /* at plain offsets 0, one interval, two intervals and so on */
};

typedef struct
{
  FscInput *input;
  Mark *mark;
  guint8 buffer[BUFFER_BYTES];
} Cursor;

static void
mark_free (Mark *mark)
{
  inflateEnd (&mark->zlib);
  g_free (mark);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Mark, mark_free)

/* The copy has no input at hand, and will fetch again what the original had not used. */
static Mark *
mark_copy (Mark *mark)
{
  Mark *copy = g_memdup2 (mark, sizeof *mark);

  if (inflateCopy (&copy->zlib, &mark->zlib) != Z_OK)
    g_error ("Out of memory");
  copy->file_offset -= copy->zlib.avail_in;
  copy->zlib.avail_in = 0;
  return copy;
}

FscGzipIndex *
fsc_gzip_index_new (guint64 interval_bytes)
{
  FscGzipIndex *index = g_new0 (FscGzipIndex, 1);
  Mark *start = g_new0 (Mark, 1);

  if (inflateInit2 (&start->zlib, GZIP_WINDOW_BITS) != Z_OK)
    g_error ("Out of memory");
  index->interval_bytes = interval_bytes;
  index->marks = g_ptr_array_new_with_free_func ((GDestroyNotify)mark_free);
  g_ptr_array_add (index->marks, start);
  g_mutex_init (&index->lock);
  return index;
}

void
fsc_gzip_index_free (FscGzipIndex *index)
{
  g_ptr_array_unref (index->marks);
  g_mutex_clear (&index->lock);
  g_free (index);
}

static Mark *
recall (FscGzipIndex *index, guint64 offset)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&index->lock);

  return mark_copy (
      index->marks->pdata[MIN (offset / index->interval_bytes, index->marks->len - 1)]);
}

static void
remember (FscGzipIndex *index, Mark *mark)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&index->lock);

  if (mark->plain_offset == index->marks->len * index->interval_bytes)
    g_ptr_array_add (index->marks, mark_copy (mark));
}

/* Decompresses at most `size` bytes. A file may be several gzip members in a row. */
static gboolean
step (Cursor *cursor, guint8 *data, guint size, GError **error)
{
  Mark *mark = cursor->mark;
  z_stream *zlib = &mark->zlib;

  if (mark->at_member_end)
    inflateReset (zlib);
  if (zlib->avail_in == 0 && mark->file_offset < cursor->input->size)
    {
      zlib->next_in = cursor->buffer;
      zlib->avail_in = MIN (cursor->input->size - mark->file_offset, BUFFER_BYTES);
      if (!fsc_input_read_at (cursor->input, mark->file_offset, cursor->buffer, zlib->avail_in,
                              error))
        return FALSE;
      mark->file_offset += zlib->avail_in;
    }
  zlib->next_out = data;
  zlib->avail_out = size;

  int result = inflate (zlib, Z_NO_FLUSH);

  mark->plain_offset += size - zlib->avail_out;
  mark->at_member_end = result == Z_STREAM_END;
  if (result == Z_BUF_ERROR)
    return fsc_fail_cut_short (error);
  return result == Z_OK || result == Z_STREAM_END
         || fsc_fail (error, FSC_ERROR_DAMAGED, "The compressed data is damaged: %s",
                      zlib->msg ? zlib->msg : zError (result));
}

gboolean
fsc_gzip_index_read (FscGzipIndex *index, FscInput *input, guint64 offset, void *data, gsize size,
                     FscGzipExtent extent, GError **error)
{
  g_autoptr (Mark) mark = recall (index, offset);
  Cursor cursor = { .input = input, .mark = mark };
  guint8 skipped[BUFFER_BYTES];

  while (mark->plain_offset < offset + size)
    {
      guint64 at = mark->plain_offset;
      guint64 stop = MIN (at < offset ? offset : offset + size, at + BUFFER_BYTES);

      stop = MIN (stop, (at / index->interval_bytes + 1) * index->interval_bytes);
      if (!step (&cursor, at < offset ? skipped : (guint8 *)data + (at - offset), stop - at, error))
        return FALSE;
      remember (index, mark);
    }
  while (extent == FSC_GZIP_TO_END && !mark->at_member_end)
    if (!step (&cursor, skipped, sizeof skipped, error))
      return FALSE;
  return TRUE;
}
