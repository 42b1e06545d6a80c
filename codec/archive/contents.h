/* The table of contents of an exact archive. A file is its frames, where a series of the archive
 * holds them, and the bytes between those, which are kept in blocks. */
#pragma once

#include "codec/archive/raster.h"
#include "codec/file/digest.h"

G_BEGIN_DECLS

/* Of a block before it is deflated; the last of a file has less. */
#define FSC_BLOCK_BYTES (4 << 20)

/* The first byte of a block's chunk. */
typedef enum
{
  FSC_BLOCK_STORED,
  FSC_BLOCK_DEFLATED,
} FscBlockMethod;

/* Bytes of a file that a frame gives. */
typedef struct
{
  guint64 offset, size;
  int series, frame;
  FscRaster raster;
} FscExtent;

typedef enum
{
  FSC_MEMBER_FOLDER,
  FSC_MEMBER_FILE,
  FSC_MEMBER_IMAGE, /* a file with images that no series of the archive holds */
} FscMemberKind;

typedef struct
{
  FscMemberKind kind;
  char *name; /* relative, with slashes, in the file system's own bytes */
  guint64 size;
  int mode;          /* its nine permission bits */
  gint64 modified_s; /* since 1970 */
  guint8 digest[FSC_DIGEST_BYTES];
  GArray *extents; /* FscExtent, in order and apart */
  char *path;      /* of the source, while it is encoded or compared */
} FscMember;

/* Takes `name`. */
FscMember *fsc_member_new (FscMemberKind kind, char *name);
void fsc_member_free (FscMember *member);

guint64 fsc_member_count_blocks (const FscMember *member);

/* Takes `size` bytes that lie at `offset` in the file and at `start` in the block. */
typedef gboolean (*FscSpanFunc) (guint64 offset, gsize start, gsize size, gpointer data,
                                 GError **error);

/* Visits the parts of a block of the member, in order; `func` may be NULL. Gives the block's size,
 * or 0 after a failure. */
gsize fsc_member_visit_block (const FscMember *member, guint64 block, FscSpanFunc func,
                              gpointer data, GError **error);

/* `members` is an array of FscMember. */
GBytes *fsc_contents_format (const GPtrArray *members);

/* Safe on any bytes. Each name differs from the others, and leads nowhere but into the folder. */
GPtrArray *fsc_contents_parse (GBytes *bytes, GError **error);

G_END_DECLS
