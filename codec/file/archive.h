/* An opened .fsc file. It is read-only, and safe to share between threads. Frames count from 0. */
#pragma once

#include "codec/file/reader.h"
#include "codec/image/series.h"
#include "codec/stack/stack.h"

G_BEGIN_DECLS

typedef struct FscArchive FscArchive;

/* What is known without reading any code. */
typedef struct
{
  int version; /* of the container */
  FscCodec codec;
  gboolean has_maps; /* its frames have an FscCode */
  FscShape shape;
  int frames;
  int group_frames;          /* in the longest group */
  int largest_error;         /* that the encoder measured; 0 where every pixel is exact */
  guint64 bytes;             /* of the whole file */
  guint64 metadata_bytes;    /* of those, the kept metadata, the sources' digests and the notes */
  double ratio, bpp;         /* on the bits stored, of the file less its metadata */
  FscEncodeOptions settings; /* as in FscHeader */
  guint32 stamp;
} FscArchiveInfo;

/* The figures of a file of `bytes` that has this header. */
FscArchiveInfo fsc_archive_info_make (const FscHeader *header, const GArray *chunks, guint64 bytes);

/* These read the directory and the metadata; a group is checked when it is read. They refuse an
 * exact archive, which is no series. `context` decodes the frames. The file stays open, and may be
 * replaced or deleted meanwhile. */
FscArchive *fsc_archive_open (const char *path, FscContext *context, GError **error);
FscArchive *fsc_archive_new (GBytes *bytes, FscContext *context, GError **error);
FscArchive *fsc_archive_new_from_stream (GInputStream *seekable, FscContext *context,
                                         GError **error);

FscArchive *fsc_archive_new_from_reader (FscReader *reader, FscContext *context, GError **error);

FscArchive *fsc_archive_ref (FscArchive *archive);
void fsc_archive_unref (FscArchive *archive);

const FscArchiveInfo *fsc_archive_get_info (const FscArchive *archive);

FscContext *fsc_archive_get_context (const FscArchive *archive);

/* Sentences on damage outside the groups, which cost no frame. Ends with NULL. */
const char *const *fsc_archive_get_faults (const FscArchive *archive);

/* Sets `missing` for each frame: whether the checksum of its group fails. It decodes nothing. */
gboolean fsc_archive_find_damage (FscArchive *archive, gboolean *missing,
                                  const FscProgress *progress, GError **error);

/* Whether it is a series inside an exact archive. */
gboolean fsc_archive_is_part (const FscArchive *archive);

/* Lends the SHA-256 of each source file, back to back; NULL where none are recorded. */
GBytes *fsc_archive_get_sources (const FscArchive *archive);

/* Lends the metadata of a frame as the encoder stored it, without the mark of this file's loss. */
FscMeta *fsc_archive_get_source_meta (const FscArchive *archive, int frame);

/* Replaces that of all frames, in memory. Only for whoever opened the archive, before it is shared
 * or read. */
void fsc_archive_set_source_metas (FscArchive *archive, GPtrArray *metas);

/* A new series of the decoded frames, each checked against the checksum of its pixels. They carry
 * the source's metadata, marked as lossy unless the file is exact. */
FscSeries *fsc_archive_to_series (FscArchive *archive);

/* The archive behind a series, or NULL for a series of another kind. */
FscArchive *fsc_series_get_archive (FscSeries *series);

/* Called for each frame, in any order and from several threads at once. A frame that is damaged
 * comes as NULL, with the cause. */
typedef gboolean (*FscFrameFunc) (int frame, FscImage *image, const GError *damage, gpointer data,
                                  GError **error);

/* Decodes everything, many groups at once. */
gboolean fsc_archive_read_all (FscArchive *archive, FscFrameFunc func, gpointer data,
                               const FscProgress *progress, GError **error);

/* The place of a frame in its group. */
int fsc_archive_get_slice (const FscArchive *archive, int frame);

/* The code of a frame, where the file has maps. */
FscCode *fsc_archive_read_code (FscArchive *archive, int frame, GError **error);

/* The group of a stack file that holds `frame`. The archive
 * keeps the last few groups, so that reading slice after slice parses each once. */
FscStackGroup *fsc_archive_read_group (FscArchive *archive, int frame, GError **error);

/* A reference that also keeps the resident groups, which go with the last such reference. */
FscArchive *fsc_archive_hold (FscArchive *archive);
void fsc_archive_release (FscArchive *archive);

/* Makes the groups around `frame` of a held archive quick to read, the nearest first. A stack's are
 * parsed into its device's memory, up to 3 GiB, unless the card is full. Those with a bounded layer
 * are decoded, up to 512 MiB, whenever no frame is being read. Other groups need nothing. */
void fsc_archive_make_resident (FscArchive *archive, int frame, const FscProgress *progress);

/* The coded bytes of the frame or group that holds `frame`. */
GBytes *fsc_archive_read_bytes (FscArchive *archive, int frame, GError **error);

/* Adds the summary of `count` frames to `total`, which holds those of `frames` frames. */
void fsc_code_summary_add (FscCodeSummary *total, int frames, const FscCodeSummary *part,
                           int count);

/* The summaries of all sound frames added up, which parses each; zero without maps. */
gboolean fsc_archive_summarise (FscArchive *archive, FscCodeSummary *summary,
                                const FscProgress *progress, GError **error);

/* Lends the bytes that the window keeps in the file; NULL where there are none. */
GBytes *fsc_archive_get_notes (const FscArchive *archive);

/* Writes the file to `path`, atomically and without encoding again, with `notes` (or NULL) in place
 * of its own. `path` may be the archive's own. */
gboolean fsc_archive_save (FscArchive *archive, GBytes *notes, const char *path,
                           const FscProgress *progress, GError **error);

/* The same with only the metadata that display and measurement need. */
gboolean fsc_archive_save_stripped (FscArchive *archive, GBytes *notes, const char *path,
                                    const FscProgress *progress, GError **error);

/* A sentence where the file at `path` keeps more than `archive` would in its place, else NULL. */
char *fsc_archive_describe_loss (FscArchive *archive, const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscArchive, fsc_archive_unref)

G_END_DECLS
