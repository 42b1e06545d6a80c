#include "codec/archive/exact.h"

#include "codec/archive/locate.h"
#include "codec/archive/source-tree.h"
#include "codec/backend/attempt.h"
#include "codec/base/error.h"
#include "codec/file/encode.h"
#include "codec/file/writer.h"

#include <libdeflate.h>

#define DEFLATE_LEVEL 6
#define BLOCKS_AT_ONCE 32

/* Where each stage ends within the whole job, and locating within a series' part. */
#define SCAN_END 0.02
#define SERIES_END 0.55
#define BLOCKS_END 0.6
#define LOCATING_END 0.05

typedef struct
{
  const FscMember *member;
  guint64 index;
  guint8 *plain; /* after a byte for the method */
  GBytes *chunk;
} Block;

typedef struct
{
  FscContext *context;
  GPtrArray *members;
  GHashTable *by_path; /* from a canonical path to its member */
  GOutputStream *stream;
  FscWriter *writer;
  GPtrArray *notices;
  int series;
} Packing;

/* The member of each of the series' paths; empty unless all have one. */
static GPtrArray *
find_files (const Packing *packing, const FscSeries *series)
{
  GPtrArray *files = g_ptr_array_new ();

  for (const char *const *path = fsc_series_get_paths (series); *path; path++)
    {
      g_autofree char *canonical = g_canonicalize_filename (*path, NULL);

      g_ptr_array_add (files, g_hash_table_lookup (packing->by_path, canonical));
    }
  if (g_ptr_array_find (files, NULL, NULL))
    g_ptr_array_set_size (files, 0);
  return files;
}

static gboolean
pack_series (Packing *packing, FscSeries *series, const FscProgress *progress, GError **error)
{
  FscThreadPool *threads = packing->context->threads;
  g_autoptr (GPtrArray) files = find_files (packing, series);
  FscProgress locating = fsc_progress_part (progress, 0, LOCATING_END);
  FscProgress coding = fsc_progress_part (progress, LOCATING_END, 1);
  gboolean scaled = fsc_meta_or_default (fsc_series_get_meta (series, 0))->quantiser.present;
  gboolean found = FALSE;

  if (files->len > 0 && !scaled
      && !fsc_locate_frames (series, packing->series, files, threads, &found, &locating, error))
    return FALSE;
  if (!found)
    {
      for (guint i = 0; i < files->len; i++)
        {
          FscMember *member = files->pdata[i];

          member->kind = FSC_MEMBER_IMAGE;
        }
      return TRUE;
    }

  /* The table of contents has the digests. */
  g_autoptr (FscSources) none = fsc_sources_start ((const char *[]){ NULL }, threads);
  g_autoptr (FscReport) report = fsc_series_encode_with_sources (
      series, none, &(FscEncodeOptions){ .bounded = TRUE, .fall_back = TRUE }, packing->context,
      packing->stream, &coding, error);

  if (!report)
    return FALSE;
  if (report->context != packing->context)
    g_ptr_array_add (packing->notices, g_strdup ("The device failed, and the CPU took over."));
  packing->context = report->context;
  packing->series++;
  fsc_writer_adopt (packing->writer, FSC_CHUNK_SERIES);
  return TRUE;
}

static double
count_samples (const FscSeries *series)
{
  return (double)fsc_shape_get_n_samples (fsc_series_get_shape (series))
         * fsc_series_get_n_frames (series);
}

