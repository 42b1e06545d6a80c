#include "codec/backend/buffer.h"

gboolean
fsc_buffer_init_sized (FscBuffer *buffer, FscContext *context, gsize element_bytes, gsize count,
                       GError **error)
{
  fsc_buffer_clear (buffer);

  gpointer data = fsc_context_allocate (context, count * element_bytes, error);

  if (data)
    *buffer = (FscBuffer){ fsc_context_ref (context), data, count, element_bytes };
  return data != NULL;
}

gpointer
fsc_buffer_get_sized (const FscBuffer *buffer, gsize element_bytes)
{
  g_assert (!buffer->data || buffer->element_bytes == element_bytes);
  return buffer->data;
}

gsize
fsc_buffer_get_size_bytes (const FscBuffer *buffer)
{
  return buffer->count * buffer->element_bytes;
}

static guint8 *
locate (const FscBuffer *buffer, gsize first, gsize count)
{
  g_assert (first + count <= buffer->count);
  return (guint8 *)buffer->data + first * buffer->element_bytes;
}

gboolean
fsc_buffer_upload (const FscBuffer *buffer, gsize first, gsize count, gconstpointer host,
                   GError **error)
{
  return fsc_context_upload (buffer->context, locate (buffer, first, count), host,
                             count * buffer->element_bytes, error);
}

gboolean
fsc_buffer_download (const FscBuffer *buffer, gsize first, gsize count, gpointer host,
                     GError **error)
{
  return fsc_context_download (buffer->context, host, locate (buffer, first, count),
                               count * buffer->element_bytes, error);
}

gboolean
fsc_buffer_move (FscBuffer *buffer, FscContext *context, GError **error)
{
  g_auto (FscBuffer) moved = { 0 };

  if (buffer->context->device == context->device)
    return TRUE;
  g_return_val_if_fail (!buffer->context->device || !context->device, FALSE);
  if (!fsc_buffer_init_sized (&moved, context, buffer->element_bytes, buffer->count, error)
      || !(context->device ? fsc_buffer_upload (&moved, 0, moved.count, buffer->data, error)
                           : fsc_buffer_download (buffer, 0, moved.count, moved.data, error)))
    return FALSE;

  FscBuffer old = *buffer;

  *buffer = moved;
  moved = old;
  return TRUE;
}

void
fsc_buffer_clear (FscBuffer *buffer)
{
  if (buffer->context)
    {
      fsc_context_release (buffer->context, buffer->data);
      fsc_context_unref (buffer->context);
    }
  *buffer = (FscBuffer){ 0 };
}
