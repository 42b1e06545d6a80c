/* An array that knows its element and whose memory it is in. */
#pragma once

#include "codec/backend/context.h"

G_BEGIN_DECLS

/* All zero is empty. It keeps its context alive. */
typedef struct
{
  FscContext *context;
  gpointer data; /* the host may follow this only where the context has no device */
  gsize count, element_bytes;
} FscBuffer;

/* Makes `buffer` an array of `count` elements of `Type`, not set, in place of what it held. */
#define fsc_buffer_init(buffer, context, Type, count, error)                                       \
  fsc_buffer_init_sized (buffer, context, sizeof (Type), count, error)
gboolean fsc_buffer_init_sized (FscBuffer *buffer, FscContext *context, gsize element_bytes,
                                gsize count, GError **error);

/* The elements, which must have been made as `Type`. */
#define fsc_buffer_get(buffer, Type) ((Type *)fsc_buffer_get_sized (buffer, sizeof (Type)))
gpointer fsc_buffer_get_sized (const FscBuffer *buffer, gsize element_bytes);

gsize fsc_buffer_get_size_bytes (const FscBuffer *buffer);

/* Copy `count` elements, from element `first` on. */
gboolean fsc_buffer_upload (const FscBuffer *buffer, gsize first, gsize count, gconstpointer host,
                            GError **error);
gboolean fsc_buffer_download (const FscBuffer *buffer, gsize first, gsize count, gpointer host,
                              GError **error);

/* Moves the elements into the memory of `context`, which is free between two hosts. One of the two
 * must be a host. After a failure the buffer is as it was. */
gboolean fsc_buffer_move (FscBuffer *buffer, FscContext *context, GError **error);

void fsc_buffer_clear (FscBuffer *buffer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (FscBuffer, fsc_buffer_clear)

G_END_DECLS