static gboolean
pack_all_series (Packing *packing, const char *const *paths, const FscProgress *progress,
                 GError **error)
{
  FscProgress scanning = fsc_progress_part (progress, 0, SCAN_END);
  FscProgress coding = fsc_progress_part (progress, SCAN_END, SERIES_END);
  g_autoptr (FscCatalogue) catalogue = fsc_catalogue_scan (paths, &scanning, error);
  double total = 0, done = 0;

  if (!catalogue)
    return FALSE;
  fsc_catalogue_join_planes (catalogue);
  for (guint i = 0; i < catalogue->failures->len; i++)
    g_ptr_array_add (
        packing->notices,
        g_strdup_printf ("%s. It is kept as it is.",
                         ((FscFailure *)catalogue->failures->pdata[i])->error->message));
  for (guint i = 0; i < catalogue->series->len; i++)
    total += count_samples (catalogue->series->pdata[i]);
  for (guint i = 0; i < catalogue->series->len; i++)
    {
      FscSeries *series = catalogue->series->pdata[i];
      FscProgress part
          = fsc_progress_part (&coding, done / total, (done + count_samples (series)) / total);

      done += count_samples (series);
      if (!pack_series (packing, series, &part, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_span (guint64 offset, gsize start, gsize size, gpointer data, GError **error)
{
  const Block *block = data;

  return fsc_file_read_at (block->member->path, offset, block->plain + 1 + start, size, error);
}

static gboolean
pack_block (int index, gpointer blocks, GError **error)
{
  Block *block = (Block *)blocks + index;
  gsize size = fsc_member_visit_block (block->member, block->index, NULL, NULL, NULL);
  g_autofree guint8 *plain = block->plain = fsc_host_allocate (size + 1, error);
  g_autofree guint8 *deflated = plain ? fsc_host_allocate (size, error) : NULL;

  if (!deflated || !fsc_member_visit_block (block->member, block->index, read_span, block, error))
    return FALSE;

  struct libdeflate_compressor *deflater = libdeflate_alloc_compressor (DEFLATE_LEVEL);
  gsize length
      = deflater ? libdeflate_deflate_compress (deflater, plain + 1, size, deflated + 1, size - 1)
                 : 0;

  libdeflate_free_compressor (deflater);
  plain[0] = FSC_BLOCK_STORED;
  deflated[0] = FSC_BLOCK_DEFLATED;
  block->chunk = length > 0 ? g_bytes_new (deflated, length + 1)
                            : g_bytes_new_take (g_steal_pointer (&plain), size + 1);
  return TRUE;
}

static void
block_clear (gpointer block)
{
  g_bytes_unref (((Block *)block)->chunk);
}

static gboolean
pack_blocks (const Packing *packing, const FscProgress *progress, GError **error)
{
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (Block));

  g_array_set_clear_func (all, block_clear);
  for (guint i = 0; i < packing->members->len; i++)
    for (guint64 k = 0, count = fsc_member_count_blocks (packing->members->pdata[i]); k < count;
         k++)
      g_array_append_vals (all, &(Block){ packing->members->pdata[i], k }, 1);
  for (guint first = 0; first < all->len; first += BLOCKS_AT_ONCE)
    {
      Block *blocks = &g_array_index (all, Block, first);
      int count = MIN (all->len - first, BLOCKS_AT_ONCE);

      if (!fsc_progress_report (progress, (double)first / all->len, error)
          || !fsc_attempt_each (packing->context->threads, count, pack_block, blocks, error))
        return FALSE;
      for (int i = 0; i < count; i++)
        {
          g_autoptr (GBytes) chunk = g_steal_pointer (&blocks[i].chunk);

          if (!fsc_writer_add (packing->writer, FSC_CHUNK_BLOCK, chunk, error))
            return FALSE;
        }
    }
  return TRUE;
}

static GBytes *
make_contents (const GPtrArray *members, FscSources *sources, const FscProgress *progress,
               GError **error)
{
  GBytes *digests = fsc_sources_finish (sources, progress, error);
  const guint8 *digest = digests ? g_bytes_get_data (digests, NULL) : NULL;

  for (guint i = 0; digest && i < members->len; i++)
    {
      FscMember *member = members->pdata[i];

      if (member->kind == FSC_MEMBER_FOLDER)
        continue;

      /* A file may hold one series that is coded and another that is not. */
      if (member->extents->len > 0)
        member->kind = FSC_MEMBER_FILE;
      memcpy (member->digest, digest, FSC_DIGEST_BYTES);
      digest += FSC_DIGEST_BYTES;
    }
  return digests ? fsc_contents_format (members) : NULL;
}

/* The two copies of the table of contents lie apart, on either side of the blocks. */
static gboolean
write_file (Packing *packing, const char *const *paths, FscSources *sources,
            const FscProgress *progress, GError **error)
{
  g_autoptr (FscWriter) writer = packing->writer
      = fsc_writer_new (packing->stream, FSC_FORMAT_VERSION, error);
  FscProgress blocks = fsc_progress_part (progress, SERIES_END, BLOCKS_END);

  if (!writer || !pack_all_series (packing, paths, progress, error))
    return FALSE;

  g_autoptr (GBytes) contents = make_contents (packing->members, sources, progress, error);

  return contents && fsc_writer_add (writer, FSC_CHUNK_CONTENTS, contents, error)
         && pack_blocks (packing, &blocks, error)
         && fsc_writer_add (writer, FSC_CHUNK_CONTENTS_COPY, contents, error)
         && fsc_writer_finish (writer, &(FscHeader){ FSC_FORMAT_VERSION }, error);
}

/* Reads the temporary file as any other program would. */
static gboolean
check_temporary (const FscAtomicFile *temporary, const char *const *paths, FscContext *context,
                 FscExactReport *report, const FscProgress *progress, GError **error)
{
  g_autoptr (FscExact) exact
      = fsc_exact_open (fsc_atomic_file_get_temporary_path (temporary), context, error);
  g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);
  FscProgress part = fsc_progress_part (progress, BLOCKS_END, 1);
  GPtrArray *notices = report->notices;

  if (!exact || !fsc_exact_verify (exact, paths, faults, &part, error))
    return FALSE;
  *report = *fsc_exact_get_report (exact);
  report->notices = notices;
  return faults->len == 0
         || fsc_fail (error, FSC_ERROR_DAMAGED,
                      "The archive failed its check, and was not written: %s. Did the source "
                      "change while it was read?",
                      (char *)faults->pdata[0]);
}

FscExactReport *
fsc_exact_encode (const char *const *paths, const char *out, FscOverwrite overwrite,
                  FscContext *context, const FscProgress *progress, GError **error)
{
  g_return_val_if_fail (paths[0], NULL);

  g_autoptr (FscExactReport) report = g_new0 (FscExactReport, 1);

  report->notices = g_ptr_array_new_with_free_func (g_free);

  g_autoptr (GPtrArray) members = fsc_source_tree_list (paths, report->notices, error);
  g_autoptr (GHashTable) by_path = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (!members)
    return NULL;
  for (guint i = 0; i < members->len; i++)
    if (((FscMember *)members->pdata[i])->kind != FSC_MEMBER_FOLDER)
      g_hash_table_insert (by_path,
                           g_canonicalize_filename (((FscMember *)members->pdata[i])->path, NULL),
                           members->pdata[i]);

  g_autofree gpointer *files = g_hash_table_get_keys_as_array (by_path, NULL);

  if (!files[0])
    fsc_fail (error, FSC_ERROR_NO_IMAGE, "The folder holds no files");
  if (!files[0] || !fsc_output_check (out, overwrite, (const char *const *)files, error))
    return NULL;

  g_autoptr (FscSources) sources = fsc_source_tree_digest (members, context->threads);
  g_autoptr (FscAtomicFile) temporary = fsc_atomic_file_new (out, overwrite, error);

  if (!temporary)
    return NULL;

  Packing packing = { context, members, by_path, fsc_atomic_file_get_stream (temporary),
                      .notices = report->notices };

  if (!write_file (&packing, paths, sources, progress, error)
      || !check_temporary (temporary, paths, packing.context, report, progress, error)
      || !fsc_sources_finish (sources, progress, error)
      || !fsc_atomic_file_commit (temporary, error))
    return NULL;
  return g_steal_pointer (&report);
}

void
fsc_exact_report_free (FscExactReport *report)
{
  g_ptr_array_unref (report->notices);
  g_free (report);
}
