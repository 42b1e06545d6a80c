/* A frame's metadata as lines for a tag browser. */
#pragma once

#include "codec/image/meta.h"

G_BEGIN_DECLS

/* All text is valid UTF-8, and is not markup. */
typedef struct
{
  int depth;   /* 0 at the top level; more inside a sequence */
  char *id;    /* "(0010,0010)", or empty */
  char *name;  /* "PatientName" */
  char *value; /* shortened where it is long */
} FscTag;

/* The source's DICOM attributes in their order, or else the little that `meta` itself says. The
 * array owns its FscTag. Empty for NULL. */
GPtrArray *fsc_tags_list (const FscMeta *meta);

G_END_DECLS
