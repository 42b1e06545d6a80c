#include "codec/file/reader.h"

#include "codec/base/error.h"
#include "codec/file/checksum.h"
#include "codec/file/numbers.h"

#include <stdio.h>

/* How far from the end the first copy of a directory is looked for: enough for a million groups. */
#define MOST_DIRECTORY_BYTES (16 << 20)
#define MOST_TRIES 64

/* A directory's size and its checksum take at most this. */
#define CLOSING_BYTES 8

static gboolean
fail_damaged (GError **error)
{
  return fsc_fail (error, FSC_ERROR_DAMAGED, "The file is cut short or damaged");
}

gboolean
fsc_reader_sniff (const char *path)
{
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  char signature[FSC_SIGNATURE_BYTES];

  if (!file)
    return FALSE;

  gboolean found = fread (signature, sizeof signature, 1, file) == 1
                   && memcmp (signature, FSC_SIGNATURE, sizeof signature) == 0;

  fclose (file);

  g_autoptr (FscReader) mended
      = !found && g_str_has_suffix (path, ".fsc") ? fsc_reader_open (path, NULL) : NULL;

  return found || mended;
}

static gboolean
read_at (FscReader *reader, guint64 offset, void *buffer, gsize size, GError **error)
{
  FscReader *outer = reader->parent ? reader->parent : reader;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&outer->mutex);
  gsize found;

  if (!g_seekable_seek (G_SEEKABLE (outer->stream), reader->start + offset, G_SEEK_SET, NULL, error)
      || !g_input_stream_read_all (outer->stream, buffer, size, &found, NULL, error))
    return FALSE;
  return found == size || fail_damaged (error);
}

