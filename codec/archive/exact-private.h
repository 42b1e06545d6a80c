#pragma once

#include "codec/archive/contents.h"
#include "codec/archive/exact.h"

struct FscExact
{
  FscReader *reader;
  FscContext *context;
  FscExactReport report;
  GPtrArray *members;  /* FscMember */
  GPtrArray *archives; /* the FscArchive of each series; NULL for one that cannot be opened */
  GArray *blocks;      /* the FscChunk of each, in the order of the members */
};

/* Takes `size` bytes that lie at `offset` in member `index`. Called from several threads at once.
 */
typedef gboolean (*FscMemberSink) (guint index, guint64 offset, const void *bytes, gsize size,
                                   gpointer data, GError **error);

/* Gives `sink` every byte of every member, in any order, and sets `damaged` for each of which some
 * cannot be given. With `images_only` it gives only the members of kind FSC_MEMBER_IMAGE. */
gboolean fsc_exact_unpack (FscExact *exact, gboolean images_only, FscMemberSink sink, gpointer data,
                           int *damaged, const FscProgress *progress, GError **error);
