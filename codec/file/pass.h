/* One pass over the groups of a series. Several are encoded at once, so that one group's work on
 * the device overlaps the entropy coding of others, and they are handed on in order. */
#pragma once

#include "codec/file/group.h"

G_BEGIN_DECLS

/* What all passes over one series share. */
typedef struct
{
  FscSeries *series;
  const FscEncodeOptions *options;
  FscHeader header;
  FscContext *context; /* becomes the CPU's where the device fails and the options allow */
  GPtrArray *notices;
} FscEncoding;

/* Called for one group at a time, on any thread. */
typedef gboolean (*FscGroupFunc) (const FscGroup *group, gpointer data, GError **error);

/* Encodes `count` groups, spread evenly over the series, each with `goal`. */
gboolean fsc_pass_run (FscEncoding *encoding, int count, FscTarget goal, FscGroupFunc func,
                       gpointer data, const FscProgress *progress, GError **error);

G_END_DECLS