static GBytes *
read_unchecked (FscReader *reader, guint64 offset, gsize size, GError **error)
{
  g_autofree guint8 *data = fsc_host_allocate (size, error);

  if (!data || !read_at (reader, offset, data, size, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

GBytes *
fsc_reader_read (FscReader *reader, const FscChunk *chunk, GError **error)
{
  g_autoptr (GBytes) bytes = read_unchecked (reader, chunk->offset, chunk->size, error);

  if (!bytes
      || fsc_checksum_add (0, g_bytes_get_data (bytes, NULL), chunk->size) == chunk->checksum)
    return g_steal_pointer (&bytes);
  fsc_fail (error, FSC_ERROR_DAMAGED, "The file is damaged: a checksum does not match");
  return NULL;
}

const FscChunk *
fsc_reader_find (const FscReader *reader, guint8 type)
{
  for (guint i = 0; i < reader->chunks->len; i++)
    if (g_array_index (reader->chunks, FscChunk, i).type == type)
      return &g_array_index (reader->chunks, FscChunk, i);
  return NULL;
}

gboolean
fsc_reader_check_types (const FscReader *reader, const char *types, GError **error)
{
  for (guint i = 0; i < reader->chunks->len; i++)
    {
      guint8 type = g_array_index (reader->chunks, FscChunk, i).type;

      if (!g_ascii_islower (type) && !(type && strchr (types, type)))
        return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                         "It has a chunk of type %d, which this version cannot read", type);
    }
  return TRUE;
}

GBytes *
fsc_reader_read_either (FscReader *reader, guint8 type, const char *what, GError **error)
{
  const FscChunk *first = fsc_reader_find (reader, type);
  const FscChunk *second = fsc_reader_find (reader, g_ascii_tolower (type));

  if (!first || !second)
    return first ? fsc_reader_read (reader, first, error) : g_bytes_new (NULL, 0);

  g_autoptr (GBytes) bytes = fsc_reader_read (reader, first, NULL);
  g_autoptr (GBytes) copy = fsc_reader_read (reader, second, bytes ? NULL : error);

  if (!bytes != !copy)
    g_ptr_array_add (reader->faults,
                     g_strdup_printf ("One of the two copies of its %s is damaged", what));
  return bytes ? g_steal_pointer (&bytes) : g_steal_pointer (&copy);
}

/* The size of the directory whose closing bytes are the `available` before `end`, and in `*span`
 * that with the closing bytes. */
static guint32
get_directory_size (int version, const guint8 *end, gsize available, guint64 *span)
{
  guint32 size = 0;

  *span = version == 1 ? CLOSING_BYTES : FSC_CHECKSUM_BYTES;
  if (version == 1 && available >= CLOSING_BYTES)
    {
      memcpy (&size, end - CLOSING_BYTES, sizeof size);
      size = GUINT32_FROM_LE (size);
    }
  for (int shift = 0; *span < MIN (available, CLOSING_BYTES); shift += FSC_DIGIT_BITS)
    {
      guint8 digit = *(end - ++*span);

      size |= (guint32)(digit % FSC_MORE_DIGITS) << shift;
      if (digit < FSC_MORE_DIGITS)
        break;
    }
  *span += size;
  return size;
}

/* The directory whose closing bytes end at `end`, if its checksum holds; and where it starts. */
static GBytes *
read_directory (FscReader *reader, int version, guint64 end, guint64 *start)
{
  guint8 closing[CLOSING_BYTES];
  guint32 checksum;
  guint64 span;

  if (end < FSC_OPENING_BYTES + sizeof closing
      || !read_at (reader, end - sizeof closing, closing, sizeof closing, NULL))
    return NULL;

  guint32 size = get_directory_size (version, closing + sizeof closing, sizeof closing, &span);
  g_autoptr (GBytes) bytes
      = span <= end - FSC_OPENING_BYTES ? read_unchecked (reader, end - span, size, NULL) : NULL;

  memcpy (&checksum, closing + sizeof closing - sizeof checksum, sizeof checksum);
  *start = end - span;
  if (bytes
      && fsc_directory_checksum (version, g_bytes_get_data (bytes, NULL), size)
             == GUINT32_FROM_LE (checksum))
    return g_steal_pointer (&bytes);
  return NULL;
}

/* The first of two copies is the one whose span is its distance from the end of the file. */
static GBytes *
find_first_copy (FscReader *reader, guint64 *start)
{
  gsize length = MIN (reader->size, MOST_DIRECTORY_BYTES);
  g_autoptr (GBytes) tail = read_unchecked (reader, reader->size - length, length, NULL);
  const guint8 *data = tail ? g_bytes_get_data (tail, NULL) : NULL;
  GBytes *bytes = NULL;
  guint64 span;

  for (gsize back = 1, tries = 0; data && !bytes && back < length && tries < MOST_TRIES; back++)
    {
      get_directory_size (FSC_FORMAT_VERSION, data + length - back, length - back, &span);
      tries += span == back;
      if (span == back)
        bytes = read_directory (reader, FSC_FORMAT_VERSION, reader->size - back, start);
    }
  return bytes;
}

static gboolean
fail_to_open (const guint8 *opening, GError **error)
{
  int version = opening[FSC_SIGNATURE_BYTES];

  if (memcmp (opening, FSC_SIGNATURE, FSC_SIGNATURE_BYTES) != 0)
    return fsc_fail (error, FSC_ERROR_DAMAGED, "It is not an .fsc file, or its start is damaged");
  if (version > FSC_FORMAT_VERSION)
    return fsc_fail (error, FSC_ERROR_UNSUPPORTED,
                     "The file is damaged, or comes from a later Fractoscope (format version %d)",
                     version);
  return fail_damaged (error);
}

/* From version 2 on the directory's checksum covers the opening, and so tells what that was. */
static gboolean
load (FscReader *reader, GError **error)
{
  guint8 opening[FSC_OPENING_BYTES] = { 0 };
  guint64 start = 0, filled = FSC_OPENING_BYTES, unused;

  if (!read_at (reader, 0, opening, MIN (reader->size, sizeof opening), error))
    return FALSE;

  gboolean signed_well = memcmp (opening, FSC_SIGNATURE, FSC_SIGNATURE_BYTES) == 0;
  int version = signed_well && opening[FSC_SIGNATURE_BYTES] == 1 ? 1 : FSC_FORMAT_VERSION;
  gboolean opens_well = signed_well && opening[FSC_SIGNATURE_BYTES] == version;
  g_autoptr (GBytes) bytes = read_directory (reader, version, reader->size, &start);

  if (!bytes && opens_well && version > 1)
    bytes = find_first_copy (reader, &start);
  if (!bytes)
    return fail_to_open (opening, error);
  reader->chunks = fsc_directory_parse (bytes, version, &reader->header, error);
  if (!reader->chunks)
    return FALSE;
  for (guint i = 0; i < reader->chunks->len; i++)
    filled += g_array_index (reader->chunks, FscChunk, i).size;

  gboolean twice = fsc_header_count_copies (&reader->header) > 1;
  gboolean is_second = twice && start - filled == reader->size - start;
  g_autoptr (GBytes) copy = is_second ? read_directory (reader, version, start, &unused) : NULL;

  if (start != filled && !is_second)
    return fail_damaged (error);
  if (twice && !(copy && g_bytes_equal (copy, bytes)))
    g_ptr_array_add (reader->faults,
                     g_strdup ("One of the two copies of its directory is damaged"));
  if (!opens_well)
    g_ptr_array_add (reader->faults, g_strdup ("Its first bytes are damaged"));
  return TRUE;
}

static FscReader *
reader_new (void)
{
  FscReader *reader = g_atomic_rc_box_new0 (FscReader);

  reader->faults = g_ptr_array_new_with_free_func (g_free);
  g_mutex_init (&reader->mutex);
  return reader;
}

FscReader *
fsc_reader_new (GInputStream *stream, GError **error)
{
  g_autoptr (FscReader) reader = reader_new ();

  reader->stream = g_object_ref (stream);
  if (!g_seekable_seek (G_SEEKABLE (stream), 0, G_SEEK_END, NULL, error))
    return NULL;
  reader->size = g_seekable_tell (G_SEEKABLE (stream));
  return load (reader, error) ? g_steal_pointer (&reader) : NULL;
}

FscReader *
fsc_reader_open (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_vfs_get_file_for_path (g_vfs_get_local (), path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, NULL, error);

  if (!stream)
    return NULL;

  FscReader *reader = fsc_reader_new (G_INPUT_STREAM (stream), error);

  if (reader)
    reader->path = g_strdup (path);
  else
    fsc_error_name_file (error, path);
  return reader;
}

FscReader *
fsc_reader_new_inside (FscReader *parent, const FscChunk *chunk, GError **error)
{
  g_return_val_if_fail (!parent->parent, NULL);

  g_autoptr (FscReader) reader = reader_new ();

  reader->parent = fsc_reader_ref (parent);
  reader->path = g_strdup (parent->path);
  reader->start = chunk->offset;
  reader->size = chunk->size;
  return load (reader, error) ? g_steal_pointer (&reader) : NULL;
}

FscReader *
fsc_reader_ref (FscReader *reader)
{
  return g_atomic_rc_box_acquire (reader);
}

static void
reader_clear (gpointer data)
{
  FscReader *reader = data;

  g_clear_pointer (&reader->chunks, g_array_unref);
  g_clear_pointer (&reader->parent, fsc_reader_unref);
  g_clear_object (&reader->stream);
  g_ptr_array_unref (reader->faults);
  g_mutex_clear (&reader->mutex);
  g_free (reader->path);
}

void
fsc_reader_unref (FscReader *reader)
{
  g_atomic_rc_box_release_full (reader, reader_clear);
}
