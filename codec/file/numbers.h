/* The numbers of the container: a byte for each seven bits, the lowest first, with the top bit set
 * where more follow. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define FSC_DIGIT_BITS 7
#define FSC_MORE_DIGITS (1 << FSC_DIGIT_BITS)

void fsc_put_number (GByteArray *out, guint64 value);
void fsc_put_signed (GByteArray *out, gint64 value);

/* The bytes of a double in reverse, so that a round value is a small number. */
void fsc_put_real (GByteArray *out, double value);

/* Past the end, or after a value that is out of range, it gives zeros and remembers. */
typedef struct
{
  const guint8 *data;
  gsize left;
  gboolean failed;
} FscByteCursor;

FscByteCursor fsc_byte_cursor_make (GBytes *bytes);

guint64 fsc_take_number (FscByteCursor *cursor, guint64 most);
gint64 fsc_take_signed (FscByteCursor *cursor, gint64 most);
double fsc_take_real (FscByteCursor *cursor);
void fsc_take_bytes (FscByteCursor *cursor, void *data, gsize size);

G_END_DECLS
