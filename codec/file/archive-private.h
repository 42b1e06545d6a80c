#pragma once

#include "codec/file/archive.h"

#define FSC_MOST_KEPT_GROUPS 16

/* A counted reference to a group as its codec has parsed it. */
typedef struct FscParsedGroup FscParsedGroup;

void fsc_parsed_group_unref (FscParsedGroup *group);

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

  GMutex resident_mutex;
  GPtrArray *resident; /* the first groups, in a device's memory */
};
