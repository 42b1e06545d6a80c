#pragma once

#include "codec/file/archive.h"

#define FSC_MOST_KEPT_GROUPS 16

/* A counted reference to a group as its codec has parsed it. */
typedef struct
{
  const FscCodecOps *codec;
  const FscChunk *chunk;
  gpointer code;
  guint32 checksums[FSC_GROUP_MAX_FRAMES]; /* of each frame's pixels, little-endian */
} FscParsedGroup;

void fsc_parsed_group_unref (FscParsedGroup *group);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FscParsedGroup, fsc_parsed_group_unref)

typedef struct
{
  GMutex mutex;
  FscParsedGroup *group;
} FscKeptGroup;

struct FscArchive
{
  FscReader *reader;
  const FscCodecOps *codec;
  FscContext *context;
  FscArchiveInfo info;
  GArray *groups;                  /* the FscChunk of each */
  GPtrArray *source_metas, *metas; /* as stored, and of the decoded frames */
  GBytes *notes, *sources;
  GPtrArray *faults; /* the reader's strings, and NULL */

  /* Group n is kept in slot n % n_kept, so that neighbours never wait for each other. */
  FscKeptGroup kept[FSC_MOST_KEPT_GROUPS];
  int n_kept;

  GMutex resident_mutex; /* of the rest */
  GHashTable *resident;  /* from a chunk to its parsed group */
  int holds, readers;
  gint64 quiet_from_us; /* monotonic */
};

const FscChunk *fsc_archive_find_chunk (const FscArchive *archive, int frame);

/* The group that holds `frame`: resident, kept, or parsed now. */
FscParsedGroup *fsc_archive_get_parsed_group (FscArchive *archive, int frame, GError **error);

/* A reference, or NULL. */
FscParsedGroup *fsc_archive_find_resident (FscArchive *archive, const FscChunk *chunk);

/* Goes round the read of a frame, with 1 and then -1. Resident groups are decoded between reads. */
void fsc_archive_count_reader (FscArchive *archive, int change);
